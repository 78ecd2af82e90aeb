"""`glyphfill fill`."""

import json
import time
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from glyphfill.cli.arguments import (
    Chars,
    Charset,
    CharsFile,
    Colour,
    ContentFont,
    DryRun,
    Engine,
    Json,
    Outlines,
    Pictures,
    References,
    Region,
    Resolution,
    Seed,
    Steps,
    named_text,
    say,
    say_waiting,
)
from glyphfill.colour.colours import Colours
from glyphfill.fonts.opening import COMPILED, SOURCES, filling
from glyphfill.jobs import job, summary
from glyphfill.jobs.request import Request
from glyphfill.jobs.summary import progress_bar


def fill(
    font: Annotated[Path, Argument(help=", ".join((*SOURCES, *COMPILED)), readable=False)],
    chars: Chars = None,
    chars_file: CharsFile = None,
    charset: Charset = None,
    output: Annotated[
        Path | None, Option(help="Fill a new copy. A .ttf or .otf is an installable font.")
    ] = None,
    references: References = None,
    region: Region = None,
    outlines: Outlines = "auto",
    seed: Seed = 0,
    steps: Steps = None,
    resolution: Resolution = None,
    engine: Engine = "hfh",
    content_font: ContentFont = None,
    colour: Colour = False,
    pictures: Pictures = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Fill missing glyphs: those named, or else the encoded glyphs that are still empty."""
    began, name = time.monotonic(), output or font
    request = Request.of(
        named_text(chars, chars_file),
        charset or [],
        references=references,
        region=region,
        seed=seed,
        steps=steps,
        resolution=resolution,
        engine=engine,
        content_font=content_font,
        outlines=outlines,
        dry_run=dry_run,
    )
    try:
        with filling(font, output, dry_run, say_waiting) as source, progress_bar() as progress:
            families = zip(source.families, source.ledgers, strict=True)
            colours = Colours.needed(source, pictures) if colour or pictures else None
            report, *others = [job.run(*each, request, progress, colours) for each in families]
    except KeyboardInterrupt:
        say(f"Stopped. Glyphs filled so far are kept in {name}." if name.exists() else "Stopped.")
        raise
    for other in others:
        report.add(other)
    seconds = time.monotonic() - began
    print(json.dumps(asdict(report)) if as_json else summary.of_fill(report, str(name), seconds))

"""`glyphfill fill`."""

import json
import time
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Unpack

from typer import Argument, Option

from glyphfill.cli.arguments import (
    Chars,
    Charset,
    CharsFile,
    Json,
    named_text,
    say,
    say_waiting,
    with_options,
)
from glyphfill.colour.colours import Colours
from glyphfill.contract.options import FillOptions
from glyphfill.fonts.opening import COMPILED, SOURCES, filling
from glyphfill.jobs import job, summary
from glyphfill.jobs.request import Request
from glyphfill.jobs.summary import progress_bar


@with_options()
def fill(
    font: Annotated[Path, Argument(help=", ".join((*SOURCES, *COMPILED)), readable=False)],
    chars: Chars = None,
    chars_file: CharsFile = None,
    charset: Charset = None,
    output: Annotated[
        Path | None, Option(help="Fill a new copy. A .ttf or .otf is an installable font.")
    ] = None,
    as_json: Json = False,
    **options: Unpack[FillOptions],
) -> None:
    """Fill missing glyphs: those named, or else the encoded glyphs that are still empty."""
    began, name = time.monotonic(), output or font
    request = Request.of(named_text(chars, chars_file), charset or [], **options)
    try:
        with (
            filling(font, output, request.dry_run, say_waiting) as source,
            progress_bar() as progress,
        ):
            families = zip(source.families, source.ledgers, strict=True)
            colours = Colours.asked_for(source, request.options)
            report, *others = [job.run(*each, request, progress, colours) for each in families]
    except KeyboardInterrupt:
        say(f"Stopped. Glyphs filled so far are kept in {name}." if name.exists() else "Stopped.")
        raise
    for other in others:
        report.add(other)
    seconds = time.monotonic() - began
    print(json.dumps(asdict(report)) if as_json else summary.of_fill(report, str(name), seconds))

"""`glyphfill evaluate`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Unpack

from typer import Option

from glyphfill.cli.arguments import (
    Face,
    Font,
    Force,
    Json,
    with_options,
)
from glyphfill.contract.options import FillOptions
from glyphfill.fonts.opening import Source
from glyphfill.jobs import summary
from glyphfill.jobs.request import Request
from glyphfill.jobs.summary import progress_bar


@with_options("region", "outlines", "engine", "seed")
def evaluate(
    font: Font,
    hide: Annotated[int, Option(min=1, help="How many glyphs to hide.")] = 100,
    keep: Annotated[
        int | None, Option(min=1, help="How many of the rest to use. By default, all.")
    ] = None,
    output: Annotated[Path | None, Option(help="A .png of each beside your own.")] = None,
    force: Force = False,
    face: Face = None,
    as_json: Json = False,
    **options: Unpack[FillOptions],
) -> None:
    """Hide some drawn glyphs, fill them, and score the result. The font is not changed."""
    from glyphfill.commands.evaluation import evaluate

    request = Request.of(**options)
    with progress_bar() as progress:
        found = evaluate(Source(font, face=face), request, hide, keep, output, progress, force)
    print(json.dumps(asdict(found)) if as_json else summary.of_evaluation(found))

"""`glyphfill learn`."""

import json
from dataclasses import asdict
from typing import Annotated, Unpack

from typer import Option

from glyphfill.cli.arguments import (
    Face,
    Font,
    Json,
    with_options,
)
from glyphfill.colour.colours import Colours
from glyphfill.contract.options import FillOptions
from glyphfill.fonts.opening import Source
from glyphfill.jobs import summary
from glyphfill.jobs.request import Request
from glyphfill.jobs.summary import progress_bar


@with_options("region", "engine", "pictures")
def learn(
    font: Font,
    minutes: Annotated[float, Option(help="How long it may take.")] = 10,
    forget: Annotated[bool, Option("--forget", help="Drop what was learned.")] = False,
    face: Face = None,
    as_json: Json = False,
    **options: Unpack[FillOptions],
) -> None:
    """Adapt the model to this font. Later fills use the result, if it is better."""
    from glyphfill.commands import learning

    if forget:
        had = [learning.forget(family) for family in Source(font, face=face).families]
        print("Forgot what was learned." if any(had) else "Nothing was learned of this font.")
        return
    request, source = Request.of(**options), Source(font, face=face)
    colours = Colours.asked_for(source, request.options) or Colours.of(source)
    each_takes = minutes / len(source.families)
    with progress_bar() as progress:
        found = [learning.learn(f, request, each_takes, progress, colours) for f in source.families]
    for each in found:
        print(json.dumps(asdict(each)) if as_json else summary.of_learning(each))

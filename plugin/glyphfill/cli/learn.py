"""`glyphfill learn`."""

import json
from dataclasses import asdict
from typing import Annotated

from typer import Option

from glyphfill.cli.arguments import (
    Engine,
    Font,
    Json,
    Pictures,
    Region,
)
from glyphfill.colour.colours import Colours
from glyphfill.fonts.opening import Source
from glyphfill.jobs import summary
from glyphfill.jobs.request import Request
from glyphfill.jobs.summary import progress_bar


def learn(
    font: Font,
    minutes: Annotated[float, Option(help="How long it may take.")] = 10,
    region: Region = None,
    engine: Engine = "hfh",
    pictures: Pictures = None,
    forget: Annotated[bool, Option("--forget", help="Drop what was learned.")] = False,
    as_json: Json = False,
) -> None:
    """Adapt the model to this font. Later fills use the result, if it is better."""
    from glyphfill.commands import learning

    if forget:
        had = [learning.forget(family) for family in Source(font).families]
        print("Forgot what was learned." if any(had) else "Nothing was learned of this font.")
        return
    request, source = Request.of(region=region, engine=engine), Source(font)
    colours = Colours.needed(source, pictures) if pictures else Colours.of(source)
    each_takes = minutes / len(source.families)
    with progress_bar() as progress:
        found = [learning.learn(f, request, each_takes, progress, colours) for f in source.families]
    for each in found:
        print(json.dumps(asdict(each)) if as_json else summary.of_learning(each))

"""`glyphfill build`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from glyphfill.cli.arguments import Font, Force, Json


def build(
    font: Font,
    output: Annotated[Path, Option(help="A .ttf, .otf or .woff2.")],
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Compile a source to an installable font, static or variable. Nothing is filled."""
    from glyphfill.building.build import build  # other commands should not wait for fontmake

    report = build(font, output, force)
    print(json.dumps(asdict(report)) if as_json else report.summary())

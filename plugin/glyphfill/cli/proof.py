"""`glyphfill proof`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from glyphfill.cli.arguments import Font, Force
from glyphfill.fonts.opening import Source
from glyphfill.jobs.summary import progress_bar
from glyphfill.jobs.wanted import read_text


def proof(
    font: Font,
    output: Annotated[Path, Option(help="An .html or a .pdf.")],
    text: Annotated[Path | None, Option(help="A UTF-8 file of running text to set.")] = None,
    force: Force = False,
) -> None:
    """Write a sheet of the generated glyphs, beside the references that they came from."""
    from glyphfill.commands.proof.sheet import write

    source, prose = Source(font), None if text is None else read_text(text)
    with progress_bar() as progress:
        said = write(source, output, prose, force, progress)
    print(said)

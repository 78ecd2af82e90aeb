"""`glyphfill install`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def install(
    editor: Annotated[str, Argument(help="robofont, glyphs or fontforge.")],
    to: Annotated[Path | None, Option(help="Another folder than the editor's own.")] = None,
) -> None:
    """Add glyphfill's commands to an editor's menu."""
    from glyphfill.commands.install import install

    print(install(editor, to))

"""The kinds of compiled font that glyphfill writes."""

import io
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # every fill asks for the suffixes
    from fontTools.ttLib import TTFont

SUFFIXES = (".ttf", ".otf", ".woff2")


def saved(font: "TTFont", suffix: str) -> bytes:
    font.flavor = "woff2" if suffix == ".woff2" else None
    font.save(file := io.BytesIO())
    return file.getvalue()

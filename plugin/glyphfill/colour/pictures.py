"""A folder of coloured glyphs, as PNGs that are named for their characters."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from PIL import Image

from glyphfill.contract import limits
from glyphfill.contract.errors import InputError

_CODE = re.compile(r"(?:uni|u\+?)?([0-3]?[0-9a-f]{4})", re.IGNORECASE)


def read_pictures(folder: Path, names: Mapping[str, str]) -> dict[str, bytes]:
    """By character. `names` gives those of the font's glyphs."""
    if not folder.is_dir():
        raise InputError(f"There is no folder of pictures at {folder}. Check the path.")
    files = [f for f in sorted(folder.iterdir()) if f.suffix.lower() == ".png" and f.name[0] != "."]
    if not files:
        raise InputError(f"{folder} has no .png file. Export your coloured glyphs there as PNGs.")
    found: dict[str, Path] = {}
    sizes: dict[tuple[int, int], Path] = {}
    for file in files:
        if (other := found.setdefault(_char(file, names), file)) != file:
            raise InputError(f"{other} and {file.name} are of one character. Keep one of them.")
        sizes.setdefault(_size(file), file)
    if len(sizes) > 1:
        first, second, *_ = (f"{file.name} is {w} by {h}" for (w, h), file in sizes.items())
        raise InputError(
            f"The pictures in {folder} differ in size: {first}, and {second}. "
            "Export them all from one canvas."
        )
    return {char: file.read_bytes() for char, file in list(found.items())[: limits.COLOURED]}


def _char(file: Path, names: Mapping[str, str]) -> str:
    stem = file.stem.strip()
    # macOS spells a syllable as jamo. A lone compatibility ideograph must stay as it is.
    if len(composed := stem if len(stem) == 1 else unicodedata.normalize("NFC", stem)) == 1:
        return composed
    if stem in names:
        return names[stem]
    if code := _CODE.fullmatch(stem):
        return chr(int(code[1], 16))
    raise InputError(
        f"The name of {file} matches no character. Name it like 永.png or uni6C38.png, or for "
        "one of the font's glyphs."
    )


def _size(file: Path) -> tuple[int, int]:
    limits.check(
        file.stat().st_size, limits.PICTURE_BYTES, f"bytes in {file}", "Export it smaller."
    )
    try:
        with Image.open(file, formats=["PNG"]) as image:
            limits.check_picture(image.size)
            image.verify()
            return image.size
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"{file} is not a whole PNG. Export it again.") from error

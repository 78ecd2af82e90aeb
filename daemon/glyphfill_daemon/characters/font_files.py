"""Open a font file with FreeType."""

from functools import lru_cache
from pathlib import Path

import freetype


def open_face(path: Path, index: int = 0) -> freetype.Face:
    """From memory, because on Windows FreeType cannot open a path that is not ASCII."""
    return freetype.Face.from_bytes(_contents(path, path.stat().st_mtime_ns), index)


@lru_cache(4)
def _contents(path: Path, changed_ns: int) -> bytes:
    """The faces of a collection share one copy of it."""
    return path.read_bytes()

"""What ships worked out for common content glyphs. `python -m tools.forms` writes it.

A table has a row of arrays of integers for each glyph. A glyph is known by its outline, so
another content font finds nothing here.
"""

import zlib
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from glyphfill_daemon.characters.content import UNITS_PER_PX
from glyphfill_daemon.geometry.arrays import Indices
from glyphfill_daemon.geometry.raster import Outline

FOLDER = Path(__file__).with_name("data")


def key_of(char: str, outline: Outline) -> int:
    units = np.rint(outline.points * UNITS_PER_PX)
    numbers = np.concatenate([units.ravel(), outline.tags, outline.ends]).astype("<i4")
    return ord(char) << 32 | zlib.crc32(numbers.tobytes())


def row(table: str, key: int) -> list[Indices] | None:
    keys, starts, columns = _loaded(table)
    number = int(keys.searchsorted(key))
    if number == len(keys) or keys[number] != key:
        return None
    spans = starts[number : number + 2].T.tolist()
    return [each[a:b].astype(int) for each, (a, b) in zip(columns, spans, strict=True)]


@cache
def _loaded(table: str) -> tuple[Indices, Indices, list[Indices]]:
    """The keys in order, where each row starts in each column, and the columns."""
    with np.load(FOLDER / f"{table}.npz") as file:
        keys, sizes, *columns = file.values()
    return keys, np.pad(sizes.T, ((1, 0), (0, 0))).cumsum(0, np.int32), columns


def write(table: str, rows: Mapping[int, Sequence[Indices]]) -> None:
    """Column by column, since like numbers compress best together."""
    keys = sorted(rows)
    columns = list(zip(*(rows[key] for key in keys), strict=True))
    sizes = np.array([list(map(len, column)) for column in columns])
    arrays = np.array(keys), sizes, *map(np.concatenate, columns)
    np.savez_compressed(FOLDER / f"{table}.npz", *map(_narrowed, arrays))
    _loaded.cache_clear()


def _narrowed(numbers: Indices) -> Indices:
    return numbers.astype(np.min_scalar_type(-int(np.abs(numbers).max()) - 1))


def in_pieces(rows: Indices, sizes: Indices) -> list[Indices]:
    """`np.split` takes several times as long."""
    return [rows[start:end] for start, end in pairwise([0, *sizes.cumsum().tolist()])]

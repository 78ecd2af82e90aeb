"""Thai content letters: Noto Serif Thai, which has loops, and Noto Sans Thai, which has none."""

import threading
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import freetype
import numpy as np

from glyphfill_daemon.characters.font_files import open_face
from glyphfill_daemon.geometry.arrays import Indices, Point, Points
from glyphfill_daemon.geometry.raster import CUBIC, ON_CURVE, Outline

PX = 0.2  # for each unit
BASELINE_PX, BODY_PX = 66.0, 550 * PX
_LOCK = threading.Lock()  # a FreeType face has one glyph slot and one weight
_CHISEL = 90  # units
_LONGEST_SPLINE = 3  # control points that one cubic can stand for


class Variant(NamedTuple):
    """Which of the two fonts, and where on its axes."""

    looped: bool
    square: bool = False  # the ends of stems, which the looped letters have chiselled
    weight: float = 400
    width: float = 100


class Letter(NamedTuple):
    """Upright, in canvas pixels, with its origin at x = 0 on the baseline."""

    outline: Outline
    advance: float


@cache
def _face(looped: bool) -> freetype.Face:
    name = f"Noto{'Serif' if looped else 'Sans'}Thai-Variable.ttf"
    return open_face(Path(str(files("pylopdf_fonts_th") / name)))


VARIANTS = (Variant(True), Variant(True, True), Variant(False))


def _load(char: str, variant: Variant) -> tuple[Outline, float]:
    with _LOCK:
        face = _face(variant.looped)
        face.set_var_design_coords([variant.weight, variant.width])
        found = Outline.of_char(face, char)
        assert found
        return found, face.glyph.metrics.horiAdvance


@lru_cache(512)
def letter(char: str, variant: Variant) -> Letter:
    """Cubic and wound outward, with the same points at every weight and width."""
    (shape, advance), (regular, _) = _load(char, variant), _load(char, Variant(variant.looped))
    contours = []
    for ring in np.split(np.arange(len(shape.tags)), shape.ends[:-1] + 1):
        each = shape.points[ring[::-1]], regular.points[ring[::-1]], shape.tags[ring[::-1]]
        contours.append(_cubic(*(_squared(*each) if variant.square else each)))
    points, tags = (np.array(each) for each in zip(*chain(*contours), strict=True))
    points = (points * PX + (0, BASELINE_PX)).astype(np.float32)
    ends = np.cumsum(list(map(len, contours))) - 1
    return Letter(Outline(points, tags.astype(np.uint8), ends), advance * PX)


def _squared(points: Points, regular: Points, tags: Indices) -> tuple[Points, Points, Indices]:
    """A chisel is a short slope between a level line and an upright one. They now meet instead."""
    steps, on = np.abs(np.roll(regular, -1, 0) - regular), tags == ON_CURVE
    line = on & np.roll(on, -1)
    level, upright = (line & (steps[:, axis] < 0.1 * steps[:, 1 - axis]) for axis in (1, 0))
    slope = line & ~level & ~upright & (steps.max(1) < _CHISEL)
    points, kept = points.copy(), np.ones(len(tags), bool)
    for before, after, axis in ((level, upright, 0), (upright, level, 1)):
        for index in np.flatnonzero(slope & np.roll(before, 1) & np.roll(after, -1)):
            following = (index + 1) % len(tags)
            points[index, axis], kept[following] = points[following, axis], False
    return points[kept], regular[kept], tags[kept]


def _cubic(points: Points, regular: Points, tags: Indices) -> list[tuple[Point, int]]:
    """The cubics that a TrueType contour was made from, near enough."""
    marked: list[tuple[Point, bool]] = []
    for i, j in pairwise([*range(len(tags)), 0]):
        marked.append((points[i], tags[i] == ON_CURVE))
        off = [on for _, on in marked[-_LONGEST_SPLINE:]] == [False] * _LONGEST_SPLINE
        extremum = (regular[i] == regular[j]).any()
        if ON_CURVE not in (tags[i], tags[j]) and (extremum or off):
            marked.append(((points[i] + points[j]) / 2, True))
    nodes = [i for i, (_, on) in enumerate(marked) if on]
    twice, found = [point for point, _ in marked] * 2, []
    for a, b in pairwise([*nodes, nodes[0] + len(marked)]):
        found.append((twice[a], ON_CURVE))
        if reach := 2 * (b - a - 1) / 3:
            found.append((twice[a] + reach * (twice[a + 1] - twice[a]), CUBIC))
            found.append((twice[b] + reach * (twice[b - 1] - twice[b]), CUBIC))
    return found

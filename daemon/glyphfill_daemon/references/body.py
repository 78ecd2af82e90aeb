"""Rough sizes of glyphs, which can be measured before any of them is trusted."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from fontTools.misc.transform import Transform

from glyphfill_daemon.geometry.arrays import Box, Image, Point, Points, Vector
from glyphfill_daemon.geometry.raster import CANVAS_PX, Outline

_SLIMMEST = 0.8  # width to height, or the reverse: 一 and 二 must not make the body flat
_WITHIN = 0.8  # the share of glyphs that keep within each side


def corners(shape: Outline) -> Box:
    """The lowest and the highest x and y of its points."""
    return np.array([shape.points.min(0), shape.points.max(0)])


def to_middle(shape: Outline, size: float | None = None) -> Transform:
    """Centres a glyph on the canvas. `size`, by default its own, becomes that of a Han glyph."""
    scale = 0.75 * CANVAS_PX / (size or max(float(np.ptp(shape.points, axis=0).max()), 1))
    middle = Transform().translate(CANVAS_PX / 2, CANVAS_PX / 2)
    return middle.scale(scale).translate(*(-corners(shape).mean(0)).tolist())


def edge_length_px(image: Image) -> float:
    return max(float(np.hypot(*np.gradient(image)).sum()), 1)


@dataclass(frozen=True, eq=False)
class Body:
    """The box that glyphs usually fill, in font units. A few wrong ones do not move it."""

    centre: Point
    sides: Vector  # width and height

    @classmethod
    def of(cls, shapes: Iterable[Outline]) -> "Body":
        lows, highs = np.array(list(map(corners, shapes))).transpose(1, 0, 2)
        low = -np.quantile(-lows, _WITHIN, axis=0, method="lower")
        high = np.quantile(highs, _WITHIN, axis=0, method="lower")
        sides = high - low
        return cls((low + high) / 2, np.maximum(sides, max(_SLIMMEST * sides.max(), 1)))

    @property
    def size(self) -> float:
        return float(self.sides.max())

    def overshoot(self, points: Points) -> float:
        """How far the furthest point lies outside, as a share of the size."""
        return float((np.abs(points - self.centre) - self.sides / 2).max()) / self.size

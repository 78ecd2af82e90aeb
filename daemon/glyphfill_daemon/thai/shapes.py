"""A Thai letter as points along its edge, with what surrounds each."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from fontTools.misc.transform import Transform

from glyphfill_daemon.geometry.arrays import Image, Mask, Matrix, Points, Values, Vector
from glyphfill_daemon.geometry.edge import Edge
from glyphfill_daemon.geometry.raster import CANVAS_PX, Outline, blur
from glyphfill_daemon.thai.content import BASELINE_PX, BODY_PX, Letter

SPACING_PX = 4.0
_GRID = np.indices((7, 7)).reshape(2, -1).T - 3.0


@dataclass(frozen=True, eq=False)
class Shape:
    """A letter, with what is measured of it. Each measure is taken once."""

    letter: Letter

    @cached_property
    def edge(self) -> Edge:
        return Edge.of(self.letter.outline, SPACING_PX)

    @cached_property
    def span(self) -> Values:
        """Left and right of the body, where neighbours meet it. A mark has only itself."""
        x, y = self.edge.points.T
        body = (y > BASELINE_PX) & (y < BASELINE_PX + BODY_PX)
        x = x[body] if self.letter.advance and body.any() else x
        return np.array([x.min(), max(x.max(), x.min() + 1)])

    @cached_property
    def shift(self) -> Vector:
        """Puts it in the middle of the canvas."""
        return np.array([CANVAS_PX / 2 - self.span.mean(), 0])

    @cached_property
    def image(self) -> Image:
        return self.letter.outline.moved(Transform().translate(*self.shift)).render()

    @cached_property
    def seen(self) -> Mask:
        """Whether each point of the edge is clear of other ink."""
        x, y = (self.edge.points + self.shift + 1.5 * self.edge.normals).clip(0, CANVAS_PX - 1).T
        return self.image[y.astype(int), x.astype(int)] < 0.5

    def around(self, points: Points, step_px: float) -> Matrix:
        """The ink on a grid round each point."""
        at = ((points + self.shift - 0.5)[:, None] + step_px * _GRID).astype(np.float32)
        return cv2.remap(blur(self.image, 0.5 * step_px), at, None, cv2.INTER_LINEAR)

    def side(self, right: int) -> Values:
        """The ink of the body's left or right side."""
        x = self.span[right] + (-12 if right else 12)
        heights = BASELINE_PX + BODY_PX * np.array([0.2, 0.5, 0.8])
        return self.around(np.stack([x + 0 * heights, heights], 1), 7).ravel()

    def spacing(self) -> Values:
        """Left bearing, width and right bearing."""
        return np.diff([0, *self.span, self.letter.advance])

    def widened(self, points: Points, width_px: float) -> Points:
        """From the body's left edge, once the body has this width."""
        return (points - (self.span[0], 0)) * (width_px / np.ptp(self.span), 1)


def moved(outline: Outline, x_px: float, y_px: float = 0) -> Outline:
    return outline.moved(Transform().translate(x_px, y_px))

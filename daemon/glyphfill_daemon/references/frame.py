"""Where a font's glyphs sit: size, position, slant and weight, measured on its references."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np
from fontTools.misc.transform import Transform

from glyphfill_daemon.characters import content
from glyphfill_daemon.characters.content import ContentSource
from glyphfill_daemon.geometry.arrays import Image, Points, Values, Vectors
from glyphfill_daemon.geometry.raster import CANVAS_PX, Outline, edge_points

_SAMPLE = 64
_UPRIGHT = math.tan(math.radians(1.5))  # a smaller lean is the hand's, not the design's
_TELLING_PX = 100  # a content glyph thinner than this, such as 一, says nothing of scale


@dataclass(frozen=True)
class Frame:
    """Puts the references on the canvas upright, and over the content glyphs."""

    to_canvas: Transform
    slant: float  # x per y, in font units
    weight: int  # of the content font that has as much ink
    stems_px: tuple[float, float]  # width of upright and of level strokes

    @property
    def stem_px(self) -> float:
        return max(*self.stems_px, 4.0)

    @property
    def contrast(self) -> Values:
        """Each kind of stem over their mean."""
        stems = np.maximum(self.stems_px, 1)
        return stems / stems.mean()

    @classmethod
    def measure(cls, outlines: Mapping[str, Outline], region: ContentSource) -> "Frame":
        sample = sorted(outlines)[:: math.ceil(len(outlines) / _SAMPLE)]
        drawn = [outlines[char] for char in sample]
        models = [content.outline(char, region) for char in sample]
        rough = _fit(drawn, models)
        slant = slant_of([shape.moved(rough).render() for shape in drawn]) * rough.yy / rough.xx
        # Sloping strokes, as in 人, are no slant: the content glyphs must show upright stems.
        if slant and slant_of([shape.render() for shape in models]):
            slant = 0.0
        upright = Transform(1, 0, -slant, 1, 0, 0)
        to_canvas = _fit([shape.moved(upright) for shape in drawn], models).transform(upright)
        images = [shape.moved(to_canvas).render() for shape in drawn]
        return cls(to_canvas, slant, _weight(images[:16], sample[:16], region), stems_of(images))


def _boxes(outlines: list[Outline]) -> tuple[Points, Vectors]:
    """Centres and sizes of the ink, not of the points: handles and stray points reach further."""
    found = []
    for shape in outlines:
        low, reach = shape.points.min(0), max(float(np.ptp(shape.points, axis=0).max()), 1)
        scale = CANVAS_PX / reach
        ink = shape.moved(Transform().scale(scale).translate(*-low)).render() > 0.25
        x, y, width, height = cv2.boundingRect(ink.astype(np.uint8))
        centre, size = np.array([[x + width / 2, y + height / 2], [width, height]])
        # Across a lone stroke, a serif would pull the box's centre off the stem.
        if size.min() < size.max() / 4:
            centre[size.argmin()] = np.median(np.nonzero(ink)[1 - size.argmin()]) + 0.5
        found.append(np.array([centre, size]) / scale)
        found[-1][0] += low
    centres, sizes = np.array(found).transpose(1, 0, 2)
    return centres, np.maximum(sizes, 1e-3)


def _fit(drawn: list[Outline], models: list[Outline]) -> Transform:
    (centres, sizes), (model_centres, model_sizes) = _boxes(drawn), _boxes(models)
    ratios, telling = model_sizes / sizes, model_sizes > _TELLING_PX
    overall = np.median(model_sizes.max(1) / sizes.max(1))
    scale = [np.median(ratios[telling[:, a], a]) if any(telling[:, a]) else overall for a in (0, 1)]
    # The largest glyphs of an uneven hand must still fit on the canvas.
    reach = np.abs(centres * scale + np.median(model_centres - centres * scale, 0) - CANVAS_PX / 2)
    reach = np.quantile(reach + sizes * scale / 2, 0.95, axis=0, method="lower")
    fitted = scale * np.minimum((CANVAS_PX / 2 - 6) / reach, 1)
    shift = np.median(model_centres - centres * fitted, axis=0)
    return Transform(float(fitted[0]), 0, 0, float(fitted[1]), *shift.tolist())


def slant_of(images: list[Image]) -> float:
    """The shear under which the sides of stems line up best."""
    sides = []
    for index, image in enumerate(images):
        points, normals = edge_points(image, 1)
        sides.append(points[np.abs(normals[:, 0]) > 0.85] + (2 * CANVAS_PX * (index + 0.5), 0))
    x, y = np.concatenate(sides).T
    x += np.random.default_rng(0).uniform(-0.5, 0.5, len(x))  # or the pixel grid votes for upright

    def sharpness(shear: float) -> float:
        columns = np.bincount((x - shear * y).astype(int), minlength=1).astype(float)
        return float(columns @ columns + columns[1:] @ columns[:-1])

    best = max(np.linspace(-0.4, 0.4, 41).tolist(), key=sharpness)
    best = max((best + np.linspace(-0.02, 0.02, 21)).tolist(), key=sharpness)
    clear = len(x) > 200 and sharpness(best) > 1.1 * sharpness(0)
    return float(best) if clear and abs(best) > _UPRIGHT else 0.0


def thickness_of(images: list[Image]) -> float:
    edges = sum(float(np.hypot(*np.gradient(image)).sum()) for image in images)
    return 2 * sum(float(image.sum()) for image in images) / max(edges, 1)


def _weight(images: list[Image], chars: list[str], region: ContentSource) -> int:
    weights = (100, 400, 900)
    scale = [thickness_of([content.outline(c, region, w).render() for c in chars]) for w in weights]
    return 25 * round(float(np.interp(thickness_of(images), scale, weights)) / 25)


def stems_of(images: list[Image]) -> tuple[float, float]:
    """The median run of ink along rows and along columns. Most runs cross a stroke."""
    ink = np.array(images) > 0.5
    widths = []
    for lines in (ink, ink.transpose(0, 2, 1)):
        edges = np.flatnonzero(np.diff(lines, prepend=False, append=False))
        widths.append(float(np.median(edges[1::2] - edges[::2])) if len(edges) else 0.0)
    return min(widths[0], 3 * widths[1]), min(widths[1], 3 * widths[0])

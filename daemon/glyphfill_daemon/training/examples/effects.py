"""Random colour effects for pretraining: gradient, outline, shadow and texture."""

from collections.abc import Callable

import cv2
import numpy as np

from glyphfill_daemon.colour.planes import depth, shifted
from glyphfill_daemon.geometry.arrays import ColourImage, Image, Vector
from glyphfill_daemon.geometry.raster import CANVAS_PX, blur

_X, _Y = np.indices((CANVAS_PX, CANVAS_PX), np.float32)[::-1] / CANVAS_PX - 0.5


def random_effect(chance: np.random.Generator) -> tuple[Callable[[Image], ColourImage], Vector]:
    """From ink to premultiplied RGBA, and the shift of its shadow."""
    fill, rims = _paint(chance), [_paint(chance) for _ in range(chance.choice([0, 0, 1, 1, 2]))]
    widths = np.cumsum(chance.uniform(1.5, 6, len(rims))) - chance.choice([0, 0, 2])
    shadow_px, soft_px = chance.integers(-14, 15, 2), chance.choice([0.3, chance.uniform(1, 6)])
    shade = _colour(chance) * chance.choice([0, 1, chance.uniform(0.3, 1)])

    def paint(ink: Image) -> ColourImage:
        deep = depth(ink)
        rings = [(deep + width + 0.5).clip(0, 1) for width in widths]
        image = shade * blur(shifted(np.max([ink, *rings], 0), shadow_px), soft_px)
        inner = min(widths.min(initial=0), 0)
        body = (deep + inner + 0.5).clip(0, 1)
        for cover, colour in [*zip(rings[::-1], rims, strict=True), (body, fill)]:
            image = image + cover * (colour - image)
        return image.astype(np.float32)

    return paint, shadow_px


def _colour(chance: np.random.Generator) -> ColourImage:
    return np.append(chance.random(3), 1)[:, None, None].astype(np.float32)


def _paint(chance: np.random.Generator) -> ColourImage:
    """A linear or radial gradient, a grain, or a flat colour, over the whole canvas."""
    turn, first, second = chance.uniform(0, 2 * np.pi), _colour(chance), _colour(chance)
    along = np.cos(turn) * _X + np.sin(turn) * _Y
    match chance.integers(6):
        case 0 | 1:
            mix = along * chance.uniform(1, 3) + 0.5
        case 2:
            mix = np.hypot(_X - chance.normal(0, 0.1), _Y - chance.normal(0, 0.1)) * 2
        case 3:
            grain = chance.random((chance.integers(3, 9),) * 2, np.float32)
            mix = cv2.resize(grain, _X.shape, interpolation=cv2.INTER_CUBIC)
        case _:
            mix = 0 * along
    return first + mix.clip(0, 1).astype(np.float32) * (second - first)

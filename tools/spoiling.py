"""Examples for the restorer: a part of a corpus glyph, and how a picture of it might look.

The steps are those of `plain` and `folded` in `benchmarks/photos.py`, over wider ranges. Take none
from `crumpled`, which measures the result.
"""

from typing import NamedTuple

import cv2
import numpy as np
from fontTools.misc.transform import Transform

from glyphfill.commands.handwriting.ink import darkness_of
from glyphfill_daemon.geometry.arrays import ByteImage, Field, Image
from glyphfill_daemon.geometry.edge import Segments, directions, turn
from glyphfill_daemon.geometry.raster import CANVAS_PX, Outline, blur, shrink, to_bytes

Chance = np.random.Generator
_FINE = 2  # the truth has this many pixels for each of the picture's
_SIDE_PX, _TRIMMED_PX = CANVAS_PX // _FINE, 16
_THICKEST_PX = 60
_CORNER = np.radians(20)


class Example(NamedTuple):
    """What the restorer is given, and what it should answer."""

    darkness: Field
    level: float  # of a usual stroke
    coverage: Image  # twice as fine
    corners: Image  # a spot on each


def example_of(glyph: Outline, chance: Chance) -> Example:
    outline = glyph.moved(_placing(glyph, chance))
    coverage = outline.render()
    darkness = _pictured(_written(coverage, chance), chance)
    inked = blur(darkness, 1)[shrink(coverage, _SIDE_PX) > 0.5]
    level = max(np.quantile(inked, 0.75) if len(inked) else 0.5, 0.06) * _about(1, 0.08, chance)
    # Blur and resampling are wrong near the border.
    kept, fine = (np.s_[n:-n, n:-n] for n in (_TRIMMED_PX, _FINE * _TRIMMED_PX))
    return Example(darkness[kept], level, blur(coverage, 0.7)[fine], _corners(outline)[kept])


def _about(usual: float, spread: float, chance: Chance) -> float:
    return usual * float(np.exp(spread * chance.normal()))


def _placing(glyph: Outline, chance: Chance) -> Transform:
    """A hand is never quite level, so most are turned a little."""
    low, high = glyph.points.min(0), glyph.points.max(0)
    size_px = chance.uniform(110, 220) if chance.random() < 0.85 else chance.uniform(220, 300)
    scale = _FINE * size_px / max((high - low).max(), 1)
    middle = low + (high - low) * chance.uniform(0.15, 0.85, 2)
    angle = chance.normal(0, chance.choice([0.005, 0.05, 0.15]))
    placed = Transform().translate(CANVAS_PX / 2, CANVAS_PX / 2).rotate(angle)
    return placed.scale(scale * _about(1, 0.08, chance), scale).translate(*-middle)


def _corners(outline: Outline) -> Image:
    segments = Segments.of(outline)
    controls = segments.controls(outline)
    entering, leaving = directions(controls)
    sharp = np.abs(turn(leaving[segments.preceding], entering)) > _CORNER
    offsets = np.arange(_SIDE_PX) + 0.5 - controls[sharp, 0, :, None] / _FINE
    across, up = np.exp(-(offsets**2) / 2 / 1.2**2).astype(np.float32).transpose(1, 0, 2)
    return (up.T @ across).clip(0, 1)


def _clouds(side_px: int, size_px: float, chance: Chance) -> Field:
    coarse = chance.standard_normal((int(side_px / size_px) + 2,) * 2, np.float32)
    return cv2.resize(coarse, (side_px,) * 2, interpolation=cv2.INTER_CUBIC)


def _written(coverage: Image, chance: Chance) -> Image:
    """The light that the paper reflects, with ink in its fibres, and uneven pressure."""
    if chance.random() < 0.5:
        y, x = np.indices(coverage.shape, np.float32)
        rough_px, fibre_px = chance.uniform(0, 0.7), chance.uniform(3, 10)
        places = (each + rough_px * _clouds(CANVAS_PX, fibre_px, chance) for each in (x, y))
        coverage = cv2.remap(coverage, *places, cv2.INTER_LINEAR)
    is_pencil = chance.random() < 0.25
    grain = _clouds(CANVAS_PX, chance.uniform(2, 6), chance)
    if is_pencil and chance.random() < 0.4:
        strength = (grain > chance.uniform(-1.5, -0.5)).astype(np.float32)
    else:
        strength = 1 + grain * (chance.uniform(0.1, 0.4) if is_pencil else chance.uniform(0, 0.06))
    strength *= 1 + chance.uniform(0, 0.16) * _clouds(CANVAS_PX, _about(90, 0.6, chance), chance)
    taken = chance.uniform(0.3, 0.85) if is_pencil else min(chance.uniform(0.45, 1.2), 0.99)
    light = shrink(1 - coverage * (taken * strength).clip(0, 0.99), _SIDE_PX)
    return light * (1 + chance.uniform(0, 0.02) * _clouds(_SIDE_PX, _about(8, 1, chance), chance))


def _pictured(light: Image, chance: Chance) -> Field:
    """The darkness that `import` finds in a picture of it."""
    if (kind := chance.random()) < 0.06:
        return 1 - light  # exported from a program
    gamma, side_px = chance.choice([1, 2.2, 2.2]), round(_SIDE_PX * chance.uniform(0.42, 1.1))
    seen = cv2.resize(_defocused(light, chance), (side_px,) * 2, interpolation=cv2.INTER_CUBIC)
    seen = seen.clip(1e-3, 1.2) ** np.float32(1 / gamma)
    noise = _clouds(side_px, chance.choice([1, 1, 2, 3]), chance)
    seen += chance.uniform(0, 0.03) * noise
    if kind < 0.13 and np.quantile(light, 0.1) < 0.2:  # scanned in black and white
        stored = to_bytes(seen > (1 + np.quantile(blur(seen, 1), 0.03)) / 2)
    else:
        stored = _processed(seen, chance)
    stored = cv2.resize(stored, (_SIDE_PX,) * 2, interpolation=cv2.INTER_CUBIC)
    # The gamma is measured on the sheet, but not exactly.
    gamma = float(np.clip(_about(gamma, 0.15, chance), 1, 3))
    return darkness_of(cv2.cvtColor(stored, cv2.COLOR_GRAY2RGB), _THICKEST_PX, gamma)


def _defocused(light: Image, chance: Chance) -> Image:
    if chance.random() < 0.5:
        return cv2.GaussianBlur(light, (0, 0), chance.uniform(0.4, 2.4))
    spot, shake = np.zeros((104, 104), np.float32), chance.uniform(-10, 10, 2).astype(int)
    ends = (52 - shake).tolist(), (52 + shake).tolist()
    cv2.line(spot, *ends, 1, int(16 * chance.uniform(0.6, 3.6)))
    spot = shrink(spot, 13)
    return cv2.GaussianBlur(cv2.filter2D(light, -1, spot / spot.sum()), (0, 0), 0.6)


def _processed(seen: Image, chance: Chance) -> ByteImage:
    """As a phone does: more contrast, less noise, sharpening and compression."""
    seen = (seen * chance.uniform(0.4, 0.92)).clip(0, 1).astype(np.float32)
    seen += max(chance.uniform(-0.2, 0.35), 0) * (seen * seen * (3 - 2 * seen) - seen)
    if chance.random() < 0.3:
        seen = cv2.bilateralFilter(seen, 3, 0.06, 2)
    if chance.random() < 0.5:
        seen += chance.uniform(0, 1) * (seen - cv2.GaussianBlur(seen, (0, 0), chance.uniform(1, 2)))
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(chance.integers(50, 95))]
    return cv2.imdecode(cv2.imencode(".jpg", to_bytes(seen.clip(0, 1)), quality)[1], 0)

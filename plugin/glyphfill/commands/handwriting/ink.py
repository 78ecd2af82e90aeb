"""Tell ink from paper, whatever the light and the pen."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from glyphfill.commands.handwriting.restoring import FINE, restored
from glyphfill_daemon.geometry.arrays import Box, ByteImage, Field, Image, Mask, Point
from glyphfill_daemon.geometry.raster import to_bytes

_PALEST = 0.12  # the darkness of ink. Writing on the back of the paper shows less.
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_ROOM_PX = 3
_SPECK = 0.5  # in area, over the square of a stroke's width


@dataclass(frozen=True, eq=False)
class Ink:
    """One character, cut out of a picture."""

    # Both have y up, and are cropped. They are kept as PNG, since thousands may be held at once.
    coverage_png: bytes  # `FINE` times as large
    corners_png: bytes
    corner: Point  # where its lower left pixel lay in what it was cut from
    width_px: float  # the mean of its strokes
    pen_px: float  # and their median, which is coarser, but which no blot sways
    level: float  # the darkness of a usual stroke
    runs_out: int  # at how many sides it was cut off

    @property
    def fine(self) -> Image:
        return _unpacked(self.coverage_png)

    @property
    def corners(self) -> Image:
        """The chance of one at each pixel."""
        return _unpacked(self.corners_png)

    @property
    def image(self) -> Image:
        return _coarse(self.fine)

    @property
    def pieces(self) -> int:
        return cv2.connectedComponents((self.image > 0.5).astype(np.uint8))[0] - 1

    @property
    def box(self) -> Box:
        return box_of(self.fine) / FINE + self.corner


def _packed(image: Image) -> bytes:
    return cv2.imencode(".png", to_bytes(image))[1].tobytes()


def _unpacked(png: bytes) -> Image:
    return cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_GRAYSCALE) / np.float32(255)


def _coarse(fine: Image) -> Image:
    return cv2.resize(fine, None, fx=1 / FINE, fy=1 / FINE, interpolation=cv2.INTER_AREA)


def box_of(image: Image) -> Box:
    x, y, width, height = cv2.boundingRect((image > 0.5).astype(np.uint8))
    return np.array([(x, y), (x + width, y + height)], float)


def smooth(image: Field, sigma_px: float) -> Field:
    return cv2.GaussianBlur(image, (0, 0), sigma_px)


def over_paper(image: ByteImage, thickest_px: float) -> Field:
    """Each pixel over the paper under it. Closing takes strokes away, and keeps a shadow's edge."""
    values = image.astype(np.float32)
    window = np.ones((2 * round(thickest_px / 2) + 1,) * 2, np.uint8)
    paper = cv2.morphologyEx(cv2.medianBlur(image, 3), cv2.MORPH_CLOSE, window)
    return (values + 1) / (paper.astype(np.float32) + 1)


def darkness_of(colours: ByteImage, thickest_px: float, gamma: float = 1) -> Field:
    """The share of the light that ink takes away."""
    lightness = over_paper(colours, thickest_px)
    # Closing finds the brightest grains of the paper, and most of it is a little darker.
    lightness /= np.quantile(lightness[::3, ::3], 0.7, axis=(0, 1)).astype(np.float32)
    grey = lightness @ _LUMA
    # Cameras keep colour less sharp than brightness, so it serves only for ink such as yellow.
    planes = [grey, *np.moveaxis(lightness, 2, 0)]
    depths = [1 - np.quantile(cv2.blur(plane, (3, 3))[::2, ::2], 0.01) for plane in planes]
    best = int(np.argmax(depths)) if depths[0] < 0.4 * max(depths) else 0
    return 1 - planes[best].clip(0, 1.2) ** np.float32(gamma)


def ink_in(darkness: Field, margin_px: int = 0) -> Ink | None:
    """None if there is only paper. What lies mostly in the margin belongs to a neighbour."""
    darkness = np.ascontiguousarray(darkness[::-1], np.float32)
    inside = np.zeros(darkness.shape, bool)
    inside[margin_px : len(inside) - margin_px, margin_px : len(inside.T) - margin_px] = True
    if not (pen := _pen_of(darkness, inside)):
        return None
    soft = smooth(darkness, 1.0)
    fine, corners = restored(darkness, pen.level)
    ink = _coarse(fine) > 0.5
    kept = _strokes(ink, soft / pen.level, inside, pen.width_px)
    if not kept.any():
        return None
    near = cv2.dilate(kept.astype(np.uint8), np.ones((3, 3))).repeat(FINE, 0).repeat(FINE, 1)
    fine = _without_pinholes(fine * near, FINE * pen.width_px)
    sides = (kept[0], kept[-1], kept[:, 0], kept[:, -1]) if margin_px else ()
    runs_out = sum(bool(side.sum() > 0.5 * pen.width_px) for side in sides)
    box = box_of(kept).astype(int)
    return Ink(
        _packed(_cropped(fine, box, FINE)),
        _packed(_cropped(corners, box, 1)),
        box[0] - _ROOM_PX,
        width_of(fine) / FINE,
        pen.width_px,
        pen.level,
        runs_out,
    )


def _cropped(image: Image, box: Box, zoom: int) -> Image:
    """With room on every side."""
    (left, low), (right, high) = zoom * np.array([box[0], box[1] + 2 * _ROOM_PX])
    return np.pad(image, zoom * _ROOM_PX)[low:high, left:right]


def width_of(image: Image) -> float:
    """The mean of the strokes: twice the area over the edge."""
    ink = (image > 0.5).astype(np.uint8)
    rings, _ = cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return 2 * float(ink.sum()) / max(sum(cv2.arcLength(ring, True) for ring in rings), 1)


class _Pen(NamedTuple):
    """What the strokes of one character are like."""

    width_px: float
    level: float  # the darkness along their middles


def _pen_of(darkness: Field, inside: Mask) -> _Pen | None:
    soft = smooth(darkness, 1.0)
    deepest = np.quantile(soft[inside], 0.998)
    ink = inside & (smooth(soft, 1.1) > 0.45 * deepest)
    paper_noise = np.ptp(np.quantile(soft, (0.03, 0.2)))  # about its standard deviation
    if deepest < max(_PALEST, 6 * paper_noise) or not ink.any():
        return None
    depth = cv2.distanceTransform(np.pad(ink, 1).astype(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1]
    middles = ink & (depth >= cv2.dilate(depth, np.ones((3, 3))) - 0.1)
    width_px = max(2 * float(np.median(depth[middles])) - 0.5, 2)
    return _Pen(width_px, max(float(np.median(soft[middles])), _PALEST / 2))


def _strokes(ink: Mask, strength: Field, inside: Mask, width_px: float) -> Mask:
    """The ink without dust, faint stains and the neighbours' tails."""
    count, labels = cv2.connectedComponents(ink.astype(np.uint8))
    areas, within = (np.bincount(labels[where], minlength=count) for where in (ink, ink & inside))
    firm = np.bincount(labels[ink & (strength > 0.55)], minlength=count)
    return ((areas > _SPECK * width_px**2) & (within > 0.4 * areas) & (firm > 0))[labels]


def _without_pinholes(image: Image, width_px: float) -> Image:
    """Those that the pen skipped. A counter that was drawn is larger, or is clearly paper."""
    count, labels = cv2.connectedComponents((image <= 0.5).astype(np.uint8), connectivity=4)
    areas = np.bincount(labels.ravel())
    clear = np.bincount(labels[image < 0.2], minlength=count)
    small = (areas < 0.1 * width_px**2) | ((areas < _SPECK * width_px**2) & (clear == 0))
    return np.where(small[labels] & (labels > 0), np.float32(1), image)

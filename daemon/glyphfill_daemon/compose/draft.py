"""The draft: pieces of the designer's ink, moved into the places of a wanted character."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.geometry.elastic import Elastic
from glyphfill_daemon.geometry.raster import CANVAS_PX, Array, Outline

BEND_TERMS = 3
KEEP_WEIGHT = 0.6  # how far stems resist scaling; the best fit on four corpus faces
THINNING = 0.35  # the power of its squeeze by which a part of contours gets lighter
_SAME_WEIGHT = 0.04


class Crop(NamedTuple):
    ink: Array  # bytes
    corner: Array

    @classmethod
    def of(cls, image: Array) -> "Crop":
        x, y, width, height = cv2.boundingRect(image)
        return cls(image[y : y + max(height, 1), x : x + max(width, 1)].copy(), np.array([x, y]))


@dataclass(frozen=True, eq=False)
class Piece:
    """Ink, and where it goes. Each axis maps alone, so level and upright edges stay so."""

    ink: Array  # cropped
    origin: Array  # of the crop, from `anchor`
    anchor: Array  # the point that lands on `centre`
    centre: Array
    scale: Array
    weight: Array  # the stems' width on each axis, as a multiple of what the ink has
    doubt: float  # 0 for the same component cleanly cut, 1 for a stroke of the content font
    elastic: Elastic | None = None  # the ink's contours; without them it has to be traced
    source: Part | None = None  # None for strokes of the content font
    cut_from: Outline | None = None  # the reference, on the canvas
    bend: Array = field(default_factory=lambda: np.zeros((2, BEND_TERMS)))

    @classmethod
    def of(
        cls, crop: Crop, anchor: Array, centre: Array, scale: Array, weight: Array, doubt: float
    ) -> "Piece":
        ink = crop.ink / np.float32(255)
        return cls(ink, crop.corner - anchor, anchor, centre, scale, weight, doubt)

    def bend_terms(self, axis: int, at_px: Array) -> Array:
        """How far each term of `bend` moves the ink at these places: shift, stretch and crowd."""
        half = self.ink.shape[1 - axis] * self.scale[axis] / 2
        middle = self.centre[axis] + self.origin[axis] * self.scale[axis] + half
        u = ((at_px - middle) / max(half, 40)).clip(-1.5, 1.5)
        # Ink only one stroke wide moves whole: stretching it would change its weight.
        wide = min(max(half / 20 - 0.6, 0), 1)
        return np.array([0 * u + 1, wide * u, wide * (u * u - 0.4)]).T

    def place(self, points: Array) -> Array:
        """Where points of the ink go."""
        moved = plain = self.centre + self.scale * (points - self.anchor)
        for _ in range(2):  # a bend is measured where the ink lands
            bends = [self.bend_terms(axis, moved[:, axis]) @ self.bend[axis] for axis in (0, 1)]
            moved = plain + np.stack(bends, 1)
        return moved

    @cached_property
    def outline(self) -> Outline | None:
        if self.elastic is None:
            return None
        weight = self.weight * np.minimum(self.scale / self.weight, 1) ** THINNING
        # A hair's difference would only spoil the designer's even stems.
        weight = np.where(np.abs(weight - 1) < _SAME_WEIGHT, 1, weight)
        return self.elastic.reshaped(self.place, weight)

    def image(self, stems_px: tuple[float, float]) -> Array:
        """The piece as it will be drawn."""
        return self.outline.render() if self.outline else self.render(CANVAS_PX, stems_px)

    def render(
        self, size_px: int, stems_px: tuple[float, float] = (0, 0), ink: Array | None = None
    ) -> Array:
        """The piece on the canvas. Given the font's stems, scaling does not thin or fatten them.

        `ink` stands in for the piece's own, and may be a multiple of its size.
        """
        ink = self.ink if ink is None else ink
        edges, zoom = np.linspace(0, CANVAS_PX, size_px + 1), len(ink) // len(self.ink)
        weights, windows, growth = [], [], []
        for axis in (0, 1):
            unbent = edges - self.bend_terms(axis, edges) @ self.bend[axis]
            source = (unbent - self.centre[axis]) / self.scale[axis] - self.origin[axis]
            source = zoom * np.maximum.accumulate(source).astype(np.float32)
            extent = ink.shape[1 - axis]
            first, last = np.searchsorted(source, (0, extent))
            window = slice(max(first - 6 * zoom, 0), min(last + 5 * zoom, size_px))
            source = source[window.start : window.stop + 1]
            covered = np.clip(source[:, None] - np.arange(extent, dtype=np.float32), 0, 1)
            step = np.maximum(np.diff(source), 1e-3)
            weights.append(np.diff(covered, axis=0) / step[:, None])
            windows.append(window)
            scale = zoom * CANVAS_PX / size_px / step.mean()
            growth.append(KEEP_WEIGHT * stems_px[axis] * (self.weight[axis] - scale) / 2)
        image = np.zeros((size_px, size_px), np.float32)
        image[windows[1], windows[0]] = embolden(weights[1] @ ink @ weights[0].T, growth, zoom)
        return image


def embolden(ink: Array, by_px: ArrayLike, zoom: int = 1) -> Array:
    x_px, y_px = zoom * np.clip(by_px, -4, 4)
    return _offset(_offset(ink, x_px, (1, 3)), y_px, (3, 1))


def _offset(ink: Array, by_px: float, footprint: tuple[int, int]) -> Array:
    """Move edges out, or in, along one axis by a fraction of a pixel or several."""
    spread = cv2.dilate if by_px > 0 else cv2.erode
    left = abs(float(by_px))
    while left > 0.05:
        ink = ink + min(left, 1) * (spread(ink, np.ones(footprint, np.uint8)) - ink)
        left -= 1
    return ink


class Tie(NamedTuple):
    """Two pieces that come close in the content glyph."""

    first: int
    second: int
    point: Array  # where
    step: Array  # from the first to the second, there
    joined: bool
    frontier: Array  # all the first's points that are near the second, each with its step


@dataclass(frozen=True, eq=False)
class Draft:
    pieces: list[Piece]
    ties: list[Tie]
    stems_px: tuple[float, float]
    stiffness: Array | None = None  # once settled: how firmly each term of each bend is held

    def bent(self, bends: Array) -> "Draft":
        pieces = [replace(piece, bend=bend) for piece, bend in zip(self.pieces, bends, strict=True)]
        return replace(self, pieces=pieces)

    def parting(self, tie: Tie, point: Array) -> Array:
        """For each axis, how every term of every bend moves the second piece from the first."""
        rows = np.zeros((2, len(self.pieces), 2, BEND_TERMS))
        for axis in (0, 1):
            for index, sign in ((tie.first, -1), (tie.second, 1)):
                rows[axis, index, axis] = sign * self.pieces[index].bend_terms(axis, point[axis])
        return rows.reshape(2, -1)

    def own_and_rest(self) -> tuple[Array, Array]:
        """The ink that is contours already, and the ink that is not."""
        inks = np.zeros((2, CANVAS_PX, CANVAS_PX), np.float32)
        for piece in self.pieces:
            inks[int(piece.elastic is None)] += piece.image(self.stems_px)
        return inks[0].clip(0, 1), inks[1].clip(0, 1)

    def render(self) -> tuple[Array, Array]:
        """The ink, and the ink weighted by how doubtful its piece is."""
        return self._rendered

    @cached_property
    def _rendered(self) -> tuple[Array, Array]:
        ink, doubt = np.zeros((2, CANVAS_PX, CANVAS_PX), np.float32)
        for piece in self.pieces:
            image = piece.image(self.stems_px)
            # Cut edges that abut must add up to solid ink, with no seam.
            ink += image
            np.maximum(doubt, image * np.float32(piece.doubt), out=doubt)
        return ink.clip(0, 1), doubt.clip(0, 1)

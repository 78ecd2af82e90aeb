"""Spoil one stroke of a true glyph, so that the proofreader can learn what a fault looks like."""

from collections.abc import Callable, Sequence
from random import Random

import cv2
import numpy as np

from glyphfill_daemon.geometry.arrays import Image, Mask, Point, Values
from glyphfill_daemon.geometry.raster import CANVAS_PX, blur, edge_points
from glyphfill_daemon.models.faults import Fault
from glyphfill_daemon.references.reference import Reference

_TRIES = 12
_WELL_FOUND = 0.3  # in misfit


class Spoiler:
    """Each way returns the spoiled image, or None where this random try gave no fault."""

    def __init__(self, references: Sequence[Reference], stems_px: Values, chance: Random) -> None:
        self.references, self.stems_px, self.chance = references, stems_px.clip(3), chance
        # A change smaller than the smallest dot is a matter of style.
        self.least_px = 14 * float(self.stems_px.min())

    def spoil(self, glyph: Reference, fault: Fault) -> Image | None:
        ways: dict[Fault, list[Callable[[Reference, Image], Image | None]]] = {
            Fault.MISSING: [self._without_stroke, self._without_stroke, self._without_bar],
            Fault.EXTRA: [self._with_stroke, self._with_stroke, self._with_bar],
            Fault.BROKEN: [self._broken, self._without_limb],
            Fault.JOINED: [self._joined],
            Fault.CLOGGED: [self._clogged],
            Fault.MISDRAWN: [self._swapped],
        }
        image = glyph.image / np.float32(255)
        for _ in range(_TRIES):
            spoiled = self.chance.choice(ways[fault])(glyph, image)
            if spoiled is not None and np.abs(spoiled - image).sum() > self.least_px:
                return spoiled
        return None

    def _stroke(self, glyph: Reference, rest: bool = False) -> tuple[Image, Point] | None:
        """The ink of one stroke, or of all the others, and where that stroke lies."""
        stroke = self.chance.choice([part for part in glyph.parts.walk() if not part.children])
        others = tuple(sorted({*glyph.parts.members} - {*stroke.members}))
        if not others or glyph.found.misfit[stroke.members[0]] > _WELL_FOUND:
            return None
        outline = glyph.contours.of_part(others if rest else stroke.members)
        return (outline.render(), glyph.box(stroke)[0]) if outline else None

    def _without_stroke(self, glyph: Reference, image: Image) -> Image | None:
        found = self._stroke(glyph, rest=True)
        return found[0] if found else None

    def _without_limb(self, glyph: Reference, image: Image) -> Image | None:
        """Part of a stroke, as when a designer's contour ends where the content font's goes on."""
        if not (found := self._stroke(glyph, rest=True)):
            return None
        spots = np.argwhere(image - found[0] > 0.5)
        if not len(spots) or np.ptp(spots, axis=0).max() < 60:
            return None
        far = np.abs(np.indices(image.shape) - self.chance.choice(spots)[:, None, None]).max(0)
        gone = (far < self.chance.uniform(20, 45)) & (image - found[0] > 0.1)
        return np.where(gone, found[0], image) if gone.sum() > 2.5 * self.least_px else None

    def _without_bar(self, glyph: Reference, image: Image) -> Image | None:
        """The content font has the bars of 日 and 目 in one stroke with their frame."""
        axis = int(self.chance.random() < 0.7)
        span = np.ones((round(1.5 * self.stems_px[axis]) // 2 * 2 + 5, 1), np.uint8)
        rest = cv2.morphologyEx(image, cv2.MORPH_OPEN, span if axis else span.T)
        _, bars, stats, _ = cv2.connectedComponentsWithStats((image - rest > 0.3).astype(np.uint8))
        length, width = stats[:, 3 - axis], stats[:, 2 + axis]
        between = [b for b in np.flatnonzero((length > 20) & (width <= len(span))).tolist() if b]
        if not between:
            return None
        bar = _grown(bars == self.chance.choice(between), 1)
        spoiled = np.where(bar, rest, image)
        return spoiled if _whites(spoiled) < _whites(image) else None

    def _with_stroke(self, glyph: Reference, image: Image, at: Point | None = None) -> Image | None:
        found = self._stroke(self.chance.choice(self.references))
        if not found or not found[0].any():
            return None
        ink, centre = found
        if at is None:
            at = self.chance.choice(
                [centre, np.array([self.chance.uniform(40, 216) for _ in "xy"])]
            )
        ink = cv2.warpAffine(ink, np.column_stack([np.eye(2), at - centre]), image.shape)
        shows = (ink * ~_grown(image > 0.5, 2)).sum()
        return np.maximum(image, ink) if shows > 0.35 * found[0].sum() else None

    def _swapped(self, glyph: Reference, image: Image) -> Image | None:
        if not (found := self._stroke(glyph, rest=True)):
            return None
        spoiled = self._with_stroke(glyph, *found)
        if spoiled is None:
            return None
        old, new = image > 0.5, spoiled > 0.5
        differs = (old & ~_grown(new, 8)).sum() + (new & ~_grown(old, 8)).sum()
        return spoiled if differs > 2 * self.least_px else None

    def _with_bar(self, glyph: Reference, image: Image) -> Image | None:
        return self._bridge(image, 26, 130, 0.97)

    def _joined(self, glyph: Reference, image: Image) -> Image | None:
        return self._bridge(image, 12, 26, 0)

    def _bridge(self, image: Image, shortest: int, longest: int, square: float) -> Image | None:
        """A stem from one edge, straight out, to the next ink."""
        points, normals = edge_points(image, 2)
        fit = np.flatnonzero(np.abs(normals).max(1) >= square).tolist()
        for index in self.chance.sample(fit, min(len(fit), 20)):
            normal = np.rint(normals[index]) if square else normals[index]
            ray = points[index] + np.arange(2, longest)[:, None] * normal
            x, y = np.clip(ray, 0, CANVAS_PX - 1).astype(int).T
            if (reach := int((image[y, x] > 0.5).argmax())) > shortest:
                width = float(np.abs(normal[::-1]) @ self.stems_px / np.abs(normal).sum())
                bar = _band(points[index] - 2 * normal, ray[reach] + 2 * normal, width)
                if (bar * ~_grown(image > 0.5, 3)).sum() > 0.8 * (reach - 6) * width:
                    return np.maximum(image, bar)
        return None

    def _broken(self, glyph: Reference, image: Image) -> Image | None:
        points, normals = edge_points(image, 2)
        index, stem = self.chance.randrange(len(points)), 1.3 * self.stems_px.max()
        at, normal = points[index], normals[index]
        gap = _band(at + 3 * normal, at - (stem + 3) * normal, self.chance.uniform(12, 26))
        spoiled = image * (1 - gap)
        pieces = [
            cv2.connectedComponents((each > 0.5).astype(np.uint8))[0] for each in (image, spoiled)
        ]
        parted = pieces[1] > pieces[0] or _whites(spoiled) < _whites(image)
        return spoiled if parted else None

    def _clogged(self, glyph: Reference, image: Image) -> Image | None:
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, [self.chance.choice([11, 17, 25])] * 2)
        closed = cv2.morphologyEx(image, cv2.MORPH_CLOSE, disc)
        _, gaps, stats, _ = cv2.connectedComponentsWithStats(
            (closed - image > 0.5).astype(np.uint8)
        )
        sizes = stats[:, cv2.CC_STAT_AREA]
        large = [gap for gap in np.flatnonzero((sizes > 250) & (sizes < 2500)).tolist() if gap]
        if not large:
            return None
        return np.where(_grown(gaps == self.chance.choice(large), 2), closed, image)


def _grown(mask: Mask, by_px: int) -> Mask:
    return cv2.dilate(mask.astype(np.uint8), np.ones((2 * by_px + 1,) * 2, np.uint8)) > 0


def _whites(image: Image) -> int:
    """How many separate white areas there are."""
    return int(cv2.connectedComponents((image < 0.5).astype(np.uint8))[0])


def _band(start: Point, end: Point, width_px: float) -> Image:
    side = (end - start)[::-1] * (1, -1) * width_px / 2 / np.hypot(*(end - start))
    corners = np.array([start + side, end + side, end - side, start - side])
    mask = np.zeros((CANVAS_PX, CANVAS_PX), np.float32)
    cv2.fillPoly(mask, [np.rint(corners - 0.5).astype(np.int32)], 1)
    return blur(mask, 0.5)

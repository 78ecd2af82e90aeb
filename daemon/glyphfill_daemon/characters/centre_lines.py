"""The centre lines of a thin glyph's shapes, cut at their sharp corners."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.spatial.distance import cdist

from glyphfill_daemon.geometry.arrays import Indices, Matrix, Points, Vector, Vectors
from glyphfill_daemon.geometry.edge import turn, unit
from glyphfill_daemon.geometry.raster import resample

SPACING_PX = 2.0
SHARP = 0.95  # radians, within a stem and a half
_BLUNT = 0.2
HOOK_PX = 11  # a shorter arm is part of its corner


@dataclass(frozen=True, eq=False)
class Limb:
    """A stretch of centre line between sharp corners."""

    points: Points
    shape: int

    def end(self, which: int) -> Points:
        return self.points[-which]

    def arm(self, which: int) -> Vector:
        """The way in which it leaves one of its ends."""
        points = self.points[:: 1 - 2 * which]
        return unit(points[min(10, len(points) - 1)] - points[0])


def limbs_of(rings: list[Points], shape: int, stem_px: float) -> list[Limb]:
    """Given a shape's outer contour, and then its counters."""
    outer, *counters = (resample(ring, SPACING_PX) for ring in rings)
    line = _closed_line(outer, np.concatenate(counters)) if counters else _open_line(outer, stem_px)
    line = _evenly(np.concatenate([line, line[:1]]) if counters else line)
    corners = _sharp_corners(line, stem_px, bool(counters))
    if counters and corners:
        line = np.concatenate([line[corners[0] : -1], line[: corners[0] + 1]])
        corners = [each - corners[0] for each in corners[1:]]
    cuts = zip([0, *corners], [*corners, len(line) - 1], strict=True)
    return [Limb(line[first : last + 1], shape) for first, last in cuts]


def _closed_line(outer: Points, inner: Points) -> Points:
    return (outer + inner[cdist(outer, inner).argmin(1)]) / 2


@njit(cache=True, nogil=True)
def _walk_together(gaps: Matrix) -> Indices:
    """Pairs of points along two sides, in order, that stay as close as they can."""
    total = np.full((gaps.shape[0] + 1, gaps.shape[1] + 1), np.inf)
    total[0, 0] = 0
    for i in range(gaps.shape[0]):
        for j in range(gaps.shape[1]):
            total[i + 1, j + 1] = gaps[i, j] + min(total[i, j], total[i + 1, j], total[i, j + 1])
    i, j = gaps.shape
    pairs = []
    while i and j:
        pairs.append((i - 1, j - 1))
        least = min(total[i - 1, j - 1], total[i, j - 1], total[i - 1, j])
        i, j = (
            (i - 1, j - 1)
            if total[i - 1, j - 1] == least
            else (i, j - 1)
            if total[i, j - 1] == least
            else (i - 1, j)
        )
    return np.array(pairs[::-1])


def _open_line(ring: Points, stem_px: float) -> Points:
    """A stroke's contour folds onto itself at its two ends."""
    spots, count = ring @ (1, 1j), len(ring)
    here, steps = np.arange(count), np.arange(1, count // 2)
    apart = np.abs(spots[(here[:, None] + steps) % count] - spots[here[:, None] - steps]).mean(1)
    # At an end, the edge a little ahead is close to the edge as far behind.
    reach = min(round(1.5 * stem_px / SPACING_PX), count // 4)
    pinch = np.abs(np.roll(spots, reach) - np.roll(spots, -reach))
    tips = []
    for fold in apart.argmin() + np.array([0, count // 2]):
        around = (
            np.arange(fold - min(2 * reach, count // 5), fold + min(2 * reach, count // 5) + 1)
            % count
        )
        depth = np.abs(
            spots[around] - (np.roll(spots, reach)[around] + np.roll(spots, -reach)[around]) / 2
        )
        tips.append(int(around[(pinch[around] - 2 * depth).argmin()]))
    ring = np.roll(ring, -tips[0], axis=0)
    middle, cap = max((tips[1] - tips[0]) % count, 1), round(0.6 * stem_px / SPACING_PX)
    side, other = ring[1 + cap : middle - cap], ring[middle + 1 + cap : count - cap][::-1]
    inner = ring[:0]
    if len(side) and len(other):
        pairs = _walk_together(cdist(side, other))
        inner = (side[pairs[:, 0]] + other[pairs[:, 1]]) / 2
    ends = ring[[0, middle]]
    if len(inner) > 6:
        # A tip is often a corner of the cap. The line runs straight on to its level.
        ways = unit(inner[[0, -1]] - inner[[4, -5]])
        ends = inner[[0, -1]] + ways * ((ends - inner[[0, -1]]) * ways).sum(1, keepdims=True).clip(
            0.5
        )
    return np.concatenate([ends[:1], inner, ends[1:]])


def _evenly(line: Points, count: int = 0, measured_on: Points | None = None) -> Points:
    lengths = np.hypot(*np.diff(line if measured_on is None else measured_on, axis=0).T)
    along = np.concatenate([[0], lengths.cumsum()])
    places = np.linspace(0, along[-1], count or max(round(along[-1] / SPACING_PX), 1) + 1)
    return np.interp(places, along, line @ (1, 1j)).view(float).reshape(-1, 2)


def in_proportion(line: Points, count: int) -> Points:
    """Points that keep their places on a bent stroke, however wide or tall it is drawn."""
    size = np.ptp(line, axis=0)
    return _evenly(line, count, line / np.maximum(size, size.max() / 4 + 1e-6))


def _sharp_corners(line: Points, stem_px: float, closed: bool) -> list[int]:
    reach, line = max(round(0.75 * stem_px / SPACING_PX), 2), line[: len(line) - closed]

    def arms(steps: int) -> Vectors:
        return unit(np.array([np.roll(line, way * steps, axis=0) - line for way in (1, -1)]))

    near, far = arms(reach), arms(2 * reach + 1)
    turns = np.abs(turn(-near[0], near[1]))
    # A box's upper left corner may be cut off where it hides in another stroke.
    upper_left = (far[..., 0].max(0) > 0.9) & (far[..., 1].min(0) < -0.9)
    turns = np.where(upper_left, np.maximum(turns, np.abs(turn(-far[0], far[1])) - _BLUNT), turns)
    margin = round(max(HOOK_PX, stem_px) / SPACING_PX)
    if not closed:
        turns[:margin] = turns[-margin:] = 0
    found = []
    while turns.max() > SHARP:
        found.append(sharpest := int(turns.argmax()))
        turns[np.arange(sharpest - margin, sharpest + margin + 1) % len(turns)] = 0
    return sorted(found)

"""The centre lines of a thin glyph's shapes, cut at their sharp corners."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.spatial.distance import cdist

from glyphfill_daemon.geometry.arrays import Indices, Matrix, Points, Values, Vector
from glyphfill_daemon.geometry.edge import length_of, turn, unit
from glyphfill_daemon.geometry.raster import resample

SPACING_PX = 2.0
SHARP = 0.95  # radians, within a stem and a half
_BLUNT = 0.2
_ROUNDING_PX = 1e-9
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
    line = evenly(np.concatenate([line, line[:1]]) if counters else line)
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


@njit(cache=True, nogil=True)
def _distance(ring: Points, first: int, second: int) -> float:
    """Between two points, whose numbers may be up to one round too high or too low."""
    count = len(ring)
    a, b = first - count * (first >= count), second - count * (second >= count)
    return np.sqrt((ring[a, 0] - ring[b, 0]) ** 2 + (ring[a, 1] - ring[b, 1]) ** 2)


@njit(cache=True, nogil=True)
def _tips(ring: Points, reach: int) -> tuple[int, int]:
    """A stroke's contour folds onto itself at its two ends."""
    count, fold, least = len(ring), 0, np.inf
    for here in range(count):
        apart, step = 0.0, 1
        while step < count // 2 and apart < least:
            apart += _distance(ring, here + step, here - step)
            step += 1
        if apart < least - _ROUNDING_PX:
            fold, least = here, apart
    span = min(2 * reach, count // 5)
    return _tip(ring, fold, span, reach), _tip(ring, fold + count // 2, span, reach)


@njit(cache=True, nogil=True)
def _tip(ring: Points, fold: int, span: int, reach: int) -> int:
    """At an end, the edge a little ahead is close to the edge as far behind."""
    tip, least = 0, np.inf
    for place in range(fold - span, fold + span + 1):
        here = place % len(ring)
        behind, ahead = here - reach, (here + reach) % len(ring)
        x = ring[here, 0] - (ring[behind, 0] + ring[ahead, 0]) / 2
        y = ring[here, 1] - (ring[behind, 1] + ring[ahead, 1]) / 2
        bluntness = _distance(ring, behind, ahead) - 2 * np.sqrt(x * x + y * y)
        if bluntness < least:
            tip, least = here, bluntness
    return tip


def _open_line(ring: Points, stem_px: float) -> Points:
    count = len(ring)
    tips = _tips(ring, min(round(1.5 * stem_px / SPACING_PX), count // 4))
    ring = np.concatenate([ring[tips[0] :], ring[: tips[0]]])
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


def evenly(line: Points) -> Points:
    along = np.zeros(len(line))
    np.hypot(*(line[1:] - line[:-1]).T).cumsum(out=along[1:])
    count = max(round(along[-1] / SPACING_PX), 1) + 1
    places = np.arange(count) * (along[-1] / (count - 1))
    places[-1] = along[-1]
    return _at(places, along, line)


def _at(places: Values, along: Values, points: Points) -> Points:
    return np.interp(places, along, points @ (1, 1j)).view(float).reshape(*places.shape, 2)


def steps_along(points: Points, sizes: Indices) -> Values:
    """Of lines with so many points each: how far each point is from the one before it."""
    steps = np.empty(len(points))
    steps[1:] = length_of(points[1:] - points[:-1])
    steps[sizes.cumsum() - sizes] = 0
    return steps


def in_proportion(line: Points, count: int) -> Points:
    """Points that keep their places on a bent stroke, however wide or tall it is drawn."""
    return each_in_proportion(line, np.array([len(line)]), count)[0]


def each_in_proportion(points: Points, sizes: Indices, count: int) -> Points:
    firsts = sizes.cumsum() - sizes
    size = np.maximum.reduceat(points, firsts) - np.minimum.reduceat(points, firsts)
    size = np.maximum(size, size.max(1, keepdims=True) / 4 + 1e-6)
    steps = steps_along(points / size.repeat(sizes, 0), sizes)
    steps[firsts] = 1  # so that all the lines can be followed as one
    along = steps.cumsum()
    shares = np.arange(count) / (count - 1)
    places = along[firsts, None] * (1 - shares) + along[firsts + sizes - 1, None] * shares
    return _at(places, along, points)


def _sharp_corners(line: Points, stem_px: float, closed: bool) -> list[int]:
    reach, line = max(round(0.75 * stem_px / SPACING_PX), 2), line[: len(line) - closed]
    margin = round(max(HOOK_PX, stem_px) / SPACING_PX)
    if not closed and len(line) <= 2 * margin:
        return []
    # From each point to one behind it and one ahead: (near or far, behind or ahead, points, 2).
    steps = np.array([[-reach, reach], [-2 * reach - 1, 2 * reach + 1]])[..., None]
    near, far = unit(line.take(np.arange(len(line)) + steps, 0, mode="wrap") - line)
    turns = np.abs(turn(-near[0], near[1]))
    # A box's upper left corner may be cut off where it hides in another stroke.
    upper_left = (far[..., 0].max(0) > 0.9) & (far[..., 1].min(0) < -0.9)
    if upper_left.any():
        cut_off = np.maximum(turns, np.abs(turn(-far[0], far[1])) - _BLUNT)
        turns = np.where(upper_left, cut_off, turns)
    if not closed:
        turns[:margin] = turns[-margin:] = 0
    found = []
    while turns.max() > SHARP:
        found.append(sharpest := int(turns.argmax()))
        turns[np.arange(sharpest - margin, sharpest + margin + 1) % len(turns)] = 0
    return sorted(found)

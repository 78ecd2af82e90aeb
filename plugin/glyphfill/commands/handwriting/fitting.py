"""Draw a steadied edge with few curves, which meet smoothly everywhere but at its corners.

A fill's fitter looks for corners itself, and would find them in the round tip of a thin stroke.
"""

from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from glyphfill_daemon.geometry.arrays import ComplexPoints
from glyphfill_daemon.geometry.cubic import Segment, one_curve, unit

_TOLERANCE_PX = 0.3
_TIGHT = 0.025  # of a short curve's length: a miss shows more there
_STRAIGHT_PX = 0.7  # how far a line between corners may miss
_FLAT, _SHORTEST_FLAT_PX = 0.003, 30  # radians for each pixel, in a straight part of a side
_UPRIGHT = np.radians(15)  # or as near level
_PROMINENCE_PX = 0.6
_STEP_PX = 0.4  # between samples
_SHORTEST = 5  # samples


def fitted_side(side: ComplexPoints) -> list[Segment]:
    """From one corner to the next."""
    side = _even(side)
    if _is_straight(side, _STRAIGHT_PX if _is_bar_or_stem(side) else _TOLERANCE_PX):
        return [(complex(side[0]), complex(side[-1]))]
    return _side(side, closed=False)


def fitted_ring(ring: ComplexPoints) -> list[Segment]:
    """An edge that has no corner."""
    ring = np.roll(ring, -ring.imag.argmin())
    return _side(_even(np.append(ring, ring[0])), closed=True)


def _even(points: ComplexPoints) -> ComplexPoints:
    along = np.concatenate([[0], np.abs(np.diff(points)).cumsum()])
    count = max(round(along[-1] / _STEP_PX), _SHORTEST)
    return np.interp(np.linspace(0, along[-1], count), along, points)


def _side(points: ComplexPoints, closed: bool) -> list[Segment]:
    """From corner to corner, with a point at each extremum. A closed one begins at its lowest."""
    last = len(points) - 1
    headings = np.gradient(points, 1)
    level = complex(np.sign(headings[0].real) or 1) if closed else None
    tangents = {0: level, last: level}
    flats = _flats(points, closed)
    for a, b in flats:
        tangents[a] = tangents[b] = unit(complex(points[b] - points[a]))
    for axis in (1, -1, 1j, -1j):
        for index in find_peaks((points / axis).imag, prominence=_PROMINENCE_PX)[0].tolist():
            apart = all(abs(index - other) >= _SHORTEST for other in tangents)
            if apart and not any(a < index < b for a, b in flats):
                tangents[index] = axis if (headings[index] / axis).real > 0 else -axis
    segments: list[Segment] = []
    for a, b in pairwise(sorted(tangents)):
        if (a, b) in flats:
            segments.append((complex(points[a]), complex(points[b])))
        else:
            segments += _curves(points[a : b + 1], tangents[a], tangents[b])
    return segments


def _is_straight(points: ComplexPoints, within_px: float) -> bool:
    chord = complex(points[-1] - points[0])
    strays = np.abs(((points - points[0]) / unit(chord)).imag).max()
    return bool(strays < min(within_px, 0.08 * abs(chord)))


def _is_bar_or_stem(points: ComplexPoints) -> bool:
    """A slanting stroke is seldom straight, and a line in it would show as a kink."""
    return bool(abs(np.angle((points[-1] - points[0]) ** 4)) < 4 * _UPRIGHT)


def _flats(points: ComplexPoints, closed: bool) -> list[tuple[int, int]]:
    """The first and last index of each long straight part, such as the side of a stem."""
    headings = np.unwrap(np.angle(np.gradient(points)))
    bends = gaussian_filter1d(headings, 3 / _STEP_PX, order=1, mode="nearest") / _STEP_PX
    runs = np.flatnonzero(np.diff(np.abs(bends) < _FLAT, prepend=False, append=False))
    flats, last, near = [], len(points) - 1, 2 * _SHORTEST
    for a, b in runs.reshape(-1, 2).tolist():
        # One that nearly reaches a corner runs into it. Otherwise a curve needs room beside it.
        a = 0 if a < near and not closed else a + _SHORTEST
        b = last if b > last - near and not closed else b - 1 - _SHORTEST
        part, is_long = points[a : b + 1], (b - a) * _STEP_PX > _SHORTEST_FLAT_PX
        if is_long and _is_bar_or_stem(part) and _is_straight(part, _TOLERANCE_PX):
            flats.append((a, b))
    return flats


def _curves(points: ComplexPoints, leave: complex | None, arrive: complex | None) -> list[Segment]:
    """One curve, or else the best two, and so on."""
    curve, error = _curve(points, leave, arrive)
    if error < 1 or len(points) < 4 * _SHORTEST:
        return [curve]
    # Cuts are tried at even steps of length and turning together, so some fall beside a tip.
    steps = np.diff(points)
    turned = np.abs(np.angle(steps[1:] * steps[:-1].conj())).cumsum()
    progress = turned / (turned[-1] + 1e-9) + np.linspace(0, 1, len(turned))
    cuts = np.searchsorted(progress, np.linspace(0, 2, 8)[1:-1])
    tries = []
    for cut in np.unique(cuts.clip(_SHORTEST, len(points) - 1 - _SHORTEST)).tolist():
        tangent = unit(complex(points[cut + 2] - points[cut - 2]))
        halves = (points[: cut + 1], leave, tangent), (points[cut:], tangent, arrive)
        tries.append((sum(_curve(*half)[1] ** 2 for half in halves), halves))
    _, halves = min(tries, key=lambda each: each[0])
    return [curve for half in halves for curve in _curves(*half)]


def _curve(
    points: ComplexPoints, leave: complex | None, arrive: complex | None
) -> tuple[Segment, float]:
    """With its error, over what is allowed."""
    curve, error, _ = one_curve(points, leave, arrive)
    return curve, error / min(_TOLERANCE_PX, 0.1 + _TIGHT * _STEP_PX * len(points))

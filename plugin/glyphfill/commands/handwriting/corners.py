"""Cut a traced edge into sides at its corners, and let the sides meet in sharp corners again."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from glyphfill_daemon.geometry.arrays import ComplexPoints, Indices, Values
from glyphfill_daemon.geometry.cubic import unit

# The points of a side are about a pixel apart, with ink on their left. It ends where the next
# begins. An edge that has no corner is one side, which does not repeat its first point.
Sides = list[ComplexPoints]

_LIKELY = 0.22  # with this chance, half are corners in faces that the restorer has not seen
_TIGHT = 0.25  # radians for each pixel: an outward bend that may be a corner
_SQUARE_CUT = 0.42  # the mean chance at such bends, in a glyph whose strokes have corners
_LEAST_TURN, _U_TURN = np.radians([14, 170])
_ARC = (0.25, 1.2)  # the width of a stroke over the outer radius, all round a wide bend
_FAR_PX = 30  # no stroke is so wide
_APART_PX = 4
_DEEPEST_PX = 4.0
_BLUNT = 2  # samples on either side of a corner that it replaces


def turning_of(line: ComplexPoints) -> Values:
    """In radians for each sample, as if it were closed. It is negative at an inner corner."""
    return np.angle((np.roll(line, -1) - line) * (line - np.roll(line, 1)).conj())


def corners_of(
    rings: Sequence[ComplexPoints], chances: Sequence[Values], by_pen: bool
) -> list[Indices]:
    """On each edge of a glyph, given the restorer's chance of one at each point.

    A small round tip looks much like a corner. So that like tips are drawn alike, a pen leaves no
    outer corners, and another glyph has them only if most of its tight bends seem to be.
    """
    turnings = [gaussian_filter1d(turning_of(ring), 1, mode="wrap") for ring in rings]
    at_tight = np.concatenate(chances)[np.concatenate(turnings) > _TIGHT]
    outer = not by_pen and at_tight.sum() > _SQUARE_CUT * len(at_tight) + 1
    bends = np.concatenate([gaussian_filter1d(each, 2, mode="wrap") for each in turnings])
    every_edge, found = np.concatenate(rings), []
    for ring, turning, chance in zip(rings, turnings, chances, strict=True):
        allowed = (chance > _LIKELY) & (outer | (turning < 0))
        corners = _corners(ring, np.abs(turning) * chance * allowed)
        is_round = [turning[n] < 0 and _is_inside_bend(ring, n, every_edge, bends) for n in corners]
        found.append(corners[~np.array(is_round, bool)])
    return found


def _is_inside_bend(ring: ComplexPoints, at: int, every_edge: ComplexPoints, bends: Values) -> bool:
    """Whether the far side of the stroke goes round this point in a wide arc, as in 乚."""
    before, tip, after = ring.take([at - _APART_PX, at, at + _APART_PX], mode="wrap").tolist()
    laid = (every_edge - tip) / unit(2 * tip - before - after)
    distances = np.where(laid.real > 2 * np.abs(laid.imag) + 1, np.abs(laid), np.inf)
    if (width := distances.min()) > _FAR_PX:
        return False
    arc = width * bends[distances < width + _APART_PX]
    return bool(_ARC[0] < arc.min() and arc.max() < _ARC[1])


def _corners(ring: ComplexPoints, strength: Values) -> Indices:
    # Three laps, so that the middle one has no ends.
    peaks = find_peaks(np.tile(strength, 3), distance=_APART_PX)[0] - len(ring)
    peaks = peaks[(peaks >= 0) & (peaks < len(ring))]
    arrive, leave = (way * (np.roll(ring, -way * _APART_PX) - ring)[peaks] for way in (-1, 1))
    return peaks[np.abs(np.angle(leave * arrive.conj())) > _LEAST_TURN]


def sides_of(ring: ComplexPoints, corners: Indices) -> Sides:
    ends, twice = np.append(corners[1:], corners[:1] + len(ring)), np.tile(ring, 2)
    return [twice[first : last + 1] for first, last in zip(corners, ends, strict=True)]


def meeting(sides: Sides) -> Sides:
    """Sides that were steadied one by one, each run on to where it meets the next."""
    corners = [_corner(sides[n - 1], side) for n, side in enumerate(sides)]
    return [
        _between(start, side, end)
        for start, side, end in zip(corners, sides, np.roll(corners, -1), strict=True)
    ]


def _corner(before: ComplexPoints, after: ComplexPoints) -> complex:
    arrive, leave = unit(complex(before[-1] - before[-3])), unit(complex(after[2] - after[0]))
    tip = complex(before[-1] + after[0]) / 2
    if not _LEAST_TURN / 2 < abs(np.angle(leave / arrive)) < _U_TURN:
        return tip
    crossing = before[-1] + arrive * ((after[0] - before[-1]) / leave).imag / (arrive / leave).imag
    deeper = complex(crossing - tip)
    return tip + unit(deeper) * min(abs(deeper), _DEEPEST_PX)


def _between(start: complex, side: ComplexPoints, end: complex) -> ComplexPoints:
    """With these ends, and without the points that now lie beside them or past them."""
    kept = np.ones(len(side), bool)
    for corner, points, mask in ((start, side, kept), (end, side[::-1], kept[::-1])):
        ahead = ((points[: 3 * _BLUNT] - corner) / unit(complex(points[2] - points[0]))).real
        mask[: 1 + np.flatnonzero(ahead < _BLUNT).max(initial=0)] = False
    return np.concatenate([[start], side[kept], [end]])

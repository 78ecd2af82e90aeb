"""Where one stroke crosses or meets another, find how its side runs on, as the pen did."""

import numpy as np

from glyphfill.commands.handwriting.corners import Sides
from glyphfill_daemon.geometry.arrays import ComplexPoints
from glyphfill_daemon.geometry.cubic import unit

_ARM_PX = 14  # of a side, that shows where it leads
_WIDEST_PX = 30  # of the stroke that is crossed
_ALIKE = np.cos(np.radians(25))
_STRAY_PX = 0.35  # of two arms from the curve that they share
_TIGHTEST_PX = 60  # the radius of that curve


def chains_of(sides: Sides) -> list[list[int]]:
    """The sides of one glyph by their numbers, each after the one that it continues."""
    starts, ends = (np.array([side[n] for side in sides]) for n in (0, -1))
    pairs = np.argwhere(np.abs(starts - ends[:, None]) < _WIDEST_PX).tolist()
    links = sorted((_stray(sides[a], sides[b]), a, b) for a, b in pairs if ends[a] != starts[b])
    by_first = {number: [number] for number in range(len(sides))}
    by_last = dict(by_first)
    for stray, a, b in links:
        if stray < _STRAY_PX and a in by_last and b in by_first and by_last[a] is not by_first[b]:
            chain = by_last.pop(a) + by_first.pop(b)
            by_first[chain[0]] = by_last[chain[-1]] = chain
    return list(by_first.values())


def _stray(before: ComplexPoints, after: ComplexPoints) -> float:
    """How far the end of one and the start of the other are from a gentle parabola."""
    along = unit(complex(after[0] - before[-1]))
    ways = (before[-2] - before[-7:][0], after[:7][-1] - after[1])
    if min((unit(complex(way)) / along).real for way in ways) < _ALIKE:
        return np.inf
    arms = _arm(before[-2:0:-1]), _arm(after[1:-1])
    laid = (np.concatenate(arms) - before[-1]) / along
    bend, *_ = shared = np.polyfit(laid.real, laid.imag, 2)
    is_gentle = 2 * abs(bend) * _TIGHTEST_PX < 1
    return float((np.polyval(shared, laid.real) - laid.imag).std()) if is_gentle else np.inf


def _arm(points: ComplexPoints) -> ComplexPoints:
    """The first of them, as far as they run straight."""
    for count in range(_ARM_PX, 4, -2):
        offsets = points[:count] - points[0]
        if np.abs((offsets / unit(complex(offsets[-1]))).imag).max() < 2 * _STRAY_PX:
            break
    return points[:count]

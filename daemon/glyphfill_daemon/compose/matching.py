"""Match strokes of a wanted character with a reference's, and say what is wrong with a match.

A match is an array of pairs: a wanted stroke, a stroke of the reference, and 1 if that is reversed.
"""

from enum import IntEnum

import numpy as np
from numba import njit

from glyphfill_daemon.characters.skeleton import Join, Kind
from glyphfill_daemon.compose.library import Library, Strokes
from glyphfill_daemon.geometry.arrays import Indices, Matrix, Points, Values

SAME_FORM = 0.22  # strokes whose forms are further apart are never matched
_SAME_SCALE = 150.0  # a fit leans to one scale on both axes, as if for points this far apart
_USUAL_LENGTH_PX = 500
_LEANS = 0.08  # a lesser slope may pass for level or upright
_NEAR_PX = 14  # an end that is further from its place shows


class Flaw(IntEnum):
    """What may be wrong with drawing some strokes with a reference's."""

    STRETCHED = 0
    DISPLACED = 1  # strokes lie otherwise among themselves
    OTHER_KIND = 2
    OTHER_JOINS = 3
    BARE_END = 4  # an end that was hidden would show
    TERMINAL = 5  # an end that has a terminal would have to be hidden
    TANGLED = 6  # its shapes also draw other strokes
    SCARRED = 7  # it was cut from other strokes
    MISFIT = 8
    MOVED = 9
    BENT = 10  # strokes have other angles or curves
    ASTRAY = 11  # its shapes have more or less than these strokes
    OVERRUN = 12  # a stroke ends far from where it should, as 冂 does in the place of 卩
    ENLARGED = 13


FLAWS = len(Flaw)
NO_SUMS = np.zeros((2, 6))


def _table(size: int, usual: float, pairs: dict[tuple[int, int], float]) -> Matrix:
    table = usual * (1 - np.eye(size))
    for (first, second), value in pairs.items():
        table[first, second] = table[second, first] = value
    return table


# How wrong one kind is in the place of another. Some are hard to tell apart, so cost less.
_KINDS_APART = _table(
    len(Kind),
    1.5,
    {
        (Kind.UPRIGHT, Kind.RISING): 0.2,
        (Kind.UPRIGHT, Kind.SWEEP): 0.45,
        (Kind.UPRIGHT, Kind.DOT): 0.4,
        (Kind.RISING, Kind.SWEEP): 0.3,
        (Kind.RISING, Kind.DOT): 0.3,
        (Kind.SWEEP, Kind.DOT): 0.5,
        (Kind.DOT, Kind.PRESS): 1.2,
        (Kind.BENT, Kind.SWEEP): 0.4,
        (Kind.BENT, Kind.PRESS): 0.4,
        (Kind.BENT, Kind.HOOKED): 0.8,
        (Kind.BENT, Kind.HOOKED_UP): 0.9,
    },
)
# A stroke that stops where it should cross spells another character. Touching matters less.
_JOINS_APART = _table(
    len(Join),
    0.12,
    {(Join.CROSSES, other): 0.8 for other in Join if other is not Join.CROSSES},
)


@njit(cache=True, nogil=True)
def kinds_apart(kind: int, turns: float, their_kind: int, their_turns: float) -> float:
    """One more bend makes another stroke too, as in 卩 and 阝."""
    more_bends = abs(turns - their_turns) - 0.4
    return max(_KINDS_APART[kind, their_kind], 1.5 * more_bends)


@njit(cache=True, nogil=True, fastmath=True)
def forms_apart(ours: Values, theirs: Values) -> float:
    total = np.float32(0)
    for n in range(len(ours)):
        total += (ours[n] - theirs[n]) ** 2
    return np.sqrt(total)


@njit(cache=True, nogil=True)
def lines_apart(ours: Points, theirs: Points) -> Matrix:
    """(ours, theirs, as written and reversed): the mean distance between their points."""
    gaps, count = np.zeros((len(ours), len(theirs), 2)), ours.shape[1]
    for own, other, reverse in np.ndindex(gaps.shape):
        for n in range(count):
            a, b = ours[own, n], theirs[other, count - 1 - n if reverse else n]
            gaps[own, other, reverse] += np.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2) / count
    return gaps


@njit(cache=True, nogil=True)
def fit_sums(ours: Points, theirs: Points, reverse: int) -> Matrix:
    """For each axis of two lines, the sums that a linear fit needs: 1, x, y, xx, xy and yy."""
    sums, count = np.zeros((2, 6)), len(ours)
    for point in range(count):
        for axis in range(2):
            x, y = theirs[count - 1 - point if reverse else point, axis], ours[point, axis]
            for term, value in enumerate((1.0, x, y, x * x, x * y, y * y)):
                sums[axis, term] += value / count
    return sums


@njit(cache=True, nogil=True)
def fitted(old: Matrix, new: Matrix) -> tuple[float, float, float]:
    """Given two sets of sums: the scale on each axis, and the squared error."""

    def spread(axis: int, product: int, first: int, second: int) -> float:
        n = old[axis, 0] + new[axis, 0]
        both = (old[axis, first] + new[axis, first]) * (old[axis, second] + new[axis, second])
        return old[axis, product] + new[axis, product] - both / n

    xx, xy = (spread(0, 3, 1, 1), spread(1, 3, 1, 1)), (spread(0, 4, 1, 2), spread(1, 4, 1, 2))
    even = (xy[0] + xy[1] + 1) / (xx[0] + xx[1] + 1)
    wide = (xy[0] + _SAME_SCALE * even) / (xx[0] + _SAME_SCALE)
    tall = (xy[1] + _SAME_SCALE * even) / (xx[1] + _SAME_SCALE)
    error = spread(0, 5, 2, 2) + wide * (wide * xx[0] - 2 * xy[0])
    error += spread(1, 5, 2, 2) + tall * (tall * xx[1] - 2 * xy[1])
    return max(wide, 0.05), max(tall, 0.05), max(error, 0.0)


@njit(cache=True, nogil=True)
def _lean(line: Points) -> float:
    across, up = abs(line[-1, 0] - line[0, 0]), abs(line[-1, 1] - line[0, 1])
    return min(across, up) / (max(across, up) + 1e-6)


@njit(cache=True, nogil=True)
def _leans_otherwise(ours: Points, theirs: Points) -> float:
    """No stretching makes an upright stroke lean, as that of 五 must. A lone one can be tilted."""
    first, second = _lean(ours), _lean(theirs)
    return min(max(abs(first - second) / _LEANS - 1, 0), 1) if min(first, second) < 0.02 else 0


@njit(cache=True, nogil=True)
def flaws(wanted: Strokes, library: Library, reference: int, pairs: Indices) -> Values:
    """How much a match has of each Flaw."""
    theirs, row, found = library.strokes, library.starts[reference], np.zeros(FLAWS)
    ours, taken = (
        np.zeros(len(wanted.lines), np.bool_),
        np.zeros(library.touches.shape[1], np.bool_),
    )
    sums, length = np.zeros((2, 6)), 0.0
    for pair in pairs:
        ours[pair[0]] = taken[theirs.element[row + pair[1]]] = True
        sums += fit_sums(wanted.lines[pair[0]], theirs.lines[row + pair[1]], pair[2])
        length += wanted.lengths[pair[0]]
    wide, tall, error = fitted(sums, NO_SUMS)
    share = (length / _USUAL_LENGTH_PX) ** 0.6
    found[Flaw.STRETCHED.value] = share * (
        np.log(wide / tall) ** 2 + (np.log(wide) ** 2 + np.log(tall) ** 2) / 2
    )
    found[Flaw.DISPLACED.value] = share * error / len(pairs) / 100
    apart = np.hypot(sums[0, 1] - sums[0, 2], sums[1, 1] - sums[1, 2]) / len(pairs)
    found[Flaw.MOVED.value] = share * min(apart / 60, 1.0)

    found[Flaw.ENLARGED.value] = share * (np.log(max(wide, 1)) ** 2 + np.log(max(tall, 1)) ** 2)
    middles = sums[:, 1:3] / len(pairs)  # for each axis: theirs, and ours

    seen = np.zeros_like(taken)
    for pair in pairs:
        own, other = pair[0], row + pair[1]
        unlike = forms_apart(wanted.forms[0, own], theirs.forms[pair[2], other])
        found[Flaw.BENT.value] += (unlike / SAME_FORM) ** 2
        found[Flaw.OTHER_KIND.value] += kinds_apart(
            wanted.kinds[own], wanted.turns[own], theirs.kinds[other], theirs.turns[other]
        )
        found[Flaw.MISFIT.value] += library.misfit[other] + library.unlike[other]
        if len(pairs) > 1 and max(wanted.kinds[own], theirs.kinds[other]) < Kind.BENT.value:
            found[Flaw.OTHER_KIND.value] += _leans_otherwise(wanted.lines[own], theirs.lines[other])
        for second in pairs:
            joins = wanted.joins[own, second[0]], theirs.joins[other, second[1]]
            found[Flaw.OTHER_JOINS.value] += _JOINS_APART[joins] / 2
        for end in range(2):
            host, their_end = wanted.hosts[own, end], end ^ pair[2]
            their_tip, tip = theirs.lines[other, -their_end], wanted.lines[own, -end]
            miss = np.hypot(
                wide * (their_tip[0] - middles[0, 0]) - (tip[0] - middles[0, 1]),
                tall * (their_tip[1] - middles[1, 0]) - (tip[1] - middles[1, 1]),
            )
            found[Flaw.OVERRUN.value] = max(found[Flaw.OVERRUN.value], min(miss / _NEAR_PX - 1, 2))
            hidden, cover = library.hidden[other, their_end], library.cover[other, their_end]
            if cover >= 0 and taken[cover]:
                continue
            if host < 0:
                neighbour = wanted.neighbours[own, end]
                found[Flaw.BARE_END.value] += hidden * (
                    1 if neighbour < 0 or ours[neighbour] else 0.15
                )
            elif not ours[host]:
                # Where the designer leaves such a join open, the terminal is right.
                found[Flaw.TERMINAL.value] += (1 - hidden) * (
                    1 if theirs.hosts[other, their_end] < 0 else 0.3
                )
        if not seen[theirs.element[other]]:
            seen[theirs.element[other]] = True
            found[Flaw.ASTRAY.value] += min(library.astray[other], 3.0)
            for element in range(len(taken)):
                if not taken[element]:
                    found[Flaw.TANGLED.value] += library.tangled[other, element]
                    found[Flaw.SCARRED.value] += library.touches[other, element]
    return found

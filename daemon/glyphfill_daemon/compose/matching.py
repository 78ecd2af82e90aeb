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
OF_FIT = np.array([Flaw.STRETCHED, Flaw.DISPLACED, Flaw.MOVED, Flaw.ENLARGED])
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
    for own in range(len(ours)):
        for other in range(len(theirs)):
            for reverse in range(2):
                for n in range(count):
                    m = count - 1 - n if reverse else n
                    x, y = (
                        ours[own, n, 0] - theirs[other, m, 0],
                        ours[own, n, 1] - theirs[other, m, 1],
                    )
                    gaps[own, other, reverse] += np.sqrt(x * x + y * y) / count
    return gaps


@njit(cache=True, nogil=True)
def add_fit_sums(sums: Matrix, ours: Points, theirs: Points, reverse: int) -> None:
    """For each axis of two lines, the means that a linear fit needs: 1, x, y, xx, xy and yy."""
    count = len(ours)
    for axis in range(2):
        of_x = of_y = of_xx = of_xy = of_yy = 0.0
        for point in range(count):
            x, y = theirs[count - 1 - point if reverse else point, axis], ours[point, axis]
            of_x, of_y = of_x + x, of_y + y
            of_xx, of_xy, of_yy = of_xx + x * x, of_xy + x * y, of_yy + y * y
        for term, total in enumerate((1.0 * count, of_x, of_y, of_xx, of_xy, of_yy)):
            sums[axis, term] += total * (1 / count)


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
def flaws_of_fit(sums: Matrix, length: float) -> tuple[float, float, float, float]:
    """Those in OF_FIT, given a match's sums and the length of its wanted strokes."""
    wide, tall, error = fitted(sums, NO_SUMS)
    share, count = (length / _USUAL_LENGTH_PX) ** 0.6, sums[0, 0]
    across, up = np.log(wide), np.log(tall)
    apart = np.hypot(sums[0, 1] - sums[0, 2], sums[1, 1] - sums[1, 2]) / count
    return (
        share * ((across - up) ** 2 + (across**2 + up**2) / 2),
        share * error / count / 100,
        share * min(apart / 60, 1.0),
        share * (max(across, 0.0) ** 2 + max(up, 0.0) ** 2),
    )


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
        add_fit_sums(sums, wanted.lines[pair[0]], theirs.lines[row + pair[1]], pair[2])
        length += wanted.lengths[pair[0]]
    wide, tall, _ = fitted(sums, NO_SUMS)
    for n, amount in enumerate(flaws_of_fit(sums, length)):
        found[OF_FIT[n]] = amount

    seen = np.zeros(len(taken), np.bool_)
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
                wide * their_tip[0] - tip[0] - (wide * sums[0, 1] - sums[0, 2]) / len(pairs),
                tall * their_tip[1] - tip[1] - (tall * sums[1, 1] - sums[1, 2]) / len(pairs),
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

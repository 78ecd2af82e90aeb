"""Match strokes of a wanted character with a reference's, and say what is wrong with a match.

A match is an array of pairs: a wanted stroke, a stroke of the reference, and 1 if that is reversed.
"""

from enum import IntEnum

import numpy as np
from numba import njit

from glyphfill_daemon.characters.skeleton import Join, Kind
from glyphfill_daemon.compose.library import Library, Strokes
from glyphfill_daemon.geometry.arrays import Indices, Matrix, Values

MOST_STROKES = 62  # sets of strokes are the bits of one integer
SAME_FORM = 0.22
NEIGHBOUR_PX = 36  # strokes that are further apart are no group
STRAYS_PX = 13  # a group grows while its lines lie this near the wanted ones, once fitted
OTHER_SHAPE_PX = 8  # a stroke that strays further, once fitted alone, is another stroke
_SAME_SCALE = 150.0  # a fit leans to one scale on both axes, as if for points this far apart
_USUAL_LENGTH_PX = 500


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


FLAWS = len(Flaw)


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
        (Kind.DOT, Kind.PRESS): 0.7,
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
def _kinds_apart(wanted: Strokes, own: int, theirs: Strokes, other: int) -> float:
    """One more bend makes another stroke too, as in 卩 and 阝."""
    more_bends = abs(wanted.turns[own] - theirs.turns[other]) - 0.4
    return max(_KINDS_APART[wanted.kinds[own], theirs.kinds[other]], 1.5 * more_bends)


@njit(cache=True, nogil=True)
def _sums(wanted: Strokes, library: Library, row: int, pair: Indices) -> Matrix:
    """For each axis, the sums that a straight-line fit needs: 1, x, y, xx, xy and yy."""
    sums, count = np.zeros((2, 6)), wanted.lines.shape[1]
    for point in range(count):
        for axis in range(2):
            x = library.strokes.lines[row + pair[1], count - 1 - point if pair[2] else point, axis]
            y = wanted.lines[pair[0], point, axis]
            for term, value in enumerate((1.0, x, y, x * x, x * y, y * y)):
                sums[axis, term] += value / count
    return sums


@njit(cache=True, nogil=True)
def _fit(old: Matrix, new: Matrix) -> tuple[float, float, float]:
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
        sums += _sums(wanted, library, row, pair)
        length += wanted.lengths[pair[0]]
    wide, tall, error = _fit(sums, 0 * sums)
    share = (length / _USUAL_LENGTH_PX) ** 0.6
    found[Flaw.STRETCHED.value] = share * (
        np.log(wide / tall) ** 2 + (np.log(wide) ** 2 + np.log(tall) ** 2) / 2
    )
    found[Flaw.DISPLACED.value] = share * error / len(pairs) / 100
    apart = np.hypot(sums[0, 1] - sums[0, 2], sums[1, 1] - sums[1, 2]) / len(pairs)
    found[Flaw.MOVED.value] = share * min(apart / 60, 1.0)

    seen = np.zeros_like(taken)
    for pair in pairs:
        own, other = pair[0], row + pair[1]
        unlike = np.sqrt(((wanted.forms[0, own] - theirs.forms[pair[2], other]) ** 2).sum())
        found[Flaw.BENT.value] += (unlike / SAME_FORM) ** 2
        found[Flaw.OTHER_KIND.value] += _kinds_apart(wanted, own, theirs, other)
        found[Flaw.MISFIT.value] += library.misfit[other]
        for second in pairs:
            joins = wanted.joins[own, second[0]], theirs.joins[other, second[1]]
            found[Flaw.OTHER_JOINS.value] += _JOINS_APART[joins] / 2
        for end in range(2):
            host, their_end = wanted.hosts[own, end], end ^ pair[2]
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


@njit(cache=True, nogil=True)
def _lacks(element: Indices, members: int, stroke: int) -> bool:
    """Whether a stroke is missing from a set that has others of its element."""
    if members >> stroke & 1:
        return False
    for other in range(len(element)):
        if members >> other & 1 and element[other] == element[stroke]:
            return True
    return False


@njit(cache=True, nogil=True)
def _whole(element: Indices, members: int) -> bool:
    for stroke in range(len(element)):  # noqa: SIM110
        if _lacks(element, members, stroke):
            return False
    return True


@njit(cache=True, nogil=True)
def _next_pair(
    wanted: Strokes,
    library: Library,
    reference: int,
    pairs: Indices,
    sums: Matrix,
    group: list[int],
    total: Matrix,
) -> int:
    """The pair that a group should take next, or -1. An element that is begun comes first."""
    row, ours, theirs = library.starts[reference], 0, 0
    element = library.strokes.element[row : library.starts[reference + 1]]
    for each in group:
        ours, theirs = ours | 1 << pairs[each, 0], theirs | 1 << pairs[each, 1]
    begun = not (_whole(wanted.element, ours) and _whole(element, theirs))
    best, least = -1, _fit(total, 0 * total)[2] + STRAYS_PX**2
    for each in range(len(pairs)):
        own, other = pairs[each, 0], pairs[each, 1]
        if ours >> own & 1 or theirs >> other & 1:
            continue
        gap, same = 1e9, True
        for member in group:
            gap = min(gap, wanted.gaps[own, pairs[member, 0]])
            same &= (
                wanted.joins[own, pairs[member, 0]]
                == library.strokes.joins[row + other, pairs[member, 1]]
            )
        if not same or gap > NEIGHBOUR_PX:
            continue
        if begun and not (_lacks(wanted.element, ours, own) or _lacks(element, theirs, other)):
            continue
        wide, tall, error = _fit(total, sums[each])
        if error + 3 * gap < least and min(wide, tall) > 0.4 and max(wide, tall) < 2.5:
            best, least = each, error + 3 * gap
    return best


@njit(cache=True, nogil=True)
def groups(
    wanted: Strokes, strokes: Indices, library: Library, unlike: Matrix, weights: Values
) -> tuple[list[tuple[int, int, float]], list[Indices]]:
    """Groups of these strokes that a reference has too, with the same joins.

    `unlike` is (2, strokes, library): how far their forms are apart, as written and reversed.
    Returns each group's strokes as bits, its reference and its cost; and its pairs.
    """
    found, matches = [(0, 0, 0.0)][:0], [np.zeros((0, 3), np.int64)][:0]
    for reference in range(len(library.starts) - 1):
        row, count = (
            library.starts[reference],
            library.starts[reference + 1] - library.starts[reference],
        )
        element, alike = library.strokes.element[row : row + count], []
        for place, own in enumerate(strokes):
            for other in range(count if count <= MOST_STROKES else 0):
                reverse = int(unlike[1, place, row + other] < unlike[0, place, row + other])
                ratio = wanted.lengths[own] / library.strokes.lengths[row + other]
                near = unlike[reverse, place, row + other] < SAME_FORM and 0.4 < ratio < 2.5
                if near and _kinds_apart(wanted, own, library.strokes, row + other) < 1:
                    alike.append((own, other, reverse))
        if not alike:
            continue
        pairs, sums = np.array(alike), np.zeros((len(alike), 2, 6))
        for each in range(len(pairs)):
            sums[each] = _sums(wanted, library, row, pairs[each])
        seen = {(0, 0)}
        for seed in range(len(pairs)):
            if _fit(sums[seed], 0 * sums[seed])[2] > OTHER_SHAPE_PX**2:
                continue
            group, total, ours, theirs, last = [0][:0], np.zeros((2, 6)), 0, 0, seed
            while last >= 0:
                group.append(last)
                total += sums[last]
                ours, theirs = ours | 1 << pairs[last, 0], theirs | 1 << pairs[last, 1]
                if (ours, theirs) in seen:
                    break
                seen.add((ours, theirs))
                if _whole(wanted.element, ours) and _whole(element, theirs):
                    match = pairs[np.array(group)]
                    found.append(
                        (
                            ours,
                            reference,
                            (flaws(wanted, library, reference, match) * weights).sum(),
                        )
                    )
                    matches.append(match)
                last = _next_pair(wanted, library, reference, pairs, sums, group, total)
    return found, matches

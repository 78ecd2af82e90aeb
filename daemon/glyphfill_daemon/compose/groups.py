"""Find groups of a wanted character's strokes in the references, whatever they are part of there.

Each pair of like strokes is a seed. It takes on neighbours that join as they do in the reference,
for as long as one scaling lays the group on the wanted strokes.
"""

import numpy as np
from numba import njit

from glyphfill_daemon.compose.library import Library, Strokes
from glyphfill_daemon.compose.matching import (
    NO_SUMS,
    SAME_FORM,
    fit_sums,
    fitted,
    flaws,
    forms_apart,
    kinds_apart,
)
from glyphfill_daemon.geometry.arrays import Indices, Matrix, Values

MOST_STROKES = 62  # sets of strokes are the bits of one integer
NEIGHBOUR_PX = 36  # strokes that are further apart are no group
STRAYS_PX = 13  # a group grows while its lines lie this near the wanted ones, once fitted
OTHER_SHAPE_PX = 8  # a stroke that strays further, once fitted alone, is another stroke


@njit(cache=True, nogil=True)
def _add(total: Matrix, more: Matrix) -> None:
    """numba takes seconds to compile an assignment to a slice."""
    for row in range(len(total)):
        for column in range(total.shape[1]):
            total[row, column] += more[row, column]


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
    element: Indices,
    joins: Matrix,
    pairs: Indices,
    sums: Matrix,
    group: list[int],
    total: Matrix,
) -> int:
    """The pair that a group should take next, or -1. An element that is begun comes first.

    `element` and `joins` are those of the reference's strokes.
    """
    ours = theirs = int(np.int64(0))  # for a plain 0, numba would compile `_whole` once more
    for each in group:
        ours, theirs = ours | 1 << pairs[each, 0], theirs | 1 << pairs[each, 1]
    begun = not (_whole(wanted.element, ours) and _whole(element, theirs))
    best, least = -1, fitted(total, NO_SUMS)[2] + STRAYS_PX**2
    for each in range(len(pairs)):
        own, other = pairs[each, 0], pairs[each, 1]
        if ours >> own & 1 or theirs >> other & 1:
            continue
        gap, same = 1e9, True
        for member in group:
            gap = min(gap, wanted.gaps[own, pairs[member, 0]])
            same &= wanted.joins[own, pairs[member, 0]] == joins[other, pairs[member, 1]]
        if not same or gap > NEIGHBOUR_PX:
            continue
        if begun and not (_lacks(wanted.element, ours, own) or _lacks(element, theirs, other)):
            continue
        wide, tall, error = fitted(total, sums[each])
        if error + 3 * gap < least and min(wide, tall) > 0.4 and max(wide, tall) < 2.5:
            best, least = each, error + 3 * gap
    return best


@njit(cache=True, nogil=True)
def groups(
    wanted: Strokes, strokes: Indices, library: Library, weights: Values
) -> tuple[list[tuple[int, int, float]], list[Indices]]:
    """Groups of these strokes that a reference has too, with the same joins.

    Returns each group's strokes as bits, its reference and its cost; and its pairs.
    """
    found, matches = [(0, 0, 0.0)][:0], [np.zeros((0, 3), np.int64)][:0]
    known = library.strokes
    for reference in range(len(library.starts) - 1):
        row, count = (
            library.starts[reference],
            library.starts[reference + 1] - library.starts[reference],
        )
        element, joins, alike = known.element[row : row + count], known.joins[row : row + count], []
        for own in strokes:
            form, kind, turns = wanted.forms[0, own], wanted.kinds[own], wanted.turns[own]
            for other in range(row, row + (count if count <= MOST_STROKES else 0)):
                if not 0.4 < wanted.lengths[own] / known.lengths[other] < 2.5:
                    continue
                if kinds_apart(kind, turns, known.kinds[other], known.turns[other]) < 1:
                    as_written = forms_apart(form, known.forms[0, other])
                    backwards = forms_apart(form, known.forms[1, other])
                    if min(as_written, backwards) < SAME_FORM:
                        alike.append((own, other - row, int(backwards < as_written)))
        if not alike:
            continue
        pairs, sums = np.array(alike), np.zeros((len(alike), 2, 6))
        for each, (own, other, reverse) in enumerate(alike):
            _add(sums[each], fit_sums(wanted.lines[own], known.lines[row + other], reverse))
        seen = {(0, 0)}
        for seed in range(len(pairs)):
            if fitted(sums[seed], NO_SUMS)[2] > OTHER_SHAPE_PX**2:
                continue
            group, total, ours, theirs, last = [0][:0], np.zeros((2, 6)), 0, 0, seed
            while last >= 0:
                group.append(last)
                _add(total, sums[last])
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
                last = _next_pair(wanted, element, joins, pairs, sums, group, total)
    return found, matches

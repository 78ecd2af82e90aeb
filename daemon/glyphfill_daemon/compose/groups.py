"""Find groups of a wanted character's strokes in the references, whatever they are part of there.

Each pair of like strokes is a seed. It takes on neighbours that join as they do in the reference,
for as long as one scaling lays the group on the wanted strokes.
"""

import numpy as np
from numba import njit

from glyphfill_daemon.compose.library import Library, Strokes
from glyphfill_daemon.compose.matching import (
    NO_SUMS,
    OF_FIT,
    SAME_FORM,
    Flaw,
    add_fit_sums,
    fitted,
    flaws,
    flaws_of_fit,
    forms_apart,
    kinds_apart,
)
from glyphfill_daemon.geometry.arrays import Indices, Matrix, Values

MOST_STROKES = 62  # sets of strokes are the bits of one integer
NEIGHBOUR_PX = 36  # strokes that are further apart are no group
STRAYS_PX = 13  # a group grows while its lines lie this near the wanted ones, once fitted
KEPT = 5  # groups, for each set of strokes
OTHER_SHAPE_PX = 8  # a stroke that strays further, once fitted alone, is another stroke


@njit(cache=True, nogil=True)
def _add(total: Matrix, more: Matrix) -> None:
    """numba takes seconds to compile an assignment to a slice."""
    for row in range(len(total)):
        for column in range(total.shape[1]):
            total[row, column] += more[row, column]


@njit(cache=True, nogil=True)
def _kin(element: Indices) -> Indices:
    """For each stroke: the strokes of its element, as bits."""
    found = np.zeros(len(element), np.int64)
    for stroke in range(len(element)):
        for other in range(len(element)):
            found[stroke] |= (element[other] == element[stroke]) << other
    return found


@njit(cache=True, nogil=True)
def _narrow(
    gaps: Values, pairs: Indices, taken: int, apart: Matrix, joins: Matrix, their_joins: Matrix
) -> None:
    """A group has taken a pair. Each other pair may now be nearer to it, or no longer fit it."""
    own_member, their_member = pairs[taken, 0], pairs[taken, 1]
    for each in range(len(pairs)):
        own, other = pairs[each, 0], pairs[each, 1]
        is_free = own != own_member and other != their_member
        fits = is_free and joins[own, own_member] == their_joins[other, their_member]
        gaps[each] = min(gaps[each], apart[own, own_member]) if fits else -np.inf


@njit(cache=True, nogil=True)
def _next_pair(
    pairs: Indices, gaps: Values, sums: Matrix, total: Matrix, we_lack: int, they_lack: int
) -> int:
    """The pair that a group should take next, or -1. What its elements lack comes first."""
    best, least = -1, fitted(total, NO_SUMS)[2] + STRAYS_PX**2
    for each in range(len(pairs)):
        if not -np.inf < gaps[each] <= NEIGHBOUR_PX:
            continue
        is_lacking = (we_lack >> pairs[each, 0] | they_lack >> pairs[each, 1]) & 1
        if (we_lack or they_lack) and not is_lacking:
            continue
        wide, tall, error = fitted(total, sums[each])
        if error + 3 * gaps[each] < least and min(wide, tall) > 0.4 and max(wide, tall) < 2.5:
            best, least = each, error + 3 * gaps[each]
    return best


@njit(cache=True, nogil=True)
def _like_pairs(
    wanted: Strokes, strokes: Indices, known: Strokes, first: int, count: int, weights: Values
) -> tuple[Indices, Values]:
    """Of these wanted strokes and one reference's: the pairs, and the least that each will cost."""
    pairs, costs = np.empty((len(strokes) * count, 3), np.int64), np.empty(len(strokes) * count)
    found = 0
    for own in strokes:
        form, kind, turns = wanted.forms[0, own], wanted.kinds[own], wanted.turns[own]
        length = wanted.lengths[own]
        for other in range(first, first + count):
            if not 0.4 * known.lengths[other] < length < 2.5 * known.lengths[other]:
                continue
            other_kind = kinds_apart(kind, turns, known.kinds[other], known.turns[other])
            if other_kind >= 1:
                continue
            as_written = forms_apart(form, known.forms[0, other])
            backwards = forms_apart(form, known.forms[1, other])
            bent = min(as_written, backwards) / SAME_FORM
            if bent < 1:
                pairs[found, 0], pairs[found, 1] = own, other - first
                pairs[found, 2] = backwards < as_written
                costs[found] = weights[Flaw.BENT.value] * bent * bent
                costs[found] += weights[Flaw.OTHER_KIND.value] * other_kind
                found += 1
    return pairs[:found], costs[:found]


@njit(cache=True, nogil=True)
def _rows(pairs: Indices, group: Indices) -> Indices:
    found = np.empty((len(group), 3), np.int64)
    for row in range(len(group)):
        for column in range(3):
            found[row, column] = pairs[group[row], column]
    return found


@njit(cache=True, nogil=True)
def _keep(best: Values, cost: float) -> None:
    """Put a cost in its place among the least few, and drop the last."""
    for place in range(len(best)):
        if cost < best[place]:
            best[place], cost = cost, best[place]


@njit(cache=True, nogil=True)
def groups(
    wanted: Strokes, strokes: Indices, library: Library, weights: Values, costs: Values
) -> list[tuple[int, float, int, Indices, Values]]:
    """Groups of these strokes that a reference has too, with the same joins.

    `costs` are those of each reference. Returns each group's strokes as bits, its cost, reference,
    pairs and flaws. One that is not among the KEPT cheapest for its strokes may be left out.
    """
    found, known, best = [], library.strokes, {0: np.zeros(KEPT)}
    group, total, kin = np.empty(MOST_STROKES, np.int64), np.zeros((2, 6)), _kin(wanted.element)
    for reference in range(len(costs)):
        row, end = library.starts[reference], library.starts[reference + 1]
        if end - row > MOST_STROKES or costs[reference] == np.inf:
            continue
        pairs, least_costs = _like_pairs(wanted, strokes, known, row, end - row, weights)
        their_kin, joins = _kin(known.element[row:end]), known.joins[row:end]
        sums, gaps = np.zeros((len(pairs), 2, 6)), np.empty(len(pairs))  # gaps: from the group
        for each in range(len(pairs)):
            own, other = wanted.lines[pairs[each, 0]], known.lines[row + pairs[each, 1]]
            add_fit_sums(sums[each], own, other, pairs[each, 2])
        seen = {(0, 0)}
        for seed in range(len(pairs)):
            if fitted(sums[seed], NO_SUMS)[2] > OTHER_SHAPE_PX**2:
                continue
            ours = theirs = we_lack = they_lack = size = np.int64(0)
            last, length, of_pairs = seed, 0.0, costs[reference]
            gaps.fill(np.inf)
            total.fill(0)
            while last >= 0:
                ours, theirs = ours | 1 << pairs[last, 0], theirs | 1 << pairs[last, 1]
                if (ours, theirs) in seen:
                    break
                seen.add((ours, theirs))
                group[size], size = last, size + 1
                _add(total, sums[last])
                length, of_pairs = (
                    length + wanted.lengths[pairs[last, 0]],
                    of_pairs + least_costs[last],
                )
                we_lack = (we_lack | kin[pairs[last, 0]]) & ~ours
                they_lack = (they_lack | their_kin[pairs[last, 1]]) & ~theirs
                if not (we_lack or they_lack):
                    if ours not in best:
                        best[ours] = np.zeros(KEPT) + np.inf
                    # Most groups are too dear by their fit alone, which is quicker to tell.
                    at_least, rivals = of_pairs, best[ours]
                    for n, amount in enumerate(flaws_of_fit(total, length)):
                        at_least += weights[OF_FIT[n]] * amount
                    if at_least < rivals[-1]:
                        match = _rows(pairs, group[:size])
                        flawed, cost = flaws(wanted, library, reference, match), costs[reference]
                        for n in range(len(weights)):
                            cost += weights[n] * flawed[n]
                        if cost < rivals[-1]:
                            _keep(rivals, cost)
                            found.append((ours, cost, reference, match, flawed))
                _narrow(gaps, pairs, last, wanted.gaps, wanted.joins, joins)
                last = _next_pair(pairs, gaps, sums, total, we_lack, they_lack)
    return found

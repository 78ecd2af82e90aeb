"""An element that no reference has, such as 己, put together stroke by stroke."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from glyphfill_daemon.characters.limbs import in_limbs
from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.characters.skeleton import FREE, Skeleton
from glyphfill_daemon.compose.library import strokes_of
from glyphfill_daemon.compose.matching import Flaw
from glyphfill_daemon.compose.offers import Offer, Offers, Wanted
from glyphfill_daemon.geometry.arrays import Indices, Values

_CORNER = 0.15  # the cost of each piece, as its corners are glued
_BETTER_THAN_NONE_PX = 30  # how far a stroke may stray, if the content font's is the only other
_SAME_KIND = 0.35
_BENT = 0.6  # a side that leans shows more where it must close a box


class Makeshift:
    """What one search of the references offers for the strokes of one element."""

    def __init__(self, element: Part, known: Skeleton, offers: Offers, costs: Values) -> None:
        """`known` is its character's skeleton, and `costs` are those of each reference."""
        self.skeleton = known = in_limbs(known, element.members[0])
        self.element = Part.of(element.char, known, element.members)
        strokes = strokes_of([known])
        singly = strokes._replace(element=np.arange(len(known.lines)), hosts=_hiding(known))
        wanted = Wanted(singly, costs)
        self.offers = defaultdict(list, offers.groups(self.element, wanted))
        for stroke in self.element.strokes.tolist():
            alone = self.element.only((stroke,))
            alike = offers.look_alikes(alone, wanted, _BETTER_THAN_NONE_PX)
            self.offers[stroke,] += [
                each for each in alike if each.flaws[Flaw.OTHER_KIND] < _SAME_KIND
            ]

    def pieces(
        self, usual_cost: Callable[[Offer], float]
    ) -> tuple[float, list[tuple[Part, Offer]]]:
        """Their cost in all, which is infinite if a stroke has no like; and the pieces."""

        def cost(offer: Offer) -> float:
            return usual_cost(offer) + _BENT * offer.flaws[Flaw.BENT]

        best = {strokes: min(some, key=cost) for strokes, some in self.offers.items() if some}
        left, found = {*self.element.strokes.tolist()}, []
        for strokes in sorted(best, key=lambda each: (cost(best[each]) + _CORNER) / len(each)):
            if left.issuperset(strokes):
                left.difference_update(strokes)
                found.append((self.element.only(strokes), best[strokes]))
        return np.inf if left else sum(cost(offer) + _CORNER for _, offer in found), found


def _hiding(known: Skeleton) -> Indices:
    """The skeleton's hosts. But the upright of a corner shows, and so needs its terminal."""
    hosts = known.hosts.copy()
    for stroke, end in np.argwhere(hosts != FREE).tolist():
        if known.is_corner(stroke, end) and known.is_upright(stroke, end):
            hosts[stroke, end] = FREE
    return hosts

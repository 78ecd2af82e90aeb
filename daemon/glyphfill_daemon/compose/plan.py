"""Decide which strokes of which reference draw each part of a wanted character."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import exp
from operator import itemgetter
from random import Random

import numpy as np

from glyphfill.contract.charsets import Script, script_of
from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.characters.skeleton import Skeleton
from glyphfill_daemon.compose.cover import Members, apart_cost, cover, tightness
from glyphfill_daemon.compose.hand import Hand
from glyphfill_daemon.compose.library import strokes_of
from glyphfill_daemon.compose.makeshift import Makeshift
from glyphfill_daemon.compose.matching import FLAWS
from glyphfill_daemon.compose.offers import Offer, Offers, Wanted
from glyphfill_daemon.geometry.arrays import Indices, Values
from glyphfill_daemon.references.reference import Reference

# Costs, on the scale of `offers.COSTS`.
GOOD = 0.3  # past this, a component is worth a search for groups of its strokes
POOR = 0.5  # and past this, an element is worth putting together stroke by stroke
BORROW = 1.5  # for each stroke of the content font
BORROW_IF_PLAIN = 0.45  # the same against a makeshift, where such a stroke hardly shows
AVOIDED = 1.0  # for a part that an earlier attempt used
VARIETY = 0.12  # the most that a seed adds
VOTE_SPREAD = 0.08  # a rival that costs this much more has 1/e of the vote
CORRECTED = 1.5  # taken off, where the size and place are within these of the corrected part's
LIKE_SIZE, LIKE_PLACE_PX = 0.45, 40
_MOST_SEARCHED = 14  # elements at once


@dataclass(frozen=True, eq=False)
class Step:
    """One part of the wanted character, and what draws it: with no source, the content font."""

    target: Part
    source: Part | None
    cost: float
    pairs: Indices  # of their strokes; see `matching`
    flaws: Values = field(default_factory=lambda: np.zeros(FLAWS))  # as in its Offer
    other_form: float = 0
    own_form: bool = False
    # The source and its nearest rivals, with weights that sum to 1. They vote on the part's place.
    voters: tuple[tuple[Part, float], ...] = ()

    @property
    def doubt(self) -> float:
        """From 0 for a component that suits, to 1 for strokes of the content font."""
        return float(min(max(self.cost / (BORROW * len(self.target.strokes) ** 0.5), 0), 1))

    @property
    def is_component(self) -> bool:
        return bool(self.source and self.source.name)

    @property
    def is_makeshift(self) -> bool:
        """Whether it is only some of an element's strokes."""
        return len(self.target.strokes) < len(self.target.skeleton.strokes(self.target.members))


def borrowing(target: Part) -> Step:
    """The step that takes a part from the content font."""
    strokes = target.strokes
    return Step(target, None, BORROW * len(strokes), np.stack([strokes, strokes, 0 * strokes], 1))


def _stands_for(part: Part, node: Part) -> bool:
    """The same component in the same role: the 木 of 林 says little about the 木 of 架."""
    return bool(
        part.name == node.name
        and np.abs(np.log(part.size / node.size)).max() < LIKE_SIZE
        and np.abs(part.centre - node.centre).max() < LIKE_PLACE_PX
    )


class Planner:
    """Covers a character with few, large pieces that need little change."""

    def __init__(
        self,
        references: Sequence[Reference],
        stem_px: float,
        relatives: Callable[[str], Sequence[Reference]] | None = None,
        plain: bool = False,
    ) -> None:
        """`relatives` gives more references for one character. A `plain` face is a square sans."""
        self._relatives, self._borrowing = relatives, BORROW_IF_PLAIN if plain else np.inf
        self.offers, self.tightness = Offers(references), tightness(stem_px)
        self.parts = [part for each in references for part in each.parts.walk()]
        self.barred, self.hand = self.offers.barred, Hand(self.offers)
        self._leaves = [part for part in self.parts if not part.children]
        self._leaf_shapes = np.array([part.shape for part in self._leaves])
        # A glyph may be planned several times, each time avoiding other parts.
        self._gathered = lru_cache(64)(self._gather)
        self._makeshift = lru_cache(64)(self._makeshift_of)
        self._voted = lru_cache(256)(_voted)  # a step that stays is the same object

    def plan(
        self,
        target: Part,
        avoid: Collection[Part] = (),
        seed: int = 0,
        corrected: Sequence[Part] = (),
        without: Collection[str] = (),
    ) -> list[Step]:
        """Seeds other than 0 vary the plan a little. It borrows nothing of `without`.

        It shuns any piece that holds a part to `avoid`.
        """
        nodes = {node.members: node for node in reversed(target.walk())}
        latest = {
            part
            for node in target.walk()
            if (part := next((p for p in reversed(corrected) if _stands_for(p, node)), None))
        }
        shunned: dict[str, list[set[int]]] = defaultdict(list)
        for part in avoid:
            shunned[part.char].append({*part.members})

        def cost(offer: Offer) -> float:
            char, members = key = offer.reference.parts.char, offer.members
            total = offer.cost + self.hand.whim(target.char, key)
            if seed:
                total += VARIETY * Random(f"{seed} {target.char} {key}").random()
            if char in shunned and any(each.issubset(members) for each in shunned[char]):
                total += AVOIDED
            return total - CORRECTED if latest and offer.named in latest else total

        offers = self._gathered(target, frozenset(latest), frozenset(without))
        ranked = {
            members: sorted(((cost(each), each) for each in some), key=itemgetter(0))
            for members, some in offers.items()
            if some
        }
        costs = {members: some[0][0] for members, some in ranked.items()}
        for element, strokes in enumerate(np.bincount(target.skeleton.element).tolist()):
            if costs.get((element,), np.inf) > BORROW * strokes:
                costs[element,], ranked[element,] = BORROW * strokes, []
        steps, known = [], target.skeleton
        for members in cover(target, costs, self.tightness):
            part = nodes.get(members) or Part.of(target.char, target.skeleton, members)
            if _is_poor(part, ranked[members]) and self._is_all_han(part):
                makeshift = self._makeshift(part, known, frozenset(without))
                total, pieces = makeshift.pieces(cost)
                to_borrow = self._borrowing * len(part.strokes)
                if total < (costs[members] if ranked[members] else to_borrow):
                    steps += [self._voted(p, ((each, 1.0),)) for p, each in pieces]
                    known = makeshift.skeleton
                    continue
            votes = _votes(ranked[members])
            steps.append(self._voted(part, votes) if votes else borrowing(part))
        return steps if known is target.skeleton else [_on(known, step) for step in steps]

    def _is_all_han(self, part: Part) -> bool:
        """Another script's strokes are too unlike to stand in."""
        return script_of(part.char) is script_of(self.parts[0].char) is Script.HAN

    def _makeshift_of(self, element: Part, known: Skeleton, without: Collection[str]) -> Makeshift:
        costs = self.offers.borrowing_costs(element.char, without)
        return Makeshift(element, known, self.offers, costs)

    def _gather(
        self, target: Part, also: Collection[Part], without: Collection[str]
    ) -> dict[Members, list[Offer]]:
        strokes = strokes_of([target.skeleton])
        relatives = self._relatives(target.char) if self._relatives else ()
        searches = [
            (offers, Wanted(strokes, offers.borrowing_costs(target.char, without)))
            for offers in ([self.offers, Offers(relatives)] if relatives else [self.offers])
        ]
        found: dict[Members, list[Offer]] = defaultdict(list)

        def visit(node: Part, searched: bool) -> None:
            own = [o for offers, wanted in searches for o in offers.components(node, wanted, also)]
            found[node.members] += own
            whole = min((offer.cost for offer in own), default=np.inf)
            divides = bool(node.children) and (_divides(node) or len(node.members) > _MOST_SEARCHED)
            # A component that is there, but in another form, may serve with one stroke changed.
            search = (
                not searched
                and whole > GOOD
                and (not divides or (bool(own) and len(node.members) <= _MOST_SEARCHED))
            )
            for offers, wanted in searches if search else ():
                for members, some in offers.groups(node, wanted).items():
                    found[members] += some
            for child in node.children:
                visit(child, searched or search or whole <= GOOD)

        visit(target, False)
        for node in target.walk():
            # A group could leave out the very dot that makes it the font's own form.
            if own_forms := [offer for offer in found[node.members] if offer.own_form]:
                found[node.members] = own_forms
            # In the content font, only its name tells a steep rising stroke from a sweep.
            if node.name == "㇀" and (named := [o for o in found[node.members] if o.named]):
                found[node.members] = named
            if not node.children and len(node.strokes) > 1 and not found[node.members]:
                found[node.members] = self.offers.look_alikes(node, searches[0][1])
        return self.hand.suited(found, target)

    def alike(self, target: Part, count: int) -> Iterator[list[str]]:
        """For each element, longest first, the references whose elements are most like it."""
        for node in sorted(target.walk(), key=lambda part: -part.length):
            if not node.children:
                nearest = np.argsort(self._leaf_shapes @ -node.shape, kind="stable")[:count]
                yield [self._leaves[index].char for index in nearest]


def _is_poor(part: Part, ranked: list[tuple[float, Offer]]) -> bool:
    """Whether an element has no offer but of something else, such as 冂 for 卩."""
    if not ranked:
        return True
    best, is_one = ranked[0][1], len(part.members) == 1 < len(part.strokes)
    return is_one and not best.named and best.cost > POOR


def _divides(node: Part) -> bool:
    """Whether it is two components that do not touch, or so large that they can be taken so."""
    if len(node.children) != 2 or not node.children[0].name:
        return False
    first, second = (child.strokes for child in node.children)
    apart = not node.skeleton.joins[first][:, second].any()
    return bool(min(len(first), len(second)) > (1 if apart else 4))


def _on(known: Skeleton, step: Step) -> Step:
    """All the steps of a plan must number the strokes alike."""
    return replace(step, target=replace(step.target, skeleton=known))


def cost_of(plan: Sequence[Step]) -> float:
    return sum(step.cost + apart_cost(step.target.skeleton, step.target.members) for step in plan)


def _votes(ranked: list[tuple[float, Offer]]) -> tuple[tuple[Offer, float], ...]:
    """The best offer and its near rivals."""
    votes = ((offer, exp((ranked[0][0] - cost) / VOTE_SPREAD)) for cost, offer in ranked)
    return tuple(each for each in votes if each[1] > 0.05)


def _voted(target: Part, votes: Sequence[tuple[Offer, float]]) -> Step:
    best, total = votes[0][0], sum(vote for _, vote in votes)
    voters = tuple((offer.part, vote / total) for offer, vote in votes)
    return Step(
        target, best.part, best.cost, best.pairs, best.flaws, best.other_form, best.own_form, voters
    )

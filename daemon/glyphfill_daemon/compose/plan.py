"""Decide which part of which reference draws each part of a wanted character."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from operator import itemgetter

import numpy as np

from glyphfill.contract.charsets import Script, script_of
from glyphfill.contract.options import Outlines
from glyphfill_daemon.characters.components import vowel_and_final
from glyphfill_daemon.characters.parts import Part, stray_px
from glyphfill_daemon.geometry.raster import Array
from glyphfill_daemon.references.reference import Reference

# Costs per point of outline, chosen on corpus faces.
UNLIKE = 2.0
OTHER_FORM = 4.0  # more, once the shapes differ by more than proportion
STROKE_COUNT = 0.15
OTHER_NAME = 0.1  # per stroke: likeness alone swaps look-alikes, and the result is another word
STRETCH = 0.6
FAR = 0.18  # for each axis, reached at these distances
NEAR_PX, NEAR_JAMO_PX = 36, 12
OTHER_VOWEL, OTHER_FINAL = 0.1, 0.2
STRAY = 0.12  # per pixel, past what is allowed to another component and to the same
STRAY_PX, STRAY_SAME_PX = 10, 18
MISFIT = 1.2
OWN_FORM = 0.3
OTHER_JAMO = 0.3
SEVERED = 0.08
OTHER_TIP = (
    0.25  # a free tip has a terminal, which would stick out of a join, and a buried one none
)
SPLIT = 0.08
CUT, CUT_STROKE = 0.1, 0.6  # a contour that must be cut: of merged ink, and one that is a stroke
ODD_CONTOURS = 0.25
VARIETY = 0.15
VOTERS = 6
VOTE_SPREAD = 0.08  # a rival that costs this much more has 1/e of the vote
CORRECTED = 0.8  # taken off, where the size and place are within these of the corrected part's
LIKE_SIZE, LIKE_PLACE_PX = 0.45, 40
BORROW = 1.25  # past this, the content font's own stroke is the better draft
_NEVER = 100


@dataclass(frozen=True)
class Step:
    """One part of the wanted character, and what draws it: with no source, the content font."""

    target: Part
    source: Part | None
    cost: float
    # The source and its nearest rivals, with weights that sum to 1. They vote on the part's place.
    voters: tuple[tuple[Part, float], ...] = ()


def _is_hangul(*parts: Part) -> bool:
    return all(script_of(part.char) is Script.HANGUL for part in parts)


def _stands_for(part: Part, node: Part) -> bool:
    """The same component in the same role: the 木 of 林 says little about the 木 of 架."""
    return bool(
        part.name == node.name
        and np.abs(np.log(part.size / node.size)).max() < LIKE_SIZE
        and np.abs(part.centre - node.centre).max() < LIKE_PLACE_PX
    )


def _cheapest(costs: Array, count: int) -> list[tuple[float, int]]:
    nearest = np.argpartition(costs, min(count, len(costs) - 1))[:count]
    return sorted(zip(costs[nearest].tolist(), nearest.tolist(), strict=True))


def _unhandy(references: Sequence[Reference]) -> Array:
    """The cost of taking each part as contours."""
    overlapping = np.mean([each.contours.overlapping for each in references]) > 0.5
    found = [
        (part.name, *contours)
        for each in references
        for part, contours in zip(each.parts.walk(), each.contour_counts, strict=True)
    ]
    # A component with other contours than the designer's usual ones has gained or lost a stroke.
    usual: dict[str, Counter[int]] = defaultdict(Counter)
    for name, taken, clean in found:
        usual[name][taken] += clean
    costs = []
    for name, taken, clean in found:
        odd = 1 - (usual[name][taken] + 1) / (max(usual[name].values()) + 1)
        cut = CUT_STROKE if overlapping else CUT
        costs.append(ODD_CONTOURS * odd * bool(name and overlapping) if clean else cut)
    return np.array(costs, np.float32)


class Planner:
    """Covers a target with the reference parts that are cleanest and need least distortion."""

    def __init__(self, references: Sequence[Reference]) -> None:
        self.parts = [part for each in references for part in each.parts.walk()]
        self.chars = np.array([ord(part.char) for part in self.parts])
        self.names = np.array([hash(part.name) for part in self.parts])
        self.counts = np.array([len(part.members) for part in self.parts], np.float32)
        self.counters = np.array([part.counters for part in self.parts], np.float32)
        self.buried = np.array([part.buried for part in self.parts], np.float32)
        self.shapes = np.array([part.shape for part in self.parts]).T.copy()
        self.sizes = np.log([part.size for part in self.parts], dtype=np.float32).T.copy()
        self.centres = np.array([part.centre for part in self.parts], np.float32).T.copy()
        misfit, severed = np.concatenate([each.all_flaws for each in references]).T
        # Against the font's own standard: in a running hand no stroke fits the content glyph well.
        self.misfit = MISFIT * (misfit - np.quantile(misfit, 0.25)).clip(0)
        self.severed = SEVERED * np.sqrt(severed)
        self.rows = {part: row for row, part in enumerate(self.parts)}
        self.unhandy = _unhandy(references)
        self.barred = frozenset(part for each in references for part in each.foreign)
        self.severed += _NEVER * np.array([part in self.barred for part in self.parts], np.float32)
        # A glyph is planned, then its references are chosen, and it may be tried again.
        self._costs = lru_cache(8)(self._all_costs)

    def plan(
        self,
        target: Part,
        outlines: Outlines = Outlines.AUTO,
        avoid: Collection[Part] = (),
        seed: int = 0,
        corrected: Sequence[Part] = (),
    ) -> list[Step]:
        """A reference is never planned from itself. Seeds other than 0 vary the plan a little."""
        nodes = target.walk()
        costs = self._costs(target).copy()
        costs[:, self.chars == ord(target.char)] += _NEVER
        costs[:, [self.rows[part] for part in avoid]] += BORROW
        if outlines is not Outlines.TRACE:
            costs += self.unhandy
        if seed:
            costs += VARIETY * np.random.default_rng([seed, ord(target.char)]).random(
                len(self.parts)
            )
        for node, row in zip(nodes, costs, strict=True):
            if latest := next((p for p in reversed(corrected) if _stands_for(p, node)), None):
                row[self.rows[latest]] -= CORRECTED

        # Being from another kind of syllable does not make a stroke worse than the content font's.
        limit = BORROW + (OTHER_VOWEL + OTHER_FINAL + OTHER_JAMO) * _is_hangul(
            target, self.parts[0]
        )
        return self._cover(target, dict(zip(nodes, costs, strict=True)), limit)

    def _cover(self, target: Part, costs: dict[Part, Array], limit: float) -> list[Step]:
        """Take each part whole or split it. A close look only adds, so most need none."""

        def parting(node: Part) -> float:
            return SPLIT * node.length * (len(node.children) - 1) ** 0.5

        @cache
        def least(node: Part) -> tuple[float, float]:
            """Lower bounds on the cost of the part whole, and split."""
            whole = float(costs[node].min())
            if not node.children:
                return min(whole, limit) * node.length, math.inf
            return whole * node.length, sum(min(least(c)) for c in node.children) + parting(node)

        def whole(node: Part) -> tuple[float, list[Step]]:
            step = self._step(node, costs[node])
            if step.cost > limit and not node.children:
                step = Step(node, None, limit)
            return step.cost * node.length, [step]

        def split(node: Part) -> tuple[float, list[Step]]:
            totals, plans = zip(*map(best, node.children), strict=True)
            return sum(totals) + parting(node), [step for plan in plans for step in plan]

        def best(node: Part) -> tuple[float, list[Step]]:
            bounds = least(node)
            first, second = (whole, split) if bounds[0] <= bounds[1] else (split, whole)
            found = first(node)
            return found if found[0] <= max(bounds) else min(found, second(node), key=itemgetter(0))

        return best(target)[1]

    def _step(self, node: Part, costs: Array) -> Step:
        rivals = _cheapest(costs, VOTERS)
        # The close look is dear, so it goes only to those that might still win.
        least, source = math.inf, self.parts[rivals[0][1]]
        for rank, (cost, index) in enumerate(rivals):
            if cost < least:
                part = self.parts[index]
                allowed = STRAY_SAME_PX if part.name == node.name and node.name else STRAY_PX
                cost += STRAY * max(stray_px(part, node) - allowed, 0)
                rivals[rank] = cost, index
                if cost < least:
                    least, source = cost, part
        votes = np.exp([(least - cost) / VOTE_SPREAD for cost, _ in rivals])
        voters = [self.parts[index] for _, index in rivals]
        return Step(node, source, least, tuple(zip(voters, votes / votes.sum(), strict=True)))

    def alike(self, target: Part, count: int) -> Iterator[list[str]]:
        """For each stroke, longest first, the references whose strokes are most like it."""
        rows = zip(target.walk(), self._costs(target), strict=True)
        for node, row in sorted(rows, key=lambda pair: -pair[0].length):
            if not node.children:
                yield [self.parts[index].char for _, index in _cheapest(row, count)]

    def _all_costs(self, target: Part) -> Array:
        """Of drawing each of the target's parts with each of ours."""
        nodes = target.walk()
        unlike = 1 - np.array([node.shape for node in nodes]) @ self.shapes
        costs: Array = UNLIKE * unlike + OTHER_FORM * (unlike - 0.15).clip(0) + self.severed
        buried = np.array([node.buried for node in nodes], np.float32)
        tips = buried @ (1 - self.buried).T + (1 - buried) @ self.buried.T
        costs += OTHER_TIP * tips / self.counts
        if hangul := _is_hangul(nodes[0], self.parts[0]):
            # A jamo is drawn to suit the syllable's vowel, and whether it has a final.
            (vowels, finals), (vowel, final) = map(
                vowel_and_final, (self.chars, ord(nodes[0].char))
            )
            costs += OTHER_VOWEL * (vowels != vowel) + OTHER_FINAL * ((finals > 0) != (final > 0))
        for row, node in zip(costs, nodes, strict=True):
            count = len(node.members)
            renamed = self.names != hash(node.name)
            # With another name, and other strokes or counters, it is never the same form.
            differs = np.abs(self.counts - count) + np.abs(self.counters - node.counters)
            row += differs * np.where(renamed | (count == 1), 2, STROKE_COUNT).astype("f4")
            jamo = hangul and bool(node.name)
            row += np.float32(OTHER_NAME * (count - 0.5) + OTHER_JAMO * jamo) * renamed
            # A component that fits badly is most often the designer's own form of it.
            own_form = ~renamed & (jamo or count > 1)
            row += self.misfit * np.where(own_form, OWN_FORM, 1).astype("f4")
            for axis in (0, 1):
                row += STRETCH * np.abs(self.sizes[axis] - float(np.log(node.size[axis])))
                apart = np.abs(self.centres[axis] - float(node.centre[axis]))
                row += FAR * np.minimum(apart / (NEAR_JAMO_PX if hangul else NEAR_PX), 1)
        return costs

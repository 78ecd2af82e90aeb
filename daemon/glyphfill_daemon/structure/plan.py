"""Decide which part of which reference draws each part of a wanted character."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glyphfill_daemon.structure.parts import Part
from glyphfill_daemon.structure.raster import Array
from glyphfill_daemon.structure.reference import Reference

# Costs per point of outline, chosen on corpus faces.
UNLIKE = 2.0
OTHER_FORM = 4.0  # more, once the shapes differ by more than proportion
STROKE_COUNT = 0.15
OTHER_NAME = 0.1  # per stroke: likeness alone swaps look-alikes, and the result is another word
STRETCH = 0.6
DISTANCE_PX = 1 / 200
FAR_PX = 30  # any further is as good as anywhere
MISFIT = 1.2
SEVERED = 0.08
SPLIT = 0.08
VOTERS = 6
VOTE_SPREAD = 0.08  # a rival that costs this much more has 1/e of the vote
BORROW = 1.25  # past this, the content font's own stroke is the better draft


@dataclass(frozen=True)
class Step:
    """One part of the wanted character, and what draws it: with no source, the content font."""

    target: Part
    source: Part | None
    cost: float
    # The source and its nearest rivals, with weights that sum to 1. They vote on the part's place.
    voters: tuple[tuple[Part, float], ...] = ()


class Planner:
    """Covers a target with the reference parts that are cleanest and need least distortion."""

    def __init__(self, references: Sequence[Reference]) -> None:
        found = [(part, ref.flaws(part)) for ref in references for part in ref.parts.walk()]
        self.parts = [part for part, _ in found]
        self.chars = np.array([ord(part.char) for part in self.parts])
        self.names = np.array([hash(part.name) for part in self.parts])
        self.counts = np.array([len(part.members) for part in self.parts], np.float32)
        self.counters = np.array([part.counters for part in self.parts], np.float32)
        self.shapes = np.array([part.shape for part in self.parts])
        self.sizes = np.log([part.size for part in self.parts], dtype=np.float32).T.copy()
        self.centres = np.array([part.centre for part in self.parts], np.float32).T.copy()
        misfit, severed = np.array([flaws for _, flaws in found], np.float32).T
        # Against the font's own standard: in a running hand no stroke fits the content glyph well.
        self.flaws = MISFIT * (misfit - np.quantile(misfit, 0.25)).clip(0)
        self.flaws += SEVERED * np.sqrt(severed)

    def plan(self, target: Part) -> list[Step]:
        """A reference is never planned from itself."""
        nodes = target.walk()
        costs = self._costs(nodes)
        costs[:, self.chars == ord(target.char)] += 100
        single = {node: self._step(node, row) for node, row in zip(nodes, costs, strict=True)}

        def best(node: Part) -> tuple[float, list[Step]]:
            step = single[node]
            if step.cost > BORROW and not node.children:
                step = Step(node, None, BORROW)
            whole = step.cost * node.length, [step]
            if not node.children:
                return whole
            pieces = [best(child) for child in node.children]
            cost = sum(cost for cost, _ in pieces) + SPLIT * node.length * (len(pieces) - 1) ** 0.5
            return whole if whole[0] <= cost else (cost, [s for _, plan in pieces for s in plan])

        return best(target)[1]

    def _step(self, node: Part, costs: Array) -> Step:
        nearest = np.argpartition(costs, min(VOTERS, len(costs) - 1))[:VOTERS]
        nearest = nearest[costs[nearest].argsort(kind="stable")]
        least = float(costs[nearest[0]])
        votes = np.exp((least - costs[nearest]) / VOTE_SPREAD)
        voters = zip(nearest.tolist(), (votes / votes.sum()).tolist(), strict=True)
        return Step(
            node, self.parts[nearest[0]], least, tuple((self.parts[i], v) for i, v in voters)
        )

    def alike(self, strokes: Sequence[Part], count: int) -> list[list[str]]:
        """For each stroke, the references whose strokes are most like it."""
        ranked = self._costs(strokes).argsort(1)[:, :count]
        return [[self.parts[i].char for i in row] for row in ranked]

    def _costs(self, nodes: Sequence[Part]) -> Array:
        unlike = 1 - np.array([node.shape for node in nodes]) @ self.shapes.T
        costs: Array = UNLIKE * unlike + OTHER_FORM * (unlike - 0.15).clip(0) + self.flaws
        for row, node in zip(costs, nodes, strict=True):
            count = len(node.members)
            renamed = self.names != hash(node.name)
            # With another name, and other strokes or counters, it is never the same form.
            differs = np.abs(self.counts - count) + np.abs(self.counters - node.counters)
            row += differs * np.where(renamed | (not node.name), BORROW, STROKE_COUNT).astype("f4")
            row += np.float32(OTHER_NAME * (count - 0.5)) * renamed
            for axis in (0, 1):
                row += STRETCH * np.abs(self.sizes[axis] - float(np.log(node.size[axis])))
                apart = np.abs(self.centres[axis] - float(node.centre[axis]))
                row += DISTANCE_PX * np.minimum(apart, FAR_PX)
        return costs

"""Decide which part of which reference draws each part of a wanted character."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glyphfill_daemon.structure.parts import Part
from glyphfill_daemon.structure.raster import Array
from glyphfill_daemon.structure.reference import Reference

# Costs per point of outline, chosen on corpus faces.
UNLIKE = 2.0
STROKE_COUNT = 0.15
OTHER_NAME = 0.1  # per stroke: likeness alone swaps look-alikes, and the result is another word
STRETCH = 0.6
DISTANCE_PX = 1 / 550
MISFIT = 1.2
SEVERED = 0.08
SPLIT = 0.08
BORROW = 1.25  # past this, the content font's own stroke is the better draft


@dataclass(frozen=True)
class Step:
    """One part of the wanted character, and what draws it: with no source, the content font."""

    target: Part
    source: Part | None
    cost: float

    @property
    def same_component(self) -> bool:
        return bool(self.source and self.target.name and self.source.name == self.target.name)


class Planner:
    """Covers a target with the reference parts that are cleanest and need least distortion."""

    def __init__(self, references: Sequence[Reference]) -> None:
        found = [(part, ref.flaws(part)) for ref in references for part in ref.parts.walk()]
        self.parts = [part for part, _ in found]
        self.chars = np.array([ord(part.char) for part in self.parts])
        self.names = np.array([hash(part.name) for part in self.parts])
        self.counts = np.array([len(part.members) for part in self.parts], np.float32)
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
        costs[:, self.chars == ord(target.char)] = np.inf
        single = {
            node: Step(node, self.parts[i], float(row[i]))
            for node, row, i in zip(nodes, costs, costs.argmin(1), strict=True)
        }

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

    def alike(self, strokes: Sequence[Part], count: int) -> list[list[str]]:
        """For each stroke, the references whose strokes are most like it."""
        ranked = self._costs(strokes).argsort(1)[:, :count]
        return [[self.parts[i].char for i in row] for row in ranked]

    def _costs(self, nodes: Sequence[Part]) -> Array:
        costs: Array = UNLIKE * (1 - np.array([node.shape for node in nodes]) @ self.shapes.T)
        costs += self.flaws
        for row, node in zip(costs, nodes, strict=True):
            count = len(node.members)
            renamed = self.names != hash(node.name)
            # Two components with different names and stroke counts are never the same form.
            row += np.abs(self.counts - count) * np.where(renamed, 1, STROKE_COUNT).astype("f4")
            row += np.float32(OTHER_NAME * (count - 0.5)) * renamed
            for axis in (0, 1):
                row += STRETCH * np.abs(self.sizes[axis] - float(np.log(node.size[axis])))
                row += DISTANCE_PX * np.abs(self.centres[axis] - float(node.centre[axis]))
        return costs

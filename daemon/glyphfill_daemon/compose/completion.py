"""Carry a glyph that is drawn in one master over to another, point for point.

A contour changes as its twin does: the reference contour with the same points that is most like it.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from glyphfill_daemon.compose.masters import Master
from glyphfill_daemon.geometry.arrays import Indices, Values
from glyphfill_daemon.geometry.edge import reordered, wound_outward
from glyphfill_daemon.geometry.elastic import Elastic
from glyphfill_daemon.geometry.raster import Outline

# Costs are mean distances in pixels.
_PLACE = 0.3  # how much a twin's distance counts, beside its difference in shape
_UNLIKE = 0.12  # of a contour's size
_SAME_GLYPH = 5.0  # worth paying for twins from one glyph, whose strokes change in step
_NO_TWIN = 20.0


class Twins:
    """The contours of one master's references, to be found by their kinds of point."""

    def __init__(self, master: Master) -> None:
        self.master, self.chars = master, list(master.lead.references)
        found = defaultdict(list)
        for number, char in enumerate(self.chars):
            outline = master.outline(char)
            for points in _contours(outline):
                found[outline.tags[points].tobytes()].append(
                    (number, points, outline.points[points])
                )
        self.known = {
            tags: [np.array(column) for column in zip(*rows, strict=True)]
            for tags, rows in found.items()
        }

    def carry(self, drawn: Outline, to: Master) -> tuple[Outline, float, set[str]]:
        """The drawing on the other's canvas, a confidence, and the references used."""
        frame, order = self.master.frame, wound_outward(drawn.moved(self.master.frame.to_canvas))
        outline = reordered(drawn.moved(frame.to_canvas), order)
        heavier = np.maximum(to.frame.stems_px, 1) / np.maximum(frame.stems_px, 1)
        points = Elastic.of(outline, frame.stems_px).reshaped(lambda at: at, heavier).points

        contours = _contours(outline)
        costs, twins = zip(*(self._search(outline, each) for each in contours), strict=True)
        cost, used = np.array(costs), set()
        left, worst = np.isfinite(cost).any(1), min(cost.min(1).max(), _NO_TWIN)
        fair = np.where(cost <= cost.min(1, keepdims=True) + _SAME_GLYPH, np.exp(-cost / 10), 0)
        while left.any():
            number = int(fair[left].sum(0).argmax())
            used.add(char := self.chars[number])
            change = to.outline(char).points - self.master.outline(char).points
            for index in np.flatnonzero(left & (fair[:, number] > 0)):
                own = contours[index]
                points[own], left[index] = outline.points[own] + change[twins[index][number]], False
        carried = reordered(replace(outline, points=points), order.argsort())
        return carried, float(np.exp(-worst / _NO_TWIN)), used

    def _search(self, outline: Outline, contour: Indices) -> tuple[Values, dict[int, Indices]]:
        """For each reference, the cost of its best twin, and that twin's points."""
        costs, twins = np.full(len(self.chars), np.inf), {}
        for start in range(len(contour)):
            turned = np.roll(contour, -start)
            if known := self.known.get(outline.tags[turned].tobytes()):
                numbers, indices, shapes = known
                offsets = shapes - outline.points[turned]
                shift = offsets.mean(1, keepdims=True)
                unlike = np.linalg.norm(offsets - shift, axis=2).mean(1)
                cost = unlike + _PLACE * np.linalg.norm(shift[:, 0], axis=1)
                for row in np.flatnonzero(unlike < _UNLIKE * np.ptp(shapes, axis=1).max(1) + 1):
                    if cost[row] < costs[number := numbers[row]]:
                        costs[number], twins[number] = cost[row], np.roll(indices[row], start)
        return costs, twins


def _contours(outline: Outline) -> list[Indices]:
    return np.split(np.arange(len(outline.tags)), outline.ends[:-1] + 1)

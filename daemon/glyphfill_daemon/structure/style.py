"""A font's references in one script, prepared and ready to draft any character."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist

from glyphfill.charsets import Region
from glyphfill_daemon.structure import content
from glyphfill_daemon.structure.content import Strokes
from glyphfill_daemon.structure.draft import Draft, Piece
from glyphfill_daemon.structure.frame import Frame
from glyphfill_daemon.structure.parts import Part, tree
from glyphfill_daemon.structure.plan import BORROW, Planner, Step
from glyphfill_daemon.structure.raster import Array, Outline, shrink, to_bytes
from glyphfill_daemon.structure.reference import Reference
from glyphfill_daemon.structure.selection import Selector

# How much of a part's place in its own glyph carries over when it stands in for another component.
CARRIED = 0.4
_LEAST_INK = 0.2  # of what the content font has for the same strokes


class Style:
    def __init__(self, references: Iterable[Reference], frame: Frame, region: Region) -> None:
        self.frame, self.region = frame, region
        self.references = {reference.parts.char: reference for reference in references}
        self.planner = Planner(list(self.references.values()))
        self.selector = Selector(list(self.references), self.planner)
        self._cut = lru_cache(1024)(lambda part: self.references[part.char].cut(part))

    def parts(self, char: str) -> Part:
        return tree(char, self.region)

    def content(self, char: str) -> Array:
        """The content glyph at this font's weight and the model's size."""
        return shrink(content.outline(char, self.region, self.frame.weight).render())

    def draft(self, plan: list[Step]) -> Draft:
        strokes = content.strokes(plan[0].target.char, self.region, self.frame.weight, 6)
        points = [strokes.points[np.isin(strokes.labels, step.target.members)] for step in plan]
        ties = []
        for a, b in combinations(range(len(plan)), 2):
            gaps = cdist(points[a], points[b])
            if (gap := gaps.min()) < 24:
                ties.append((a, b, points[a][gaps.min(1).argmin()], float(np.exp(-gap / 6))))
        return Draft([self._piece(step, strokes) for step in plan], ties, self.frame.stems_px)

    def _piece(self, step: Step, strokes: Strokes) -> Piece:
        target, source = step.target, step.source
        # Where the designer wrote a form without these strokes, the cut comes out nearly empty.
        if source is None or self._cut(source).sum() < 255 * _LEAST_INK * self._ink(source):
            return Piece.of(self._borrowed(target), target.centre, target.centre, np.ones(2), 1, 1)
        reference = self.references[source.char]
        anchor, size = source.centre, source.size
        if not step.same_component or len(source.members) == 1:
            drawn_centre, drawn_size = reference.box(source)
            anchor = CARRIED * anchor + (1 - CARRIED) * drawn_centre
            size = size**CARRIED * drawn_size ** (1 - CARRIED)
        # A crowded component is drawn lighter. The content font knows by how much.
        weight = content.thickness(strokes.measures, target.members)
        weight /= content.thickness(reference.measures, source.members)
        scale, doubt = target.size / size, min(step.cost / BORROW, 1)
        return Piece.of(self._cut(source), anchor, target.centre, scale, weight, doubt)

    def _ink(self, source: Part) -> float:
        return float(self.references[source.char].measures[list(source.members), 0].sum())

    def _borrowed(self, part: Part) -> Array:
        strokes = content.strokes(part.char, self.region, self.frame.weight, 1)
        polygons = [polygon for stroke in part.members for polygon in strokes.polygons(stroke)]
        points, ends = np.concatenate(polygons), np.cumsum([len(p) for p in polygons]) - 1
        return to_bytes(Outline(points, np.ones(len(points)), ends).render())

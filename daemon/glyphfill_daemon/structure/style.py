"""A font's references in one script, prepared and ready to draft any character."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from glyphfill.charsets import Region, Script, script_of
from glyphfill_daemon.structure import content
from glyphfill_daemon.structure.contacts import ties
from glyphfill_daemon.structure.content import Strokes
from glyphfill_daemon.structure.draft import Draft, Piece, embolden
from glyphfill_daemon.structure.frame import Frame
from glyphfill_daemon.structure.parts import Part, tree
from glyphfill_daemon.structure.plan import BORROW, Planner, Step
from glyphfill_daemon.structure.raster import Array, shrink, to_bytes
from glyphfill_daemon.structure.reference import Reference
from glyphfill_daemon.structure.selection import Selector

# How much of a Han stroke's place in its own glyph carries over to another. Components and jamo
# keep all of theirs; a lone stroke that did would miss the strokes that it has to meet.
CARRIED = 0.7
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
        pieces = [self._piece(step, strokes) for step in plan]
        return Draft(pieces, ties([step.target for step in plan], self.region), self.frame.stems_px)

    def _piece(self, step: Step, strokes: Strokes) -> Piece:
        target, source = step.target, step.source
        # Where the designer wrote a form without these strokes, the cut comes out nearly empty.
        if source is None or self._cut(source).sum() < 255 * _LEAST_INK * self._ink(source):
            return Piece.of(
                self._borrowed(target, strokes), target.centre, target.centre, np.ones(2), 1, 1
            )
        reference = self.references[source.char]
        anchor, drawn_size = reference.box(source)
        places = [vote * self._place(voter, target) for voter, vote in step.voters]
        centre, log_size = np.sum(places, axis=0)
        # A crowded component is drawn lighter. The content font knows by how much.
        weight = content.thickness(strokes.measures, target.members)
        weight /= content.thickness(reference.measures, source.members)
        scale, doubt = np.exp(log_size) / drawn_size, min(step.cost / BORROW, 1)
        return Piece.of(self._cut(source), anchor, centre, scale, weight, doubt)

    def _place(self, source: Part, target: Part) -> Array:
        """Where this designer would draw the target, going by the source: centre and log size."""
        centre, size = self.references[source.char].box(source)
        whole = len(source.members) > 1 or script_of(source.char) is Script.HANGUL
        carried = 1 if whole else CARRIED
        offset = carried * (centre - source.centre) * target.size / source.size
        size = target.size * (size / source.size) ** carried
        return np.array([target.centre + offset, np.log(size)])

    def _ink(self, source: Part) -> float:
        return float(self.references[source.char].measures[list(source.members), 0].sum())

    def _borrowed(self, part: Part, strokes: Strokes) -> Array:
        """The content font's strokes, given this font's contrast."""
        ink = content.some_strokes(part.char, self.region, self.frame.weight, part.members).render()
        stems = np.maximum(self.frame.stems_px, 1)
        growth = content.thickness(strokes.measures, part.members) * (stems / stems.mean() - 1) / 2
        return to_bytes(embolden(ink, *growth))

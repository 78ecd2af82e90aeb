"""A font's references in one script, prepared and ready to draft any character."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache

import cv2
import numpy as np

from glyphfill.contract.charsets import Script, script_of
from glyphfill.contract.options import Outlines
from glyphfill_daemon.characters import content
from glyphfill_daemon.characters.content import ContentSource, Strokes
from glyphfill_daemon.characters.parts import Part, tree
from glyphfill_daemon.compose.contacts import ties
from glyphfill_daemon.compose.draft import Crop, Draft, Piece, embolden
from glyphfill_daemon.compose.junctions import meet
from glyphfill_daemon.compose.plan import BORROW, Planner, Step
from glyphfill_daemon.compose.selection import Selector
from glyphfill_daemon.geometry.elastic import Elastic
from glyphfill_daemon.geometry.raster import Array, shrink, to_bytes
from glyphfill_daemon.references.cutting import Cutting
from glyphfill_daemon.references.frame import Frame
from glyphfill_daemon.references.reference import Reference

# How much of a Han stroke's place in its own glyph carries over to another. Components and jamo
# keep all of theirs; a lone stroke that did would miss the strokes that it has to meet.
CARRIED = 0.7
_AGREED_PX = 30
_LEAST_INK = 0.2  # of what the content font has for the same strokes


class Style:
    def __init__(
        self, references: Iterable[Reference], frame: Frame, region: ContentSource
    ) -> None:
        self.frame, self.region = frame, region
        self.references = {reference.parts.char: reference for reference in references}
        self.planner = Planner(list(self.references.values()))
        self.selector = Selector(list(self.references), self.planner)
        self.cutting = lru_cache(4096)(self._cutting)
        self._lifted = lru_cache(2048)(self._lift)

    def parts(self, char: str) -> Part:
        return tree(char, self.region)

    def content(self, char: str) -> Array:
        """The content glyph at this font's weight and the model's size."""
        return shrink(content.outline(char, self.region, self.frame.weight).render())

    def draft(self, plan: list[Step], outlines: Outlines = Outlines.AUTO) -> Draft:
        strokes = content.strokes(plan[0].target.char, self.region, self.frame.weight, 6)
        pieces = [self._piece(step, strokes, outlines) for step in plan]
        targets = [step.target for step in plan]
        draft = Draft(pieces, ties(targets, self.region), self.frame.stems_px)
        return meet(draft, targets, strokes, self.references)

    def _piece(self, step: Step, strokes: Strokes, outlines: Outlines) -> Piece:
        target, source = step.target, step.source
        if source is None:
            return self._borrowed(target, strokes, outlines)
        crop, elastic = self._lifted(source, outlines)
        # Where the designer wrote a form without these strokes, the cut comes out nearly empty.
        if crop.ink.sum() < 255 * _LEAST_INK * self._ink(source):
            return self._borrowed(target, strokes, outlines)
        reference = self.references[source.char]
        anchor, drawn_size = reference.box(source)
        places = [vote * self._place(voter, target) for voter, vote in step.voters]
        centre, log_size = np.sum(places, axis=0)
        # A crowded component is drawn lighter. The content font knows by how much.
        weight = content.thickness(strokes.measures, target.members)
        weight /= content.thickness(reference.found.plain.measures, source.members)
        scale, doubt = np.exp(log_size) / drawn_size, min(max(step.cost, 0) / BORROW, 1)
        piece = Piece.of(crop, anchor, centre, scale, np.full(2, weight), doubt)
        return replace(piece, elastic=elastic, source=source, cut_from=reference.contours.outline)

    def _cutting(self, part: Part) -> Cutting:
        return self.references[part.char].contours.cutting(part.members)

    def _lift(self, part: Part, outlines: Outlines) -> tuple[Crop, Elastic | None]:
        """A part's ink, and its contours if it is to be made of them."""
        cut = cache(lambda: self.references[part.char].cut(part))
        if outlines is not Outlines.TRACE and (cutting := self.cutting(part)).contours:
            contours = self.references[part.char].contours
            outline, (_, clean) = cutting.apply(contours.outline), contours.whole(part.members)
            ink = to_bytes(outline.render())
            if outlines is Outlines.STROKES or clean or _agree(ink, cut()):
                return Crop.of(ink), Elastic.of(outline, self.frame.stems_px)
        if outlines is Outlines.STROKES:
            return Crop.of(np.zeros((1, 1), np.uint8)), None
        return Crop.of(cut()), None

    def _place(self, source: Part, target: Part) -> Array:
        """Where this designer would draw the target, going by the source: centre and log size."""
        centre, size = self.references[source.char].box(source)
        whole = len(source.members) > 1 or script_of(source.char) is Script.HANGUL
        carried = 1 if whole else CARRIED
        offset = carried * (centre - source.centre) * target.size / source.size
        size = target.size * (size / source.size) ** carried
        return np.array([target.centre + offset, np.log(size)])

    def _ink(self, source: Part) -> float:
        measures = self.references[source.char].found.plain.measures
        return float(measures[list(source.members), 0].sum())

    def _borrowed(self, part: Part, strokes: Strokes, outlines: Outlines) -> Piece:
        """The content font's strokes, given this font's contrast."""
        shape = content.some_strokes(part.char, self.region, self.frame.weight, part.members)
        contrast = self.frame.contrast
        growth = content.thickness(strokes.measures, part.members) * (contrast - 1) / 2
        ink = to_bytes(embolden(shape.render(), growth))
        piece = Piece.of(Crop.of(ink), part.centre, part.centre, np.ones(2), np.ones(2), 1)
        if outlines is not Outlines.STROKES:
            return piece
        return replace(piece, elastic=Elastic.of(shape, self.frame.stems_px), weight=contrast)


def _agree(a: Array, b: Array) -> bool:
    """Whether two cuts differ by no more than the shape of a stroke's end."""
    differs = cv2.erode((cv2.absdiff(a, b) > 127).astype(np.uint8), np.ones((3, 3), np.uint8))
    return bool(differs.sum() < _AGREED_PX)

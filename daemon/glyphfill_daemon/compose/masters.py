"""The masters of a family. One leads, and the others draw its plan with their own contours."""

from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

import numpy as np

from glyphfill.contract.charsets import Script, script_of
from glyphfill_daemon.characters import content
from glyphfill_daemon.characters.parts import Part, box
from glyphfill_daemon.compose.contacts import APART_PX, mend_contacts, ties
from glyphfill_daemon.compose.draft import Draft, Piece
from glyphfill_daemon.compose.style import Style
from glyphfill_daemon.geometry.edge import reordered
from glyphfill_daemon.geometry.elastic import Elastic
from glyphfill_daemon.geometry.raster import Array, Outline
from glyphfill_daemon.references.frame import Frame

_ALIKE = 0.35  # the least correlation of a contour's points in two masters

Anchors = dict[str, Array]


@dataclass
class Drawings:
    """One master's glyphs, in font units."""

    outlines: dict[str, Outline] = field(default_factory=dict)
    anchors: dict[str, Anchors] = field(default_factory=dict)
    advances: dict[str, float] = field(default_factory=dict)

    def only(self, chars: list[str]) -> "Drawings":
        return Drawings(*({c: each[c] for c in chars if c in each} for each in vars(self).values()))


def same_points(a: Outline, b: Outline) -> bool:
    return np.array_equal(a.tags, b.tags) and np.array_equal(a.ends, b.ends)


def interpolates(a: Outline, b: Outline) -> bool:
    """Whether the points also correspond: no contour starts elsewhere or runs the other way."""
    if not same_points(a, b):
        return False
    sizes = np.diff(a.ends, prepend=-1)

    def total(values: Array) -> Array:
        return np.add.reduceat(values, a.ends - sizes + 1)

    p, q = (o.points - np.repeat(total(o.points) / sizes[:, None], sizes, 0) for o in (a, b))
    spread = np.sqrt(total(p * p) * total(q * q))
    return bool(((total(p * q) + 1) / (spread + 1)).mean(1).min() > _ALIKE)


class Master:
    def __init__(self, drawings: Drawings, frame: Frame, lead: Style) -> None:
        self.drawings, self.frame, self.lead = drawings, frame, lead
        self._strokes = lru_cache(512)(partial(content.strokes, spacing_px=6))
        self._elastic = lru_cache(1024)(self._lift)

    def outline(self, char: str) -> Outline:
        """A reference on this master's canvas, with its points in the order of the lead's."""
        outline = self.drawings.outlines[char].moved(self.frame.to_canvas)
        return reordered(outline, self.lead.references[char].contours.order)

    def follow(self, draft: Draft, targets: list[Part]) -> Draft:
        """Each frame lays its master over the content glyphs, so the lead's placing nearly fits."""
        if self.frame is self.lead.frame:
            return draft
        pieces = [self._piece(*each) for each in zip(draft.pieces, targets, strict=True)]
        # Parts that the content font lets touch at this weight may touch.
        loose = {
            tie[:2]
            for tie in ties(targets, self.lead.region, self.frame.weight)
            if np.hypot(*tie.step) < APART_PX
        }
        kept = [tie for tie in draft.ties if tie.joined or tie[:2] not in loose]
        moved = replace(draft, pieces=pieces, ties=kept, stems_px=self.frame.stems_px)
        return mend_contacts(moved)

    def _change(self, part: Part, region: content.ContentSource) -> Array:
        """How the content font moves, sizes and weighs a part, from the lead's weight to ours."""
        found = []
        for frame in (self.lead.frame, self.frame):
            strokes = self._strokes(part.char, region, frame.weight)
            centre, size = box(strokes.points[np.isin(strokes.labels, part.members)])
            stem = content.thickness(strokes.measures, part.members)
            found.append([centre, np.log(size), np.log([stem, stem])])
        return np.subtract(found[1], found[0])

    def _piece(self, piece: Piece, target: Part) -> Piece:
        if piece.source:
            piece = replace(piece, elastic=self._elastic(piece.source))
        # A jamo comes from the same kind of syllable, so the designer has adjusted it already.
        if piece.source and script_of(target.char) is Script.HAN:
            old = self._change(piece.source, self.lead.references[piece.source.char].region)
            new = self._change(target, self.lead.region)
            scale, weight = np.exp(new - old)[1:] * (piece.scale, piece.weight)
            centre = piece.centre + new[0] - scale * old[0]
            return replace(piece, centre=centre, scale=scale, weight=weight)
        return piece if piece.source else self._borrowed(piece, target)

    def _borrowed(self, piece: Piece, target: Part) -> Piece:
        shape = content.some_strokes(
            target.char, self.lead.region, self.frame.weight, target.members
        )
        # FreeType leaves out a segment that has no length at some weight.
        if piece.elastic and not same_points(shape, piece.elastic.outline):
            heavier = np.maximum(self.frame.stems_px, 1) / np.maximum(self.lead.frame.stems_px, 1)
            return replace(piece, weight=piece.weight * heavier)
        elastic = Elastic.of(shape, self.frame.stems_px)
        return replace(piece, elastic=elastic, weight=self.frame.contrast)

    def _lift(self, part: Part) -> Elastic:
        outline = self.lead.cutting(part).apply(self.outline(part.char))
        return Elastic.of(outline, self.frame.stems_px)

"""The masters of a family. One leads, and the others draw its plan with their own contours."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np
from fontTools.misc.transform import Transform

from glyphfill.contract.charsets import Script, script_of
from glyphfill_daemon.characters.content import ContentSource
from glyphfill_daemon.characters.elements import some_elements
from glyphfill_daemon.characters.parts import Part, box
from glyphfill_daemon.compose.draft import Draft, Piece
from glyphfill_daemon.compose.lifted import Lifted
from glyphfill_daemon.compose.solve import finish
from glyphfill_daemon.compose.style import Style
from glyphfill_daemon.compose.terminals import End
from glyphfill_daemon.geometry.arrays import Point, Points, Vector
from glyphfill_daemon.geometry.edge import reordered, same_points
from glyphfill_daemon.geometry.raster import Outline
from glyphfill_daemon.references.frame import Frame
from glyphfill_daemon.references.habits import Habits, crowding
from glyphfill_daemon.references.measures import Measures

_ALIKE = 0.35  # the least correlation of a contour's points in two masters
_SAMPLE = 60  # references that show the habits of a master that does not lead

Anchors = dict[str, Point]


@dataclass
class Drawings:
    """One master's glyphs, in font units."""

    outlines: dict[str, Outline] = field(default_factory=dict)
    anchors: dict[str, Anchors] = field(default_factory=dict)
    advances: dict[str, float] = field(default_factory=dict)

    def only(self, chars: list[str]) -> "Drawings":
        return Drawings(*({c: each[c] for c in chars if c in each} for each in vars(self).values()))


def interpolates(a: Outline, b: Outline) -> bool:
    """Whether the points also correspond: no contour starts elsewhere or runs the other way."""
    if not same_points(a, b):
        return False
    sizes = np.diff(a.ends, prepend=-1)

    def total(values: Points) -> Points:
        return np.add.reduceat(values, a.ends - sizes + 1)

    p, q = (o.points - np.repeat(total(o.points) / sizes[:, None], sizes, 0) for o in (a, b))
    spread = np.sqrt(total(p * p) * total(q * q))
    return bool(((total(p * q) + 1) / (spread + 1)).mean(1).min() > _ALIKE)


class Master:
    """One master's references, taken apart as the leading master's are."""

    def __init__(self, drawings: Drawings, frame: Frame, lead: Style) -> None:
        self.drawings, self.frame, self.lead = drawings, frame, lead
        self._lifted = lru_cache(1024)(self._lift)

    def outline(self, char: str) -> Outline:
        """A reference on this master's canvas, with its points in the order of the lead's."""
        outline = self.drawings.outlines[char].moved(self.frame.to_canvas)
        return reordered(outline, self.lead.references[char].contours.order)

    @cached_property
    def habits(self) -> Habits:
        measures, crowdings, references = [], [], list(self.lead.references.values())
        for each in references[:: len(references) // _SAMPLE + 1]:
            char, contours = each.parts.char, each.contours
            apart = contours.cutting.apply(self.outline(char))
            measures.append(
                Measures.of(each.parts, contours, apart, each.lines, self.frame.stem_px)
            )
            crowdings.append(crowding(char, each.region, self.frame.weight))
        return Habits.of(measures, crowdings)

    def follow(self, draft: Draft) -> Draft:
        """Each frame lays its master over the content glyphs, so the lead's placing nearly fits."""
        if self.frame is self.lead.frame:
            return draft
        return finish(Draft(list(map(self._piece, draft.pieces)), self.frame.stem_px, self.habits))

    def _piece(self, piece: Piece) -> Piece:
        if source := piece.step.source:
            own = replace(piece, lifted=self._lifted(source, piece.trimmed, piece.tilt))
            # A jamo comes from the same kind of syllable, so the designer has adjusted it already.
            if script_of(piece.step.target.char) is Script.HAN:
                shift_there, growth_there = self._change(
                    source, self.lead.references[source.char].region
                )
                shift, growth = self._change(piece.step.target, self.lead.region)
                if piece.step.is_makeshift:  # it is only a small part of that element
                    shift, growth = 0 * shift, growth_there
                scale = piece.scale * growth / growth_there
                own = replace(own, centre=piece.centre + shift - scale * shift_there, scale=scale)
            return self.lead.weighed(own, self.habits, self.frame.weight)
        own = self.lead.borrowed(piece.step, self.frame)
        return replace(piece, lifted=own.lifted, weight=own.weight)

    def _change(self, part: Part, region: ContentSource) -> tuple[Vector, Vector]:
        """How the content font moves a part and sizes it, from the lead's weight to ours."""
        (old_centre, old_size), (centre, size) = (
            box(some_elements(part.char, region, frame.weight, part.members).points)
            for frame in (self.lead.frame, self.frame)
        )
        return centre - old_centre, size / old_size

    def _lift(self, part: Part, trimmed: tuple[End, ...], tilt: Transform) -> Lifted:
        return self.lead.lift(part, trimmed, tilt, self.outline(part.char), self.frame)

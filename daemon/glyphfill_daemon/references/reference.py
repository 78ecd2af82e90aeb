"""One of the designer's glyphs, prepared so that any of its parts can be cut out."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from glyphfill.contract.charsets import Region
from glyphfill_daemon.characters.content import ContentSource, glyph_id
from glyphfill_daemon.characters.parts import Part, box, tree
from glyphfill_daemon.characters.regional import foreign
from glyphfill_daemon.geometry.arrays import ByteImage, Matrix, Point, Points, Vector
from glyphfill_daemon.geometry.raster import Outline, to_bytes
from glyphfill_daemon.references.contours import Contours
from glyphfill_daemon.references.frame import Frame
from glyphfill_daemon.references.habits import crowding
from glyphfill_daemon.references.measures import Measures
from glyphfill_daemon.references.region import standard_set
from glyphfill_daemon.references.registration import Registration, register

_NEAR_PX = 9
_CLEARLY = 0.3  # in misfit


@dataclass(frozen=True, eq=False)
class Reference:
    """A drawn glyph on the canvas, with its character's strokes found in it."""

    parts: Part
    outline: Outline  # as it was drawn
    found: Registration
    lines: Points  # the skeleton's centre lines, lying on the drawing
    contours: Contours
    measures: Measures
    crowding: Matrix
    region: ContentSource  # whose form it has
    foreign: frozenset[Part]  # its parts that have another form in the region that is wanted
    accepted: bool = False  # it was generated, and the designer has never edited it

    @classmethod
    def prepare(
        cls,
        char: str,
        outline: Outline,
        frame: Frame,
        region: ContentSource,
        drawn_for: Region | None = None,
    ) -> "Reference":
        """In a font that is `drawn_for` another region, a glyph may have either's form."""
        outline = outline.moved(frame.to_canvas)
        image = outline.render()
        found, own, barred = register(char, region, frame.weight, image), region, frozenset[Part]()
        parts = tree(char, region)
        if drawn_for and glyph_id(char, drawn_for) not in (0, glyph_id(char, region)):
            usual = register(char, drawn_for, frame.weight, image)
            # A character that the font's region has no use for was drawn for the new one.
            lead = _CLEARLY if char in standard_set(drawn_for) else 0
            if usual.misfit.sum() < found.misfit.sum() + lead:
                found, own, wanted, parts = usual, drawn_for, parts, tree(char, drawn_for)
                barred = foreign(parts, wanted)
        stem_px, lines = frame.stem_px, _lines(parts, found)
        contours = Contours.of(outline, image, found.bent, stem_px)
        measures = Measures.of(parts, contours, contours.apart, lines, stem_px)
        crowded = crowding(char, own, frame.weight)
        return cls(parts, outline, found, lines, contours, measures, crowded, own, barred)

    @property
    def image(self) -> ByteImage:
        return to_bytes(self.outline.render())

    def box(self, part: Part) -> tuple[Point, Vector]:
        """Where the designer drew the part."""
        return box(self.lines[part.strokes])


def _lines(parts: Part, found: Registration) -> Points:
    """Each centre line moves as the nearest edges of its element did."""
    lines, element = parts.skeleton.lines, parts.skeleton.element
    squares = cdist(lines.reshape(-1, 2), found.plain.points, "sqeuclidean")
    squares[element.repeat(lines.shape[1])[:, None] != found.plain.labels] += 1e6
    near = np.exp(((squares.min(1, keepdims=True) - squares) / (2 * _NEAR_PX**2)).clip(-30))
    moves = near @ (found.bent.points - found.plain.points) / near.sum(1, keepdims=True)
    return lines + moves.reshape(lines.shape)

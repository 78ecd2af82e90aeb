"""Advances and the vertical origin of new glyphs, from the references of the same script."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median, median_low, mode
from typing import NamedTuple

from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.characters.content import UNITS_PER_PX
from glyphfill_daemon.references.frame import Frame

_AGREED = 0.5  # the share of references with one advance that makes a font fixed-pitch
_HANGUL = 0.92


class Spacing(NamedTuple):
    """One reference's."""

    advance: float
    right_bearing: float
    vertical_advance: float
    vertical_origin: float | None

    @classmethod
    def of(cls, drawing: pb.Drawing) -> "Spacing":
        origin = drawing.vertical_origin if drawing.HasField("vertical_origin") else None
        bearing = drawing.advance - _right(drawing.contours)
        return cls(drawing.advance, bearing, drawing.vertical_advance, origin)


@dataclass(frozen=True)
class Metrics:
    advance: float | None  # None in a proportional font
    right_bearing: float
    vertical_advance: float
    vertical_origin: float | None
    shift: int = 0

    @classmethod
    def of(cls, references: Sequence[Spacing]) -> "Metrics":
        advances = [each.advance for each in references]
        usual = mode(advances)
        origins = [each.vertical_origin for each in references if each.vertical_origin is not None]
        return cls(
            usual if advances.count(usual) > _AGREED * len(advances) else None,
            median(each.right_bearing for each in references),
            median_low(each.vertical_advance for each in references),
            median_low(origins) if len(origins) >= _AGREED * len(references) else None,
        )

    def for_hangul(self, frame: Frame) -> "Metrics":
        """Given those of Han. Hangul is set narrower, as in the content font."""
        if self.advance is None:
            return self
        advance = round(_HANGUL * self.advance)
        return replace(
            self, advance=advance, shift=round((advance - self.advance) / 2 + _off_centre(frame))
        )

    def around(self, contours: list[pb.Contour]) -> pb.Drawing:
        fitted = max(round(_right(contours) + self.right_bearing), 0)
        return pb.Drawing(
            contours=contours,
            advance=fitted if self.advance is None else self.advance,
            vertical_advance=self.vertical_advance,
            vertical_origin=self.vertical_origin,
        )


def _off_centre(frame: Frame) -> float:
    """How far left of a Han glyph the content font's Hangul lies, in the font's units."""
    return (1 - _HANGUL) * 500 / UNITS_PER_PX / frame.to_canvas.xx


def _right(contours: Sequence[pb.Contour]) -> float:
    return max(max(contour.coordinates[::2]) for contour in contours)

"""Advances and the vertical origin of new glyphs, from the references of the same script."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median, median_low, mode
from typing import NamedTuple

from glyphfill_daemon.characters.content import UNITS_PER_PX
from glyphfill_daemon.references.frame import Frame

_AGREED = 0.5  # the share of references with one advance that makes a font fixed-pitch
_HANGUL = 0.92  # its advance over that of Han


class Spacing(NamedTuple):
    """The metrics of one reference, in font units."""

    advance: float
    right_bearing: float
    vertical_advance: float
    vertical_origin: float | None


@dataclass(frozen=True)
class Metrics:
    """Those that one master gives its new glyphs, in font units."""

    advance: float | None  # None in a proportional font
    right_bearing: float
    vertical_advance: float
    vertical_origin: float | None
    shift: int = 0  # of the outline, to the right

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

    def advance_for(self, right: float) -> float:
        """Of a glyph whose points reach that far to the right."""
        return max(round(right + self.right_bearing), 0) if self.advance is None else self.advance


def _off_centre(frame: Frame) -> float:
    """How far left of a Han glyph the content font's Hangul lies, in the font's units."""
    return (1 - _HANGUL) * 500 / UNITS_PER_PX / frame.to_canvas.xx

"""Draw Thai letters in every master, with their spacing and anchors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from glyphfill_daemon.characters.content import UNITS_PER_PX
from glyphfill_daemon.compose.masters import Drawings
from glyphfill_daemon.geometry.raster import Outline, transform
from glyphfill_daemon.outlines.glyph import DOUBTFUL_BELOW, Drawn, Glyph
from glyphfill_daemon.outlines.own import on_grid
from glyphfill_daemon.references.frame import Frame
from glyphfill_daemon.thai.anchors import Attachment, is_base, is_mark
from glyphfill_daemon.thai.content import VARIANTS, Letter, letter
from glyphfill_daemon.thai.shapes import Shape, moved
from glyphfill_daemon.thai.style import ThaiStyle, has_serifs

_USUAL = "กนบม"
_POOR_FIT = 4.0  # on corpus faces, a misfit past this was a design that no content letter suits


@dataclass(frozen=True)
class ThaiMaster:
    """Draws letters and marks in one master."""

    style: ThaiStyle
    attachment: Attachment

    @classmethod
    def of(cls, style: ThaiStyle, drawn: Drawings | None = None) -> "ThaiMaster":
        bearing = np.mean([Shape(style.draw(char)[0]).spacing()[2] for char in _USUAL])
        to_canvas, places = style.to_font.inverse(), dict[str, list[np.ndarray]]()
        for char, anchors in drawn.anchors.items() if drawn else ():
            for name, at in anchors.items():
                if drawn and (is_base(char) or name.startswith("_")):
                    advance = drawn.advances[char] * is_base(char)
                    places.setdefault(name.lstrip("_"), []).append(
                        transform(at - (advance, 0), to_canvas)
                    )
        usual = {name: np.median(each, axis=0) for name, each in places.items()}
        return cls(style, Attachment.of(float(bearing), usual))

    def draw(self, char: str) -> Drawn:
        (made, source), to_font = self.style.draw(char), self.style.to_font
        if is_mark(char):
            models = [Shape(letter(each, self.style.variant)) for each in (char, *_USUAL)]
            bearing = float(np.mean([each.spacing()[2] for each in models[1:]]))
            shift = self.attachment.shift(char, Shape(made), models[0], bearing)
            made = Letter(moved(made.outline, *shift), 0)
        anchors = self.attachment.anchors(char, Shape(made))
        return Drawn(
            on_grid(made.outline, source, to_font),
            {name: transform(at, to_font) for name, at in anchors.items()},
            round(made.advance * to_font.xx),
        )


def from_references(masters: Sequence[Drawings]) -> list[ThaiMaster]:
    """All masters take the content letters that suit the first, and so they interpolate."""

    def letters(drawn: Drawings) -> Mapping[str, tuple[Outline, float]]:
        return {
            char: (drawn.outlines[char], drawn.advances[char]) for char in sorted(drawn.outlines)
        }

    tried = {variant: ThaiStyle.of(letters(masters[0]), variant) for variant in VARIANTS}
    variant = min(tried, key=lambda each: tried[each].misfit)
    styles = [tried[variant], *(ThaiStyle.of(letters(each), variant) for each in masters[1:])]
    return list(map(ThaiMaster.of, styles, masters))


def from_han(frames: Sequence[Frame]) -> list[ThaiMaster]:
    variant = VARIANTS[0 if has_serifs(frames[0]) else -1]
    return [
        ThaiMaster.of(ThaiStyle.like_han(frame, 1000 / UNITS_PER_PX, variant)) for frame in frames
    ]


def draw(masters: Sequence[ThaiMaster], references: Sequence[str], char: str) -> Glyph:
    """No stroke check reads Thai. Confidence is how much of the letter the references show."""
    style, confidence = masters[0].style, 0.0
    if style.analogy:
        known = style.analogy.known(Shape(letter(char, style.variant)))
        fit = min(_POOR_FIT / max(each.style.misfit for each in masters), 1.5) ** 2
        confidence = min((DOUBTFUL_BELOW + known) * fit / 2.4, 1)
    drawings = {number: master.draw(char) for number, master in enumerate(masters)}
    return Glyph(char, drawings, confidence, references)

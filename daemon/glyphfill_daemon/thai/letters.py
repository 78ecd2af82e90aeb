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
from glyphfill_daemon.thai.content import CUTS, Letter, letter
from glyphfill_daemon.thai.hand import Hand, has_serifs
from glyphfill_daemon.thai.shapes import Shape, moved

_USUAL = "กนบม"
_POOR_FIT = 4.0  # on corpus faces, a misfit past this was a design that no content letter suits


@dataclass(frozen=True)
class Scribe:
    """One master's."""

    hand: Hand
    attachment: Attachment

    @classmethod
    def of(cls, hand: Hand, drawn: Drawings | None = None) -> "Scribe":
        bearing = np.mean([Shape(hand.draw(char)[0]).spacing()[2] for char in _USUAL])
        to_canvas, places = hand.to_font.inverse(), dict[str, list[np.ndarray]]()
        for char, anchors in drawn.anchors.items() if drawn else ():
            for name, at in anchors.items():
                if drawn and (is_base(char) or name.startswith("_")):
                    advance = drawn.advances[char] * is_base(char)
                    places.setdefault(name.lstrip("_"), []).append(
                        transform(at - (advance, 0), to_canvas)
                    )
        usual = {name: np.median(each, axis=0) for name, each in places.items()}
        return cls(hand, Attachment.of(float(bearing), usual))

    def draw(self, char: str) -> Drawn:
        (made, source), to_font = self.hand.draw(char), self.hand.to_font
        if is_mark(char):
            models = [Shape(letter(each, self.hand.cut)) for each in (char, *_USUAL)]
            bearing = float(np.mean([each.spacing()[2] for each in models[1:]]))
            shift = self.attachment.shift(char, Shape(made), models[0], bearing)
            made = Letter(moved(made.outline, *shift), 0)
        anchors = self.attachment.anchors(char, Shape(made))
        return Drawn(
            on_grid(made.outline, source, to_font),
            {name: transform(at, to_font) for name, at in anchors.items()},
            round(made.advance * to_font.xx),
        )


def from_references(masters: Sequence[Drawings]) -> list[Scribe]:
    """All masters take the content letters that suit the first, and so they interpolate."""

    def letters(drawn: Drawings) -> Mapping[str, tuple[Outline, float]]:
        return {
            char: (drawn.outlines[char], drawn.advances[char]) for char in sorted(drawn.outlines)
        }

    first, cut = min(
        ((Hand.of(letters(masters[0]), c), c) for c in CUTS), key=lambda e: e[0].misfit
    )
    hands = [first, *(Hand.of(letters(each), cut) for each in masters[1:])]
    return list(map(Scribe.of, hands, masters))


def from_han(frames: Sequence[Frame]) -> list[Scribe]:
    cut = CUTS[0 if has_serifs(frames[0]) else -1]
    return [Scribe.of(Hand.like_han(frame, 1000 / UNITS_PER_PX, cut)) for frame in frames]


def draw(scribes: Sequence[Scribe], references: Sequence[str], char: str) -> Glyph:
    """No stroke check reads Thai. Confidence is how much of the letter the references show."""
    hand, confidence = scribes[0].hand, 0.0
    if hand.analogy:
        known = hand.analogy.known(Shape(letter(char, hand.cut)))
        fit = min(_POOR_FIT / max(each.hand.misfit for each in scribes), 1.5) ** 2
        confidence = min((DOUBTFUL_BELOW + known) * fit / 2.4, 1)
    masters = {number: scribe.draw(char) for number, scribe in enumerate(scribes)}
    return Glyph(char, masters, confidence, references)

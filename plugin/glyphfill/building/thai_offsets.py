"""Where a Thai mark goes on a letter or on another mark, in one master.

Two glyphs with matching anchors go by those. A compiled font's own glyphs have no anchors, and its
rules follow no common convention, so every other pair is placed by its outlines.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import Any

from fontTools.pens.recordingPen import DecomposingRecordingPen

from glyphfill.building.layout import Offset, Pair

Anchors = Mapping[str, Offset]

LETTERS = frozenset(map(chr, range(0xE01, 0xE2F)))
BELOW = frozenset("\u0e38\u0e39\u0e3a")
VOWELS_ABOVE = frozenset("\u0e31\u0e34\u0e35\u0e36\u0e37\u0e47\u0e4d")
TONES = frozenset("\u0e48\u0e49\u0e4a\u0e4b\u0e4c")  # with the mark for silence, which stacks too
MARKS = BELOW | VOWELS_ABOVE | TONES | {"\u0e4e"}
_ASCENDING = frozenset("ปฝฟ")
_TALL = _ASCENDING | {"ฬ"}

# In heights of a usual letter.
_GAP = 0.08
_LOW = 1.15  # where a mark starts when it is straight over a letter
_HIGH = 1.4  # a tone mark that starts above this was drawn to clear a vowel


@dataclass(frozen=True)
class Shape:
    """A Thai glyph, or an alternate of one."""

    char: str
    points: list[Offset]
    advance: float
    anchors: Anchors

    @classmethod
    def of(cls, char: str, name: str, glyphs: Any, anchors: Anchors) -> "Shape":
        glyphs[name].draw(pen := DecomposingRecordingPen(glyphs))
        points = [point for _, points in pen.value for point in points if point]
        return cls(char, points or [(0, 0)], glyphs[name].width, anchors)

    @cached_property
    def right(self) -> float:
        return max(x for x, _ in self.points)

    @cached_property
    def bottom(self) -> float:
        return min(y for _, y in self.points)

    @cached_property
    def top(self) -> float:
        return max(y for _, y in self.points)


class Placer:
    """One master's. `names` gives each character's usual glyph, and `own` the font's own rules."""

    def __init__(
        self, shapes: Mapping[str, Shape], names: Mapping[str, str], own: Mapping[Pair, Offset]
    ) -> None:
        self.shapes, self.names, self.own = shapes, names, own
        letters = [name for char, name in names.items() if char in LETTERS]
        short = [name for name in letters if shapes[name].char not in _TALL] or letters
        self.height = median(shapes[name].top for name in short)
        self.usual = [name for name in short if not self._descends(name)]
        self.rests = {name: self._rest(name) for name in shapes if shapes[name].char in MARKS}

    def _descends(self, letter: str) -> bool:
        return self.shapes[letter].bottom < -2 * _GAP * self.height

    def by_anchors(self, carrier: str, mark: str) -> Offset | None:
        for name, (x, y) in self.shapes[carrier].anchors.items():
            if by := self.shapes[mark].anchors.get(f"_{name}"):
                return x - by[0], y - by[1]
        return None

    def _past_advance(self, letter: str, mark: str) -> Offset | None:
        known = self.by_anchors(letter, mark) or self.own.get((letter, mark))
        return known and (known[0] - self.shapes[letter].advance, known[1])

    def _rest(self, mark: str) -> Offset:
        """Where it goes from a usual letter's advance. With no rule, it is drawn in place."""
        known = [each for name in self.usual if (each := self._past_advance(name, mark))]
        x, y = map(median, zip(*known or [(0, 0)], strict=True))
        shape = self.shapes[mark]
        if (plain := self.names[shape.char]) != mark:
            # An alternate may be drawn to the left, for a tall letter.
            x = self._rest(plain)[0] + self.shapes[plain].right - shape.right
        return x, y

    def is_high(self, mark: str) -> bool:
        shape = self.shapes[mark]
        return shape.char in TONES and shape.bottom + self.rests[mark][1] > _HIGH * self.height

    def on_letter(self, letter: str, mark: str) -> Offset:
        if offset := self.by_anchors(letter, mark):
            return offset
        base, shape, gap = self.shapes[letter], self.shapes[mark], _GAP * self.height
        x, y = self.rests[mark]
        x += base.advance + self._lean(letter, shape.char in BELOW)
        if shape.char in BELOW:
            return x, min(y, base.bottom - gap - shape.top) if self._descends(letter) else y
        if self.is_high(mark):
            y = _LOW * self.height - shape.bottom
        if base.char in _ASCENDING:
            ascender = [px for px, py in base.points if py > _LOW * self.height]
            x = min(x, min(ascender) - gap - shape.right) if ascender else x
        elif base.char in _TALL:
            y = max(y, base.top + gap - shape.bottom)
        return x, y

    def _lean(self, letter: str, below: bool) -> float:
        """How much further right than usual the font puts its other marks on this letter."""
        marks = [name for char, name in self.names.items() if char in MARKS]
        leans = [
            known[0] - self.rests[mark][0]
            for mark in marks
            if (self.shapes[mark].char in BELOW) == below
            and (known := self._past_advance(letter, mark))
        ]
        return median(leans or [0])

    def as_they_rest(self, lower: str, upper: str) -> Offset:
        (x, y), (upper_x, upper_y) = self.rests[lower], self.rests[upper]
        return upper_x - x, upper_y - y

    def collide(self, lower: str, upper: str) -> bool:
        bottom = self.shapes[upper].bottom + self.as_they_rest(lower, upper)[1]
        return bottom < (self.shapes[lower].bottom + self.shapes[lower].top) / 2

    def on_mark(self, lower: str, upper: str) -> Offset:
        lift = self.shapes[lower].top + _GAP * self.height - self.shapes[upper].bottom
        return self.by_anchors(lower, upper) or (self.as_they_rest(lower, upper)[0], lift)

"""Attach the Thai marks that a font's own rules leave loose.

A compiled font's rules know nothing of its new glyphs. Nor does ufo2ft attach a source's anchors
if it has a `mark` feature of its own, or glyph classes that do not list them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from fontTools.ttLib import TTFont
from ufoLib2.objects import Glyph

from glyphfill.building import layout
from glyphfill.building.layout import Location, Offset, Pair
from glyphfill.building.thai_offsets import (
    LETTERS,
    MARKS,
    TONES,
    VOWELS_ABOVE,
    Anchors,
    Placer,
    Shape,
)

_SCRIPT = "thai"
_ANCHORS = ("top", "_top", "bottom", "_bottom")  # as a fill names them
# Fonts from before OpenType keep these alternates from U+F700 on, where shapers still look.
_OLD_ALTERNATES = (
    "\u0e10\u0e34\u0e35\u0e36\u0e37\u0e48\u0e49\u0e4a\u0e4b\u0e4c\u0e48\u0e49\u0e4a\u0e4b"
    "\u0e4c\u0e0d\u0e31\u0e4d\u0e47\u0e48\u0e49\u0e4a\u0e4b\u0e4c\u0e38\u0e39\u0e3a"
)


@dataclass(frozen=True)
class ThaiMaster:
    """The anchors of a master's Thai characters."""

    location: Location
    anchors: Mapping[str, Anchors]

    @classmethod
    def of(cls, layer: Any, encoded: Mapping[str, Glyph], location: Location) -> "ThaiMaster":
        """`encoded` holds the default master's glyphs, since the others need no code points."""
        names = {char: encoded[char].name for char in encoded.keys() & (LETTERS | MARKS)}
        anchors = {
            char: {each.name: (each.x, each.y) for each in layer[name].anchors if each.name}
            for char, name in names.items()
            if name in layer and any(each.name in _ANCHORS for each in layer[name].anchors)
        }
        return cls(location, anchors)


def attach_marks(font: TTFont, masters: Sequence[ThaiMaster]) -> tuple[float, float]:
    """Where one of the two glyphs has anchors, or two marks would collide.

    The default master comes first. Returns how low and how high the marks reach.
    """
    cmap = font.getBestCmap()
    names = {char: cmap[ord(char)] for char in sorted(LETTERS | MARKS) if ord(char) in cmap}
    anchored = {names[char] for char in masters[0].anchors if char in names}
    if not (anchored and names.keys() & LETTERS and names.keys() & MARKS):
        return 0, 0
    chars, own = _with_alternates(font, names), layout.attachments(font, _SCRIPT)
    placers = [Placer(_shapes(font, chars, names, master), names, own) for master in masters]
    letters, marks, vowels, tones = (
        [name for name in chars if chars[name] in kind]
        for kind in (LETTERS, MARKS, VOWELS_ABOVE, TONES)
    )

    def is_loose(pair: Pair) -> bool:
        return pair not in own and not anchored.isdisjoint(pair)

    on_letters = {
        pair: [placer.on_letter(*pair) for placer in placers]
        for pair in filter(is_loose, product(letters, marks))
    }
    in_context = layout.moved_in_context(font)
    stacks = [pair for pair in product(vowels, tones) if not in_context.issuperset(pair)]
    stacks += [pair for pair in product(marks, marks) if placers[0].by_anchors(*pair)]
    on_marks = {
        pair: [placer.on_mark(*pair) for placer in placers]
        for pair in stacks
        if is_loose(pair) or (pair not in own and placers[0].collide(*pair))
    }
    # A high tone mark is lowered onto a new letter, and must still clear a vowel there.
    lowered = {mark for _, mark in on_letters if placers[0].is_high(mark)}
    kept_high = {
        pair: [placer.as_they_rest(*pair) for placer in placers]
        for pair in stacks
        if pair[1] in lowered and pair not in own and pair not in on_marks
    }
    if on_letters or on_marks:
        rules = layout.MarkRules(font, _SCRIPT, [master.location for master in masters])
        rules.classify(dict.fromkeys(letters, layout.BASE) | dict.fromkeys(marks, layout.MARK))
        # In the end, a mark goes on its letter before any rule can move it onto another mark.
        rules.add("mkmk", kept_high, first=True)
        rules.add("mark", on_letters, first=True)
        rules.add("mkmk", on_marks, first=False)
    return _reach(placers, letters, vowels, tones, marks)


def _with_alternates(font: TTFont, names: Mapping[str, str]) -> dict[str, str]:
    """The character of each Thai glyph, and of each glyph that may stand in for one."""
    chars, cmap = {name: char for char, name in names.items()}, font.getBestCmap()
    for code, char in enumerate(_OLD_ALTERNATES, 0xF700):
        if code in cmap and char in names:
            chars.setdefault(cmap[code], char)
    swaps = list(layout.alternates(font))
    while found := {new: chars[old] for old, new in swaps if old in chars and new not in chars}:
        chars |= found
    return chars


def _shapes(
    font: TTFont, chars: Mapping[str, str], names: Mapping[str, str], master: ThaiMaster
) -> dict[str, Shape]:
    glyphs = font.getGlyphSet(location=dict(master.location), normalized=True)
    anchors = {names[char]: each for char, each in master.anchors.items() if char in names}
    return {
        name: Shape.of(char, name, glyphs, anchors.get(name, {})) for name, char in chars.items()
    }


def _reach(
    placers: Sequence[Placer],
    letters: list[str],
    vowels: list[str],
    tones: list[str],
    marks: list[str],
) -> Offset:
    heights: list[float] = []
    for placer in placers:
        for letter, mark in product(letters, marks):
            y = (placer.own.get((letter, mark)) or placer.on_letter(letter, mark))[1]
            heights += y + placer.shapes[mark].bottom, y + placer.shapes[mark].top
            for tone in tones if mark in vowels else ():
                lift = (placer.own.get((mark, tone)) or placer.on_mark(mark, tone))[1]
                heights.append(y + lift + placer.shapes[tone].top)
    return min(heights), max(heights)

"""Look a font over: what is drawn, what is missing, and what can serve as a reference."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from glyphfill import drawing, limits
from glyphfill.charsets import script_of
from glyphfill.provenance import State, state_of
from glyphfill.v1 import glyphfill_pb2 as pb


@dataclass(frozen=True)
class Slot:
    name: str
    state: State
    # These two are known only in a family.
    structure: int = 0  # the same for drawings that have the same contours and points
    plain: bool = True  # closed cubic contours only, so a glyph with its points can be written


@dataclass
class Survey:
    names: set[str]
    slots: dict[str, Slot] = field(default_factory=dict)  # by character
    references: dict[str, list[pb.Drawing]] = field(default_factory=dict)  # in each master
    hindrances: dict[str, str] = field(default_factory=dict)  # by name: why it cannot be filled

    def state(self, char: str) -> State:
        return self.slots[char].state if char in self.slots else State.MISSING

    def name_for(self, char: str) -> str:
        return self.slots[char].name if char in self.slots else new_name(char, self.names)

    def encoding(self) -> dict[str, list[int]]:
        codes = defaultdict(list)
        for char, slot in self.slots.items():
            codes[slot.name].append(ord(char))
        return dict(codes)


def new_name(char: str, taken: Container[str]) -> str:
    """An unencoded glyph may hold the usual name. It is the designer's, whatever it is called."""
    usual = f"uni{ord(char):04X}" if ord(char) <= 0xFFFF else f"u{ord(char):X}"
    names = (f"{usual}.{number}" if number else usual for number in count())
    return next(name for name in names if name not in taken)


def survey(
    layer: Any, names: Iterable[str], encoding: Mapping[str, list[int]] | None = None
) -> Survey:
    """`layer` gives a glyph by name. Characters are matched by code point, never by name.

    In a family, `encoding` is the default master's, which the others need not repeat.
    """
    found, points = Survey(set(names)), 0
    limits.check_font(len(found.names), points)
    for name in sorted(found.names):
        glyph = layer[name]
        codes = glyph.unicodes or (encoding or {}).get(name, [])
        chars = [chr(code) for code in codes if 0 <= code <= 0x10FFFF]
        if not chars:
            continue
        slot, shown = Slot(name, state_of(glyph)), next(filter(script_of, chars), None)
        if shown and slot.state is not State.MISSING and encoding is not None:
            structure = drawing.structure(drawing.read(glyph, layer))
            slot = Slot(name, slot.state, structure, drawing.is_plain(glyph))
        if shown and slot.state is State.DRAWN and shown not in found.references:
            outline = drawing.read(glyph, layer, tidy=encoding is None)
            if outline and outline.contours:
                found.references[shown] = [outline]
                points += drawing.count_points(outline)
                limits.check_font(len(found.references), points)
        for char in chars:
            if char not in found.slots or found.slots[char].state is State.MISSING:
                found.slots[char] = slot
    return found

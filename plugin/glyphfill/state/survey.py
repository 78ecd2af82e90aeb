"""Look a font over: what is drawn, what is missing, and what can serve as a reference."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any

from ufoLib2.objects import Glyph

from glyphfill.contract import limits
from glyphfill.contract.charsets import is_sign, script_of
from glyphfill.state import drawing
from glyphfill.state.provenance import State, record_of, state_of
from glyphfill.v1 import glyphfill_pb2 as pb


@dataclass(frozen=True)
class Entry:
    """A glyph in one master."""

    chars: tuple[str, ...]
    state: State
    record: Mapping[str, Any]
    outline: pb.Drawing  # only of the scripts that glyphfill draws
    plain: bool  # closed cubic contours only, so a glyph with its points can be written
    stray: bool = False  # it has points, but too few to be a shape

    @property
    def inked(self) -> bool:
        return self.state is not State.MISSING

    @cached_property
    def hash(self) -> str:
        return drawing.fingerprint(self.outline)


@dataclass(frozen=True)
class Slot:
    """A character's glyph through all masters."""

    name: str
    entries: tuple[Entry | None, ...]

    @cached_property
    def state(self) -> State:
        """Missing while a master lacks it, or has a generated glyph that no longer interpolates."""
        states = {entry.state if entry else State.MISSING for entry in self.entries}
        if State.MISSING in states:
            return State.MISSING
        if State.GENERATED in states and len(self.entries) > 1:
            structures = {drawing.structure(entry.outline) for entry in self.entries if entry}
            if len(structures) > 1:
                return State.MISSING
        return State.DRAWN if State.DRAWN in states else State.GENERATED

    @cached_property
    def checksums(self) -> list[str]:
        return [drawing.checksums(entry.outline) if entry else "" for entry in self.entries]

    @property
    def stray(self) -> bool:
        return any(entry and entry.stray for entry in self.entries)

    def having(self, state: State) -> list[Entry]:
        return [entry for entry in self.entries if entry and entry.state is state]

    @property
    def record(self) -> Mapping[str, Any]:
        return next((entry.record for entry in self.having(State.GENERATED)), {})

    @cached_property
    def reference(self) -> list[pb.Drawing]:
        """The designer's drawing in each master, or none at all."""
        drawn = [e.outline if e and e.state is State.DRAWN else pb.Drawing() for e in self.entries]
        return drawn if any(each.contours for each in drawn) else []


@dataclass
class Survey:
    names: set[str]
    masters: int
    slots: dict[str, Slot] = field(default_factory=dict)  # by character
    references: dict[str, list[pb.Drawing]] = field(default_factory=dict)  # in each master
    hindrances: dict[str, str] = field(default_factory=dict)  # by name: why it cannot be filled
    bases: set[str] = field(default_factory=set)  # the names that other glyphs use as components

    def state(self, char: str) -> State:
        return self.slots[char].state if char in self.slots else State.MISSING

    def name_for(self, char: str) -> str:
        return self.slots[char].name if char in self.slots else new_name(char, self.names)

    def hashes(self, char: str) -> list[str]:
        return [entry.hash if entry else "" for entry in self.slots[char].entries]

    def generated(self) -> dict[str, Slot]:
        """Each glyph once, by its first character of a script that glyphfill draws."""
        found: dict[str, tuple[str, Slot]] = {}
        for char, slot in sorted(self.slots.items(), key=lambda item: (is_sign(item[0]), item[0])):
            if slot.record and script_of(char):
                found.setdefault(slot.name, (char, slot))
        return dict(found.values())


def new_name(char: str, taken: Container[str]) -> str:
    """An unencoded glyph may hold the usual name. It is the designer's, whatever it is called."""
    usual = f"uni{ord(char):04X}" if ord(char) <= 0xFFFF else f"u{ord(char):X}"
    names = (f"{usual}.{number}" if number else usual for number in count())
    return next(name for name in names if name not in taken)


class Surveyor:
    """Keeps an entry for every glyph of every master, and reads again only those that changed."""

    def __init__(self, layers: Sequence[Mapping[str, Glyph]]) -> None:
        self.layers, self.points = layers, 0
        self.slots: dict[str, Slot] = {}  # by name
        self.bases: dict[str, set[str]] = {}
        self.users: dict[str, set[str]] = defaultdict(set)

    def with_users(self, names: Iterable[str]) -> set[str]:
        found, left = set(), list(names)
        while left:
            if (name := left.pop()) not in found:
                found.add(name)
                left += self.users.get(name, ())
        return found

    def update(self, name: str) -> bool:
        """Returns whether anything that we care about has changed."""
        glyphs = [layer.get(name) for layer in self.layers]
        # Only the default master need have code points. Names never stand for characters.
        usual = glyphs[0].unicodes if glyphs[0] is not None else []
        entries = tuple(
            None if glyph is None else self._entry(glyph, layer, glyph.unicodes or usual)
            for glyph, layer in zip(glyphs, self.layers, strict=True)
        )
        for base in self.bases.pop(name, ()):
            self.users[base].discard(name)
        for base in {base for g in glyphs if g is not None for base in drawing.bases(g)}:
            self.bases.setdefault(name, set()).add(base)
            self.users[base].add(name)
        old, new = self.slots.get(name), Slot(name, entries) if any(entries) else None
        if new == old:
            return False
        self.points += _points(new) - _points(old)
        if new:
            self.slots[name] = new
        else:
            del self.slots[name]
        limits.check_font(len(self.slots), self.points)
        return True

    def _entry(self, glyph: Glyph, layer: Mapping[str, Glyph], codes: list[int]) -> Entry:
        chars = tuple(chr(code) for code in codes if 0 <= code <= 0x10FFFF)
        state, outline = state_of(glyph), None
        if state is not State.MISSING and any(map(script_of, chars)):
            outline = drawing.read(glyph, layer, tidy=len(self.layers) == 1)
        plain = drawing.is_plain(glyph)
        return Entry(
            chars, state, record_of(glyph), outline or pb.Drawing(), plain, _is_stray(glyph)
        )


def _is_stray(glyph: Glyph) -> bool:
    return bool(glyph.contours) and not glyph.components and all(len(c) < 3 for c in glyph)


def _points(slot: Slot | None) -> int:
    return sum(map(drawing.count_points, slot.reference)) if slot else 0

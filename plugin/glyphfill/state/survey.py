"""Look a font over: what is drawn, what is missing, and what can serve as a reference."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any

from glyphfill.contract.charsets import is_fillable, is_sign, script_of
from glyphfill.state import drawing
from glyphfill.state.difference import Difference
from glyphfill.state.provenance import State
from glyphfill.state.scores import is_unscored
from glyphfill.v1 import glyphfill_pb2 as pb


@dataclass(frozen=True)
class Entry:
    """A glyph in one master."""

    chars: tuple[str, ...]
    state: State
    record: Mapping[str, Any]
    plain: bool  # closed cubic contours only, so a glyph with its points can be written
    stray: bool = False  # it has points, but too few to be a shape
    difference: Difference | None = None  # from what was generated, unless that is surely an edit
    marked: bool = False  # it has provenance, even if that is damaged
    packed: bytes = b""  # its outline, which a command needs of few of a large font's glyphs

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "outline"}

    @cached_property
    def outline(self) -> pb.Drawing:
        """Only of the characters that glyphfill can fill."""
        return pb.Drawing.FromString(self.packed)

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
    def chars(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(char for each in self.entries if each for char in each.chars))

    @cached_property
    def checksums(self) -> list[str]:
        return [drawing.checksums(entry.outline) if entry else "" for entry in self.entries]

    @property
    def stray(self) -> bool:
        return any(entry and entry.stray for entry in self.entries)

    @property
    def edited(self) -> bool:
        """It was generated, and the designer has changed it in some master but not accepted it."""
        return any(entry.marked for entry in self.having(State.DRAWN))

    def having(self, state: State) -> list[Entry]:
        return [entry for entry in self.entries if entry and entry.state is state]

    @property
    def record(self) -> Mapping[str, Any]:
        return next((entry.record for entry in self.having(State.GENERATED)), {})

    @property
    def verdict(self) -> str:
        """Of a generated glyph that the designer has picked, or will mend."""
        return self.record.get("verdict", "")

    @cached_property
    def reference(self) -> list[pb.Drawing]:
        """What is drawn of it, unless it is punctuation or Latin."""
        return self.drawn if any(map(script_of, self.chars)) else []

    @cached_property
    def drawn(self) -> list[pb.Drawing]:
        """The designer's drawing in each master, or none at all."""
        drawn = [e.outline if e and e.state is State.DRAWN else pb.Drawing() for e in self.entries]
        return drawn if any(each.contours for each in drawn) else []


@dataclass
class Survey:
    """A font at one moment, by character."""

    names: set[str]
    masters: int
    em: float = 0  # of the default master
    slots: dict[str, Slot] = field(default_factory=dict)  # by character
    references: dict[str, list[pb.Drawing]] = field(default_factory=dict)  # in each master
    hindrances: dict[str, str] = field(default_factory=dict)  # by name: why it cannot be filled
    bases: set[str] = field(default_factory=set)  # the names that other glyphs use as components
    sparse: set[str] = field(default_factory=set)  # those that are drawn in a sparse master too

    def state(self, char: str) -> State:
        return self.slots[char].state if char in self.slots else State.MISSING

    def name_for(self, char: str) -> str:
        return self.slots[char].name if char in self.slots else new_name(char, self.names)

    def is_built_on(self, char: str) -> bool:
        """Whether a drawing of the designer's would break if this glyph's outline changed."""
        return (name := self.name_for(char)) in self.bases or name in self.sparse

    def hashes(self, char: str) -> list[str]:
        return [entry.hash if entry else "" for entry in self.slots[char].entries]

    def generated(self) -> dict[str, Slot]:
        return self.where(lambda slot: bool(slot.record))

    def unscored(self) -> dict[str, Slot]:
        """Those with an earlier release's confidence, which nothing may rely on."""
        return {
            char: slot
            for char, slot in self.generated().items()
            if any(is_unscored(char, entry.record) for entry in slot.having(State.GENERATED))
        }

    def where(self, test: Callable[[Slot], bool]) -> dict[str, Slot]:
        """Each glyph once, by its first character that glyphfill can fill."""
        found: dict[str, tuple[str, Slot]] = {}
        for char, slot in sorted(self.slots.items(), key=lambda item: (is_sign(item[0]), item[0])):
            if test(slot) and is_fillable(char):
                found.setdefault(slot.name, (char, slot))
        return dict(found.values())


def new_name(char: str, taken: Container[str]) -> str:
    """An unencoded glyph may hold the usual name. It is the designer's, whatever it is called."""
    usual = f"uni{ord(char):04X}" if ord(char) <= 0xFFFF else f"u{ord(char):X}"
    names = (f"{usual}.{number}" if number else usual for number in count())
    return next(name for name in names if name not in taken)

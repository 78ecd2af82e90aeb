"""Read a font's glyphs into slots, and decide whose each one is."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from ufoLib2.objects import Glyph

from glyphfill.contract import limits
from glyphfill.contract.charsets import is_fillable
from glyphfill.state import drawing
from glyphfill.state.difference import Difference, difference
from glyphfill.state.norms import Norms
from glyphfill.state.provenance import State, has_record, is_empty, record_of
from glyphfill.state.survey import Entry, Slot

E = TypeVar("E", Entry, Entry | None)

_NO_DIFFERENCE = Difference()
_WORD = 32  # letters: enough for a hash


class Surveyor:
    """Keeps an entry for every glyph of every master, and reads again only those that changed."""

    def __init__(self, layers: Sequence[Mapping[str, Glyph]]) -> None:
        self.layers, self.points = layers, 0
        self.ems: list[float] = []
        self.slots: dict[str, Slot] = {}  # by name, as of the last `settle`
        self.bases: dict[str, set[str]] = {}
        self.users: dict[str, set[str]] = defaultdict(set)
        self._alone: dict[str, Slot] = {}  # as each glyph looks without the rest of the font
        self._masters, self._is_settled = [_WholeMaster() for _ in layers], False

    def __getstate__(self) -> dict[str, object]:
        """Whoever takes it from the cache gives it their own layers."""
        return vars(self) | {"layers": ()}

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
        entries = self._entries(glyphs, range(len(glyphs)))
        for base in self.bases.pop(name, ()):
            self.users[base].discard(name)
        for base in {base for g in glyphs if g is not None for base in drawing.bases(g)}:
            self.bases.setdefault(name, set()).add(base)
            self.users[base].add(name)
        old, new = self._alone.get(name), Slot(name, entries) if any(entries) else None
        if new == old:
            return False
        self.points += _points(new) - _points(old)
        if new:
            self._alone[name] = new
        else:
            del self._alone[name]
        for master, entry in zip(self._masters, entries, strict=True):
            master.put(name, entry)
        self._is_settled = False
        limits.check_font(len(self._alone), self.points)
        return True

    def settle(self) -> None:
        """After the updates: a glyph that differs from the rest of the font is the designer's."""
        if not self._is_settled:
            self.slots = {name: self._settled(slot) for name, slot in self._alone.items()}
            self._is_settled = True

    def slot(self, name: str) -> Slot | None:
        """One glyph as `settle` would leave it."""
        return self._settled(self._alone[name]) if name in self._alone else None

    def _settled(self, slot: Slot) -> Slot:
        entries = tuple(map(_WholeMaster.settled, self._masters, slot.entries))
        if entries == slot.entries:
            return slot
        before = self.slots.get(slot.name)
        return before if before and before.entries == entries else Slot(slot.name, entries)

    def is_as_read(self, name: str, glyphs: Sequence[Glyph | None], masters: Sequence[int]) -> bool:
        """Whether glyphs that were read just now are as the last update found them."""
        known = self._alone[name].entries if name in self._alone else [None] * len(self.layers)
        return self._entries(glyphs, masters) == tuple(known[number] for number in masters)

    def state(self, glyphs: Sequence[Glyph | None], index: int, master: int) -> State | None:
        """Of `glyphs[index]`, which was read just now from that master."""
        if (glyph := glyphs[index]) is None:
            return None
        entry = _without_outline(glyph, self.ems[master], _codes(glyph, glyphs))
        return self._masters[master].settled(entry).state

    def _entries(
        self, glyphs: Sequence[Glyph | None], masters: Sequence[int]
    ) -> tuple[Entry | None, ...]:
        return tuple(
            None if glyph is None else self._entry(glyph, number, _codes(glyph, glyphs))
            for number, glyph in zip(masters, glyphs, strict=True)
        )

    def _entry(self, glyph: Glyph, master: int, codes: list[int]) -> Entry:
        entry = _without_outline(glyph, self.ems[master], codes)
        if entry.inked and any(map(is_fillable, entry.chars)):
            outline = drawing.read(glyph, self.layers[master], tidy=len(self.layers) == 1)
            return replace(entry, packed=outline.SerializeToString() if outline else b"")
        return entry


class _WholeMaster:
    """What one master's glyphs tell about each other."""

    def __init__(self) -> None:
        self._inked: dict[str, Entry] = {}  # by name
        self._copies: Counter[tuple[str, ...]] = Counter()

    @property
    def entries(self) -> Iterable[Entry]:
        return self._inked.values()

    def put(self, name: str, entry: Entry | None) -> None:
        if (old := self._inked.pop(name, None)) and old.record:
            self._copies[_identity(old)] -= 1
        if entry and entry.inked:
            self._inked[name] = entry
            if entry.record:
                self._copies[_identity(entry)] += 1
        for cached in ("norms", "_unmarked"):
            vars(self).pop(cached, None)

    @cached_property
    def norms(self) -> Norms:
        drawn = [e for e in self.entries if e.state is State.DRAWN and e.outline.contours]
        outlines = [(char, entry.outline) for entry in drawn for char in entry.chars]
        own = [char for entry in drawn if not entry.record for char in entry.chars]
        used = {c: h for e in self.entries for c, h in e.record.get("references", {}).items()}
        return Norms(outlines, own, used)

    @cached_property
    def _unmarked(self) -> set[str]:
        return {entry.hash for entry in self.entries if not entry.record and entry.outline.contours}

    def settled(self, entry: E) -> E:
        if not entry or not entry.difference or self._is_untouched(entry, entry.difference):
            return entry
        return replace(entry, state=State.DRAWN)

    def _is_untouched(self, entry: Entry, found: Difference) -> bool:
        # Of two glyphs with one record, nothing tells which is the designer's copy.
        if self._copies[_identity(entry)] > 1:
            return False
        if "written" not in entry.record and entry.record["hash"] in self._unmarked:
            return False
        return found == _NO_DIFFERENCE or self.norms.explain(found, entry.record, entry.chars)


def _identity(entry: Entry) -> tuple[str, ...]:
    """A record of release 0.1 does not say which character it was made for."""
    return entry.record["hash"], *(entry.chars if "written" in entry.record else ())


def _codes(glyph: Glyph, masters: Sequence[Glyph | None]) -> list[int]:
    """Only the default master need have code points. Names never stand for characters."""
    return glyph.unicodes or (masters[0].unicodes if masters[0] is not None else [])


def _without_outline(glyph: Glyph, em: float, codes: list[int]) -> Entry:
    record = record_of(glyph)
    found = None if is_empty(glyph) else difference(glyph, record, em, codes)
    return Entry(
        chars=tuple(chr(code) for code in codes if 0 <= code <= 0x10FFFF),
        state=State.MISSING if is_empty(glyph) else State.GENERATED if found else State.DRAWN,
        record=_shared(record),
        plain=drawing.is_plain(glyph),
        stray=bool(glyph.contours) and not glyph.components and all(len(c) < 3 for c in glyph),
        difference=_NO_DIFFERENCE if found == _NO_DIFFERENCE else found,
        marked=has_record(glyph),
    )


def _shared(value: Any) -> Any:
    """With one copy of each word in all records, so that a kept reading is quick to load."""
    if isinstance(value, dict):
        return {_shared(key): _shared(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_shared, value))
    return sys.intern(value) if type(value) is str and len(value) <= _WORD else value


def _points(slot: Slot | None) -> int:
    return sum(map(drawing.count_points, slot.reference)) if slot else 0

"""All that is remembered about a font: the designer's decisions, and what this machine has seen."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from glyphfill.contract import stored
from glyphfill.contract.charsets import char_of
from glyphfill.state.record import Record

DELETED, CORRECTED = "deleted", "corrected"  # kinds of decision
_BATCHES, _CORRECTIONS = 2000, 200
_CORRECTION = {"char": str, "master": stored.is_count, "em": float, "coordinates": [float]}


@dataclass(frozen=True)
class Change:
    """The points that the designer moved in one master of a glyph."""

    char: str
    master: int = 0
    coordinates: list[float] = field(default_factory=list)  # with none, the glyph is new

    def decision(self, em: float) -> tuple[str, dict[str, Any]]:
        """Its key and value in a record. `em` is 0 if it is not known."""
        points = hashlib.sha256(repr(self.coordinates).encode()).hexdigest()[:8]
        return f"{ord(self.char):04X} {self.master} {points}", vars(self) | {"em": em}


@dataclass
class Notes:
    """The record travels with the font. The other fields are only in the ledger."""

    record: Record = field(default_factory=Record)
    em: float = 0  # the font's, now
    inked: str = ""  # characters that were there when we last knew
    batches: list[str] = field(default_factory=list)  # as they landed, the latest last
    seen: dict[str, list[str]] = field(default_factory=dict)  # checksums of contours, by master
    hashes: list[str] = field(default_factory=list)  # of some generated glyphs, to know the font by
    region_given: str = ""  # as `region.RegionChoice` spells it

    @property
    def deleted(self) -> str:
        return "".join(char_of(code) or "" for code in self.record.get(DELETED))

    @property
    def corrections(self) -> list[Change]:
        """The latest last, and in the font's present units."""
        found = []
        for each in list(self.record.get(CORRECTED).values())[-_CORRECTIONS:]:
            if stored.fits(each, _CORRECTION) and len(each["coordinates"]) % 2 == 0:
                scale = self.em / each["em"] if self.em and each["em"] else 1
                coordinates = [value * scale for value in each["coordinates"]]
                found.append(Change(each["char"], each["master"], coordinates))
        return found

    def land(self, chars: Iterable[str]) -> None:
        if batch := "".join(chars):
            self.forget(batch)
            self.inked += batch
            self.batches = [*self.batches, batch][-_BATCHES:]

    def forget(self, chars: Iterable[str]) -> None:
        without = dict.fromkeys(map(ord, chars))
        self.inked = self.inked.translate(without)
        self.batches = [left for batch in self.batches if (left := batch.translate(without))]
        for code in without:
            self.record.put(DELETED, f"{code:04X}", None)

    def delete(self, chars: Iterable[str]) -> None:
        self.forget(gone := "".join(chars))
        for char in gone:
            self.record.put(DELETED, f"{ord(char):04X}", True)

    def correct(self, changes: Iterable[Change]) -> None:
        for change in changes:
            self.record.put(CORRECTED, *change.decision(self.em))

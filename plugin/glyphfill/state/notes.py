"""All that is remembered about a font: the designer's decisions, and what this machine has seen."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from glyphfill.contract import stored
from glyphfill.contract.charsets import char_of
from glyphfill.state.provenance import Verdict
from glyphfill.state.record import Decisions, Record

# Kinds of decision.
DELETED, CORRECTED, VERDICT = "deleted", "corrected", "verdict"
PREFERRED, AVOIDED = "preferred", "avoided"
IN_EDITOR = "in editor"  # the value of a deletion that an editor's undo may take back
_BATCHES, _CORRECTIONS = 2000, 200
_CORRECTION = {"char": str, "master": stored.is_count, "em": float, "coordinates": [float]}
_JUDGEMENT = {"is": lambda value: value in list(Verdict), "hashes": [str]}
_UNEDITED = {"outlines": [str], "em": float}


def key_of(*chars: str) -> str:
    """In a record."""
    return " ".join(f"{ord(char):04X}" for char in chars)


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


class Judgement(NamedTuple):
    """A verdict, and the glyph that it was about."""

    verdict: Verdict
    hashes: list[str]  # of that glyph, and then of the outlines that it had replaced
    kept: str = ""  # the file that has a copy of it, on the machine where it was judged
    # Of a glyph that was accepted with no edit: its hash in each master, and the em at that time.
    outlines: Sequence[str] = ()
    em: float = 0

    def decision(self) -> dict[str, Any]:
        found: dict[str, Any] = {"is": self.verdict.value, "hashes": self.hashes}
        found |= {"outlines": list(self.outlines), "em": self.em} if self.outlines else {}
        return found | ({"kept": self.kept} if self.kept else {})

    @classmethod
    def of(cls, decision: dict[str, Any]) -> "Judgement":
        found = cls(Verdict(decision["is"]), decision["hashes"], str(decision.get("kept", "")))
        if stored.fits(decision, _UNEDITED):
            return found._replace(outlines=decision["outlines"], em=decision["em"])
        return found


class Preference(NamedTuple):
    """One glyph's drawing of a component, to be used wherever it fits."""

    component: str
    source: str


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
        return _chars(self.record.get(DELETED))

    @property
    def deleted_on_disk(self) -> str:
        return _chars(key for key, how in self.record.get(DELETED).items() if how != IN_EDITOR)

    @property
    def avoided(self) -> str:
        return _chars(self.record.get(AVOIDED))

    @property
    def preferred(self) -> list[Preference]:
        """The latest last."""
        pairs = (_chars(key.split()) for key in self.record.get(PREFERRED))
        return [Preference(pair[0], pair[1]) for pair in pairs if len(pair) == 2]

    @property
    def verdicts(self) -> dict[str, Judgement]:
        return {
            char: Judgement.of(each)
            for key, each in self.record.get(VERDICT).items()
            if (char := char_of(key)) and stored.fits(each, _JUDGEMENT)
        }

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
        if not (without := dict.fromkeys(map(ord, chars))):
            return
        self.inked = self.inked.translate(without)
        self.batches = [left for batch in self.batches if (left := batch.translate(without))]
        for code in without:
            self.record.put(DELETED, f"{code:04X}", None)

    def delete(self, chars: Iterable[str], in_editor: bool = False) -> None:
        self.decide(deletion(chars, in_editor))

    def decide(self, decisions: Decisions) -> None:
        self.forget(_chars(key for key, value in decisions.get(DELETED, {}).items() if value))
        for kind, entries in decisions.items():
            for key, value in entries.items():
                self.record.put(kind, key, value)

    def correct(self, changes: Iterable[Change]) -> None:
        for change in changes:
            self.record.put(CORRECTED, *change.decision(self.em))


def deletion(chars: Iterable[str], in_editor: bool) -> Decisions:
    gone, value = list(chars), IN_EDITOR if in_editor else True
    return {DELETED: dict.fromkeys(map(key_of, gone), value)} | no_verdicts(gone)


def no_verdicts(chars: Iterable[str]) -> Decisions:
    """For glyphs that are deleted or drawn again."""
    return {VERDICT: dict.fromkeys(map(key_of, chars))}


def _chars(keys: Iterable[str]) -> str:
    return "".join(char_of(key) or "" for key in keys)

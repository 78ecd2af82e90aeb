"""A ledger on disk. Whatever part of it is sound is read.

Its first line is the whole ledger. Additions follow, a line each, until it is next written whole.
"""

import hashlib
import json
import os
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from glyphfill.contract import files, stored
from glyphfill.contract.errors import FontError
from glyphfill.state.notes import CORRECTED, DELETED, Change, Notes
from glyphfill.state.record import Decisions, Record, spelled

FORMAT = 2
_SEEN = {
    "inked": str,
    "batches": [str],
    "seen": {str: [str]},
    "hashes": [str],
    "region_given": str,
}
_ADDITION = {"decisions": {str: dict}, "seen": _SEEN["seen"]}
_CHANGE = {"char": lambda c: isinstance(c, str) and len(c) == 1, "master": int, "coordinates": list}


@dataclass(frozen=True)
class Addition:
    """Decisions that are in no page yet, and the checksums of glyphs that were written for them."""

    decisions: Decisions
    seen: dict[str, list[str]] = field(default_factory=dict)

    def enter(self, notes: Notes) -> None:
        notes.decide(self.decisions)
        notes.seen |= self.seen

    def append_to(self, path: Path) -> None:
        """A line that a crash cuts short spoils no other, since each starts with its line break."""
        with path.open("ab") as file:
            file.write(f"\n{json.dumps(vars(self))}".encode())
            file.flush()
            os.fsync(file.fileno())


@dataclass
class LedgerFile:
    """Notes, and the font that they were last about."""

    notes: Notes = field(default_factory=Notes)
    font: str = ""  # its path, which format 1 does not hold
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    is_format_1: bool = False
    additions: list[Addition] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> "LedgerFile | None":
        found, additions = _load(path)
        if not stored.fits(found, {"format": int}):
            return None
        if found["format"] > FORMAT:
            raise FontError(
                f"Cannot read this font's ledger, {path}: a later release wrote it. "
                "Upgrade glyphfill."
            )
        old = found["format"] == 1
        pages = _pages_of_format_1(found) if old else _sound(found, "pages", {str: str}, {})
        seen = {
            key: found[key] for key, shape in _SEEN.items() if stored.fits(found.get(key), shape)
        }
        font, id_ = _sound(found, "font", str, ""), _sound(found, "id", str, "")
        return cls(Notes(Record(pages), **seen), font, id_, old, additions)

    def write(self, path: Path) -> None:
        seen = {key: getattr(self.notes, key) for key in _SEEN}
        about = {"format": FORMAT, "font": self.font, "id": self.id}
        files.write(path, json.dumps(about | seen | {"pages": self.notes.record.pages}).encode())


def _load(path: Path) -> tuple[Any, list[Addition]]:
    try:
        whole, *lines = path.read_bytes().split(b"\n")
    except OSError:
        return None, []
    sound = (each for each in map(stored.loads, lines) if stored.fits(each, _ADDITION))
    return stored.loads(whole), [Addition(each["decisions"], each["seen"]) for each in sound]


def _sound(found: dict[str, Any], key: str, shape: Any, otherwise: Any) -> Any:
    return found[key] if stored.fits(found.get(key), shape) else otherwise


def _pages_of_format_1(found: dict[str, Any]) -> dict[str, str]:
    """Its deletions and corrections become a page that is older than all others."""
    changes = [
        each for each in _sound(found, "corrections", list, []) if stored.fits(each, _CHANGE)
    ]
    decisions: Decisions = {
        DELETED: {f"{ord(char):04X}": True for char in _sound(found, "deleted", str, "")},
        CORRECTED: dict(
            Change(each["char"], each["master"], each["coordinates"]).decision(0)
            for each in changes
        ),
    }
    if not any(decisions.values()):
        return {}
    text = spelled(decisions)
    return {f"{0:013}-{hashlib.sha256(text.encode()).hexdigest()[:8]}": text}

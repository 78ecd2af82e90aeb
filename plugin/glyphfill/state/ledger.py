"""What is remembered about a font outside it, where a stale editor's save cannot undo it."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock

from glyphfill.contract import home
from glyphfill.contract.errors import FontError

FORMAT = 1
_BATCHES, _CORRECTIONS = 2000, 200


@dataclass(frozen=True)
class Change:
    char: str
    master: int = 0
    coordinates: list[float] = field(default_factory=list)  # with none, the glyph is new


@dataclass
class Notes:
    inked: str = ""  # characters that were there when we last knew
    batches: list[str] = field(default_factory=list)  # as they landed, the latest last
    deleted: str = ""
    corrections: list[Change] = field(default_factory=list)  # the latest last
    seen: dict[str, list[str]] = field(default_factory=dict)  # checksums of contours, by master
    region_given: str = ""  # as `region.RegionChoice` spells it

    def land(self, chars: Iterable[str]) -> None:
        if batch := "".join(chars):
            self.forget(batch)
            self.inked += batch
            self.batches = [*self.batches, batch][-_BATCHES:]

    def forget(self, chars: Iterable[str]) -> None:
        without = dict.fromkeys(map(ord, chars))
        self.inked, self.deleted = self.inked.translate(without), self.deleted.translate(without)
        self.batches = [left for batch in self.batches if (left := batch.translate(without))]

    def delete(self, chars: Iterable[str]) -> None:
        self.forget(gone := "".join(chars))
        self.deleted += gone

    def correct(self, changes: Iterable[Change]) -> None:
        self.corrections = [*self.corrections, *changes][-_CORRECTIONS:]


class Ledger:
    """Of one family in the font at a path. With no path, it is kept in memory."""

    def __init__(self, font: Path | None, family: int = 0, copy: Path | None = None) -> None:
        """A copy of the font starts from the original's notes."""
        self.origin, self.file = (
            path and home.ledgers() / f"{home.key(path.resolve())}-{family}.json"
            for path in (font, copy or font)
        )
        self.unfiled = Notes()

    def read(self) -> Notes:
        if not self.origin or not self.origin.exists():
            return self.unfiled
        try:
            stored = json.loads(self.origin.read_bytes())
            if stored.pop("format") != FORMAT:
                raise ValueError("a later release wrote it")
            return Notes(**stored | {"corrections": [Change(**c) for c in stored["corrections"]]})
        except (ValueError, KeyError, TypeError) as error:
            raise FontError(
                f"Cannot read this font's notes in {self.origin}: {error}. Delete that file to "
                "go on; glyphfill then forgets which glyphs you deleted and corrected."
            ) from error

    @contextmanager
    def editing(self) -> Iterator[Notes]:
        if not self.file:
            yield self.unfiled
            return
        with FileLock(self.file.with_suffix(".lock")):
            yield (notes := self.read())
            staged = self.file.with_suffix(".part")
            stored = vars(notes) | {"corrections": list(map(asdict, notes.corrections))}
            try:
                staged.write_text(json.dumps({"format": FORMAT} | stored))
                self.origin = staged.replace(self.file)
            except OSError as error:
                raise FontError(
                    f"Cannot write {self.file}: {error.strerror}. Check that the disk has room."
                ) from error

"""What a host must offer: its glyphs as plain data, and a way to change them."""

from __future__ import annotations

import hashlib
import json
import re
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Optional

Snapshot = dict[str, Any]  # a glyph in one master
Snapshots = list[Optional[Snapshot]]  # and in each, with None where it is absent

RECORD = "org.glyphfill.provenance"
COLOUR_LAYER = "colour_layer"  # a key of the record
COPY = "copy"  # and another, in the copy that a glyph's note holds
FONT_RECORD = "org.glyphfill.record"
# Parts of a font's lib that may name a glyph that it lacks, and still build.
NAME_NO_GLYPHS = {
    *("public.glyphOrder", "public.postscriptNames", "public.openTypeCategories"),
    *("glyphOrder", "DisplayStrings", "com.schriftgestaltung.DisplayStrings", FONT_RECORD),
}
PALETTES = "com.github.googlei18n.ufo2ft.colorPalettes"
MAPPING = "com.github.googlei18n.ufo2ft.colorLayerMapping"
MARK_COLOUR = "0.4,0.75,1,1"
DOUBTFUL_COLOUR = "1,0.6,0.2,1"
MEND_COLOUR = "0.5,0.09,0.79,1"
_NOTED = re.compile(rf"\n?^\s*{RECORD} ({{.*}})\s*?$", re.MULTILINE)
_PAGE = re.compile(rf"^\s*{FONT_RECORD} (\S+) (.*)$", re.MULTILINE)
_GROUPS = 32


def blank(**fields: Any) -> Snapshot:
    return {
        "unicodes": [],
        "width": 0,
        "height": 0,
        "origin": None,
        "contours": [],  # of [x, y, type, smooth], as in a UFO
        "components": [],  # [base, six numbers]
        "flat": None,  # all the ink as contours, where only the host can assemble it
        "anchors": {},  # [x, y] by name
        "mark": None,  # as in a UFO
        "record": None,
        "mapping": None,  # its own colour layers, as ufo2ft reads them
        "image": None,  # [file name, six numbers]
        "extras": None,  # True if the designer has put there anything else, such as a note
        "sparse": False,  # it is drawn in an intermediate layer
        **fields,
    }


def plain(value: Any) -> Any:
    """Without the host's own kinds of dictionaries, lists and numbers."""
    if hasattr(value, "keys"):
        return {str(key): plain(value[key]) for key in value.keys()}  # noqa: SIM118
    if isinstance(value, (bool, type(None))):
        return value
    for kind in (str, int, float):
        if isinstance(value, kind):
            return kind(value)
    return list(map(plain, value)) if hasattr(value, "__iter__") else str(value)


def digest(shots: Snapshots) -> str:
    return hashlib.sha256(json.dumps(shots, sort_keys=True).encode()).hexdigest()[:20]


def split_note(note: str | None) -> tuple[str, Any]:
    """The designer's words, and the record that FontForge's adapter puts on a line below."""
    if found := _NOTED.search(note or ""):
        with suppress(ValueError):
            return _NOTED.sub("", note or "").strip("\n"), json.loads(found[1])
    return note or "", None


def is_colour_layer(record: Any) -> bool:
    """As opposed to a copy of a generated glyph, which the designer keeps in some layer."""
    if not hasattr(record, "get"):
        return False
    # The first records of format 1 did not say so. Only a layer's had no references and no fault.
    unmarked = record.get("format") == 1 and not record.get("references", True)
    return bool(record.get(COLOUR_LAYER)) or (unmarked and not record.get("fault"))


def image_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]


def join_note(words: str, record: Any) -> str:
    if record is None:
        return words
    # FontForge exports a note without escaping it for XML.
    spelled = json.dumps(record, separators=(",", ":"))
    spelled = spelled.replace("&", "\\u0026").replace("<", "\\u003c")
    return f"{words}\n{RECORD} {spelled}".lstrip("\n")


def note_with_copy(note: str | None, record: Any) -> str | None:
    """FontForge exports a UFO without its glyphs' libs, but with their notes.

    So a note that the designer does not use gets a copy of the record. With no record, it loses it.
    """
    words, noted = split_note(note)
    if record is not None and not words and not is_colour_layer(record):
        return join_note("", {**record, COPY: True})
    return (words or None) if noted else note


def stored_record(lib: Any, note: str | None) -> Any:
    """The copy serves if the whole lib was lost, and not if the record was taken out of it."""
    if RECORD in lib:
        return lib[RECORD]
    noted = split_note(note)[1]
    taken_out = noted and noted.get(COPY) and is_our_colour(lib.get("public.markColor"))
    return None if taken_out else noted


def pages_in_note(note: str | None) -> dict[str, str]:
    return dict(_PAGE.findall(note or ""))


def note_with_pages(note: str | None, pages: dict[str, str]) -> str:
    lines = [f"{FONT_RECORD} {name} {text}" for name, text in sorted(pages.items())]
    return "\n".join([note, *lines] if note else lines)


def grouped(pages: dict[str, str]) -> dict[str, dict[str, str]]:
    """For a font that is one file. Each writer adds lines at its own place, so git merges them."""
    groups: dict[str, dict[str, str]] = {f"g{number:02}": {} for number in range(_GROUPS)}
    for name, text in pages.items():
        writer = name.partition("-")[2][:2]
        groups[f"g{zlib.crc32(writer.encode()) % _GROUPS:02}"][name] = text
    return groups


def ungrouped(groups: Any) -> dict[str, str]:
    sound = [g for g in groups.values() if isinstance(g, dict)] if isinstance(groups, dict) else []
    return {str(name): str(text) for group in sound for name, text in group.items()}


def spell_colour(channels: Sequence[float]) -> str:
    return ",".join(f"{round(value, 3):g}" for value in channels)


def channels(mark: str) -> list[float]:
    return [float(value) for value in mark.split(",")]


def is_our_colour(mark: object) -> bool:
    """Hosts round colours each in their own way."""
    try:
        rounded = spell_colour([round(value, 2) for value in channels(str(mark))])
    except ValueError:
        return False
    return rounded in (MARK_COLOUR, DOUBTFUL_COLOUR, MEND_COLOUR)


class Adapter(ABC):
    """An open font, with all its masters. Only the main thread may call it."""

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """`path`, and `masters` by name or else the paths of all fonts that are `open`."""

    def choose(self, paths: list[str]) -> None:
        """Take these open fonts for the masters."""
        raise NotImplementedError

    def layers(self) -> dict[str, bool]:
        """A UFO's, each with whether it is the default. A host that has none gets no colour."""
        return {}

    def layer(self, name: str) -> Adapter:
        """The same font, with that layer's glyphs. This and the next four serve colour alone."""
        raise NotImplementedError

    def colour_lib(self) -> dict[str, Any]:
        """The font's palettes and its mapping of colour layers."""
        raise NotImplementedError

    def image_hash(self, name: str) -> str | None:
        """None if the font has no such image."""
        raise NotImplementedError

    def add_image(self, name: str, data: str) -> None:
        """`data` is in base 64. An image that has the name already stays."""
        raise NotImplementedError

    def drop_image(self, name: str) -> None:
        raise NotImplementedError

    @abstractmethod
    def ems(self) -> list[float | None]:
        """Each master's units per em."""

    @abstractmethod
    def pages(self) -> dict[str, str]:
        """Those of the font's record of decisions, by name."""

    @abstractmethod
    def add_pages(self, pages: dict[str, str]) -> None: ...

    @abstractmethod
    def mentions(self) -> list[Any]:
        """Features, kerning and whatever else may name a glyph, as plain data."""

    @abstractmethod
    def is_open(self) -> bool: ...

    @abstractmethod
    def names(self) -> list[str]: ...

    def stamp(self, name: str) -> str | None:
        """Changes whenever the glyph does. None if only reading it can tell."""
        return None

    @abstractmethod
    def read(self, name: str) -> Snapshots: ...

    @abstractmethod
    def write(self, name: str, before: Snapshots, after: Snapshots) -> None:
        """As one step to undo. Only what differs is touched."""

    @contextmanager
    def batch(self) -> Iterator[None]:
        yield

    @abstractmethod
    def selection(self) -> dict[str, bool]:
        """The selected characters, each with whether its glyph is empty."""


class FontPerMaster(Adapter):
    """For hosts whose fonts have one master each."""

    def __init__(self, font: Any) -> None:
        self.font, self.masters = font, [font]

    @abstractmethod
    def fonts(self) -> list[Any]: ...

    @abstractmethod
    def path_of(self, font: Any) -> str | None: ...

    @abstractmethod
    def names_in(self, font: Any) -> list[str]: ...

    @abstractmethod
    def read_from(self, font: Any, name: str) -> Snapshot | None: ...

    @abstractmethod
    def write_to(
        self, font: Any, name: str, old: Snapshot | None, new: Snapshot | None
    ) -> None: ...

    def describe(self) -> dict[str, Any]:
        paths = [path for path in map(self.path_of, self.fonts()) if path]
        return {"path": self.path_of(self.font), "open": paths}

    def choose(self, paths: list[str]) -> None:
        fonts = {self.path_of(font): font for font in self.fonts()}
        self.masters = [fonts[path] for path in paths] or [self.font]

    def is_open(self) -> bool:
        fonts = self.fonts()
        return all(font in fonts for font in (self.font, *self.masters))

    def names(self) -> list[str]:
        return list({name for font in self.masters for name in self.names_in(font)})

    def read(self, name: str) -> Snapshots:
        return [self.read_from(font, name) for font in self.masters]

    def write(self, name: str, before: Snapshots, after: Snapshots) -> None:
        for font, old, new in zip(self.masters, before, after):
            if new != old:
                self.write_to(font, name, old, new)

"""UFO folders, changed file by file with `contents.plist` last.

No other file is written, but for the glyph order in `lib.plist`.
A library's `save()` would delete what an editor had added meanwhile.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from html import escape
from pathlib import Path

from fontTools.misc import plistlib
from fontTools.ufoLib.glifLib import glyphNameToFileName, writeGlyphToString
from ufoLib2.objects import Glyph

from glyphfill.contract.errors import FontError
from glyphfill.fonts.glance import Glance, at_glif
from glyphfill.fonts.glyph_order import LIB, Reorder, order_in, reordered
from glyphfill.fonts.location import FontLocation, holds, reading, stage, swap
from glyphfill.fonts.store import (
    READ_PATIENCE_S,
    WRITE_PATIENCE_S,
    Edit,
    Master,
    Touched,
    edited,
    patiently,
)
from glyphfill.fonts.ufo.data import UfoFolderData
from glyphfill.fonts.ufo.reader import CONTENTS, DEFAULT_FOLDER, Layer, Seen, format_version
from glyphfill.state.provenance import State, state_of


def glif(name: str, glyph: Glyph, ufo_version: int) -> bytes:
    version = 2 if ufo_version > 2 else 1
    return writeGlyphToString(name, glyph, glyph.drawPoints, version, validate=False).encode()


def _without(listing: bytes, files: Collection[str]) -> bytes | None:
    """Cutting out one entry is far quicker than spelling a long listing anew. None if in doubt."""
    if len(files) != 1 or b"<!" in listing[listing.find(b"<dict") :]:
        return None
    head, *tails = listing.split(f"<string>{escape(next(iter(files)), False)}</string>".encode())
    return head[: head.rfind(b"<key>")].rstrip() + tails[0] if len(tails) == 1 else None


class Ufos:
    """A store of one UFO for each master."""

    def __init__(
        self,
        places: Sequence[FontLocation],
        between: Collection[FontLocation] = (),
        sparse: Collection[str] = (),
        begin: Callable[[], None] | None = None,
        folder: str = DEFAULT_FOLDER,
        in_rules: Collection[str] = (),
    ) -> None:
        self.font_data = UfoFolderData(places, in_rules)
        self.masters = [Master(place.source.name, place in between) for place in places]
        self.layers, self.sparse = [Layer(place, folder) for place in places], sparse
        self._begin = begin or places[0].begin
        patiently(self._check, READ_PATIENCE_S)

    def _check(self) -> None:
        self.versions = [format_version(layer.place.path) for layer in self.layers]

    def begin(self) -> None:
        self._begin()

    def look(self, touched: Touched) -> set[str]:
        if touched is None:
            self._check()
        for layer in self.layers:
            layer.look(touched)
        return {name for layer in self.layers for name in layer.take_changed()}

    def labels(self) -> list[object]:
        places = [layer.place for layer in self.layers]
        with reading(info := places[0].path / "fontinfo.plist"):
            shared = info.read_bytes() if info.exists() else b""
        return [[str(layer.folder) for layer in self.layers], [shared, len(places)]]

    def seen(self) -> list[Seen]:
        return [layer.seen() for layer in self.layers]

    def resume(self, seen: list[Seen]) -> None:
        for layer, each in zip(self.layers, seen, strict=True):
            layer.resume(each)

    def glance(self, names: Iterable[str]) -> Iterator[Glance | None]:
        return (at_glif(*each) for each in self.layers[0].spelled(names))

    def spelled(self, names: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        names = list(names)
        return (each for layer in self.layers for each in layer.spelled(names))

    def edit(self, edits: Mapping[str, Edit]) -> set[str]:
        done: set[str] = set()
        patiently(lambda: self._try(edits, done), WRITE_PATIENCE_S)
        return done

    def order(self) -> list[str]:
        with reading(path := self.layers[0].place.path / LIB):
            return order_in(path.read_bytes()) if path.exists() else []

    def reorder(self, change: Reorder) -> None:
        for place in (layer.place for layer in self.layers):
            with reading(path := place.path / LIB):
                before = path.read_bytes() if path.exists() else b""
                after = reordered(before, change)
            if after != before:
                with place.staging() as staging:
                    swap(stage(staging / LIB, after, path), path, before)

    def _try(self, edits: Mapping[str, Edit], done: set[str]) -> None:
        with ExitStack() as stack:
            batches = [
                _Batch(layer, stack.enter_context(layer.place.staging()), version)
                for layer, version in zip(self.layers, self.versions, strict=True)
            ]
            going = set()
            for name in [name for name in edits if name not in done]:
                found = [batch.load(name) for batch in batches]
                if after := edited([glyph for glyph, _ in found], edits[name]):
                    going.add(name)
                    for batch, (old, data), new in zip(batches, found, after, strict=True):
                        if new != old:
                            batch.put(name, new, data)
            for batch in batches:
                batch.seal()
            # If we are killed between masters, compilers take one that lacks a glyph for sparse,
            # unless it is the default. So that is the first to get a glyph and the last to lose it.
            try:
                for batch in batches[:: -1 if batches[0].doomed else 1]:
                    batch.commit()
            finally:
                done |= going - {name for batch in batches for name in batch.waiting}


class _Batch:
    """Staged files, with what each one's place held when it was staged."""

    def __init__(self, layer: Layer, staging: Path, version: int) -> None:
        self.layer, self.staging, self.version = layer, staging, version
        layer.relist()
        self.found, self.files = layer.files.copy(), layer.files.copy()
        self.listing = layer.listing
        self.waiting: dict[str, str] = {}  # for each glyph, the file whose arrival lands it
        self.before: dict[str, bytes | None] = {}
        self.doomed: dict[str, bytes | None] = {}

    @cached_property
    def listed(self) -> set[str]:
        return {file.lower() for file in self.found.values()}

    @cached_property
    def on_disk(self) -> set[str]:
        return set(map(str.lower, os.listdir(self.layer.folder)))  # noqa: PTH208

    def _stamp(self) -> tuple[int, int]:
        found = self.layer.folder.stat()
        return found.st_ino, found.st_mtime_ns

    def load(self, name: str) -> tuple[Glyph | None, bytes | None]:
        return self.layer.load(name, self.files[name]) if name in self.files else (None, None)

    def put(self, name: str, glyph: Glyph | None, before: bytes | None) -> None:
        self.layer.changed.add(name)
        self.waiting[name] = self.files.get(name, CONTENTS) if glyph is not None else CONTENTS
        if glyph is None:
            self.doomed[self.files.pop(name)] = before
            return
        if name not in self.files:
            self.files[name], before = self._free_file(name)
            self.listed.add(self.files[name].lower())
        self._stage(self.files[name], glif(name, glyph, self.version), before)

    def _free_file(self, name: str) -> tuple[str, bytes | None]:
        """An unlisted file is someone's drawing, unless a killed fill left it there."""
        file = glyphNameToFileName(name, self.listed)
        if file.lower() not in self.on_disk:
            return file, None
        try:
            glyph, data = self.layer.load(name, file)
            if state_of(glyph) is State.GENERATED:
                return file, data
        except FontError:
            pass
        return glyphNameToFileName(name, self.listed | self.on_disk), None

    def _stage(self, file: str, data: bytes, before: bytes | None) -> None:
        stage(self.staging / file, data, self.layer.folder / (file if before else CONTENTS))
        self.before[file] = before

    def seal(self) -> None:
        """The listing is read again, or a busy editor would always have changed it since."""
        self.stamp = self._stamp()
        self.layer.relist()
        now = self.layer.files
        if self.layer.listing == self.listing and len(self.files) + len(self.doomed) == len(now):
            if not self.doomed:
                return
            if shorter := _without(self.listing, self.doomed):
                self._stage(CONTENTS, shorter, self.listing)
                return
        arrived = {file.lower() for _, file in now.items() - self.found.items()}
        if any(now.get(name) != self.found.get(name) for name in self.waiting) or any(
            file.lower() in arrived for file in self.before
        ):
            raise self.layer.place.unsettled()
        files = {name: file for name, file in now.items() if file not in self.doomed}
        files |= {name: self.files[name] for name in self.waiting if name in self.files}
        if files != now:
            self._stage(CONTENTS, plistlib.dumps(files), self.layer.listing)

    def commit(self) -> None:
        """Raises, with no file of another's replaced, if the font has changed since staging."""
        folder, added = self.layer.folder, list[Path]()
        # An editor that is emptying the folder would fail at a file that we put in it.
        if self.before and self._stamp() != self.stamp:
            raise self.layer.place.unsettled()
        try:
            for file, before in self.before.items():
                listable = file != CONTENTS or (
                    all(map(Path.exists, added))
                    and all(holds(folder / each, data) for each, data in self.doomed.items())
                )
                if not (listable and swap(self.staging / file, folder / file, before)):
                    raise self.layer.place.unsettled()
                self.waiting = {name: each for name, each in self.waiting.items() if each != file}
                if before is None:
                    added.append(folder / file)
        except (FontError, OSError):
            for path in added:
                path.unlink(missing_ok=True)
            raise
        for file, data in self.doomed.items():
            if holds(folder / file, data):
                (folder / file).unlink()

"""A zipped UFO. It is replaced whole, with every other member as it was."""

import io
import time
from collections.abc import Iterator, Mapping
from copy import copy
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from fontTools.misc import plistlib
from fontTools.ufoLib.glifLib import glyphNameToFileName
from ufoLib2.objects import Glyph

from glyphfill.contract import limits
from glyphfill.fonts.glyph_order import LIB, Reorder, order_in, reordered
from glyphfill.fonts.location import FontLocation, reading
from glyphfill.fonts.store import WRITE_PATIENCE_S, Edit, Master, Touched, edited, patiently
from glyphfill.fonts.ufo.data import PAGES, UfoData
from glyphfill.fonts.ufo.folders import glif
from glyphfill.fonts.ufo.reader import CONTENTS, format_version, parse_contents, parse_glif
from glyphfill.state.record import Pages


class Ufoz(Mapping[str, Glyph]):
    """A store of one master."""

    sparse = ()

    def __init__(self, place: FontLocation) -> None:
        self.place, self.masters, self.layers = place, [Master(place.source.name)], [self]
        self.archive = b""
        self.glifs: dict[str, bytes] = {}
        self.changed: set[str] = set()
        self.font_data = _ZippedData(self)

    def __getitem__(self, name: str) -> Glyph:
        data = self.glifs[name]
        with reading(self.place.path / name):
            return parse_glif(name, data)

    def __contains__(self, name: object) -> bool:
        return name in self.glifs

    def __iter__(self) -> Iterator[str]:
        return iter(self.glifs)

    def __len__(self) -> int:
        return len(self.glifs)

    def begin(self) -> None:
        self.place.begin()

    def look(self, touched: Touched) -> set[str]:
        self._read()
        changed, self.changed = self.changed, set()
        return changed

    def _read(self) -> None:
        with reading(self.place.path):
            archive = self.place.path.read_bytes()
            if archive and archive == self.archive:
                return
            with ZipFile(io.BytesIO(archive)) as zipped:
                limits.check_archive(sum(info.file_size for info in zipped.infolist()))
                self.members = {i.filename: (i, zipped.read(i)) for i in zipped.infolist()}
            self.version = format_version(self.place.path)
            (root,) = {member.partition("/")[0] for member in self.members} - {"__MACOSX"}
            self.root, self.folder, self.lib = root, f"{root}/glyphs/", f"{root}/{LIB}"
            self.files = parse_contents(self.members[self.folder + CONTENTS][1])
            glifs = {name: self.members[self.folder + f][1] for name, f in self.files.items()}
        self.changed |= {name for name, _ in glifs.items() ^ self.glifs.items()}
        self.archive, self.glifs = archive, glifs

    def edit(self, edits: Mapping[str, Edit]) -> set[str]:
        return patiently(lambda: self._try(edits), WRITE_PATIENCE_S)

    def _try(self, edits: Mapping[str, Edit]) -> set[str]:
        self._read()
        members, files, done = dict(self.members), dict(self.files), set()
        taken = {Path(member).name.lower() for member in members if member.startswith(self.folder)}

        def put(file: str, data: bytes) -> None:
            members[self.folder + file] = self._member(self.folder + file, data)

        for name, edit in edits.items():
            if after := edited([self.get(name)], edit):
                done.add(name)
                if after[0] is None:
                    del members[self.folder + files.pop(name)]
                else:
                    taken.add(files.setdefault(name, glyphNameToFileName(name, taken)).lower())
                    put(files[name], glif(name, after[0], self.version))
        if files != self.files:
            put(CONTENTS, plistlib.dumps(files))
        if done:
            self._write(members)
        return done

    def add(self, files: Mapping[str, bytes]) -> None:
        """By their paths in the UFO."""
        self._read()
        added = {f"{self.root}/{file}": data for file, data in files.items()}
        self._write(self.members | {name: self._member(name, data) for name, data in added.items()})

    def _member(self, name: str, data: bytes) -> tuple[ZipInfo, bytes]:
        info, like = ZipInfo(name, time.localtime()[:6]), self.members[self.folder + CONTENTS][0]
        info.compress_type, info.external_attr = like.compress_type, like.external_attr
        return info, data

    def _write(self, members: Mapping[str, tuple[ZipInfo, bytes]]) -> None:
        with ZipFile(archive := io.BytesIO(), "w") as zipped:
            for info, data in members.values():
                zipped.writestr(copy(info), data)
        self.place.replace(self.archive, archive.getvalue())

    def order(self) -> list[str]:
        with reading(self.place.path):
            return order_in(self.members[self.lib][1]) if self.lib in self.members else []

    def reorder(self, change: Reorder) -> None:
        self._read()
        if self.order():
            info, before = self.members[self.lib]
            if (after := reordered(before, change)) != before:
                self._write(self.members | {self.lib: (info, after)})


class _ZippedData(UfoData):
    """From the archive as it was last read."""

    def __init__(self, font: Ufoz) -> None:
        super().__init__([font.place])
        self.font = font

    def _bytes(self, place: FontLocation, file: str) -> bytes | None:
        return self.font.members.get(f"{self.font.root}/{file}", (None, None))[1]

    def _page_files(self, place: FontLocation) -> Pages:
        return {
            Path(name).stem: data.decode("utf-8-sig", "replace")
            for name, (_, data) in self.font.members.items()
            if name.startswith(f"{self.font.root}/{PAGES}/")
        }

    def add_pages(self, pages: Pages) -> None:
        self.font.add(
            {f"{PAGES}/{name}.json": f"{text}\n".encode() for name, text in pages.items()}
        )

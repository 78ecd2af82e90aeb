"""Read a UFO's layer, at a cost that follows what has changed in it."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace

from fontTools.misc import plistlib
from fontTools.ufoLib import UFOReader
from fontTools.ufoLib.glifLib import readGlyphFromString
from ufoLib2.objects import Font, Glyph

from glyphfill.contract.errors import UnsettledError
from glyphfill.fonts.location import FontLocation, reading
from glyphfill.fonts.store import Touched

CONTENTS = "contents.plist"
DEFAULT_FOLDER = "glyphs"  # the default layer's, whatever the layer is called
_BLOCK = 1024


def format_version(path: Path) -> int:
    """Also checks that the path is a UFO that editors could open."""
    if path.is_dir() and not (path / "metainfo.plist").is_file():
        raise UnsettledError(
            f"{path} is not a UFO folder with a metainfo.plist. "
            "Export the font from your editor as a .ufo, and fill that."
        )
    with reading(path), UFOReader(path, validate=False) as reader:
        reader.getDefaultLayerName()
        reader.readLib()
        reader.readInfo(SimpleNamespace())
        return int(reader.formatVersionTuple.major)


def drawn_in(ufo: Path, layer: str) -> set[str]:
    """The names of a layer's glyphs that are not empty."""
    with reading(ufo), Font.open(ufo, validate=False) as font:
        return {str(glyph.name) for glyph in font.layers[layer] if len(glyph) or glyph.components}


def parse_glif(name: str, data: bytes) -> Glyph:
    glyph = Glyph(name)
    readGlyphFromString(data, glyph, glyph.getPointPen(), validate=False)
    return glyph


def parse_contents(data: bytes) -> dict[str, str]:
    files: dict[str, str] = dict(plistlib.loads(data).items())
    if any(Path(file).name != file for file in files.values()):
        raise ValueError("it names a file outside its folder")
    return files


def _differing(old: bytes, new: bytes) -> list[bytes] | None:
    """The stretch of entries in which two listings differ, as a listing of its own from each."""
    steps = range(0, min(len(old), len(new)) + _BLOCK, _BLOCK)
    head = next(i for i in steps if old[i : i + _BLOCK] != new[i : i + _BLOCK])
    tail = next(
        i for i in steps if old[-i - _BLOCK : len(old) - i] != new[-i - _BLOCK : len(new) - i]
    )
    start = old.rfind(b"<key>", 0, head)
    end = old.find(b"<key>", max(len(old) - tail, head, head + len(old) - len(new)))
    if start < 0:
        start = old.find(b"<key>")
    if end < 0:
        end = old.rfind(b"</dict>")
    if min(start, end) < 0 or old[:start] != new[:start] or not new.endswith(old[end:]):
        return None
    return [b"<dict>%b</dict>" % each[start : end - len(old)] for each in (old, new)]


class Layer(Mapping[str, Glyph]):
    """Glyphs by name, read on demand."""

    def __init__(self, place: FontLocation, folder: str = DEFAULT_FOLDER) -> None:
        self.place, self._folder, self.listing = place, folder, b""
        self.files: dict[str, str] = {}
        self.names: dict[str, str] = {}  # by file
        self.changed: set[str] = set()
        self._seen: dict[str, int] = {}  # a hash of each file as it was last given out
        self._glyph = lru_cache(4096)(self._read)

    @property
    def folder(self) -> Path:
        return self.place.path / self._folder

    def __contains__(self, name: object) -> bool:
        return name in self.files

    def __getitem__(self, name: str) -> Glyph:
        return self._glyph(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)

    def _read(self, name: str) -> Glyph:
        glyph, data = self.load(name, self.files[name])
        self._seen[name] = hash(data)
        return glyph

    def load(self, name: str, file: str) -> tuple[Glyph, bytes]:
        with reading(self.folder / file):
            data = (self.folder / file).read_bytes()
            return parse_glif(name, data), data

    def relist(self) -> None:
        with reading(self.folder / CONTENTS):
            listing = (self.folder / CONTENTS).read_bytes()
            if listing and listing == self.listing:
                return
            stretches = _differing(self.listing, listing) if self.listing else None
            if stretches:
                old, new = map(parse_contents, stretches)
            else:
                old, new = dict(self.files), parse_contents(listing)
        self.changed |= {name for name, _ in old.items() ^ new.items()}
        for name, file in old.items():
            self.files.pop(name, None)
            self.names.pop(file, None)
        self.files |= new
        self.names |= {file: name for name, file in new.items()}
        self.listing = listing

    def look(self, touched: Touched) -> None:
        """Adds to `changed`."""
        self._glyph.cache_clear()
        self.relist()
        folder = self.folder
        files = self.names if touched is None else [p.name for p in touched if p.parent == folder]
        for file in files:
            if (name := self.names.get(file)) and name not in self.changed:
                with reading(folder / file):
                    if hash((folder / file).read_bytes()) != self._seen.get(name):
                        self.changed.add(name)

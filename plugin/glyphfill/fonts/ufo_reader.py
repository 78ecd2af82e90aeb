"""Read a UFO's default layer as it is on disk just now."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace

from fontTools.misc import plistlib
from fontTools.ufoLib import UFOReader
from fontTools.ufoLib.glifLib import readGlyphFromString
from ufoLib2.objects import Font, Glyph

from glyphfill.errors import FontError, GlyphfillError

CONTENTS = "contents.plist"


@contextmanager
def reading(what: Path) -> Iterator[None]:
    """ufoLib meets a malformed file with almost any kind of exception."""
    try:
        yield
    except GlyphfillError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())
        raise FontError(
            f"Cannot read {what}: {cause}. Restore it, or save the font again from your editor."
        ) from error


def format_version(path: Path) -> int:
    """Also checks that the path is a UFO folder that editors could open."""
    if not path.exists():
        raise FontError(f"There is no font at {path}. Check the path.")
    if not (path / "metainfo.plist").is_file():
        raise FontError(
            f"{path} is not a UFO folder with a metainfo.plist. "
            "Export the font from your editor as a .ufo, and fill that."
        )
    with reading(path), UFOReader(path, validate=False) as reader:
        reader.getDefaultLayerName()
        reader.readLib()
        reader.readInfo(SimpleNamespace())
        return int(reader.formatVersionTuple.major)


def drawn_in(ufo: Path, layer: str | None) -> set[str]:
    """The names of a layer's glyphs that are not empty."""
    with reading(ufo), Font.open(ufo, validate=False) as font:
        glyphs = font.layers[layer] if layer else font.layers.defaultLayer
        return {str(glyph.name) for glyph in glyphs if len(glyph) or glyph.components}


class Layer:
    """Glyphs by name, read on demand."""

    def __init__(self, ufo: Path) -> None:
        self.folder = ufo / "glyphs"  # the default layer's, whatever the layer is called
        with reading(self.folder / CONTENTS):
            self.listing = (self.folder / CONTENTS).read_bytes()
            self.files: dict[str, str] = dict(plistlib.loads(self.listing).items())
            if any(Path(file).name != file for file in self.files.values()):
                raise ValueError("it names a file outside its folder")
        self._glyph = lru_cache(4096)(lambda name: self.load(name, self.files[name])[0])

    def __contains__(self, name: str) -> bool:
        return name in self.files

    def __getitem__(self, name: str) -> Glyph:
        return self._glyph(name)

    def load(self, name: str, file: str) -> tuple[Glyph, bytes]:
        glyph = Glyph(name)
        with reading(self.folder / file):
            data = (self.folder / file).read_bytes()
            readGlyphFromString(data, glyph, glyph.getPointPen(), validate=False)
        return glyph, data

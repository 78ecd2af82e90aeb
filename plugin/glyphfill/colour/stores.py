"""Where a font keeps its layers and images: in a UFO folder, or in an editor."""

from base64 import b64decode, b64encode
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from fontTools.misc import plistlib
from fontTools.ufoLib import UFOReader
from ufoLib2.objects import Glyph

from glyphfill.fonts.location import FontLocation, reading, stage
from glyphfill.fonts.open_font import OpenFont
from glyphfill.fonts.store import Edit
from glyphfill.fonts.ufo import Ufos
from glyphfill.fonts.ufo_reader import DEFAULT_FOLDER, Layer


class ColourStore(Protocol):
    def lib(self) -> Mapping[str, Any]:
        """At least its keys for colour."""

    def layers(self) -> dict[str, bool]:
        """Their names, each with whether it is the default one."""

    def glyphs(self, layer: str | None = None) -> Mapping[str, Glyph]:
        """Of a layer, or else of the default one."""

    def edit(self, layer: str, edits: Mapping[str, Edit]) -> None: ...

    def image(self, name: str) -> bytes | None: ...

    def add_image(self, name: str, data: bytes) -> None:
        """Unless the font has one of that name."""

    def drop_image(self, name: str) -> None: ...


class OnDisk:
    def __init__(self, place: FontLocation) -> None:
        self.place, self.base = place, Layer(place)

    def lib(self) -> Mapping[str, Any]:
        with reading(self.place.path), UFOReader(self.place.path, validate=False) as reader:
            return dict(reader.readLib())

    def _folders(self) -> dict[str, str]:
        listing = self.place.path / "layercontents.plist"
        with reading(listing):
            folders = dict(plistlib.loads(listing.read_bytes())) if listing.exists() else {}
            if any(Path(folder).name != folder for folder in folders.values()):
                raise ValueError("it names a folder outside the font")
        return folders

    def layers(self) -> dict[str, bool]:
        return {name: folder == DEFAULT_FOLDER for name, folder in self._folders().items()}

    def glyphs(self, layer: str | None = None) -> Mapping[str, Glyph]:
        found = self.base if layer is None else Layer(self.place, self._folders()[layer])
        found.look(())
        return found

    def edit(self, layer: str, edits: Mapping[str, Edit]) -> None:
        if folder := self._folders().get(layer):
            Ufos([self.place], folder=folder).edit(edits)

    def _file(self, image: str) -> Path:
        return self.place.path / "images" / image

    def image(self, name: str) -> bytes | None:
        return file.read_bytes() if (file := self._file(name)).is_file() else None

    def add_image(self, name: str, data: bytes) -> None:
        with self.place.staging() as staging:
            (file := self._file(name)).parent.mkdir(exist_ok=True)
            if not file.exists():
                stage(staging / name, data, self.place.path / "metainfo.plist").rename(file)

    def drop_image(self, name: str) -> None:
        self._file(name).unlink()


class InEditor:
    def __init__(self, font: OpenFont) -> None:
        self.font, self.call = font, font.call

    def lib(self) -> Mapping[str, Any]:
        return dict(self.call("colour_lib"))

    def layers(self) -> dict[str, bool]:
        return dict(self.call("layers"))

    def _layer(self, name: str) -> OpenFont:
        return OpenFont(partial(self.call, "in_layer", name), self.font.masters)

    def glyphs(self, layer: str | None = None) -> Mapping[str, Glyph]:
        if layer is None:
            return self.font.layers[0]
        (found := self._layer(layer)).look(None)
        return found.layers[0]

    def edit(self, layer: str, edits: Mapping[str, Edit]) -> None:
        (found := self._layer(layer)).read(edits)
        found.edit(edits)

    def image(self, name: str) -> bytes | None:
        return b64decode(data) if (data := self.call("image", name)) else None

    def add_image(self, name: str, data: bytes) -> None:
        self.call("add_image", name, b64encode(data).decode())

    def drop_image(self, name: str) -> None:
        self.call("drop_image", name)

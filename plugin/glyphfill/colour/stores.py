"""Where a font keeps its layers and images: in a UFO folder, or in an editor."""

from base64 import b64encode
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from fontTools.misc import plistlib
from fontTools.ufoLib import UFOReader
from ufoLib2.objects import Glyph

from glyphfill.contract.renaming import rename
from glyphfill.editors.adapter import image_hash
from glyphfill.fonts.editor.open_font import OpenFont
from glyphfill.fonts.location import FontLocation, reading, stage
from glyphfill.fonts.store import Edit
from glyphfill.fonts.ufo.data import UfoFolderData
from glyphfill.fonts.ufo.folders import Ufos
from glyphfill.fonts.ufo.reader import DEFAULT_FOLDER, Layer


class ColourStore(Protocol):
    """A font's layers and images."""

    def lib(self) -> Mapping[str, Any]:
        """At least its keys for colour."""

    def em(self) -> float: ...

    def layers(self) -> dict[str, bool]:
        """Their names, each with whether it is the default one. Call it before naming one."""

    def glyphs(self, layer: str | None = None) -> Mapping[str, Glyph]:
        """Of a layer, or else of the default one."""

    def edit(self, layer: str, edits: Mapping[str, Edit]) -> None: ...

    def image_hash(self, name: str) -> str | None: ...

    def add_image(self, name: str, data: bytes) -> None:
        """Unless the font has one of that name."""

    def drop_image(self, name: str) -> None: ...


class OnDisk:
    """Those of a UFO folder."""

    def __init__(self, place: FontLocation) -> None:
        self.place, self.base = place, Layer(place)
        self.folders: dict[str, str] = {}  # by layer, as last listed

    def lib(self) -> Mapping[str, Any]:
        with reading(self.place.path), UFOReader(self.place.path, validate=False) as reader:
            return dict(reader.readLib())

    def em(self) -> float:
        return UfoFolderData([self.place]).ems()[0]

    def layers(self) -> dict[str, bool]:
        listing = self.place.path / "layercontents.plist"
        with reading(listing):
            folders = dict(plistlib.loads(listing.read_bytes())) if listing.exists() else {}
            if any(Path(folder).name != folder for folder in folders.values()):
                raise ValueError("it names a folder outside the font")
        self.folders = folders
        return {name: folder == DEFAULT_FOLDER for name, folder in self.folders.items()}

    def glyphs(self, layer: str | None = None) -> Mapping[str, Glyph]:
        found = self.base if layer is None else Layer(self.place, self.folders[layer])
        found.look(())
        return found

    def edit(self, layer: str, edits: Mapping[str, Edit]) -> None:
        if folder := self.folders.get(layer):
            Ufos([self.place], folder=folder).edit(edits)

    def _file(self, image: str) -> Path:
        return self.place.path / "images" / image

    def image_hash(self, name: str) -> str | None:
        return image_hash(file.read_bytes()) if (file := self._file(name)).is_file() else None

    def add_image(self, name: str, data: bytes) -> None:
        with self.place.staging() as staging:
            (file := self._file(name)).parent.mkdir(exist_ok=True)
            if not file.exists():
                rename(stage(staging / name, data, self.place.path / "metainfo.plist"), file)

    def drop_image(self, name: str) -> None:
        self._file(name).unlink()


class InEditor:
    """Those of a font that is open in an editor or a script."""

    def __init__(self, font: OpenFont) -> None:
        self.font, self.call = font, font.call
        self.mirrors: dict[str, OpenFont] = {}  # by layer. Each is sent only what has changed.

    def lib(self) -> Mapping[str, Any]:
        return dict(self.call("colour_lib"))

    def em(self) -> float:
        return self.font.font_data.ems()[0]

    def layers(self) -> dict[str, bool]:
        return dict(self.call("layers"))

    def _layer(self, name: str) -> OpenFont:
        if name not in self.mirrors:
            self.mirrors[name] = OpenFont(partial(self.call, "in_layer", name), self.font.masters)
        return self.mirrors[name]

    def glyphs(self, layer: str | None = None) -> Mapping[str, Glyph]:
        if layer is None:
            return self.font.layers[0]
        (found := self._layer(layer)).look(None)
        return found.layers[0]

    def edit(self, layer: str, edits: Mapping[str, Edit]) -> None:
        (found := self._layer(layer)).read(edits)
        found.edit(edits)

    def image_hash(self, name: str) -> str | None:
        return self.call("image_hash", name)

    def add_image(self, name: str, data: bytes) -> None:
        self.call("add_image", name, b64encode(data).decode())

    def drop_image(self, name: str) -> None:
        self.call("drop_image", name)

"""A UFO's colours: the layers and pictures that are references, and those that a fill adds."""

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from fontTools.misc import plistlib
from fontTools.misc.transform import Transform
from fontTools.ufoLib import UFOReader
from ufoLib2.objects import Glyph, Image

from glyphfill import drawing, limits
from glyphfill.colour.pictures import read_pictures
from glyphfill.errors import InputError
from glyphfill.fonts.opening import Source
from glyphfill.fonts.place import reading, stage
from glyphfill.fonts.store import Glyphs
from glyphfill.fonts.ufo import Ufos
from glyphfill.fonts.ufo_reader import DEFAULT_FOLDER, Layer
from glyphfill.provenance import MAPPING, Result, State, fill_glyph, state_of, take_back
from glyphfill.survey import Slot, Survey
from glyphfill.v1 import glyphfill_pb2 as pb

_PALETTES = "com.github.googlei18n.ufo2ft.colorPalettes"

Stack = tuple[tuple[str, int], ...]  # layers from the bottom up, each with its palette index


class Colours:
    def __init__(self, source: Source, pictures: Path | None = None) -> None:
        self.place, self.pictures = source.place, pictures
        self.base, self.stack = Layer(source.place), Stack()
        self.own_stack = False  # whether each glyph must say it, as the font does not

    @classmethod
    def of(cls, source: Source) -> "Colours | None":
        return cls(source) if source.kind == ".ufo" else None

    @classmethod
    def needed(cls, source: Source, pictures: Path | None) -> "Colours":
        if source.kind != ".ufo":
            raise InputError("Colour works in a single .ufo. Export the font as one, and use that.")
        return cls(source, pictures)

    def _layers(self) -> dict[str, Ufos]:
        listing = self.place.path / "layercontents.plist"
        with reading(listing):
            folders = dict(plistlib.loads(listing.read_bytes())) if listing.exists() else {}
            if any(Path(folder).name != folder for folder in folders.values()):
                raise ValueError("it names a folder outside the font")
        return {name: Ufos([self.place], folder=folder) for name, folder in folders.items()}

    def added_to(self, references: list[pb.Reference], font: Survey) -> list[pb.Reference]:
        """Pictures, if a folder was named, and else layers."""
        by_char = {chr(each.code_point): each for each in references}
        if self.pictures is None:
            for char, layers in self._layered(font).items():
                by_char[char].layers.extend(layers)
            return references
        names = {slot.name: char for char, slot in font.slots.items()}
        pictures = read_pictures(self.pictures, names)
        if not pictures.keys() & by_char:
            raise InputError(
                f"No picture in {self.pictures} is of a character that is drawn in the font. "
                "Each needs its outline there."
            )
        for char in pictures.keys() & by_char:
            by_char[char].picture = pictures[char]
        return references

    def _layered(self, font: Survey) -> dict[str, list[pb.Drawing]]:
        """The references that have the commonest stack of layers."""
        with reading(self.place.path), UFOReader(self.place.path, validate=False) as reader:
            lib = reader.readLib()
        if _PALETTES not in lib:
            return {}
        layers = {name: store.layers[0] for name, store in self._layers().items()}
        for layer in (self.base, *layers.values()):
            layer.look(())
        stacks: dict[str, Stack] = {}
        with reading(self.place.path / "lib.plist"):
            usual = tuple((name, int(index)) for name, index in lib.get(MAPPING, ()))
            for char in font.references:
                name = font.slots[char].name
                stack = self.base[name].lib.get(MAPPING, usual)
                have = tuple((n, int(index)) for n, index in stack if name in layers.get(n, ()))
                if have and all(state_of(layers[n][name]) is State.DRAWN for n, _ in have):
                    stacks[char] = have
        if not stacks:
            return {}
        ((self.stack, _),) = Counter(stacks.values()).most_common(1)
        self.own_stack = self.stack != usual
        chars = [char for char, stack in stacks.items() if stack == self.stack][: limits.COLOURED]
        stack = [layers[name] for name, _ in self.stack]
        return {
            char: [
                drawing.read(each[font.slots[char].name], each, True) or pb.Drawing()
                for each in stack
            ]
            for char in chars
        }

    def land(self, batch: Mapping[str, Result]) -> dict[str, Result]:
        """Before the glyphs themselves, so that none ever lacks its colours."""
        stores, mapping = self._layers(), self.stack if self.own_stack else ()
        layered = {name: result for name, result in batch.items() if result.glyph.layers}
        for number, (layer, _) in enumerate(self.stack if layered else ()):
            if stores[layer].layers[0].folder.name != DEFAULT_FOLDER:
                stores[layer].edit({n: partial(_fill, n, r, number) for n, r in layered.items()})
        return {
            name: replace(result, mapping=mapping, image=self._image(result.glyph))
            for name, result in batch.items()
        }

    def tidy(self, font: Survey, batch: Mapping[str, Result], landed: Collection[str]) -> None:
        """Clear the colours of glyphs that did not land, and images that no glyph shows."""
        self._change_layers([name for name in batch if name not in landed], take_back)
        self.base.look(())
        for name, result in batch.items():
            before = font.slots[result.char].record if result.char in font.slots else {}
            images = {before.get("colour", {}).get("image"), result.image and result.image.fileName}
            shown = self.base[name].image.fileName if name in self.base else None
            self._drop_images(each for each in images if each and each != shown)

    def _image(self, glyph: pb.Glyph) -> Image | None:
        if not glyph.picture:
            return None
        name, folder = _name_of(glyph.picture), self.place.path / "images"
        with self.place.staging() as staging:
            folder.mkdir(exist_ok=True)
            if not (folder / name).exists():
                stage(staging / name, glyph.picture, self.place.path / "metainfo.plist").rename(
                    folder / name
                )
        return Image(name, Transform(*glyph.picture_transform))

    def follow(self, slots: Iterable[Slot], how: Callable[[Glyph], Glyph | None]) -> None:
        """Adopt or take back the colours of glyphs that have just been."""
        coloured = [slot for slot in slots if "colour" in slot.record]
        self._change_layers([slot.name for slot in coloured], how)
        if how is take_back:
            self._drop_images(slot.record["colour"].get("image") for slot in coloured)

    def _change_layers(self, names: list[str], how: Callable[[Glyph], Glyph | None]) -> None:
        def edit(glyphs: Glyphs) -> bool:
            if (glyph := glyphs[0]) is None or state_of(glyph) is not State.GENERATED:
                return False
            glyphs[0] = how(glyph)
            return True

        for store in self._layers().values() if names else ():
            if store.layers[0].folder.name != DEFAULT_FOLDER:
                store.edit(dict.fromkeys(names, edit))

    def _drop_images(self, names: Iterable[str | None]) -> None:
        """One that the designer has painted on no longer matches its name, and stays."""
        for name in filter(None, names):
            file = self.place.path / "images" / name
            if file.is_file() and _name_of(file.read_bytes()) == name:
                file.unlink()


def _name_of(picture: bytes) -> str:
    return f"glyphfill-{hashlib.sha256(picture).hexdigest()[:20]}.png"


def _fill(name: str, result: Result, number: int, glyphs: Glyphs) -> bool:
    layer, old = result.glyph.layers[number], glyphs[0]
    if not layer.contours or (old is not None and state_of(old) is State.DRAWN):
        return False
    made = pb.Glyph(
        drawings=[layer], confidence=result.glyph.confidence, doubtful=result.glyph.doubtful
    )
    glyphs[0] = glyph = fill_glyph(old, name, replace(result, glyph=made, references=[{}]))
    if old is None:
        glyph.unicodes = []
    return True

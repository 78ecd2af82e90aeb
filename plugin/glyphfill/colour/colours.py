"""A UFO's colours: the layers and pictures that are references, and those that a fill adds."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from fontTools.misc.transform import Transform
from ufoLib2.objects import Glyph, Image

from glyphfill.colour.stores import ColourStore, InEditor, OnDisk
from glyphfill.contract import limits
from glyphfill.contract.errors import FontError, InputError
from glyphfill.contract.options import FillOptions
from glyphfill.editors.adapter import (
    MAPPING,
    PALETTES,
    image_hash,
    is_colour_layer,
)
from glyphfill.fonts.editor.open_font import OpenFont
from glyphfill.fonts.opening import Source
from glyphfill.fonts.store import Glyphs
from glyphfill.state import drawing
from glyphfill.state.provenance import Result, State, fill_glyph, record_of, state_of, take_back
from glyphfill.state.survey import Slot, Survey
from glyphfill.v1 import glyphfill_pb2 as pb

Stack = tuple[tuple[str, int], ...]  # layers from the bottom up, each with its palette index


class Colours:
    """Reads the coloured references of one font, and writes the colours of its new glyphs."""

    def __init__(self, store: ColourStore, pictures: Path | None = None) -> None:
        self.store, self.pictures, self.stack = store, pictures, Stack()
        self.own_stack = False  # whether each glyph must say it, as the font does not

    @classmethod
    def of(cls, font: Source | OpenFont, pictures: Path | None = None) -> "Colours | None":
        if isinstance(font, Source):
            return cls(OnDisk(font.place), pictures) if font.kind == ".ufo" else None
        usable = len(font.masters) == 1 and font.call("layers")
        return cls(InEditor(font), pictures) if usable else None

    @classmethod
    def asked_for(cls, font: Source | OpenFont, options: FillOptions) -> "Colours | None":
        """None unless the options ask for colour."""
        pictures = options["pictures"]
        if not options["colour"] and not pictures:
            return None
        if found := cls.of(font, Path(pictures) if pictures else None):
            return found
        raise InputError(
            "Colour works in a single .ufo, on the command line or in RoboFont. "
            "Export the font as one, and use that."
        )

    def _other_layers(self) -> list[str]:
        return [name for name, default in self.store.layers().items() if not default]

    def added_to(self, references: list[pb.Reference], font: Survey) -> list[pb.Reference]:
        """Pictures, if a folder was named, and else layers."""
        by_char = {chr(each.code_point): each for each in references}
        if self.pictures is None:
            for char, layers in self._layered(font).items():
                by_char[char].layers.extend(layers)
            return references
        names = {slot.name: char for char, slot in font.slots.items()}
        from glyphfill.colour.pictures import read_pictures  # Pillow is slow to load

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
        if PALETTES not in (lib := self.store.lib()):
            return {}
        base, known = self.store.glyphs(), self.store.layers()
        usual = _stack(lib.get(MAPPING, ()))
        layers = cache(lambda name: base if known[name] else self.store.glyphs(name))
        em = self.store.em()
        stacks: dict[str, Stack] = {}
        for char in font.references:
            name = font.slots[char].name
            stack = _stack(base[name].lib.get(MAPPING, usual))
            have = tuple((n, index) for n, index in stack if n in known and name in layers(n))
            if have and all(state_of(layers(n)[name], em) is State.DRAWN for n, _ in have):
                stacks[char] = have
        if not stacks:
            return {}
        ((self.stack, _),) = Counter(stacks.values()).most_common(1)
        self.own_stack = self.stack != usual
        chars = [char for char, stack in stacks.items() if stack == self.stack][: limits.COLOURED]
        used = [layers(name) for name, _ in self.stack]
        return {
            char: [
                drawing.read(each[font.slots[char].name], each, True) or pb.Drawing()
                for each in used
            ]
            for char in chars
        }

    def land(self, batch: Mapping[str, Result]) -> dict[str, Result]:
        """Before the glyphs themselves, so that none ever lacks its colours."""
        others, mapping = self._other_layers(), self.stack if self.own_stack else ()
        layered = {name: result for name, result in batch.items() if result.glyph.layers}
        em = self.store.em()
        for number, (layer, _) in enumerate(self.stack if layered else ()):
            if layer in others:
                self.store.edit(
                    layer, {n: partial(_fill, n, r, number, em) for n, r in layered.items()}
                )
        return {
            name: replace(result, mapping=mapping, image=self._image(result.glyph))
            for name, result in batch.items()
        }

    def tidy(self, font: Survey, batch: Mapping[str, Result], landed: Collection[str]) -> None:
        """Clear the colours of glyphs that did not land, and images that no glyph shows."""
        self._change_layers([name for name in batch if name not in landed], take_back)
        base = self.store.glyphs()
        for name, result in batch.items():
            before = font.slots[result.char].record if result.char in font.slots else {}
            images = {before.get("colour", {}).get("image"), result.image and result.image.fileName}
            shown = base[name].image.fileName if name in base else None
            self._drop_images(each for each in images if each and each != shown)

    def _image(self, glyph: pb.Glyph) -> Image | None:
        if not glyph.picture:
            return None
        self.store.add_image(name := _image_name(image_hash(glyph.picture)), glyph.picture)
        return Image(name, Transform(*glyph.picture_transform))

    def follow(self, slots: Iterable[Slot], how: Callable[[Glyph], Glyph | None]) -> None:
        """Adopt or take back the colours of glyphs that have just been."""
        coloured = [slot for slot in slots if any(e and "colour" in e.record for e in slot.entries)]
        self._change_layers([slot.name for slot in coloured], how)
        if how is take_back:
            self._drop_images(slot.record["colour"].get("image") for slot in coloured)

    def _change_layers(self, names: list[str], how: Callable[[Glyph], Glyph | None]) -> None:
        em = self.store.em()

        def edit(glyphs: Glyphs) -> bool:
            if (glyph := glyphs[0]) is None or not is_colour_layer(record_of(glyph)):
                return False
            if how is take_back and state_of(glyph, em) is not State.GENERATED:
                return False
            glyphs[0] = how(glyph)
            return True

        for layer in self._other_layers() if names else ():
            self.store.edit(layer, dict.fromkeys(names, edit))

    def _drop_images(self, names: Iterable[str | None]) -> None:
        """One that the designer has painted on no longer matches its name, and stays."""
        for name in filter(None, names):
            if (found := self.store.image_hash(name)) and _image_name(found) == name:
                self.store.drop_image(name)


def _stack(mapping: Any) -> Stack:
    try:
        return tuple((str(name), int(index)) for name, index in mapping)
    except (TypeError, ValueError) as error:
        raise FontError(
            f"A {MAPPING} in the font is {mapping!r:.60}. "
            "Make it a list of pairs: a layer's name, and its index in the palette."
        ) from error


def _image_name(content_hash: str) -> str:
    return f"glyphfill-{content_hash}.png"


def _fill(name: str, result: Result, number: int, em: float, glyphs: Glyphs) -> bool:
    layer, old = result.glyph.layers[number], glyphs[0]
    if not layer.contours or (old is not None and state_of(old, em) is State.DRAWN):
        return False
    made = pb.Glyph(
        drawings=[layer], confidence=result.glyph.confidence, doubtful=result.glyph.doubtful
    )
    in_layer = replace(result, glyph=made, references=[{}], is_colour_layer=True)
    glyphs[0] = fill_glyph(old, name, in_layer, em)
    return True

"""Any fontParts font."""

from __future__ import annotations

from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from pathlib import PurePath
from typing import Any

from .adapter import (
    FONT_RECORD,
    MAPPING,
    NAME_NO_GLYPHS,
    PALETTES,
    RECORD,
    FontPerMaster,
    Snapshot,
    blank,
    image_hash,
    is_colour_layer,
    note_with_copy,
    pages_in_note,
    plain,
    split_note,
    stored_record,
)

_LIB = {
    "origin": "public.verticalOrigin",
    "mark": "public.markColor",
    "record": RECORD,
    "mapping": MAPPING,
}


class _Recorder:
    """A point pen, which spares fontParts making an object for each point."""

    def __init__(self) -> None:
        self.contours: list[list[list[Any]]] = []
        self.components: list[list[Any]] = []

    def beginPath(self, *_: Any, **__: Any) -> None:
        self.contours.append([])

    def addPoint(
        self, pt: Any, segmentType: str | None = None, smooth: bool = False, *_: Any, **__: Any
    ) -> None:
        self.contours[-1].append([*pt, segmentType, bool(smooth)])

    def endPath(self) -> None:
        pass

    def addComponent(self, baseGlyphName: str, transformation: Any, *_: Any, **__: Any) -> None:
        self.components.append([baseGlyphName, list(transformation)])


class FontParts(FontPerMaster):
    """The adapter for a fontParts font, or for one of its layers."""

    layer_name: str | None = None

    def fonts(self) -> list[Any]:
        return [self.font]

    def path_of(self, font: Any) -> str | None:
        return font.path and str(font.path)

    def names_in(self, font: Any) -> list[str]:
        return list(self._layer(font).keys())

    def _layer(self, font: Any) -> Any:
        return font.getLayer(self.layer_name) if self.layer_name else font.defaultLayer

    def layers(self) -> dict[str, bool]:
        return {name: name == self.font.defaultLayerName for name in self.font.layerOrder}

    def layer(self, name: str) -> FontParts:
        view = copy(self)
        view.layer_name = name
        return view

    def colour_lib(self) -> dict[str, Any]:
        lib = self.font.lib
        return {key: plain(lib[key]) for key in (PALETTES, MAPPING) if key in lib}

    # fontParts would choose an image's name itself, and never deletes one.
    def image_hash(self, name: str) -> str | None:
        images = self.font.naked().images
        return image_hash(images[name]) if name in images else None

    def add_image(self, name: str, data: str) -> None:
        if name not in (images := self.font.naked().images):
            images[name] = b64decode(data)

    def drop_image(self, name: str) -> None:
        del self.font.naked().images[name]

    def ems(self) -> list[float | None]:
        return [font.info.unitsPerEm for font in self.masters]

    def pages(self) -> dict[str, str]:
        found = {}
        for font in self.masters:
            found.update(pages_in_note(font.info.note))
            data = font.naked().data
            for file in map(PurePath, data.fileNames):
                if file.parent.name == FONT_RECORD:
                    with suppress(Exception):  # it has left the disk since the font was opened
                        found[file.stem] = data[str(file)].decode("utf-8-sig")
        return found

    def add_pages(self, pages: dict[str, str]) -> None:
        for name, text in pages.items():
            self.masters[0].naked().data[f"{FONT_RECORD}/{name}.json"] = f"{text}\n".encode()

    def mentions(self) -> list[Any]:
        found = []
        for font in self.masters:
            lib = [value for key, value in font.lib.items() if key not in NAME_NO_GLYPHS]
            found += [font.features.text, font.groups.values(), font.kerning.keys(), lib]
        return plain(found)

    def selection(self) -> dict[str, bool]:
        return {}

    @contextmanager
    def undoable(self, glyph: Any) -> Iterator[None]:
        yield

    def read_from(self, font: Any, name: str) -> Snapshot | None:
        if name not in (layer := self._layer(font)):
            return None
        glyph, pen = layer[name], _Recorder()
        glyph.drawPoints(pen)
        lib, anchors = dict(glyph.lib.items()), glyph.anchors
        others = [each[name] for each in font.layers if each.name != layer.name and name in each]
        ours = (is_colour_layer(each.lib.get(RECORD)) for each in others)
        elsewhere = not self.layer_name and not all(ours)
        words, lib[RECORD] = split_note(glyph.note)[0], stored_record(lib, glyph.note)
        own, image = words or glyph.guidelines, glyph.naked().image
        named = {a.name: [a.x, a.y] for a in anchors if a.name}
        extras = own or elsewhere or lib.keys() - _LIB.values() or len(named) < len(anchors)
        return blank(
            unicodes=list(glyph.unicodes),
            width=glyph.width,
            height=glyph.height,
            contours=pen.contours,
            components=pen.components,
            anchors=named,
            image=[image.fileName, list(image.transformation)] if image.fileName else None,
            extras=bool(extras) or None,
            **{field: plain(lib.get(key)) for field, key in _LIB.items()},
        )

    def write_to(self, font: Any, name: str, old: Snapshot | None, new: Snapshot | None) -> None:
        layer = self._layer(font)
        if new is None:
            layer.removeGlyph(name)
            return
        if old is None:
            layer.newGlyph(name, clear=False).unicodes = new["unicodes"]
        glyph, old = layer[name], old or blank()
        with self.undoable(glyph):
            if new["contours"] != old["contours"]:
                glyph.clearContours()
                pen = glyph.getPointPen()
                for contour in new["contours"]:
                    pen.beginPath()
                    for x, y, kind, smooth in contour:
                        pen.addPoint((x, y), kind, smooth)
                    pen.endPath()
            glyph.width, glyph.height = new["width"], new["height"]
            _set_anchors(glyph, old["anchors"], new["anchors"])
            if new["image"] != old["image"]:
                image = glyph.naked().image
                image.fileName, image.transformation = new["image"] or (None, (1, 0, 0, 1, 0, 0))
            if (note := note_with_copy(glyph.note, new["record"])) != glyph.note:
                glyph.note = note
            for field, key in _LIB.items():
                if new[field] is not None:
                    glyph.lib[key] = new[field]
                elif key in glyph.lib:
                    del glyph.lib[key]
        glyph.changed()


def _set_anchors(glyph: Any, old: dict[str, list[float]], new: dict[str, list[float]]) -> None:
    for anchor in glyph.anchors:
        if anchor.name in old and anchor.name not in new:
            glyph.removeAnchor(anchor)
        elif new.get(anchor.name) != old.get(anchor.name):
            anchor.x, anchor.y = new[anchor.name]
    for name in [name for name in new if name not in old]:
        glyph.appendAnchor(name, tuple(new[name]))

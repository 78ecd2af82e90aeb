"""Any fontParts font."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .adapter import RECORD, FontPerMaster, Snapshot, blank, plain, split_note

_LIB = {"origin": "public.verticalOrigin", "mark": "public.markColor", "record": RECORD}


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
    def fonts(self) -> list[Any]:
        return [self.font]

    def path_of(self, font: Any) -> str | None:
        return font.path and str(font.path)

    def names_in(self, font: Any) -> list[str]:
        return list(font.defaultLayer.keys())

    def selection(self) -> dict[str, bool]:
        return {}

    @contextmanager
    def undoable(self, glyph: Any) -> Iterator[None]:
        yield

    def read_from(self, font: Any, name: str) -> Snapshot | None:
        if name not in font.defaultLayer:
            return None
        glyph, pen = font.defaultLayer[name], _Recorder()
        glyph.drawPoints(pen)
        lib, anchors = dict(glyph.lib.items()), glyph.anchors
        elsewhere = sum(name in layer for layer in font.layers) > 1
        words, noted = split_note(glyph.note)
        lib.setdefault(RECORD, noted)
        own = words or glyph.guidelines or glyph.naked().image.fileName
        named = {a.name: [a.x, a.y] for a in anchors if a.name}
        extras = own or elsewhere or lib.keys() - _LIB.values() or len(named) < len(anchors)
        return blank(
            unicodes=list(glyph.unicodes),
            width=glyph.width,
            height=glyph.height,
            contours=pen.contours,
            components=pen.components,
            anchors=named,
            extras=bool(extras) or None,
            **{field: plain(lib.get(key)) for field, key in _LIB.items()},
        )

    def write_to(self, font: Any, name: str, old: Snapshot | None, new: Snapshot | None) -> None:
        layer = font.defaultLayer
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
            if (note := split_note(glyph.note))[1]:
                glyph.note = note[0] or None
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

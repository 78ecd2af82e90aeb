"""A font in Glyphs 3 or 4. Its ways with nodes and colours hold for its files too."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .adapter import (
    DOUBTFUL_COLOUR,
    FONT_RECORD,
    MARK_COLOUR,
    MEND_COLOUR,
    NAME_NO_GLYPHS,
    RECORD,
    Adapter,
    Snapshot,
    Snapshots,
    blank,
    channels,
    grouped,
    plain,
    split_note,
    ungrouped,
)

# The twelve labels. Orange, light blue and purple are ours.
LABELS = [
    *("0.85,0.26,0.06,1", DOUBTFUL_COLOUR, "0.65,0.48,0.2,1", "0.97,1,0,1"),
    *("0.67,0.95,0.38,1", "0.04,0.57,0.04,1", MARK_COLOUR, "0.18,0.16,0.78,1"),
    *(MEND_COLOUR, "0.98,0.36,0.67,1", "0.75,0.75,0.75,1", "0.25,0.25,0.25,1"),
]
# Attributes of a shape whose ink is not what its outline encloses.
UNREADABLE = ("strokeWidth", "strokeHeight", "mask", "compositing")
_NODE_TYPES = ("move", "line", "curve", "qcurve", "offcurve")


def _label(mark: str | None) -> int | None:
    """The app takes only a label's number, so another colour becomes the nearest label."""
    if mark is None or mark.startswith("p"):  # a file may name a colour of its palette
        return None
    gaps = [sum(abs(a - b) for a, b in zip(channels(mark), channels(each))) for each in LABELS]
    return gaps.index(min(gaps))


def from_nodes(nodes: list[list[Any]], closed: object) -> list[list[Any]]:
    """A closed path keeps its start node last."""
    points = [[x, y, None if kind == "offcurve" else kind, smooth] for x, y, kind, smooth in nodes]
    if points and not closed:
        points[0][2] = "move"
    return points[-1:] + points[:-1] if closed else points


def to_nodes(contour: list[list[Any]]) -> list[list[Any]]:
    return [[x, y, kind or "offcurve", smooth] for x, y, kind, smooth in contour[1:] + contour[:1]]


def _contours(layer: Any) -> list[list[list[Any]]]:
    return [
        from_nodes(
            [
                [float(n.position.x), float(n.position.y), str(n.type), bool(n.smooth)]
                for n in p.nodes
            ],
            p.closed,
        )
        for p in layer.paths
    ]


def _is_unreadable(layer: Any) -> bool:
    """Such a glyph is drawn, but is no reference."""
    if any(str(node.type) not in _NODE_TYPES for path in layer.paths for node in path.nodes):
        return True
    attributes = (plain(getattr(shape, "attributes", None)) or {} for shape in layer.shapes)
    return any(each.get(key) for each in attributes for key in (*UNREADABLE, "hidden"))


def _corners(layer: Any) -> list[str]:
    return [str(hint.name) for hint in layer.hints if str(hint.name).startswith("_")]


def _assembled(layer: Any) -> bool:
    return bool(_corners(layer)) or any(each.smartComponentValues for each in layer.components)


class GlyphsFont(Adapter):
    """The adapter for a font in Glyphs, with all its masters."""

    def __init__(self, app: Any, font: Any) -> None:
        """`app` is the module GlyphsApp."""
        self.app, self.font = app, font

    def _masters(self) -> list[Any]:
        origin = self.font.customParameters["Variable Font Origin"]
        return sorted(self.font.masters, key=lambda master: master.id != origin)

    def _layers(self, glyph: Any) -> list[Any]:
        return [glyph.layers[master.id] for master in self._masters()]

    def _glyph(self, name: str) -> Any:
        glyph = self.font.glyphs[name]  # which also finds a glyph by its character
        return glyph if glyph is not None and glyph.name == name else None

    def describe(self) -> dict[str, Any]:
        masters = [f"{master.name} ({master.id})" for master in self._masters()]
        return {"path": self.font.filepath and str(self.font.filepath), "masters": masters}

    def is_open(self) -> bool:
        return self.font in list(self.app.Glyphs.fonts)

    def names(self) -> list[str]:
        return [str(glyph.name) for glyph in self.font.glyphs]

    def ems(self) -> list[float | None]:
        return [float(self.font.upm)] * len(self.font.masters)

    def pages(self) -> dict[str, str]:
        return ungrouped(plain(self.font.userData[FONT_RECORD]))

    def add_pages(self, pages: dict[str, str]) -> None:
        self.font.userData[FONT_RECORD] = grouped({**self.pages(), **pages})

    def mentions(self) -> list[Any]:
        font = self.font
        code = [each.code for each in (*font.featurePrefixes, *font.classes, *font.features)]
        owners = (font, *font.masters, *font.instances)
        parameters = [each for owner in owners for each in owner.customParameters]
        values = [each.value for each in parameters if each.name not in NAME_NO_GLYPHS]
        # The app keys kerning by ids, and drops the pairs of a glyph that is deleted.
        kerning = plain(font.kerning) or {}
        ids = {key for pairs in kerning.values() for a in pairs for key in (a, *pairs[a])}
        kerned = [g.name for g in font.glyphs if {g.name, str(getattr(g, "id", ""))} & ids]
        return plain([code, values, kerned])

    def selection(self) -> dict[str, bool]:
        return {
            chr(int(layer.parent.unicode, 16)): not len(layer.shapes)
            for layer in self.font.selectedLayers or ()
            if getattr(layer.parent, "unicode", None)  # a line break has no glyph
        }

    def stamp(self, name: str) -> str | None:
        glyph = self._glyph(name)
        if glyph is None or glyph.lastChange is None:
            return None
        # An assembled glyph also changes with its parts.
        layers = [layer for layer in self._layers(glyph) if layer is not None]
        return None if any(map(_assembled, layers)) else f"{glyph.lastChange} {glyph.unicodes}"

    def read(self, name: str) -> Snapshots:
        if (glyph := self._glyph(name)) is None:
            return [None] * len(self.font.masters)
        others = [layer for layer in glyph.layers if layer.layerId != layer.associatedMasterId]
        common = {
            "unicodes": [int(code, 16) for code in glyph.unicodes or ()],
            "mark": LABELS[glyph.color] if glyph.color in range(len(LABELS)) else None,
            "sparse": any(layer.isSpecialLayer and len(layer.shapes) for layer in others),
        }
        extras = bool(others or split_note(glyph.note)[0] or glyph.userData.keys())
        return [{**self._snapshot(layer, extras), **common} for layer in self._layers(glyph)]

    def _snapshot(self, layer: Any, extras: bool) -> Snapshot:
        if layer is None:
            return blank(extras=extras or None)
        flat: list[Any] | None = None
        if _is_unreadable(layer):
            flat = []
        elif _assembled(layer):
            (copy := layer.copyDecomposedLayer()).decomposeCorners()
            flat = _contours(copy)
        own = (layer.guides, layer.annotations, layer.background.shapes)
        extras = extras or len(layer.shapes) > len(layer.paths) + len(layer.components)
        data = set(layer.userData.keys() or ()) - {RECORD}
        return blank(
            width=float(layer.width),
            height=float(layer.vertWidth or 0),
            origin=plain(layer.vertOrigin),
            contours=_contours(layer),
            components=[
                *(
                    [str(each.componentName), list(map(float, each.transform))]
                    for each in layer.components
                ),
                *([name, [1, 0, 0, 1, 0, 0]] for name in _corners(layer)),
            ],
            flat=flat,
            anchors={
                str(a.name): [float(a.position[0]), float(a.position[1])] for a in layer.anchors
            },
            record=plain(layer.userData[RECORD]),
            extras=bool(extras or data or layer.backgroundImage or any(map(len, own))) or None,
        )

    @contextmanager
    def batch(self) -> Iterator[None]:
        self.font.disableUpdateInterface()
        try:
            yield
        finally:
            self.font.enableUpdateInterface()

    def write(self, name: str, before: Snapshots, after: Snapshots) -> None:
        if not any(after):
            del self.font.glyphs[name]
            return
        if not any(before):
            # In Glyphs 4, the constructors of glyphs, anchors and nodes may take no arguments.
            glyph = self.app.GSGlyph()
            glyph.name = name
            self.font.glyphs.append(glyph)
            self._glyph(name).unicode = "{:04X}".format(next(filter(None, after))["unicodes"][0])
        glyph = self._glyph(name)
        glyph.beginUndo()
        try:
            words, copied = split_note(glyph.note)
            if copied:  # it came with a UFO, and would outlive the record
                glyph.note = words or None
            for master, old, new in zip(self._masters(), before, after):
                if new != old:
                    if glyph.layers[master.id] is None:
                        layer = self.app.GSLayer()
                        layer.layerId = layer.associatedMasterId = master.id
                        glyph.layers[master.id] = layer
                    old = old or blank()
                    self._write(glyph.layers[master.id], old, new or blank(width=old["width"]))
                    if (mark := new["mark"] if new else None) != old["mark"]:
                        glyph.color = _label(mark)
        finally:
            glyph.endUndo()

    def _write(self, layer: Any, old: Snapshot, new: Snapshot) -> None:
        if new["contours"] != old["contours"]:
            # Groups and images stay. A glyph that has components is never written.
            others = [shape for shape in layer.shapes if not hasattr(shape, "nodes")]
            layer.shapes = [*others, *map(self._path, new["contours"])]
        layer.width, layer.vertOrigin = new["width"], new["origin"]
        layer.vertWidth = new["height"] or None
        for name in old["anchors"].keys() - new["anchors"].keys():
            del layer.anchors[name]
        for name, place in new["anchors"].items():
            if name not in old["anchors"]:
                anchor = self.app.GSAnchor()
                anchor.name, anchor.position = name, tuple(place)
                layer.anchors.append(anchor)
            elif place != old["anchors"][name]:
                layer.anchors[name].position = tuple(place)
        if new["record"] is not None:
            layer.userData[RECORD] = new["record"]
        elif old["record"] is not None:
            del layer.userData[RECORD]

    def _path(self, contour: list[list[Any]]) -> Any:
        path = self.app.GSPath()
        for x, y, kind, smooth in to_nodes(contour):
            node = self.app.GSNode()
            node.position, node.type, node.smooth = (x, y), kind, smooth
            path.nodes.append(node)
        path.closed = True
        return path

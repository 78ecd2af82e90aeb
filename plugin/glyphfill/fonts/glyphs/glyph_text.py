"""One glyph of a Glyphs source, in format 2, 3 or 4: from its text to snapshots, and back."""

import re
from collections.abc import Sequence
from itertools import compress
from typing import Any

from glyphsLib.classes import GSComponent
from glyphsLib.parser import Parser

from glyphfill.editors.adapter import (
    RECORD,
    Snapshot,
    Snapshots,
    blank,
    channels,
    spell_colour,
    split_note,
)
from glyphfill.editors.glyphs_app import LABELS, UNREADABLE, from_nodes, to_nodes
from glyphfill.fonts.glyphs import plist_text as plist
from glyphfill.fonts.glyphs.shapes import (
    NODE_TYPES,
    has_new_curves,
    inked,
    is_outline,
    is_smooth,
    shapes_of,
)

_GLYPH_KEYS = {"color", "glyphname", "lastChange", "layers", "unicode"}
_LAYER_KEYS = {
    "anchors",
    "layerId",
    "paths",
    "shapes",
    "userData",
    "vertOrigin",
    "vertWidth",
    "width",
}


def _numbers(value: Any) -> list[float]:
    """Format 2 spells a point as the string {x, y}."""
    return list(map(float, value.strip("{}").split(",") if isinstance(value, str) else value))


class GlyphsFormat:
    """Reads and writes glyphs as one version of the file format spells them."""

    def __init__(self, version: int, masters: Sequence[str]) -> None:
        self.version, self.masters = version, masters

    def array(self, texts: list[str]) -> str:
        return plist.array(texts, last_comma=self.version > 3)

    def read(self, text: str) -> Snapshots:
        """`flat` is an empty list where glyphsLib must assemble the ink."""
        glyph = plist.load(text)
        layers = {str(layer.get("layerId")): layer for layer in glyph.get("layers", [])}
        others = [layer for key, layer in layers.items() if key not in self.masters]
        common = {
            "unicodes": self._unicodes(text, glyph),
            "mark": self._mark(glyph.get("color")),
            "sparse": any(shapes_of(layer) and _interpolates(layer) for layer in others),
        }
        words = split_note(str(glyph.get("note", "")))[0]
        extras = bool(others or words or glyph.keys() - _GLYPH_KEYS - {"note"})
        return [self._snapshot(layers.get(key, {}), extras) | common for key in self.masters]

    def _mark(self, colour: Any) -> str | None:
        """From format 4 on, channels run from 0 to 1, and a colour may be one of a palette."""
        if not isinstance(colour, list):
            return LABELS[colour] if colour in range(len(LABELS)) else None
        if self.version > 3:
            return ",".join(map(str, colour))
        return spell_colour([value / 255 for value in colour])

    def _colour(self, mark: str | None) -> str | None:
        if mark is None:
            return None
        if mark in LABELS:
            return str(LABELS.index(mark))
        if self.version > 3:
            return plist.dump(tuple(plist.load(f"({mark})")))
        if mark.startswith("p"):  # the font has been saved in an older format since
            return None
        return plist.dump(tuple(round(255 * value) for value in channels(mark)))

    def _unicodes(self, text: str, glyph: dict[str, Any]) -> list[int]:
        codes = glyph.get("unicode", [])
        if self.version > 2:
            return list(map(int, codes if isinstance(codes, list) else [codes]))
        # Hex digits, which the parser may have taken for a number.
        spelled = plist.entries(text).get("unicode", "").strip('"')
        return [int(code, 16) for code in spelled.split(",") if code]

    def _snapshot(self, layer: dict[str, Any], extras: bool) -> Snapshot:
        every, data = shapes_of(layer), layer.get("userData", {})
        shapes = list(compress(every, inked(every)))
        paths = [shape for shape in shapes if "nodes" in shape]
        parts = [shape for shape in shapes if "nodes" not in shape]
        corners = [
            [str(hint["name"]), [1, 0, 0, 1, 0, 0]]
            for hint in layer.get("hints", [])
            if str(hint.get("name", "")).startswith("_")
        ]
        hidden = not shapes and any(map(is_outline, every))  # and still a drawing
        unreadable = (
            hidden
            or any(map(has_new_curves, paths))
            or any(shape.get("attr", {}).get(key) for shape in every for key in UNREADABLE)
        )
        extras = extras or len(shapes) < len(every)
        assembled = corners or unreadable or any("piece" in part for part in parts)
        return blank(
            width=layer.get("width", 600),
            height=layer.get("vertWidth", 0),
            origin=layer.get("vertOrigin"),
            contours=[
                from_nodes(list(map(self._node, p["nodes"])), p.get("closed")) for p in paths
            ],
            components=[*map(self._component, parts), *corners],
            flat=[] if assembled and (shapes or hidden) else None,
            anchors={
                str(anchor.get("name")): _numbers(anchor.get("pos", anchor.get("position", (0, 0))))
                for anchor in layer.get("anchors", [])
            },
            record=data.get(RECORD),
            extras=extras or bool(layer.keys() - _LAYER_KEYS or data.keys() - {RECORD}) or None,
        ) | {"unreadable": unreadable}

    def _node(self, node: Any) -> list[Any]:
        if self.version > 2:
            return [node[0], node[1], NODE_TYPES.get(node[2][0], "curve"), is_smooth(node[2])]
        x, y, kind, *rest = node.split()
        return [float(x), float(y), kind.lower(), rest[:1] == ["SMOOTH"]]

    def _component(self, part: dict[str, Any]) -> list[Any]:
        parser = Parser(GSComponent, self.version)
        parser.parse_into_object(component := GSComponent(), part)
        return [str(component.name), list(component.transform)]

    def write(self, name: str, text: str | None, before: Snapshots, after: Snapshots) -> str:
        """Only the values that differ are spelled anew."""
        if text is None:
            codes = next(filter(None, after))["unicodes"]
            code = str(codes[0]) if self.version > 2 else f"{codes[0]:04X}"
            text = plist.changed("{}", {"glyphname": plist.dump(name), "unicode": code})
        layers = plist.items(plist.entries(text).get("layers", "()"))
        keys = [plist.entries(layer).get("layerId", "").strip('"') for layer in layers]
        changes: dict[str, str | None] = {}
        words, copied = split_note(str(plist.load(plist.entries(text).get("note", '""'))))
        if copied:  # it came with a UFO, and would outlive the record
            changes["note"] = plist.quoted(words) if words else None
        for key, old, new in zip(self.masters, before, after, strict=True):
            if new is old:
                continue
            old, new = old or blank(width=None), new or blank(width=old["width"] if old else 0)
            if key not in keys:
                keys.append(key)
                layers.append(plist.changed("{}", {"layerId": plist.dump(key)}))
            layers[keys.index(key)] = self._layer(layers[keys.index(key)], old, new)
            if new["mark"] != old["mark"]:
                changes["color"] = self._colour(new["mark"])
        return plist.changed(text, changes | {"layers": self.array(layers)})

    def _layer(self, text: str, old: Snapshot, new: Snapshot) -> str:
        found, changes = plist.entries(text), dict[str, str | None]()
        for field, key in (("width", "width"), ("height", "vertWidth"), ("origin", "vertOrigin")):
            if new[field] != old[field]:
                unset = new[field] is None or (field == "height" and not new[field])
                changes[key] = None if unset else plist.dump(new[field])
        if new["contours"] != old["contours"]:
            paths = [*_not_ink(found.get("shapes", "()")), *map(self._path, new["contours"])]
            changes["shapes" if self.version > 2 else "paths"] = (
                self.array(paths) if paths else None
            )
        if new["anchors"] != old["anchors"]:
            changes["anchors"] = self._anchors(found.get("anchors", "()"), old, new)
        if new["record"] != old["record"]:
            record = None if new["record"] is None else plist.quoted(new["record"])
            data = plist.changed(found.get("userData", "{}"), {f'"{RECORD}"': None, RECORD: record})
            changes["userData"] = data if plist.entries(data) else None
        return plist.changed(text, changes)

    def _path(self, contour: list[list[Any]]) -> str:
        if self.version > 2:
            nodes = [
                f"({x},{y},{kind[0]}{'s' * smooth})" for x, y, kind, smooth in to_nodes(contour)
            ]
        else:
            nodes = [f'"{x} {y} {k.upper()}{" SMOOTH" * s}"' for x, y, k, s in to_nodes(contour)]
        return plist.changed("{}", {"closed": "1", "nodes": self.array(nodes)})

    def _anchors(self, text: str, old: Snapshot, new: Snapshot) -> str | None:
        texts = {str(plist.load(each, False).get("name")): each for each in plist.items(text)}
        for name, (x, y) in new["anchors"].items():
            if old["anchors"].get(name) != [x, y]:
                place = (
                    {"pos": f"({x},{y})"} if self.version > 2 else {"position": f'"{{{x}, {y}}}"'}
                )
                texts[name] = plist.changed(
                    texts.get(name, "{}"), {"name": plist.dump(name), **place}
                )
        kept = [each for name, each in texts.items() if name in new["anchors"]]
        return self.array(kept) if kept else None


def _not_ink(text: str) -> list[str]:
    """The groups, images and hidden shapes of a list. They are the designer's, and stay."""
    shown = inked(plist.load(text))
    return [each for each, ink in zip(plist.items(text), shown, strict=True) if not ink]


def _interpolates(layer: dict[str, Any]) -> bool:
    """An intermediate or alternate layer, and not a backup."""
    in_format_3 = {"coordinates", "axisRules"} & layer.get("attr", {}).keys()
    return bool(in_format_3 or re.search(r"[{\[\]]\s*\d", str(layer.get("name", ""))))

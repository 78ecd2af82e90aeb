"""One glyph of a Glyphs source, in format 2 or 3: from its text to snapshots, and back."""

import re
from collections.abc import Sequence
from typing import Any

from glyphsLib.classes import GSComponent
from glyphsLib.parser import Parser

from glyphfill.editors.adapter import RECORD, Snapshot, Snapshots, blank
from glyphfill.editors.glyphs_app import colour_of, from_nodes, mark_of, to_nodes
from glyphfill.fonts import plist_text as plist

_TYPES = {"l": "line", "c": "curve", "q": "qcurve", "o": "offcurve"}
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


def _shapes(layer: dict[str, Any]) -> list[dict[str, Any]]:
    return [shape for key in ("shapes", "paths", "components") for shape in layer.get(key, [])]


class GlyphsFormat:
    def __init__(self, version: int, masters: Sequence[str]) -> None:
        self.version, self.masters = version, masters

    def read(self, text: str) -> Snapshots:
        """`flat` is an empty list where glyphsLib must assemble the ink."""
        glyph = plist.load(text)
        layers = {str(layer.get("layerId")): layer for layer in glyph.get("layers", [])}
        others = [layer for key, layer in layers.items() if key not in self.masters]
        common = {
            "unicodes": self._unicodes(text, glyph),
            "mark": mark_of(glyph.get("color")),
            "sparse": any(_shapes(layer) and _interpolates(layer) for layer in others),
        }
        extras = bool(others or glyph.keys() - _GLYPH_KEYS)
        return [self._snapshot(layers.get(key, {}), extras) | common for key in self.masters]

    def _unicodes(self, text: str, glyph: dict[str, Any]) -> list[int]:
        codes = glyph.get("unicode", [])
        if self.version > 2:
            return list(map(int, codes if isinstance(codes, list) else [codes]))
        # Hex digits, which the parser may have taken for a number.
        spelled = plist.entries(text).get("unicode", "").strip('"')
        return [int(code, 16) for code in spelled.split(",") if code]

    def _snapshot(self, layer: dict[str, Any], extras: bool) -> Snapshot:
        shapes, data = _shapes(layer), layer.get("userData", {})
        paths = [shape for shape in shapes if "nodes" in shape]
        parts = [shape for shape in shapes if "nodes" not in shape]
        corners = [
            [str(hint["name"]), [1, 0, 0, 1, 0, 0]]
            for hint in layer.get("hints", [])
            if str(hint.get("name", "")).startswith("_")
        ]
        stroked = any({"strokeWidth", "mask"} & shape.get("attr", {}).keys() for shape in shapes)
        assembled = corners or stroked or any("piece" in part for part in parts)
        return blank(
            width=layer.get("width", 600),
            height=layer.get("vertWidth", 0),
            origin=layer.get("vertOrigin"),
            contours=[
                from_nodes(list(map(self._node, p["nodes"])), p.get("closed")) for p in paths
            ],
            components=[*map(self._component, parts), *corners],
            flat=[] if assembled and shapes else None,
            anchors={
                str(anchor.get("name")): _numbers(anchor.get("pos", anchor.get("position", (0, 0))))
                for anchor in layer.get("anchors", [])
            },
            record=data.get(RECORD),
            extras=extras or bool(layer.keys() - _LAYER_KEYS or data.keys() - {RECORD}) or None,
        ) | {"stroked": stroked}

    def _node(self, node: Any) -> list[Any]:
        if self.version > 2:
            return [node[0], node[1], _TYPES[node[2][0]], node[2].endswith("s")]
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
        for key, old, new in zip(self.masters, before, after, strict=True):
            if new is old:
                continue
            old, new = old or blank(width=None), new or blank(width=old["width"] if old else 0)
            if key not in keys:
                keys.append(key)
                layers.append(plist.changed("{}", {"layerId": plist.dump(key)}))
            layers[keys.index(key)] = self._layer(layers[keys.index(key)], old, new)
            if new["mark"] != old["mark"]:
                colour = colour_of(new["mark"])
                changes["color"] = None if colour is None else plist.dump(colour)
        return plist.changed(text, changes | {"layers": plist.array(layers)})

    def _layer(self, text: str, old: Snapshot, new: Snapshot) -> str:
        found, changes = plist.entries(text), dict[str, str | None]()
        for field, key in (("width", "width"), ("height", "vertWidth"), ("origin", "vertOrigin")):
            if new[field] != old[field]:
                unset = new[field] is None or (field == "height" and not new[field])
                changes[key] = None if unset else plist.dump(new[field])
        if new["contours"] != old["contours"]:
            paths = list(map(self._path, new["contours"]))
            changes["shapes" if self.version > 2 else "paths"] = (
                plist.array(paths) if paths else None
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
        return plist.changed("{}", {"closed": "1", "nodes": plist.array(nodes)})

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
        return plist.array(kept) if kept else None


def _interpolates(layer: dict[str, Any]) -> bool:
    """An intermediate or alternate layer, and not a backup."""
    in_format_3 = {"coordinates", "axisRules"} & layer.get("attr", {}).keys()
    return bool(in_format_3 or re.search(r"[{\[\]]\s*\d", str(layer.get("name", ""))))

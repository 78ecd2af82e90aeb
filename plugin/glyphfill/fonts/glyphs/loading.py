"""Open a Glyphs source with glyphsLib, which knows file formats 2 and 3. Format 4 is rewritten."""

from pathlib import Path
from typing import Any

from glyphsLib.classes import GSFont
from glyphsLib.parser import Parser, load_glyphspackage

from glyphfill.contract.errors import FontError
from glyphfill.fonts.glyphs import plist_text as plist
from glyphfill.fonts.glyphs.shapes import NODE_TYPES, has_new_curves, inked, is_smooth, shapes_of

Data = dict[str, Any]

NEWEST_FORMAT = 4
_CODE = ("featurePrefixes", "classes", "features")


def version_of(font: Data) -> int:
    if (version := int(font.get(".formatVersion", 2))) > NEWEST_FORMAT:
        raise FontError(
            f"The font is in Glyphs file format {version}, and glyphfill knows up to "
            f"{NEWEST_FORMAT}. Choose an older format in Font Info, or upgrade glyphfill."
        )
    return version


def load(path: Path) -> GSFont:
    """A .glyphs file or a .glyphspackage."""
    if not path.is_dir():
        return loads(path.read_text("utf-8-sig"))
    font = load_glyphspackage(path)
    if (kerning := path / "kerning.plist").exists():
        font |= plist.load(kerning.read_text("utf-8-sig"))
    for each in (each for key in _CODE for each in font.get(key, []) if "file" in each):
        each["code"] = (path / "features" / Path(each.pop("file")).name).read_text("utf-8-sig")
    return _parsed(font)


def loads(text: str) -> GSFont:
    return _parsed(plist.load(text))


def _parsed(data: Data) -> GSFont:
    if version_of(data) == 4:
        _rewrite_font(data)
    Parser(GSFont).parse_into_object(font := GSFont(), data)
    return font


def beyond_format_3(glyph: Data) -> str:
    """What a glyph has that only Glyphs 4 can draw, if anything."""
    if glyph.get("axes"):
        return "axes of its own"
    for shapes in map(shapes_of, filter(_is_built, glyph.get("layers", []))):
        for shape, shown in zip(shapes, inked(shapes), strict=True):
            if shown and has_new_curves(shape):
                return "Hobby, spiral or quartic curves"
    return ""


def _is_built(layer: Data) -> bool:
    """A master's layer or a special one, and not a backup."""
    return layer.get("associatedMasterId", layer["layerId"]) == layer["layerId"] or "attr" in layer


def _rewrite_font(font: Data) -> None:
    font[".formatVersion"] = 3
    font.setdefault("familyName", _usual_name(font, "familyNames") or "Unnamed font")
    for axis in font.get("axes", []):
        axis.setdefault("name", _usual(axis.pop("names", [])) or axis.get("tag", ""))
    kinds = ("single", "static", "variable")
    font["instances"] = [i for i in font.get("instances", []) if i.get("type", "single") in kinds]
    for instance in font["instances"]:
        instance.setdefault("name", _usual_name(instance, "styleNames") or "Regular")
        if instance.get("type") != "variable":
            instance.pop("type", None)
    palette = _rewrite_palettes(font)
    places = {master["id"]: master.get("axesValues", []) for master in font["fontMaster"]}
    layers = [layer for glyph in font["glyphs"] for layer in glyph.get("layers", [])]
    used = {shape.get("ref") for layer in layers for shape in shapes_of(layer)}
    for glyph in font["glyphs"]:
        name = glyph["glyphname"]
        if (what := beyond_format_3(glyph)) and (glyph.get("export", 1) or name in used):
            raise FontError(
                f"The glyph {name} has {what}, which only Glyphs can draw. Export the font from "
                "Glyphs, or turn that glyph into plain outlines."
            )
        glyph.pop("color", None)
    for layer in layers:
        _rewrite_layer(layer, palette, places.get(layer.get("associatedMasterId"), []))


def _usual(values: list[Data]) -> str:
    """Of a name's translations."""
    ordered = sorted(values, key=lambda each: each["language"] not in ("dflt", "ENG"))
    return str(ordered[0]["value"]) if ordered else ""


def _usual_name(owner: Data, key: str) -> str:
    names = {each["key"]: each.get("values", []) for each in owner.get("properties", [])}
    return _usual(names.get(key, []))


def _rewrite_palettes(font: Data) -> list[Any]:
    """Returns the first."""
    for each in font.get("customParameters", []):
        if each["name"] == "Color Palettes" and isinstance(each["value"], dict):
            palettes = each["value"]["palettes"]
            each["value"] = [[_colour(c, []) for c in palette["colors"]] for palette in palettes]
            return next(iter(each["value"]), [])
    return []


def _colour(colour: list[Any], palette: list[Any]) -> list[int]:
    """From 0 to 255."""
    if colour[0] == "p":
        *channels, alpha = palette[colour[1]] if colour[1] < len(palette) else (0, 255)
        return [*channels, round(alpha * colour[2])]
    return [round(255 * value) for value in colour]


def _rewrite_layer(layer: Data, palette: list[Any], master_place: list[float]) -> None:
    for key in ("color", "background"):  # a build has no use for them
        layer.pop(key, None)
    if place := layer.get("attr", {}).get("coordinates"):
        pairs = zip(place, master_place, strict=False)
        layer["attr"]["coordinates"] = [usual if own == "-" else own for own, usual in pairs]
    shapes = shapes_of(layer)
    kept = [index for index, shown in enumerate(inked(shapes)) if shown]
    layer["shapes"] = [shapes[index] for index in kept]
    for shape in layer["shapes"]:
        _rewrite_shape(shape, palette)
    # A corner component names its path by number.
    corners = [hint for hint in layer.get("hints", []) if str(hint.get("name")).startswith("_")]
    layer["hints"] = [hint for hint in corners if hint["origin"][0] in kept]
    for hint in layer["hints"]:
        hint["origin"][0] = kept.index(hint["origin"][0])


def _rewrite_shape(shape: Data, palette: list[Any]) -> None:
    if "nodes" in shape:
        shape["nodes"] = [
            [x, y, NODE_TYPES.get(flags[0], "curve")[0] + "s" * is_smooth(flags)]
            for x, y, flags, *_ in shape["nodes"]
        ]
    attributes = shape.get("attr", {})
    for key in attributes.keys() & {"fillColor", "strokeColor"}:
        attributes[key] = _colour(attributes[key], palette)
    for stop in attributes.get("gradient", {}).get("colors", []):
        stop[0] = _colour(stop[0], palette)

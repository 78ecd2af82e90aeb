"""Whose glyph is it? What a generated glyph records, and how it is adopted or taken back."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from ufoLib2.objects import Anchor, Glyph, Image

from glyphfill.editors.adapter import (
    DOUBTFUL_COLOUR,
    MAPPING,
    MARK_COLOUR,
    RECORD,
    is_our_colour,
    split_note,
)
from glyphfill.state import drawing
from glyphfill.v1 import glyphfill_pb2 as pb

KEY = RECORD
FORMAT = 1
MARK = "public.markColor"
_UNDOS = 8


class State(Enum):
    MISSING = auto()
    GENERATED = auto()
    DRAWN = auto()


@dataclass(frozen=True)
class Result:
    """A generated glyph, on its way into a font."""

    char: str
    glyph: pb.Glyph
    model: str
    seed: int
    region: str
    references: list[dict[str, str]]  # for each master: code point in hex, to fingerprint
    region_given: str = ""
    mapping: Sequence[Any] = ()  # its colour layers, unless the font's own mapping serves
    image: Image | None = None


def record_of(glyph: Glyph) -> dict[str, Any]:
    record = glyph.lib.get(KEY) or split_note(glyph.note)[1]
    return record if isinstance(record, dict) and record.get("format") == FORMAT else {}


def _hash(glyph: Glyph) -> str | None:
    found = None if glyph.components else drawing.read(glyph, None)
    return drawing.fingerprint(found) if found and len(found.contours) == len(glyph) else None


def state_of(glyph: Glyph) -> State:
    if not len(glyph) and not glyph.components:
        return State.MISSING
    record = record_of(glyph)
    ours = [record.get("hash", ""), *record.get("earlier", [])]
    return State.GENERATED if record and _hash(glyph) in ours else State.DRAWN


def restamp(glyph: Glyph) -> bool:
    """Take an outline that we have just written for ours. Returns whether that needed saying."""
    if state_of(glyph) is not State.DRAWN or not record_of(glyph) or not (found := _hash(glyph)):
        return False
    glyph.lib[KEY]["hash"] = found
    return True


def fill_glyph(glyph: Glyph | None, name: str, result: Result, master: int = 0) -> Glyph:
    """Draw into an absent, empty or generated glyph. All else that the designer put there stays."""
    outline = result.glyph.drawings[master]
    record = {
        "format": FORMAT,
        "hash": drawing.fingerprint(outline),
        "model": result.model,
        "seed": result.seed,
        "region": result.region,
        "confidence": round(result.glyph.confidence, 2),
        "doubtful": result.glyph.doubtful,
        "references": result.references[master],
        "sources": "".join(map(chr, result.glyph.sources)),
    }
    if result.glyph.fault:
        record["fault"] = result.glyph.fault
    if result.region_given:
        record["region_given"] = result.region_given
    if glyph is None:
        glyph = Glyph(name, unicodes=[ord(result.char)])
    elif earlier := record_of(glyph):
        record |= {key: earlier[key] for key in earlier.keys() & {"placeholder"}}
        if len(glyph):
            # FontForge's undo brings back an outline without its record.
            record["earlier"] = [*earlier.get("earlier", []), earlier["hash"]][-_UNDOS:]
    else:
        replaced = {k: glyph.lib[k] for k in (MARK, drawing.VERTICAL_ORIGIN) if k in glyph.lib}
        record["placeholder"] = {"width": glyph.width, "height": glyph.height, "lib": replaced}
    if anchors := _place_anchors(glyph, outline):
        record["anchors"] = anchors
    _uncolour(glyph)
    if result.glyph.layers or result.image:
        record["colour"] = _colour(glyph, result)
    if not len(glyph) or MARK not in glyph.lib or is_our_colour(glyph.lib[MARK]):
        glyph.lib[MARK] = DOUBTFUL_COLOUR if result.glyph.doubtful else MARK_COLOUR
    glyph.clearContours()
    drawing.write(outline, glyph)
    _forget(glyph)
    glyph.lib[KEY] = record
    return glyph


def _colour(glyph: Glyph, result: Result) -> dict[str, Any]:
    """Returns what was added. A mapping or an image of the designer's stays."""
    added: dict[str, Any] = {}
    if result.mapping and MAPPING not in glyph.lib:
        added["mapping"] = glyph.lib[MAPPING] = list(map(list, result.mapping))
    if result.image and not glyph.image:
        glyph.image, added["image"] = result.image, result.image.fileName
    return added


def _uncolour(glyph: Glyph) -> None:
    added = record_of(glyph).get("colour", {})
    if "mapping" in added and glyph.lib.get(MAPPING) == added["mapping"]:
        del glyph.lib[MAPPING]
    if "image" in added and glyph.image.fileName == added["image"]:
        glyph.image = Image()


def _forget(glyph: Glyph) -> None:
    glyph.lib.pop(KEY, None)
    words, noted = split_note(glyph.note)
    if noted:
        glyph.note = words or None


def _is_ours(anchor: Anchor, glyph: Glyph) -> bool:
    """An anchor is the designer's, unless it lies where a fill put it."""
    return [anchor.x, anchor.y] == list(record_of(glyph).get("anchors", {}).get(anchor.name, []))


def _place_anchors(glyph: Glyph, outline: pb.Drawing) -> dict[str, list[int]]:
    present, placed = {anchor.name: anchor for anchor in glyph.anchors}, {}
    for new in outline.anchors:
        old, (x, y) = present.get(new.name), (round(new.x), round(new.y))
        if old is None:
            glyph.appendAnchor(Anchor(x, y, new.name))
        elif _is_ours(old, glyph):
            old.x, old.y = x, y
        else:
            continue
        placed[new.name] = [x, y]
    return placed


def adopt(glyph: Glyph) -> Glyph:
    _forget(glyph)
    if is_our_colour(glyph.lib.get(MARK)):
        del glyph.lib[MARK]
    return glyph


def take_back(glyph: Glyph) -> Glyph | None:
    """The placeholder again. None if there was none, and the designer has added nothing."""
    placeholder = record_of(glyph).get("placeholder")
    glyph.anchors = [anchor for anchor in glyph.anchors if not _is_ours(anchor, glyph)]
    _uncolour(glyph)
    glyph.clearContours()
    glyph.lib.pop(drawing.VERTICAL_ORIGIN, None)
    adopt(glyph)
    if placeholder:
        glyph.width, glyph.height = placeholder["width"], placeholder["height"]
        glyph.lib = placeholder["lib"] | glyph.lib
        return glyph
    bare = Glyph(glyph.name, glyph.width, glyph.height, glyph.unicodes[:1])
    return None if glyph == bare else glyph

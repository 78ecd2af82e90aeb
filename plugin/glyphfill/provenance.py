"""Whose glyph is it? What a generated glyph records, and how an edit makes it the designer's."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from glyphfill import drawing
from glyphfill.v1 import glyphfill_pb2 as pb

KEY = "org.glyphfill.provenance"
FORMAT = 1
MARK = "public.markColor"
MARK_COLOUR = "0.4,0.75,1,1"
DOUBTFUL_COLOUR = "1,0.6,0.2,1"

AddAnchor = Callable[[Any, str, int, int], object]  # font libraries differ in this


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
    master: int = 0


def state_of(glyph: Any) -> State:
    if not len(glyph) and not glyph.components:
        return State.MISSING
    record = glyph.lib.get(KEY)
    if not isinstance(record, dict) or record.get("format") != FORMAT or glyph.components:
        return State.DRAWN
    found = drawing.read(glyph, None)
    closed = found is not None and len(found.contours) == len(glyph)
    untouched = found and closed and drawing.fingerprint(found) == record.get("hash")
    return State.GENERATED if untouched else State.DRAWN


def fill_glyph(glyph: Any, result: Result, placeholder: bool, add_anchor: AddAnchor) -> None:
    """Draw into an empty or generated glyph. The designer's anchors, note, guides, image and other
    lib keys stay."""
    outline, earlier = result.glyph.drawings[result.master], glyph.lib.get(KEY)
    if not isinstance(earlier, dict) or earlier.get("format") != FORMAT:
        earlier = {}
    record = {
        "format": FORMAT,
        "hash": drawing.fingerprint(outline),
        "model": result.model,
        "seed": result.seed,
        "region": result.region,
        "confidence": round(result.glyph.confidence, 2),
        "doubtful": result.glyph.doubtful,
        "references": result.references[result.master],
    }
    if result.glyph.fault:
        record["fault"] = result.glyph.fault
    if anchors := _place_anchors(glyph, outline, earlier.get("anchors", {}), add_anchor):
        record["anchors"] = anchors
    if earlier:
        record |= {key: earlier[key] for key in earlier.keys() & {"placeholder"}}
    elif placeholder:
        replaced = {k: glyph.lib[k] for k in (MARK, drawing.VERTICAL_ORIGIN) if k in glyph.lib}
        record["placeholder"] = {"width": glyph.width, "height": glyph.height, "lib": replaced}
    else:
        glyph.unicodes = [ord(result.char)]
    glyph.clearContours()
    drawing.write(outline, glyph)
    glyph.lib[MARK] = DOUBTFUL_COLOUR if result.glyph.doubtful else MARK_COLOUR
    glyph.lib[KEY] = record


def _place_anchors(
    glyph: Any, outline: pb.Drawing, earlier: dict[str, list[int]], add_anchor: AddAnchor
) -> dict[str, list[int]]:
    """An anchor that the glyph has is the designer's, unless it lies where a fill put it."""
    present, placed = {anchor.name: anchor for anchor in glyph.anchors}, {}
    for new in outline.anchors:
        old, (x, y) = present.get(new.name), (round(new.x), round(new.y))
        if old is None:
            add_anchor(glyph, new.name, x, y)
        elif [old.x, old.y] == list(earlier.get(new.name, [])):
            old.x, old.y = x, y
        else:
            continue
        placed[new.name] = [x, y]
    return placed

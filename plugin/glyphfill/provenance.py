"""Whose glyph is it? What a generated glyph records, and how an edit makes it the designer's."""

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
    references: dict[str, str]  # code point in hex, to fingerprint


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


def fill_glyph(glyph: Any, result: Result, placeholder: bool) -> None:
    """Draw into an empty glyph. Its anchors, note, guides, image and other lib keys stay."""
    outline = result.glyph.drawings[0]
    record = {
        "format": FORMAT,
        "hash": drawing.fingerprint(outline),
        "model": result.model,
        "seed": result.seed,
        "region": result.region,
        "confidence": round(result.glyph.confidence, 2),
        "doubtful": result.glyph.doubtful,
        "references": result.references,
    }
    if placeholder:
        replaced = {k: glyph.lib[k] for k in (MARK, drawing.VERTICAL_ORIGIN) if k in glyph.lib}
        record["placeholder"] = {"width": glyph.width, "height": glyph.height, "lib": replaced}
    else:
        glyph.unicodes = [ord(result.char)]
    drawing.write(outline, glyph)
    glyph.lib[MARK] = DOUBTFUL_COLOUR if result.glyph.doubtful else MARK_COLOUR
    glyph.lib[KEY] = record

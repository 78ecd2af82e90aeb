"""How a glyph differs from what its provenance says was written."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ufoLib2.objects import Glyph

from glyphfill.editors.adapter import is_colour_layer
from glyphfill.state import drawing
from glyphfill.state.drawing import Point
from glyphfill.state.outline_match import Move, is_wound_as_written, same_outline
from glyphfill.state.written import Ring, Written, anchors_of, rings_of
from glyphfill.v1 import glyphfill_pb2 as pb

_USUAL_EMS = (1000, 1024, 2048, 2000, 256, 512, 4096)


@dataclass(frozen=True)
class Difference:
    """Changes that are edits, unless the font shows that they were made to all of it."""

    move: Move | None = None
    vertical: Mapping[str, Any] = field(default_factory=dict)  # the metrics that are new
    new_anchors: frozenset[str] = frozenset()
    by_hash: bool = False  # the record does not say what the vertical metrics were


def vertical_of(glyph: Glyph) -> dict[str, Any]:
    return {"height": glyph.height, "origin": glyph.lib.get(drawing.VERTICAL_ORIGIN)}


def closed_outline(glyph: Glyph) -> pb.Drawing | None:
    """None unless the glyph has closed contours and nothing else, as a generated one does."""
    found = None if glyph.components else drawing.read(glyph, None)
    return found if found and len(found.contours) == len(glyph) else None


def difference(
    glyph: Glyph, record: Mapping[str, Any], em: float | None, unicodes: list[int]
) -> Difference | None:
    """None if the glyph was edited, or may have been."""
    if not record or not (outline := closed_outline(glyph)):
        return None
    encoded = not is_colour_layer(record)
    if "written" not in record:
        hashes = [record["hash"], *record.get("earlier", [])]
        return _by_hash(glyph, outline, record, hashes, em) if unicodes or not encoded else None
    written = Written.unpacked(record["written"])
    if not written or written.hash != record["hash"]:
        return None
    if encoded and sorted(unicodes) != written.unicodes:
        return None
    rings = rings_of(outline)
    for move, to_prove in _moves(written, rings, glyph.width, em):
        same_advance = _advance_moved(written.advance, glyph.width, move)
        if same_advance and same_outline(written.contours, rings, move):
            return _beside_the_outline(glyph, written, move, to_prove)
    earlier = [each for each in record.get("earlier", []) if each != written.hash]
    return _by_hash(glyph, outline, record, earlier, None) if earlier else None


def _moves(
    written: Written, rings: list[Ring], advance: float, em: float | None
) -> Iterator[tuple[Move, bool]]:
    """Each with whether the font must yet show that it was made to all glyphs."""
    yield Move(), False
    if em and written.em and em != written.em:
        yield Move(em / written.em), False
    dx, dy = (
        min(min(ring[axis::3]) for ring in rings) - min(min(r[axis::3]) for r in written.contours)
        for axis in (0, 1)
    )
    yield Move(1, dx, dy, advance - written.advance), True


def _beside_the_outline(
    glyph: Glyph, written: Written, move: Move, to_prove: bool
) -> Difference | None:
    anchors = anchors_of(glyph)
    if not _anchors_stayed(written.anchors, anchors, move):
        return None
    then = {"height": written.height, "origin": written.origin}
    vertical = {
        key: now
        for key, now in vertical_of(glyph).items()
        if not _metric_stayed(then[key], now, move)
    }
    new_anchors = frozenset(anchors.keys() - written.anchors.keys())
    return Difference(move if to_prove else None, vertical, new_anchors)


def _by_hash(
    glyph: Glyph,
    outline: pb.Drawing,
    record: Mapping[str, Any],
    hashes: list[str],
    em: float | None,
) -> Difference | None:
    """For a record of release 0.1, and for an outline that an undo has brought back."""
    scalings = [Move(em / then) for then in _USUAL_EMS if then != em] if em else []
    move = next((m for m in (Move(), *scalings) if _had_hash(outline, m, hashes)), None)
    anchors, placed = anchors_of(glyph), record.get("anchors", {})
    if not move or not _anchors_stayed(placed, anchors, move) or not is_wound_as_written(outline):
        return None
    vertical, new_anchors = vertical_of(glyph), frozenset(anchors.keys() - placed.keys())
    if placeholder := record.get("placeholder"):
        origin = placeholder["lib"].get(drawing.VERTICAL_ORIGIN)
        kept = {"height": placeholder["height"] or None, "origin": origin}
        vertical = {
            key: now
            for key, now in vertical.items()
            if kept[key] is None or not _metric_stayed(kept[key], now, move)
        }
        new_anchors = frozenset()  # they may have been the placeholder's
    return Difference(None if move == Move() else move, vertical, new_anchors, by_hash=True)


def _had_hash(outline: pb.Drawing, move: Move, hashes: list[str]) -> bool:
    if move == Move():
        return drawing.fingerprint(outline) in hashes
    before = move.undone(outline)
    return (
        drawing.fingerprint(before) in hashes
        and _advance_moved(before.advance, outline.advance, move)
        and same_outline(rings_of(before), rings_of(outline), move)
    )


def _near(expected: float, found: float, move: Move) -> bool:
    return abs(expected - found) <= move.tolerance


def _advance_moved(then: float, now: float, move: Move) -> bool:
    """FontForge rounds a scaled advance down."""
    expected = then * move.scale + move.widening
    return _near(expected, now, move) or (move.scale != 1 and now == int(expected))


def _metric_stayed(then: float | None, now: Any, move: Move) -> bool:
    """Not every tool that scales a font scales its vertical metrics too."""
    if then is None or not isinstance(now, int | float):
        return then is None and now is None
    return _near(then, now, Move()) or _advance_moved(then, now, Move(move.scale))


def _anchors_stayed(then: Mapping[str, Point], now: Mapping[str, Point], move: Move) -> bool:
    def stayed(name: str, how: Move) -> bool:
        return name in now and all(map(_near, how.point(*then[name]), now[name], (how, how)))

    return any(all(stayed(name, how) for name in then) for how in (move, Move()))

"""What provenance says of how good a glyph is: its confidence, and the places of its faults."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from fontTools.misc.arrayTools import calcBounds

from glyphfill.contract import stored
from glyphfill.contract.charsets import has_critic
from glyphfill.contract.faults import Fault
from glyphfill.state.drawing import points_in
from glyphfill.v1 import glyphfill_pb2 as pb

FAULTS = "faults"  # a key of the record. Without it, the confidence is not the critic's.
BOUNDS = "bounds"  # and another: of the outline that those places were found in
UNSCORED = "unscored"  # a fault that is shown, but never stored
_FAULT = {"kind": str, "x": float, "y": float, "master": stored.is_count}
_OTHER_SCRIPT = "script"

Record = Mapping[str, Any]


def faults_in(glyph: pb.Glyph) -> list[Fault]:
    return [Fault(each.kind, each.x, each.y, each.master) for each in glyph.faults]


def critic_fields(glyph: pb.Glyph, outline: pb.Drawing) -> dict[str, Any]:
    """For the record of the master that has this outline."""
    bounds = {BOUNDS: list(map(round, calcBounds(points_in(outline))))} if glyph.faults else {}
    return {FAULTS: list(map(asdict, faults_in(glyph)))} | bounds


def is_unscored(char: str, record: Record) -> bool:
    """Whether its confidence is an earlier release's, which meant only spelling."""
    return bool(record) and not isinstance(record.get(FAULTS), list) and has_critic(char)


def trusted(char: str, record: Record) -> Record:
    """A record to show. One that still lacks its score is as doubtful as can be."""
    if is_unscored(char, record):
        return {**record, "confidence": 0, "doubtful": True, "fault": UNSCORED}
    return record


def with_score(record: Record, score: pb.Glyph, outline: pb.Drawing) -> dict[str, Any]:
    # An outline does not show that its ink or its style was borrowed, so that doubt must stay.
    borrowed = record.get("doubtful") and record.get("fault", _OTHER_SCRIPT) == _OTHER_SCRIPT
    new = dict(record)
    if not (borrowed and record.get("confidence", 0) < score.confidence):
        new.pop("fault", None)
        new |= {"confidence": round(score.confidence, 2), "doubtful": score.doubtful}
        new |= {"fault": score.fault} if score.fault else {}
    return new | critic_fields(score, outline)


def stored_faults(record: Record) -> list[Fault]:
    """Of all masters, where they were when the glyph was scored."""
    found = record.get(FAULTS)
    sound = [each for each in found if stored.fits(each, _FAULT)] if isinstance(found, list) else []
    return [Fault(each["kind"], each["x"], each["y"], each["master"]) for each in sound]


def followed(fault: Fault, record: Record, outline: pb.Drawing) -> Fault:
    """Where it is now, after the whole font has been scaled or moved."""
    then, now = record.get(BOUNDS), calcBounds(points_in(outline))
    if not stored.fits(then, (float,) * 4):
        return fault
    assert then

    def along(axis: int, value: float) -> int:
        share = (value - then[axis]) / max(then[axis + 2] - then[axis], 1)
        return round(now[axis] + share * (now[axis + 2] - now[axis]))

    return Fault(fault.kind, along(0, fault.x), along(1, fault.y), fault.master)

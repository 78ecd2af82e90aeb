"""What a generated glyph's provenance says of it, in the form that is shown."""

from typing import Any

from glyphfill.contract import stored
from glyphfill.contract.charsets import char_of
from glyphfill.contract.faults import Fault
from glyphfill.state.provenance import State
from glyphfill.state.scores import Record, followed, stored_faults
from glyphfill.state.survey import Slot

_PIECE = {"source": str, "contours": [int]}


def faults_of(slot: Slot) -> list[Fault]:
    """Where they are now, in the masters that the designer has not edited."""
    return [
        followed(fault, entry.record, entry.outline)
        for master, entry in enumerate(slot.entries)
        if entry and entry.state is State.GENERATED
        for fault in stored_faults(entry.record)
        if fault.master == master
    ]


def fault_kinds(record: Record) -> list[str]:
    """With the stroke check's finding, which has no place."""
    kinds = [record.get("fault"), *(fault.kind for fault in stored_faults(record))]
    return list(dict.fromkeys(filter(None, kinds)))


def pieces_of(record: Record) -> list[dict[str, Any]]:
    return record["pieces"] if stored.fits(record.get("pieces"), [_PIECE]) else []


def sources_of(record: Record) -> str:
    """The first records named only the references that were looked at."""
    looked_at = (char_of(str(code)) or "" for code in record.get("references", {}))
    return record.get("sources", "".join(looked_at))

"""Tell what the designer did from how two surveys of the font differ."""

from collections.abc import Iterator, Sequence, Set

from glyphfill.state import drawing
from glyphfill.state.drawing import Point
from glyphfill.state.notes import CORRECTED, Change, Notes
from glyphfill.state.provenance import State
from glyphfill.state.survey import Slot, Survey
from glyphfill.v1 import glyphfill_pb2 as pb

_BY_HAND = 5  # glyphs that a designer may well correct between two saves, however small the font


def is_inked(slot: Slot | None) -> bool:
    return slot is not None and all(entry and entry.inked for entry in slot.entries)


def dropped_by_stale_editor(gone: Set[str], font: Survey, notes: Notes) -> set[str]:
    """An editor that has not reloaded saves without the latest batches, and all of each."""

    def dropped(char: str) -> bool:
        # A glyph that was emptied by hand still has our record.
        entries = font.slots[char].entries if char in font.slots else ()
        return char in gone and not any(entry and entry.record for entry in entries)

    lost: set[str] = set()
    for batch in reversed(notes.batches):
        ours = {char for char in batch if char in gone or font.state(char) is State.GENERATED}
        if all(map(dropped, ours)):
            lost |= ours
        elif any(map(dropped, ours)):
            return set()  # a selection, which has no regard for batches
        else:
            break
    return lost if len(lost) > 1 else set()


def _points(outline: pb.Drawing) -> set[Point]:
    return set(drawing.points_in(outline))


def _shape(points: set[Point]) -> set[Point]:
    left, low = min(points, default=(0, 0))
    return {(round(x - left), round(y - low)) for x, y in points}


def _flat(points: set[Point]) -> list[float]:
    return [value for point in sorted(points) for value in point]


def edits_to(char: str, then: Slot | None, now: Slot) -> Iterator[tuple[Change, bool]]:
    """Each with whether it is a correction. Moving a whole glyph corrects none of its parts."""
    if then is None or len(then.entries) != len(now.entries) or not is_inked(then):
        yield Change(char), False
        return
    for master, (old, new) in enumerate(zip(then.entries, now.reference, strict=True)):
        before, after = _points(old.outline) if old else set(), _points(new)
        if after and (moved := after - before or before - after):
            yield Change(char, master, _flat(moved)), _shape(before) != _shape(after)


def edits_while_away(font: Survey, notes: Notes) -> Iterator[tuple[Change, bool]]:
    """Only checksums tell of these, so a contour counts as changed all over."""
    for char, drawings in font.references.items() if notes.seen else ():
        if len(seen := notes.seen.get(char, ())) != len(drawings):
            yield Change(char), False
            continue
        for master, (outline, then) in enumerate(zip(drawings, seen, strict=True)):
            now = zip(outline.contours, drawing.checksums(outline).split(), strict=True)
            if changed := [contour for contour, checksum in now if checksum not in then]:
                points = _flat(_points(pb.Drawing(contours=changed)))
                yield Change(char, master, points), len(changed) < len(outline.contours)


def corrections_among(edits: Sequence[tuple[Change, bool]], font: Survey) -> list[Change]:
    """A change to most references at once, such as a new units per em, corrects no component."""
    found = [change for change, corrects in edits if corrects]
    changed = len({change.char for change, _ in edits if change.coordinates})
    return [] if changed > max(len(font.references) / 2, _BY_HAND) else found


def corrections_while_away(font: Survey, notes: Notes) -> list[Change]:
    """Those that the record lacks."""
    known = notes.record.get(CORRECTED)
    found = corrections_among(list(edits_while_away(font, notes)), font)
    return [change for change in found if change.decision(notes.em)[0] not in known]

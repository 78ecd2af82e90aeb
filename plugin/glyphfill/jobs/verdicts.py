"""What each verdict does to a glyph, and giving it again where a stale save has undone it."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from ufoLib2.objects import Glyph

from glyphfill.colour.colours import Colours
from glyphfill.fonts.family import Family
from glyphfill.fonts.mentions import Mentions
from glyphfill.fonts.snapshots import redraw_as, snapshot_of
from glyphfill.fonts.store import Glyphs
from glyphfill.state import kept
from glyphfill.state.notes import VERDICT, Judgement, Notes, key_of
from glyphfill.state.provenance import (
    State,
    Verdict,
    adopt,
    has_record,
    is_empty,
    mark,
    record_of,
    take_back,
)
from glyphfill.state.record import Decisions
from glyphfill.state.survey import Slot, Survey

NamedEdit = Callable[[str, Glyphs], bool]

CHANGED = "changed in the font meanwhile"
IN_USE = "another glyph uses it as a component"
IN_SPARSE = "drawn in a sparse master too, which must match it"
PARTLY_DRAWN = "drawn or edited in one of its masters"
COLOURED = "coloured; remove it, and fill with --colour and another --seed"
NO_OTHER = "these references give no other variant"
JUDGED = "picked or marked to be mended by you"
_AT_ONCE = 500


def why_kept(font: Survey, slot: Slot, named: bool = False, colouring: bool = False) -> str | None:
    """Why a generated glyph is not to be drawn again."""
    reasons = {
        IN_USE: slot.name in font.bases,
        IN_SPARSE: slot.name in font.sparse,
        COLOURED: "colour" in slot.record and not colouring,  # it would part from its colours
        JUDGED: bool(slot.verdict) and not named,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


class Judging:
    """An edit that gives one verdict, and gathers what the record must say of it."""

    def __init__(self, family: Family, verdict: Verdict) -> None:
        self.family, self.verdict = family, verdict
        self.hashes: dict[str, list[str]] = {}  # by name
        self.copies: dict[str, Any] = {}
        self.unedited: dict[str, list[str]] = {}  # the hash in each master

    def __call__(self, name: str, glyphs: Glyphs) -> bool:
        marked = [g for g in glyphs if g is not None and not is_empty(g) and has_record(g)]
        record = record_of(marked[0]) if marked else {}
        # In an editor, a glyph goes back only because the designer has used the editor's undo.
        if record and not self.family.is_in_editor:
            self.hashes[name] = [record["hash"], *record.get("earlier", [])]
            if record.get("earlier") and set(self.family.states(glyphs)) == {State.GENERATED}:
                self.copies[name] = [snapshot_of(glyph) for glyph in marked]
        slot = self.family.slot(name) if self.verdict is Verdict.ACCEPTED else None
        if slot and slot.state is State.GENERATED:
            self.unedited[name] = [entry.hash for entry in slot.having(State.GENERATED)]
        for glyph in marked:
            _give(self.verdict, glyph)
        return bool(marked)

    def decisions(self, names: Mapping[str, str]) -> Decisions:
        """`names` has the glyphs that were changed, by character."""
        copies = {name: self.copies[name] for name in names.values() if name in self.copies}
        file = kept.keep(copies) if copies else ""
        return {
            VERDICT: {
                key_of(char): Judgement(
                    self.verdict,
                    self.hashes.get(name, []),
                    file if name in copies else "",
                    self.unedited.get(name, ()),
                    self.family.surveyor.ems[0],
                ).decision()
                for char, name in names.items()
            }
        }


def _give(verdict: Verdict, glyph: Glyph) -> None:
    if verdict is Verdict.ACCEPTED:
        adopt(glyph)
    else:
        mark(glyph, verdict)


def removing(family: Family, mentions: Mentions, name: str, glyphs: Glyphs) -> bool:
    states = family.states(glyphs)
    if State.DRAWN in states:
        return False
    emptied = [None if g is None else Glyph(name, g.width, g.height, g.unicodes) for g in glyphs]
    for number, glyph in enumerate(glyphs):
        if glyph is not None and states[number] is State.GENERATED:
            glyphs[number] = take_back(glyph)
    # The font would not build without a glyph that its features name, or that only some masters
    # have. So it stays as a placeholder.
    if name in mentions or any(glyph is not None for glyph in glyphs):
        glyphs[:] = [
            empty if glyph is None else glyph for glyph, empty in zip(glyphs, emptied, strict=True)
        ]
    return State.GENERATED in states


def change(
    family: Family,
    chosen: Mapping[str, Slot],
    edit: NamedEdit,
    changed: list[str],
    colours: Colours | None = None,
    how: Callable[[Glyph], Glyph | None] = adopt,
) -> None:
    """Adds to `changed` as it goes, so that a caller who is interrupted knows what was done.

    `how` is what happens to the glyphs' colour layers.
    """
    chars = list(chosen)
    if chars:
        family.store.begin()
    for start in range(0, len(chars), _AT_ONCE):
        some = chars[start : start + _AT_ONCE]
        done = family.edit({chosen[c].name: partial(edit, chosen[c].name) for c in some})
        landed = [char for char in some if chosen[char].name in done]
        changed += landed
        if colours:
            colours.follow([chosen[char] for char in landed], how)


def uphold(family: Family, font: Survey, notes: Notes, colours: Colours | None = None) -> list[str]:
    """Returns the characters whose verdict or deletion a stale save had undone.

    Only untouched generated glyphs are changed.
    """

    def is_free(char: str) -> bool:
        slot = font.slots.get(char)
        if not slot or slot.state is not State.GENERATED:
            return False
        return bool(colours) or "colour" not in slot.record

    upheld: list[str] = []
    back = {
        char: font.slots[char]
        for char in notes.deleted_on_disk
        if is_free(char) and not font.is_built_on(char)
    }
    if back:
        edit = partial(removing, family, Mentions(family.store.font_data.mentions()))
        change(family, back, edit, upheld, colours, take_back)

    find = cache(kept.find)
    undone = {
        char: judgement
        for char, judgement in notes.verdicts.items()
        if is_free(char) and char not in back and _is_undone(judgement, font, char, find)
    }
    for verdict in Verdict:
        chosen = {char: font.slots[char] for char in undone if undone[char].verdict is verdict}
        judgements = {slot.name: undone[char] for char, slot in chosen.items()}
        edit = partial(_give_again, family, judgements, find)
        change(family, chosen, edit, upheld, colours if verdict is Verdict.ACCEPTED else None)
    return upheld


def _is_undone(
    judgement: Judgement, font: Survey, char: str, find: Callable[[str], dict[str, Any]]
) -> bool:
    slot = font.slots[char]
    if judgement.hashes[:1] == [slot.record["hash"]]:
        return slot.verdict != judgement.verdict
    is_older = slot.record["hash"] in judgement.hashes and not font.is_built_on(char)
    return is_older and len(find(judgement.kept).get(slot.name, ())) == font.masters


def _give_again(
    family: Family,
    judgements: Mapping[str, Judgement],
    find: Callable[[str], dict[str, Any]],
    name: str,
    glyphs: Glyphs,
) -> bool:
    judgement, present = judgements[name], [glyph for glyph in glyphs if glyph is not None]
    if set(family.states(glyphs)) != {State.GENERATED}:
        return False
    if (found := record_of(present[0])["hash"]) not in judgement.hashes:
        return False
    if found != judgement.hashes[0]:
        for glyph, shot in zip(present, find(judgement.kept)[name], strict=True):
            redraw_as(glyph, shot)
    for glyph in present:
        _give(judgement.verdict, glyph)
    return True

"""Adopt generated glyphs, take them back, or have them drawn another way."""

from collections.abc import Callable, Sequence
from functools import partial

from ufoLib2.objects import Glyph

from glyphfill.colour.colours import Colours
from glyphfill.fonts.family import Family
from glyphfill.fonts.mentions import Mentions
from glyphfill.fonts.store import Glyphs
from glyphfill.jobs.job import Job, OnProgress, by_seed
from glyphfill.jobs.report import DOUBTFUL, Report, Review, Skipped
from glyphfill.jobs.request import Request
from glyphfill.jobs.scoring import Scorer
from glyphfill.state.ledger import Ledger
from glyphfill.state.provenance import State, adopt, has_record, is_empty, take_back
from glyphfill.state.scores import is_unscored
from glyphfill.state.survey import Slot, Survey

IN_USE = "another glyph uses it as a component"
_IN_SPARSE = "drawn in a sparse master too, which must match it"
_COLOURED = "coloured; remove it, and fill with --colour and another --seed"
_AT_ONCE = 500
_SEEDS_TRIED = 4
_UNSCORED = "from an earlier release, and it cannot be scored; name it to accept it"
_NOW_DOUBTFUL = "doubtful by its new score; look at it, and accept it again to keep it"


def accept(
    family: Family,
    ledger: Ledger,
    chars: Sequence[str] | None,
    colours: Colours | None = None,
    progress: OnProgress = None,
    selected: bool = False,
) -> Review:
    """Generated glyphs, and edited ones. With no characters named, all but the doubtful.

    Characters that were `selected` in an editor may have been chosen by their mark colours.
    """
    before = font = _surveyed(family, ledger)
    review = Review()
    if (chars is None or selected) and Scorer().update(family, font, progress, chars):
        family.look(())
        font = family.survey()
    chosen = _chosen(font, chars, lambda slot: bool(slot.record) or slot.edited, review.skipped)
    if chars is None:
        unscored = _without_score(font)
        _leave(chosen, lambda slot: slot.name in unscored, _UNSCORED, review.skipped)
        _leave(chosen, _is_doubtful, DOUBTFUL, review.skipped)
    elif selected:
        trusted = {slot.name for slot in before.unscored().values() if not _is_doubtful(slot)}
        _leave(
            chosen, lambda s: s.name in trusted and _is_doubtful(s), _NOW_DOUBTFUL, review.skipped
        )
    _change(family, chosen, _adopt, review, colours, adopt)
    with ledger.editing():
        pass  # the font gets any pages of its record that it has lost
    return review


def remove(
    family: Family, ledger: Ledger, chars: Sequence[str] | None, colours: Colours | None = None
) -> Review:
    """A glyph that is named counts as deleted. With no characters named, all go and none does."""
    font, review = _surveyed(family, ledger), Review()
    chosen = _generated(font, chars, review.skipped)
    _leave_needed(chosen, font, review.skipped)
    # Or the designer's drawing would be left alone in its master, where it breaks the family.
    edited = "drawn or edited in one of its masters"
    _leave(chosen, lambda slot: bool(slot.having(State.DRAWN)), edited, review.skipped)
    edit = partial(_take_back, family, Mentions(family.store.font_data.mentions()))
    try:
        _change(family, chosen, edit, review, colours, take_back)
    finally:
        with ledger.editing() as notes:
            (notes.forget if chars is None else notes.delete)(review.changed)
    return review


def vary(family: Family, ledger: Ledger, request: Request, progress: OnProgress = None) -> Report:
    """Draw generated glyphs again, each with the next seed that gives another outline."""
    family.look()
    report, left = Report(), request.wanted
    for _ in range(_SEEDS_TRIED):
        job = Job(family, ledger, request, progress)
        font, chosen = job.font, _generated(job.font, left, report.skipped)
        _leave_needed(chosen, font, report.skipped)
        _leave(chosen, lambda slot: "colour" in slot.record, _COLOURED, report.skipped)
        for seed, chars in by_seed(font, chosen).items():
            job.draw(chars, (seed + 1) % 2**63)
        family.look(())
        now = family.survey()
        drawn = [glyph.char for glyph in job.report.filled]
        left = [
            char for char in drawn if char in now.slots and now.hashes(char) == font.hashes(char)
        ]
        report.note_how_drawn(job.report)
        report.filled += [glyph for glyph in job.report.filled if glyph.char not in left]
        report.skipped += job.report.skipped
        if not left:
            break
    report.skipped += [
        Skipped(char, "these references give no other variant") for char in left or ()
    ]
    return report


def _surveyed(family: Family, ledger: Ledger) -> Survey:
    family.look()
    ledger.follow(family.store.font_data, font := family.survey())
    return font


def _without_score(font: Survey) -> set[str]:
    """The names of those that no score and no edit speaks for."""
    names = {slot.name for slot in font.unscored().values() if not slot.edited}
    if all(font.slots[char].edited for char in font.references):
        # With none of the designer's own left, the metrics that a fill copied look like edits.
        names |= {
            slot.name
            for char, slot in font.slots.items()
            if all(e and e.difference and is_unscored(char, e.record) for e in slot.entries)
        }
    return names


def _is_doubtful(slot: Slot) -> bool:
    """One that the designer has edited has been looked at."""
    return bool(slot.record.get("doubtful")) and not slot.edited


def _generated(
    font: Survey, chars: Sequence[str] | None, skipped: list[Skipped]
) -> dict[str, Slot]:
    return _chosen(font, chars, lambda slot: bool(slot.record), skipped)


def _chosen(
    font: Survey, chars: Sequence[str] | None, test: Callable[[Slot], bool], skipped: list[Skipped]
) -> dict[str, Slot]:
    if chars is None:
        return font.where(test)
    found = {}
    for char in chars:
        if char in font.slots and test(font.slots[char]):
            found[font.slots[char].name] = char, font.slots[char]
        else:
            drawn = font.state(char) is State.DRAWN
            skipped.append(Skipped(char, "drawn or edited by you" if drawn else "not filled"))
    return dict(found.values())


def _leave(
    chosen: dict[str, Slot], test: Callable[[Slot], bool], reason: str, skipped: list[Skipped]
) -> None:
    for char in [char for char, slot in chosen.items() if test(slot)]:
        del chosen[char]
        skipped.append(Skipped(char, reason))


def _leave_needed(chosen: dict[str, Slot], font: Survey, skipped: list[Skipped]) -> None:
    """Those whose outline the designer has built on."""
    _leave(chosen, lambda slot: slot.name in font.bases, IN_USE, skipped)
    _leave(chosen, lambda slot: slot.name in font.sparse, _IN_SPARSE, skipped)


def _adopt(name: str, glyphs: Glyphs) -> bool:
    marked = [g for g in glyphs if g is not None and not is_empty(g) and has_record(g)]
    for glyph in marked:
        adopt(glyph)
    return bool(marked)


def _take_back(family: Family, mentions: Mentions, name: str, glyphs: Glyphs) -> bool:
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


def _change(
    family: Family,
    chosen: dict[str, Slot],
    edit: Callable[[str, Glyphs], bool],
    review: Review,
    colours: Colours | None,
    how: Callable[[Glyph], Glyph | None],
) -> None:
    chars = list(chosen)
    if chars:
        family.store.begin()
    for start in range(0, len(chars), _AT_ONCE):
        some = chars[start : start + _AT_ONCE]
        done = family.edit({chosen[c].name: partial(edit, chosen[c].name) for c in some})
        if colours:
            colours.follow([chosen[char] for char in some if chosen[char].name in done], how)
        for char in some:
            if chosen[char].name in done:
                review.changed.append(char)
            else:
                review.skipped.append(Skipped(char, "changed in the font meanwhile"))

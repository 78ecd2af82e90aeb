"""Adopt generated glyphs, take them back, or have them drawn another way."""

from collections.abc import Callable, Sequence
from functools import partial

from ufoLib2.objects import Glyph

from glyphfill.colour.colours import Colours
from glyphfill.fonts.family import Family
from glyphfill.fonts.store import Glyphs
from glyphfill.jobs.job import Job, OnProgress, by_seed
from glyphfill.jobs.report import DOUBTFUL, Report, Review, Skipped
from glyphfill.jobs.request import Request
from glyphfill.state.ledger import Ledger
from glyphfill.state.provenance import State, adopt, state_of, take_back
from glyphfill.state.survey import Slot, Survey

IN_USE = "another glyph uses it as a component"
_COLOURED = "coloured; remove it, and fill with --colour and another --seed"
_AT_ONCE = 500
_SEEDS_TRIED = 4


def accept(family: Family, chars: Sequence[str] | None, colours: Colours | None = None) -> Review:
    """With no characters named, all but the doubtful."""
    family.look()
    review = Review()
    chosen = _generated(family.survey(), chars, review.skipped)
    if chars is None:
        _leave(chosen, lambda slot: bool(slot.record.get("doubtful")), DOUBTFUL, review.skipped)
    _change(family, chosen, adopt, review, colours)
    return review


def remove(
    family: Family, ledger: Ledger, chars: Sequence[str] | None, colours: Colours | None = None
) -> Review:
    """A glyph that is named counts as deleted. With no characters named, all go and none does."""
    family.look()
    font, review = family.survey(), Review()
    chosen = _generated(font, chars, review.skipped)
    _leave_bases(chosen, font, review.skipped)
    # Or the designer's drawing would be left alone in its master, where it breaks the family.
    edited = "drawn or edited in one of its masters"
    _leave(chosen, lambda slot: bool(slot.having(State.DRAWN)), edited, review.skipped)
    try:
        _change(family, chosen, take_back, review, colours)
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
        _leave_bases(chosen, font, report.skipped)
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


def _generated(
    font: Survey, chars: Sequence[str] | None, skipped: list[Skipped]
) -> dict[str, Slot]:
    if chars is None:
        return font.generated()
    found = {}
    for char in chars:
        if char in font.slots and font.slots[char].record:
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


def _leave_bases(chosen: dict[str, Slot], font: Survey, skipped: list[Skipped]) -> None:
    _leave(chosen, lambda slot: slot.name in font.bases, IN_USE, skipped)


def _change(
    family: Family,
    chosen: dict[str, Slot],
    how: Callable[[Glyph], Glyph | None],
    review: Review,
    colours: Colours | None,
) -> None:
    def edit(slot: Slot, glyphs: Glyphs) -> bool:
        states = [None if glyph is None else state_of(glyph) for glyph in glyphs]
        if how is take_back and State.DRAWN in states:
            return False
        for number, glyph in enumerate(glyphs):
            if glyph is not None and states[number] is State.GENERATED:
                glyphs[number] = how(glyph)
        # A glyph that one master keeps must stay in the default master, if only as a placeholder.
        if glyphs[0] is None and any(glyph is not None for glyph in glyphs):
            kept = next(glyph for glyph in glyphs if glyph is not None)
            glyphs[0] = Glyph(slot.name, kept.width, kept.height, kept.unicodes)
        return State.GENERATED in states

    chars = list(chosen)
    if chars:
        family.store.begin()
    for start in range(0, len(chars), _AT_ONCE):
        some = chars[start : start + _AT_ONCE]
        done = family.edit({chosen[char].name: partial(edit, chosen[char]) for char in some})
        if colours:
            colours.follow([chosen[char] for char in some if chosen[char].name in done], how)
        for char in some:
            if chosen[char].name in done:
                review.changed.append(char)
            else:
                review.skipped.append(Skipped(char, "changed in the font meanwhile"))

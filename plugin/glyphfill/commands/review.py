"""Adopt generated glyphs, take them back, or have them drawn another way."""

from collections.abc import Callable, Sequence
from functools import partial

from glyphfill.colour.colours import Colours
from glyphfill.fonts.family import Family
from glyphfill.fonts.mentions import Mentions
from glyphfill.jobs.job import Job, OnProgress, by_seed
from glyphfill.jobs.report import DOUBTFUL, Report, Review, Skipped
from glyphfill.jobs.request import Request
from glyphfill.jobs.scoring import Scorer
from glyphfill.jobs.verdicts import (
    CHANGED,
    COLOURED,
    IN_SPARSE,
    IN_USE,
    NO_OTHER,
    PARTLY_DRAWN,
    Judging,
    change,
    removing,
    uphold,
)
from glyphfill.state.ledger import Ledger
from glyphfill.state.provenance import State, Verdict, take_back
from glyphfill.state.scores import is_unscored
from glyphfill.state.survey import Slot, Survey

_TO_MEND = "marked to be mended; name it to accept it"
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
    before = font = _surveyed(family, ledger, colours)
    review = Review()
    if (chars is None or selected) and Scorer().update(family, font, progress, chars):
        family.look(())
        font = family.survey()
    chosen = _chosen(font, chars, lambda slot: bool(slot.record) or slot.edited, review.skipped)
    if chars is None:
        unscored = _without_score(font)
        _leave(chosen, lambda slot: slot.name in unscored, _UNSCORED, review.skipped)
        _leave(chosen, _is_to_mend, _TO_MEND, review.skipped)
        _leave(chosen, _is_doubtful, DOUBTFUL, review.skipped)
    elif selected:
        trusted = {slot.name for slot in before.unscored().values() if not _is_doubtful(slot)}
        _leave(
            chosen, lambda s: s.name in trusted and _is_doubtful(s), _NOW_DOUBTFUL, review.skipped
        )
    accepting = Judging(family, Verdict.ACCEPTED)
    try:
        change(family, chosen, accepting, review.changed, colours)
    finally:
        with ledger.editing() as notes:
            notes.decide(accepting.decisions({char: chosen[char].name for char in review.changed}))
    return _with_the_rest(review, chosen)


def remove(
    family: Family, ledger: Ledger, chars: Sequence[str] | None, colours: Colours | None = None
) -> Review:
    """A glyph that is named counts as deleted. With no characters named, all go and none does."""
    font, review = _surveyed(family, ledger, colours), Review()
    chosen = _generated(font, chars, review.skipped)
    _leave_needed(chosen, font, review.skipped)
    # Or the designer's drawing would be left alone in its master, where it breaks the family.
    _leave(chosen, lambda slot: bool(slot.having(State.DRAWN)), PARTLY_DRAWN, review.skipped)
    edit = partial(removing, family, Mentions(family.store.font_data.mentions()))
    try:
        change(family, chosen, edit, review.changed, colours, take_back)
    finally:
        with ledger.editing() as notes:
            if chars is None:
                notes.forget(review.changed)
            else:
                notes.delete(review.changed, family.is_in_editor)
    return _with_the_rest(review, chosen)


def vary(family: Family, ledger: Ledger, request: Request, progress: OnProgress = None) -> Report:
    """Draw generated glyphs again, each with the next seed that gives another outline."""
    family.look()
    report, left = Report(), request.wanted
    for _ in range(_SEEDS_TRIED):
        job = Job(family, ledger, request, progress)
        font, chosen = job.font, _generated(job.font, left, report.skipped)
        _leave_needed(chosen, font, report.skipped)
        _leave(chosen, lambda slot: "colour" in slot.record, COLOURED, report.skipped)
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
    report.skipped += [Skipped(char, NO_OTHER) for char in left or ()]
    return report


def _surveyed(family: Family, ledger: Ledger, colours: Colours | None) -> Survey:
    family.look()
    ledger.follow(family.store.font_data, font := family.survey())
    if uphold(family, font, ledger.read(), colours):
        family.look(())
        return family.survey()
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


def _with_the_rest(review: Review, chosen: dict[str, Slot]) -> Review:
    changed = set(review.changed)
    review.skipped += [Skipped(char, CHANGED) for char in chosen if char not in changed]
    return review


def _is_to_mend(slot: Slot) -> bool:
    return slot.verdict == Verdict.MEND and not slot.edited


def _is_doubtful(slot: Slot) -> bool:
    """One that the designer has edited or picked has been looked at."""
    return bool(slot.record.get("doubtful")) and not slot.edited and not slot.verdict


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
    _leave(chosen, lambda slot: slot.name in font.sparse, IN_SPARSE, skipped)

"""Prefer one glyph's drawing of a component, or borrow nothing from some glyphs."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from glyphfill.contract.errors import InputError
from glyphfill.jobs.job import Job, filled
from glyphfill.jobs.report import Skipped, Steering
from glyphfill.jobs.verdicts import why_kept
from glyphfill.jobs.wanted import characters
from glyphfill.state.notes import AVOIDED, PREFERRED, Notes, key_of
from glyphfill.state.provenance import Result, State
from glyphfill.state.record import Decisions
from glyphfill.state.survey import Survey
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.characters.components import within
from glyphfill_daemon.characters.familiar import familiar_components

# The options of a fill that also bear on drawing a glyph again.
REDRAW_OPTIONS = ("effort", "outlines", "steps", "resolution", "engine", "content_font")


class Wish(Protocol):
    """What the designer asks for."""

    def decisions(self, font: Survey, notes: Notes) -> Decisions:
        """Raises if it cannot be had in this font."""

    def concerns(self, char: str, record: Mapping[str, Any], notes: Notes) -> bool:
        """Whether a generated glyph may change. `notes` are as they were before the wish."""

    def is_met_by(self, glyph: pb.Glyph) -> bool:
        """Whether a new drawing differs because of the wish, and not for some other reason."""


@dataclass(frozen=True)
class Prefer:
    """With `clear`, no source means every source of the component."""

    component: str
    source: str
    clear: bool = False

    @classmethod
    def of(cls, component: str | None, source: str | None, clear: bool = False) -> "Prefer":
        """A radical may be typed as its symbol, such as ⾨ for 門."""
        named = _one(component, "component")
        named = unicodedata.normalize("NFKC", named) if "⺀" <= named <= "⿕" else named
        return cls(
            named, "" if clear and not source else _one(source, "glyph to take it from"), clear
        )

    def _cleared(self, notes: Notes) -> list[str]:
        sources = (each.source for each in notes.preferred if each.component == self.component)
        return [source for source in sources if self.source in ("", source)]

    def decisions(self, font: Survey, notes: Notes) -> Decisions:
        component, source = self.component, self.source
        if self.clear:
            if not (sources := self._cleared(notes)):
                raise InputError(
                    f"No such drawing of {component} is preferred. Nothing was cleared."
                )
            return {PREFERRED: dict.fromkeys(key_of(component, each) for each in sources)}
        if component not in within(source):
            others = " ".join(familiar_components(source) or source)
            raise InputError(f"{source} has no component {component}. Choose from {others}.")
        _check_drawn(font, source)
        if source in notes.avoided:
            raise InputError(f"{source} is avoided. Clear that first.")
        return {PREFERRED: {key_of(component, source): True}}

    def concerns(self, char: str, record: Mapping[str, Any], notes: Notes) -> bool:
        if self.component not in within(char):
            return False
        return not self.clear or any(s in record.get("sources", "") for s in self._cleared(notes))

    def is_met_by(self, glyph: pb.Glyph) -> bool:
        taken = (chr(each.component) for each in glyph.pieces if chr(each.source) == self.source)
        return self.clear or any(self.component in within(name) for name in taken)


@dataclass(frozen=True)
class Avoid:
    """With `clear`, no characters means all that are avoided."""

    chars: str
    clear: bool = False

    @classmethod
    def of(cls, text: str | None, clear: bool = False) -> "Avoid":
        if not (chars := "".join(characters(text, ()) or ())) and not clear:
            raise InputError("Name the glyphs to avoid.")
        return cls(chars, clear)

    def decisions(self, font: Survey, notes: Notes) -> Decisions:
        if self.clear:
            if not (cleared := set(self.chars or notes.avoided) & set(notes.avoided)):
                raise InputError("No such glyph is avoided. Nothing was cleared.")
            return {AVOIDED: dict.fromkeys(map(key_of, sorted(cleared)))}
        for char in self.chars:
            _check_drawn(font, char)
        if font.references.keys() <= {*self.chars, *notes.avoided}:
            raise InputError("That would leave no glyph to borrow from. Avoid fewer.")
        return {AVOIDED: dict.fromkeys(map(key_of, self.chars), True)}

    def concerns(self, char: str, record: Mapping[str, Any], notes: Notes) -> bool:
        if not self.clear:
            return any(source in self.chars for source in record.get("sources", ""))
        freed = self.chars or notes.avoided
        return any(not within(char).isdisjoint(s + familiar_components(s)) for s in freed)

    def is_met_by(self, glyph: pb.Glyph) -> bool:
        return True


def _one(text: str | None, what: str) -> str:
    if len(found := characters(text, ()) or []) != 1:
        raise InputError(f"Name the {what} with one character, as in --component 門 --from 間.")
    return found[0]


def _check_drawn(font: Survey, char: str) -> None:
    if char not in font.references:
        generated = font.state(char) is State.GENERATED
        raise InputError(
            f"{char} is generated, and only your own glyphs are borrowed from. Accept it first."
            if generated
            else f"{char} is not drawn in the font. Name one of your own glyphs."
        )


@dataclass(frozen=True)
class Proposal:
    """What a wish would change."""

    decisions: Decisions
    results: list[Result]
    skipped: list[Skipped]


def propose(job: Job, wish: Wish) -> Proposal:
    """Touches neither the font nor the ledger. The job's own notes take the wish."""
    font, chars, skipped = job.font, [], []
    decisions = wish.decisions(font, job.notes)
    for char, slot in font.generated().items():
        if slot.state is State.GENERATED and wish.concerns(char, slot.record, job.notes):
            if reason := why_kept(font, slot):
                skipped.append(Skipped(char, reason))
            else:
                chars.append(char)
    job.notes.decide(decisions)
    drawn = job.propose(chars, seed=0) if chars else []
    if isinstance(wish, Prefer) and not wish.clear:
        _check_used(job, wish.source)
    met = (each for each in drawn if wish.is_met_by(each.glyph))
    results = [each for each in met if each.checksums != font.slots[each.char].checksums]
    unmet = (each.char for each in drawn if not wish.is_met_by(each.glyph))
    skipped += [Skipped(char, "the preferred drawing does not fit there") for char in unmet]
    return Proposal(decisions, results, skipped + job.report.skipped)


def _check_used(job: Job, source: str) -> None:
    for left in job.report.left_out:
        if left.char == source:
            raise InputError(f"Nothing is taken from {source}: {left.reason}. Correct it first.")


def steer(
    jobs: Sequence[Job], wish: Wish, show: Callable[[list[str]], object] = lambda chars: None
) -> Steering:
    """In each family of a font. `show` is given what will change, before anything does."""
    proposals = [propose(job, wish) for job in jobs]
    done = Steering(dry_run=jobs[0].request.dry_run)
    coming = list(dict.fromkeys(each.char for p in proposals for each in p.results))
    if coming and not done.dry_run:
        show(coming)
    for job, proposal in zip(jobs, proposals, strict=True):
        done.skipped += proposal.skipped
        if done.dry_run:
            done.redrawn += [filled(job.font.name_for(r.char), r) for r in proposal.results]
            continue
        job.family.store.begin()
        with job.ledger.editing() as notes:
            notes.decide(proposal.decisions)
        job.report.skipped.clear()
        if proposal.results:
            job.land(proposal.results)
        done.redrawn += job.report.filled
        done.skipped += job.report.skipped
    done.redrawn = list({glyph.char: glyph for glyph in done.redrawn}.values())
    done.skipped = list(dict.fromkeys(done.skipped))
    return done

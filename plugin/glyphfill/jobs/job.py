"""One fill, from any kind of font to the daemon and back."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from glyphfill.colour.colours import Colours
from glyphfill.contract import charsets
from glyphfill.contract.errors import InputError
from glyphfill.fonts.family import Family
from glyphfill.jobs import client
from glyphfill.jobs.region import RegionChoice
from glyphfill.jobs.report import Filled, Progress, Report, Skipped, Stage
from glyphfill.jobs.request import Request
from glyphfill.state import drawing
from glyphfill.state.ledger import Ledger
from glyphfill.state.notes import Change
from glyphfill.state.provenance import Result, State
from glyphfill.state.scores import faults_in
from glyphfill.state.survey import Survey
from glyphfill.v1 import glyphfill_pb2 as pb

OnProgress = Callable[[Progress], object] | None

TOUCHED = "changed in the font during the fill"
DELETED = "deleted by you; name it to have it back"
STRAY = "nothing but a stray point or line; delete that, and fill again"
PRESENT = {State.DRAWN: "already drawn", State.GENERATED: "already filled"}
_STAGES: dict[int, Stage] = {
    pb.Progress.STAGE_STUDYING: "studying",
    pb.Progress.STAGE_DRAWING: "drawing",
    pb.Progress.STAGE_LEARNING: "learning",
    pb.Progress.STAGE_SCORING: "scoring",
}
_BATCH_S = 2.0
_WRITING = 0.2  # the most of the time that may go to rewriting a font that is one large file


def run(
    family: Family,
    ledger: Ledger,
    request: Request,
    progress: OnProgress = None,
    colours: Colours | None = None,
) -> Report:
    family.look()
    job = Job(family, ledger, request, progress, colours)
    job.draw(_to_draw(job))
    return job.report


def coming(family: Family, ledger: Ledger, request: Request) -> dict[str, str]:
    """The most that `run` would draw: the character of each glyph, by name."""
    family.look()
    job = Job(family, ledger, request)
    return {job.font.name_for(char): char for char in _to_draw(job) if charsets.script_of(char)}


def _to_draw(job: "Job") -> list[str]:
    return job.missing(set(job.ledger.read().deleted) - job.request.named)


def references_of(font: Survey, colours: Colours | None = None) -> Iterator[pb.Reference]:
    plain = [pb.Reference(code_point=ord(c), drawings=each) for c, each in font.references.items()]
    return iter(colours.added_to(plain, font) if colours else plain)


def progress_of(now: pb.Progress) -> Progress:
    return Progress(_STAGES[now.stage], now.done, now.total)


def by_seed(font: Survey, chars: Iterable[str]) -> dict[int, list[str]]:
    groups = defaultdict(list)
    for char in chars:
        groups[int(font.slots[char].record.get("seed", 0))].append(char)
    return groups


@dataclass
class Job:
    """Draws from the font as it was at the family's last look."""

    family: Family
    ledger: Ledger
    request: Request
    progress: OnProgress = None
    colours: Colours | None = None
    report: Report = field(default_factory=Report)

    def __post_init__(self) -> None:
        self.font = font = self.family.survey()
        self.ledger.follow(self.family.store.font_data, font, writing=not self.request.dry_run)
        chosen = self.request.references
        if chosen is not None:
            font.references = {c: each for c, each in font.references.items() if c in chosen}
            if not font.references:
                raise InputError("None of the chosen references is drawn in the font. Name others.")
        self.family.check_masters(font)
        self.given = RegionChoice.of(self.request.options["region"], font, self.ledger.read())
        self.report.dry_run = self.request.dry_run
        left = (char for char in self.request.companions if font.state(char) is State.MISSING)
        self.report.left_to_draw = "".join(left)

    def missing(self, deleted: set[str]) -> list[str]:
        """The wanted characters that are still to fill. The others are reported as skipped."""
        font, wanted = self.font, self.request.wanted
        if wanted is None:
            empty = (
                c for c, slot in font.slots.items() if slot.state is State.MISSING or slot.stray
            )
            wanted = sorted(char for char in empty if not charsets.is_blank(char))
            wanted.sort(key=charsets.is_sign)  # a glyph that both share is drawn as the ideograph
        found, claimed = [], set()
        for char in wanted:
            name = font.name_for(char)
            state = font.state(char)
            if self.colours and state is State.GENERATED and name not in font.bases:
                state = state if "colour" in font.slots[char].record else State.MISSING
            reason = PRESENT.get(state) or font.hindrances.get(name)
            if state is State.DRAWN and font.slots[char].stray:
                reason = STRAY
            if not reason and char in deleted:
                reason = DELETED
            if not reason and charsets.script_of(char):
                reason = "shares its glyph with another character" if name in claimed else None
                claimed.add(name)
            if reason:
                self.report.skipped.append(Skipped(char, reason))
            else:
                found.append(char)
        return found

    def draw(
        self, chars: Sequence[str], seed: int | None = None, news: Sequence[Change] = ()
    ) -> None:
        """With `news`, the characters are generated ones, to be replaced only by better."""
        font, notes = self.font, self.ledger.read()
        seed = self.request.options["seed"] if seed is None else seed
        job = self.request.job(
            code_points=map(ord, chars),
            region=self.given.region,
            colour=bool(self.colours),
            seed=seed,
            corrections=self._changes(notes.corrections),
            news=self._changes(news),
            earlier=[_earlier(char, font.slots[char].record) for char in chars if news],
        )
        references = references_of(font, self.colours)
        with client.connect() as daemon, closing(daemon.fill(job, references)) as events:
            _Writer(self, seed, bool(news)).receive(events)

    def _changes(self, changes: Iterable[Change]) -> list[pb.Change]:
        return [
            pb.Change(code_point=ord(each.char), master=each.master, coordinates=each.coordinates)
            for each in changes
            if each.char in self.font.references and each.master < self.font.masters
        ]


def _earlier(char: str, record: Mapping[str, object]) -> pb.Earlier:
    sources = map(ord, str(record.get("sources", "")))
    return pb.Earlier(code_point=ord(char), sources=sources, doubtful=bool(record.get("doubtful")))


def _checksums(glyph: pb.Glyph) -> list[str]:
    return list(map(drawing.checksums, glyph.drawings))


class _Writer:
    """Lands glyphs in batches, so that an interrupted fill keeps what it made."""

    def __init__(self, job: Job, seed: int, revising: bool) -> None:
        self.job, self.font, self.report = job, job.font, job.report
        self.seed, self.revising, self.model, self.due = seed, revising, "", 0.0
        self.waiting: dict[str, Result] = {}

    def receive(self, events: Iterable[pb.FillEvent]) -> None:
        try:
            for event in events:
                match event.WhichOneof("event"):
                    case "started":
                        self._start(event.started)
                    case "glyph":
                        self._add(event.glyph)
                    case "skip" if not self.revising:
                        skip = event.skip
                        self.report.skipped.append(Skipped(chr(skip.code_point), skip.reason))
                    case "regional":
                        self.report.components_to_draw = "".join(
                            map(chr, event.regional.components)
                        )
                    case "progress":
                        self._advance(event.progress)
        finally:
            self._flush()

    def _start(self, started: pb.Started) -> None:
        self.report.region, self.model = started.region, started.model
        self.report.learned_damaged |= started.learned_damaged
        self.report.learned, self.report.notice = started.learned, started.notice
        self.report.left_out = [Skipped(chr(s.code_point), s.reason) for s in started.left_out]
        if not self.report.dry_run:
            self.job.family.store.begin()
            with self.job.ledger.editing() as notes:
                notes.region_given = str(self.job.given)

    def _add(self, glyph: pb.Glyph) -> None:
        name = self.font.name_for(char := chr(glyph.code_point))
        if self.report.dry_run:
            self.report.filled.append(Filled(char, name, None, False))
            return
        hashes = {f"{code:04X}": self.font.hashes(chr(code)) for code in glyph.references}
        used = [{code: each[n] for code, each in hashes.items()} for n in range(self.font.masters)]
        how = self.model, self.seed, self.report.region
        self.waiting[name] = Result(char, glyph, *how, used, str(self.job.given))

    def _advance(self, now: pb.Progress) -> None:
        if time.monotonic() >= self.due:
            self._flush()
        if self.job.progress:
            self.job.progress(progress_of(now))

    def _insert(self, batch: dict[str, Result]) -> set[str]:
        if not (colours := self.job.colours):
            return self.job.family.insert(self.font, batch)
        landed = self.job.family.insert(self.font, batch := colours.land(batch))
        colours.tidy(self.font, batch, landed)
        return landed

    def _flush(self) -> None:
        batch, self.waiting, began = self.waiting, {}, time.monotonic()
        if not batch:
            return
        landed, new = self._insert(batch), []
        for name, result in batch.items():
            char, glyph = result.char, result.glyph
            if name not in landed:
                self.report.skipped.append(Skipped(char, TOUCHED))
                continue
            confidence, fault = round(glyph.confidence, 2), glyph.fault or None
            self.report.filled.append(
                Filled(char, name, confidence, glyph.doubtful, fault, faults_in(glyph))
            )
            if self.font.state(char) is State.MISSING:
                new.append(char)
        with self.job.ledger.editing() as notes:
            notes.land(new)
            notes.seen |= {batch[name].char: _checksums(batch[name].glyph) for name in landed}
        self.due = time.monotonic() + max(_BATCH_S, (time.monotonic() - began) / _WRITING)

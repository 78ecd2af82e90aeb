"""One fill, from any kind of font to the daemon and back."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from typing import Protocol

from glyphfill import charsets, client, drawing, limits
from glyphfill.errors import InputError
from glyphfill.options import Outlines
from glyphfill.provenance import Result, State
from glyphfill.report import Filled, Progress, Report, Skipped
from glyphfill.survey import Survey
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill.wanted import characters

_BATCH_S = 2.0
_PRESENT = {State.DRAWN: "already drawn", State.GENERATED: "already filled"}
_TOUCHED = "changed in the font during the fill"


class Host(Protocol):
    """A font that can be filled."""

    def survey(self) -> Survey: ...

    def begin(self) -> None:
        """The daemon has accepted the job. Nothing is written before this."""

    def insert(self, results: dict[str, Result]) -> set[str]:
        """Fill glyphs by name, and return the names of those that were still free to fill."""


@dataclass(frozen=True)
class Request:
    """What the user asks for, checked."""

    wanted: list[str] | None
    companions: str
    region: str
    seed: int
    steps: int
    dry_run: bool
    outlines: Outlines

    @classmethod
    def of(
        cls,
        chars: str | None,
        sets: Sequence[str],
        region: str | None,
        seed: int,
        steps: int | None,
        dry_run: bool,
        outlines: str,
    ) -> "Request":
        if not 0 <= seed < 2**63:
            raise InputError("The seed must be a whole number from 0 to 2**63 - 1.")
        if steps is not None and not 1 <= steps <= limits.STEPS:
            raise InputError(f"The steps must be a whole number from 1 to {limits.STEPS}.")
        return cls(
            characters(chars, sets),
            "".join(dict.fromkeys("".join(map(charsets.companions, sets)))),
            "" if region is None else charsets.region_named(region),
            seed,
            steps or 0,
            dry_run,
            Outlines.named(outlines),
        )


def run(host: Host, request: Request, progress: Callable[[Progress], object] | None) -> Report:
    font = host.survey()
    if not font.references:
        raise InputError(
            "The font has no Han or Hangul glyph to take a style from. Draw a few, with closed "
            "contours and Unicode values, in the default layer."
        )
    report = Report(dry_run=request.dry_run)
    report.left_to_draw = "".join(c for c in request.companions if font.state(c) is State.MISSING)
    names = _targets(font, request.wanted, report)
    job = pb.Job(
        code_points=map(ord, names),
        region=request.region,
        seed=request.seed,
        steps=request.steps,
        dry_run=request.dry_run,
        outlines=request.outlines,
    )
    references = (pb.Reference(code_point=ord(c), drawings=d) for c, d in font.references.items())
    with client.connect() as daemon, closing(daemon.fill(job, references)) as events:
        _receive(events, _Writer(host, font, names, request, report), progress)
    return report


def _targets(font: Survey, wanted: list[str] | None, report: Report) -> dict[str, str]:
    """The glyph name of each character that is still to fill."""
    if wanted is None:
        empty = (char for char, slot in font.slots.items() if slot.state is State.MISSING)
        wanted = sorted(char for char in empty if not charsets.is_blank(char))
    names: dict[str, str] = {}
    claimed: set[str] = set()
    for char in wanted:
        name = font.name_for(char)
        if reason := _PRESENT.get(font.state(char)) or font.hindrances.get(name):
            report.skipped.append(Skipped(char, reason))
        elif name in claimed and charsets.script_of(char):
            report.skipped.append(Skipped(char, "shares its glyph with another character"))
        else:
            names[char] = name
            if charsets.script_of(char):
                claimed.add(name)
    return names


class _Writer:
    """Lands glyphs in batches, so that an interrupted fill keeps what it made."""

    def __init__(
        self, host: Host, font: Survey, names: dict[str, str], request: Request, report: Report
    ) -> None:
        self.host, self.names, self.request, self.report = host, names, request, report
        self.model, self.due = "", 0.0
        self.waiting: dict[str, Result] = {}
        self.hashes = cache(lambda code: list(map(drawing.fingerprint, font.references[chr(code)])))

    def start(self, started: pb.Started) -> None:
        self.report.region, self.model = started.region, started.model
        if not self.request.dry_run:
            self.host.begin()

    def add(self, glyph: pb.Glyph) -> None:
        char = chr(glyph.code_point)
        if self.request.dry_run:
            self.report.filled.append(Filled(char, self.names[char], None, False))
            return
        used = [
            {f"{code:04X}": self.hashes(code)[master] for code in glyph.references}
            for master in range(len(glyph.drawings))
        ]
        seed, region = self.request.seed, self.report.region
        self.waiting[self.names[char]] = Result(char, glyph, self.model, seed, region, used)
        if time.monotonic() >= self.due:
            self.flush()

    def flush(self) -> None:
        batch, self.waiting = self.waiting, {}
        landed = self.host.insert(batch) if batch else set()
        for name, result in batch.items():
            if name in landed:
                glyph, confidence = result.glyph, round(result.glyph.confidence, 2)
                filled = Filled(result.char, name, confidence, glyph.doubtful, glyph.fault or None)
                self.report.filled.append(filled)
            else:
                self.report.skipped.append(Skipped(result.char, _TOUCHED))
        self.due = time.monotonic() + _BATCH_S


def _receive(
    events: Iterable[pb.FillEvent], writer: _Writer, progress: Callable[[Progress], object] | None
) -> None:
    try:
        for event in events:
            match event.WhichOneof("event"):
                case "started":
                    writer.start(event.started)
                case "glyph":
                    writer.add(event.glyph)
                case "skip":
                    skip = event.skip
                    writer.report.skipped.append(Skipped(chr(skip.code_point), skip.reason))
                case "progress" if progress:
                    now = event.progress
                    drawn = now.stage == pb.Progress.STAGE_DRAWING
                    progress(Progress("drawing" if drawn else "studying", now.done, now.total))
    finally:
        writer.flush()

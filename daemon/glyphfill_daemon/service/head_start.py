"""Begin to study a new font while the daemon loads its networks, vets it and finds its region.

A helper does so on a guess: that no reference is flawed, and that the characters tell the region.
It only fills the cache, so a wrong guess changes nothing.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property

from glyphfill.contract.charsets import Region, Script, script_of
from glyphfill_daemon.characters.kept import STUDIES
from glyphfill_daemon.compose.masters import Drawings
from glyphfill_daemon.pipeline.groundwork import Groundwork, lead_of, measure
from glyphfill_daemon.references.region import likely_region
from glyphfill_daemon.references.relatives import core_of
from glyphfill_daemon.references.sampling import sample_of
from glyphfill_daemon.service.helper import WORTH_HELP, Helper, most_helpers
from glyphfill_daemon.service.intake import ReceivedJob

_TELL_A_FONT = 8  # references


@dataclass
class _Guess:
    """At what the job will study."""

    drawn: list[Drawings]
    region: Region
    drawn_for: Region | None
    accepted: Collection[str]

    @cached_property
    def groundwork(self) -> Groundwork:
        frames = measure(self.drawn, self.region, self.accepted)
        lead = lead_of(frames)
        return Groundwork(self.drawn[lead].outlines, frames[lead], self.region, self.drawn_for)

    def keep(self, char: str) -> None:
        with suppress(Exception):  # nothing is vetted yet, and the job reports its own failures
            self.groundwork.keep(char)


@contextmanager
def head_start(received: ReceivedJob) -> Iterator[Helper | None]:
    """The helper, if there is one. The job may take it on."""
    if not _is_worth_it(received):
        yield None
        return
    helper = Helper()
    try:
        han = received.references[Script.HAN]
        chars, likely = sorted(core_of(han.usable, han.accepted)), likely_region(han.usable)
        drawn, region = [master.only(chars) for master in han.masters], received.region or likely
        guess = _Guess(drawn, region, None if region is likely else likely, han.accepted)
        helper.meanwhile(guess.keep, chars)
        yield helper
    finally:
        helper.end()


def _is_worth_it(received: ReceivedJob) -> bool:
    """Only once for a font."""
    han, scripts = received.references.get(Script.HAN), set(map(script_of, received.wanted))
    if not han or len(han.usable) < WORTH_HELP or received.job.dry_run or most_helpers() < 1:
        return False
    if scripts and Script.HAN not in scripts:
        return False
    key = "begun", sample_of(han.usable, _TELL_A_FONT)
    if STUDIES.has(key):
        return False
    STUDIES.put(key, True)
    return STUDIES.has(key)  # on a full disk, a helper could hand nothing over

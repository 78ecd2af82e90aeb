"""A round of work after each save, which a later save may cut short."""

import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from glyphfill.commands.watch.saves import Saves
from glyphfill.commands.watch.watcher import Watcher
from glyphfill.contract.errors import DaemonError, GlyphfillError, UnsettledError
from glyphfill.jobs.report import Progress, Round

_DAEMONS_TRIED = 3
_SAVING_S = 10.0  # a font that is unreadable for longer is damaged, and not just being saved
_AGAIN_S = 1.0


class _Outdated(Exception):
    """A new save has made this round's work out of date."""


@dataclass
class Rounds:
    """Runs the watchers after each save, and reports what they did."""

    watchers: Sequence[Watcher]
    saves: Saves
    # Holds the font for a round, and gives where to show its progress.
    turn: Callable[[], AbstractContextManager[Callable[[Progress], object]]]
    tell: Callable[[Round], object]
    complain: Callable[[GlyphfillError], object]
    touched: set[Path] | None = None  # and not yet looked at
    unsettled_since: float | None = None
    complaint: str = ""

    def forever(self) -> None:
        while True:
            self.saves.wait(self.run())

    def run(self) -> float | None:
        """Do all that is due. Returns how soon to come back if nothing is saved."""
        failures = 0
        while True:
            try:
                self._round()
                self.unsettled_since, self.complaint = None, ""
                return None
            except _Outdated:
                continue
            except UnsettledError as error:
                self.unsettled_since = self.unsettled_since or time.monotonic()
                if time.monotonic() < self.unsettled_since + _SAVING_S:
                    return _AGAIN_S
                self._complain(error)
            except DaemonError as error:
                if (failures := failures + 1) < _DAEMONS_TRIED:
                    time.sleep(_AGAIN_S)
                    continue
                self._complain(error)
            except GlyphfillError as error:
                self._complain(error)
            return None

    def _complain(self, error: GlyphfillError) -> None:
        if str(error) != self.complaint:
            self.complaint = str(error)
            self.complain(error)

    def _round(self) -> None:
        outcome = Round()
        try:
            with self.turn() as progress:
                self._take_in(outcome)
                for watcher in self.watchers:
                    if watcher.has_work:
                        watcher.work(outcome, partial(self._advance, progress, outcome))
        finally:
            if not outcome.is_empty():
                self.tell(outcome)

    def _take_in(self, outcome: Round) -> bool:
        if self.saves.saved.is_set():
            more = self.saves.take()
            self.touched = None if more is None or self.touched is None else {*self.touched, *more}
        if self.touched == set():
            return False
        changed = [watcher for watcher in self.watchers if watcher.look(self.touched)]
        self.touched = set()
        return sum(watcher.examine(outcome) for watcher in changed) > 0

    def _advance(
        self, progress: Callable[[Progress], object], outcome: Round, now: Progress
    ) -> None:
        progress(now)
        # The daemon keeps nothing of a study that is cut short.
        if now.stage == "drawing" and now.done < now.total:
            with suppress(UnsettledError):
                if self._take_in(outcome):
                    raise _Outdated

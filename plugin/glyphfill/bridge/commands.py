"""Carry out an editor's menu commands on its open font."""

import time
from contextlib import ExitStack, nullcontext
from functools import partial

from glyphfill.bridge.channel import BridgeChannel, Cancelled
from glyphfill.bridge.opened import Opened
from glyphfill.bridge.typed import Typed
from glyphfill.colour.colours import Colours
from glyphfill.commands import review
from glyphfill.commands.watch.rounds import Rounds
from glyphfill.commands.watch.saves import Saves
from glyphfill.commands.watch.watcher import Watcher
from glyphfill.contract.errors import InputError
from glyphfill.fonts.family import Family
from glyphfill.fonts.open_font import OpenFont
from glyphfill.jobs import job, summary
from glyphfill.jobs.report import Progress
from glyphfill.jobs.request import Request
from glyphfill.state.ledger import Ledger


class _Yield(Exception):
    """The designer has a command, which goes before the watch's round."""


class Commands:
    def __init__(self, line: BridgeChannel) -> None:
        self.line, self.watch = line, ExitStack()
        self.opened: Opened | None = None
        self.rounds: Rounds | None = None

    def run(self, name: str, text: str = "") -> None:
        if name == "unwatch":
            self._unwatch()
        elif name == "saved":
            self._round()
        else:
            self.line.status = "Reading the font"
            opened = self._open()
            if name in ("fill", "watch"):
                self._do(name, Typed.of(text, opened.home))
            else:
                self._do(name, Typed(Request.of(text, editing=True)))

    def _open(self) -> Opened:
        opened = Opened.of(self.line.call("describe"))
        if opened != self.opened:
            self._unwatch()
            if opened.paths or (self.opened and self.opened.paths):
                self.line.call("choose", opened.paths)
            self.font = OpenFont(self.line.call, opened.masters, opened.sparse)
            self.family = Family(self.font)
            self.ledger, self.opened = Ledger(opened.home, opened.family), opened
        return opened

    def _do(self, name: str, typed: Typed) -> None:
        family, ledger, request, began = self.family, self.ledger, typed.request, time.monotonic()
        colours = Colours.needed(self.font, typed.pictures) if typed.colour else None
        match name:
            case "fill" | "vary":
                draw = partial(job.run, colours=colours) if name == "fill" else review.vary
                report = draw(family, ledger, request, self.line.advance)
                for watcher in self.rounds.watchers if self.rounds else ():
                    watcher.mind_writes(report.filled)
                text = summary.of_fill(report, "", time.monotonic() - began, command_line=False)
            case "accept":
                accepted = review.accept(family, request.wanted or [], Colours.of(self.font))
                text = summary.of_review("Accepted", accepted)
            case "remove":
                removed = review.remove(family, ledger, request.wanted or [], Colours.of(self.font))
                text = summary.of_review("Removed", removed)
            case _:
                self._watch(Watcher(family, ledger, request, on_disk=False, colours=colours))
                text = (
                    "Watching: each time you save, glyphs are filled and follow your corrections."
                )
        self.line.notify("tell", text)

    def _watch(self, watcher: Watcher) -> None:
        if not self.opened or not self.opened.files:
            raise InputError("Save the font first. Watch looks at it each time that you save.")
        self.watch.close()
        self.rounds = Rounds(
            [watcher],
            self.watch.enter_context(Saves(self.opened.files, self.line.ring)),
            lambda: nullcontext(self._advance),
            lambda outcome: self.line.notify("tell", summary.of_round(outcome)),
            lambda error: self.line.notify("alert", str(error)),
        )
        self.line.watching = True
        self.line.ring()

    def _unwatch(self) -> None:
        if self.rounds:
            self.watch.close()
            self.rounds, self.line.watching = None, False
            self.line.notify("tell", "No longer watching.")

    def _round(self) -> None:
        if self.rounds:
            self._open()  # it may have gained a master
        try:
            if self.rounds:
                self.rounds.run()
        except _Yield:
            self.line.ring()
        except Cancelled:
            self._unwatch()
            raise

    def _advance(self, now: Progress) -> None:
        self.line.advance(now)
        if self.line.commands and now.stage == "drawing":
            raise _Yield

"""Carry out an editor's menu commands on its open font."""

import time
from contextlib import ExitStack, nullcontext
from functools import partial
from typing import TYPE_CHECKING

from glyphfill.bridge.channel import BridgeChannel, Cancelled
from glyphfill.bridge.opened import Opened
from glyphfill.bridge.typed import request_from
from glyphfill.colour.colours import Colours
from glyphfill.commands import review
from glyphfill.commands.watch.rounds import Rounds
from glyphfill.commands.watch.saves import Saves
from glyphfill.commands.watch.watcher import Watcher
from glyphfill.contract.errors import InputError
from glyphfill.fonts.editor.open_font import OpenFont
from glyphfill.fonts.family import Family
from glyphfill.jobs import job, summary
from glyphfill.jobs.report import Progress, Report
from glyphfill.jobs.request import Request
from glyphfill.state.ledger import Ledger

if TYPE_CHECKING:
    from glyphfill.commands.page.review import RunningReview


class _Yield(Exception):
    """The designer has a command, which goes before the watch's round."""


class Commands:
    """The open font, its watch if one is on, and the menu's commands. Each returns what to say."""

    def __init__(self, channel: BridgeChannel) -> None:
        self.channel, self.watch = channel, ExitStack()
        self.opened: Opened | None = None
        self.rounds: Rounds | None = None
        self.review: RunningReview | None = None

    def run(self, name: str, text: str = "") -> None:
        if name == "unwatch":
            self._unwatch()
            return
        if name == "end review":
            self._end_review()
            return
        if name == "saved":
            self._round()
            return
        self.channel.status = "Reading the font"
        home = self._open().home
        if name in ("fill", "watch"):
            request = request_from(text, home)
        else:  # the text is the selected characters
            request = Request.of(text, editing=True)
        command = {
            "fill": self._fill,
            "vary": self._vary,
            "accept": self._accept,
            "remove": self._remove,
            "watch": self._watch,
            "review": self._review,
        }[name]
        self.channel.notify("tell", command(request))

    def _open(self) -> Opened:
        opened = Opened.of(self.channel.call("describe"))
        if opened != self.opened:
            self._unwatch()
            self._end_review()
            if opened.paths or (self.opened and self.opened.paths):
                self.channel.call("choose", opened.paths)
            self.font = OpenFont(self.channel.call, opened.masters, opened.sparse, opened.in_rules)
            self.family = Family(self.font)
            self.ledger, self.opened = Ledger(opened.home, opened.family), opened
        return opened

    def _fill(self, request: Request) -> str:
        began, colours = time.monotonic(), Colours.asked_for(self.font, request.options)
        report = job.run(self.family, self.ledger, request, self.channel.advance, colours)
        return self._after_drawing(report, began)

    def _vary(self, request: Request) -> str:
        began = time.monotonic()
        report = review.vary(self.family, self.ledger, request, self.channel.advance)
        return self._after_drawing(report, began)

    def _after_drawing(self, report: Report, began: float) -> str:
        for watcher in self.rounds.watchers if self.rounds else ():
            watcher.note_writes(report.filled)
        return summary.of_fill(report, "", time.monotonic() - began, command_line=False)

    def _accept(self, request: Request) -> str:
        chars = request.wanted or []
        colours, progress = Colours.of(self.font), self.channel.advance
        accepted = review.accept(self.family, self.ledger, chars, colours, progress, selected=True)
        return summary.of_review("Accepted", accepted)

    def _remove(self, request: Request) -> str:
        chars = request.wanted or []
        removed = review.remove(self.family, self.ledger, chars, Colours.of(self.font))
        return summary.of_review("Removed", removed)

    def _review(self, request: Request) -> str:
        """It runs beside the menu's commands, so it has its own view of the font."""
        # The server is slow to load, and no other command needs it.
        from glyphfill.commands.page.followed import Reviewed
        from glyphfill.commands.page.review import RunningReview

        if not self.review and (opened := self.opened):
            font = OpenFont(self.channel.ask, opened.masters, opened.sparse, opened.in_rules)
            reviewed = Reviewed(Family(font), Ledger(opened.home, opened.family), Colours.of(font))
            title = opened.home.name if opened.home else "Untitled"
            end = partial(self.channel.add_command, "end review")
            self.channel.reviewing = True
            self.review = RunningReview(title, [reviewed], opened.files, request, end).__enter__()
        assert self.review
        self.review.open_in_browser()
        return f"Reviewing in your browser. If no page opens, go to {self.review.address}"

    def _end_review(self) -> None:
        if self.review:
            self.review.__exit__()
            self.review, self.channel.reviewing = None, False
            self.channel.notify("tell", "The review has ended. Save the font to keep its verdicts.")

    def _watch(self, request: Request) -> str:
        colours = Colours.asked_for(self.font, request.options)
        if not self.opened or not self.opened.files:
            raise InputError("Save the font first. Watch looks at it each time that you save.")
        watcher = Watcher(self.family, self.ledger, request, on_disk=False, colours=colours)
        self.watch.close()
        self.rounds = Rounds(
            [watcher],
            self.watch.enter_context(Saves(self.opened.files, self.channel.note_save)),
            lambda: nullcontext(self._advance),
            lambda outcome: self.channel.notify("tell", summary.of_round(outcome)),
            lambda error: self.channel.notify("alert", str(error)),
        )
        self.channel.watching = True
        self.channel.note_save()
        return "Watching: each time you save, glyphs are filled and follow your corrections."

    def _unwatch(self) -> None:
        if self.rounds:
            self.watch.close()
            self.rounds, self.channel.watching = None, False
            self.channel.notify("tell", "No longer watching.")

    def _round(self) -> None:
        if self.rounds:
            self._open()  # it may have gained a master
        try:
            if self.rounds:
                self.rounds.run()
        except _Yield:
            self.channel.note_save()
        except Cancelled:
            self._unwatch()
            raise

    def _advance(self, now: Progress) -> None:
        self.channel.advance(now)
        if self.channel.commands and now.stage != "studying":
            raise _Yield

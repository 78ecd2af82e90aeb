"""Carry out an editor's menu commands on its open font."""

import re
import time
from contextlib import ExitStack, nullcontext
from typing import Any

from glyphfill import job, review, summary
from glyphfill.bridge.line import Cancelled, Line
from glyphfill.bridge.opened import Opened
from glyphfill.errors import InputError
from glyphfill.family import Family
from glyphfill.fonts.open_font import OpenFont
from glyphfill.ledger import Ledger
from glyphfill.report import Progress
from glyphfill.request import Request
from glyphfill.watch.rounds import Rounds
from glyphfill.watch.saves import Saves
from glyphfill.watch.watcher import Watcher

_OPTIONS = ("region", "engine", "outlines", "content-font")
# macOS makes a dash of two hyphens. Any other dash may be part of some pasted prose.
_OPTION = re.compile(rf"(?:^|\s)(?:--(?=[a-z])|[–—](?={'|'.join(_OPTIONS)}))")


class _Yield(Exception):
    """The designer has a command, which goes before the watch's round."""


def _request(text: str) -> Request:
    """What was typed: characters, names of sets, or nothing for the empty glyphs; then options."""
    text, *options = _OPTION.split(text)
    chosen: dict[str, Any] = {}
    for option in options:
        name, value = re.split(r"[\s=]+|$", option.strip(), maxsplit=1)
        if name not in _OPTIONS:
            known = ", ".join(f"--{each}" for each in _OPTIONS)
            raise InputError(f"Only {known} work here. For --{name}, use the command line.")
        chosen[name.replace("-", "_")] = value.strip("\"'")
    if text.isascii():
        sets = [name for name in text.split(",") if name.strip()]
        return Request.of(None, sets, editing=True, **chosen)
    return Request.of(text, editing=True, **chosen)


class Commands:
    def __init__(self, line: Line) -> None:
        self.line, self.watch = line, ExitStack()
        self.opened: Opened | None = None
        self.rounds: Rounds | None = None

    def run(self, name: str, text: str = "") -> None:
        if name == "unwatch":
            self._unwatch()
        elif name == "saved":
            self._round()
        else:
            typed = name in ("fill", "watch")
            request = _request(text) if typed else Request.of(text, editing=True)
            self.line.status = "Reading the font"
            self._open()
            self._do(name, request)

    def _open(self) -> None:
        opened = Opened.of(self.line.call("describe"))
        if opened != self.opened:
            self._unwatch()
            if opened.paths or (self.opened and self.opened.paths):
                self.line.call("choose", opened.paths)
            self.family = Family(OpenFont(self.line.call, opened.masters, opened.sparse))
            self.ledger, self.opened = Ledger(opened.home, opened.family), opened

    def _do(self, name: str, request: Request) -> None:
        family, ledger, began = self.family, self.ledger, time.monotonic()
        match name:
            case "fill" | "vary":
                draw = job.run if name == "fill" else review.vary
                report = draw(family, ledger, request, self.line.advance)
                for watcher in self.rounds.watchers if self.rounds else ():
                    watcher.mind_writes(report.filled)
                text = summary.of_fill(report, "", time.monotonic() - began, command_line=False)
            case "accept":
                text = summary.of_review("Accepted", review.accept(family, request.wanted or []))
            case "remove":
                removed = review.remove(family, ledger, request.wanted or [])
                text = summary.of_review("Removed", removed)
            case _:
                self._watch(request)
                text = (
                    "Watching: each time you save, glyphs are filled and follow your corrections."
                )
        self.line.notify("tell", text)

    def _watch(self, request: Request) -> None:
        if not self.opened or not self.opened.files:
            raise InputError("Save the font first. Watch looks at it each time that you save.")
        self.watch.close()
        self.rounds = Rounds(
            [Watcher(self.family, self.ledger, request, on_disk=False)],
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

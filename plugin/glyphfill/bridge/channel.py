"""What passes between the thread that answers the editor and the one that works."""

import threading
from collections import deque
from typing import Any

from glyphfill.jobs.report import Progress

_CALL_WAIT_S = 0.01

_STAGES = {"drawing": "Drawing glyphs", "scoring": "Scoring earlier glyphs"}


class Cancelled(Exception):
    """The designer chose Cancel."""


class BridgeChannel:
    """Commands and answers from the editor, and calls and notices for it."""

    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.commands: deque[dict[str, Any]] = deque()
        self.answers: list[Any] = []
        self.asked: list[Any] | None = None
        self.notices: list[tuple[str, str]] = []
        self.status: str | None = None
        self.working = self.watching = self.cancelled = self.saved = False
        self.reviewing, self._asking = False, threading.Lock()

    def exchange(self, message: dict[str, Any]) -> dict[str, Any]:
        with self.changed:
            for command in message.get("commands", []):
                if command["name"] == "cancel":
                    self.commands.clear()
                    self.cancelled = self.working
                else:
                    self.commands.append(command)
            self.answers += [message["answer"]] if "answer" in message else []
            self.changed.notify_all()
            if "answer" in message:  # the next call usually follows at once
                self.changed.wait_for(lambda: self.asked, _CALL_WAIT_S)
            reply = {
                "call": self.asked,
                "notices": self.notices,
                "status": self.status,
                "busy": self.working or self.saved or bool(self.commands),
                "watching": self.watching,
                "reviewing": self.reviewing,
            }
            self.asked, self.notices = None, []
        return reply

    def call(self, method: str, *arguments: Any) -> Any:
        """Have the editor's main thread do something to the font."""
        # Only a read may be given up. A write must be followed by the rest of its batch.
        if (arguments[1] if method == "in_layer" else method) == "read":
            self.check()
        return self.ask(method, *arguments)

    def ask(self, method: str, *arguments: Any) -> Any:
        """The same, for a review's own thread, which Cancel does not stop."""
        with self._asking, self.changed:
            self.asked = [method, *arguments]
            self.changed.notify_all()
            self.changed.wait_for(lambda: self.answers)
            return self.answers.pop()

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def add_command(self, name: str) -> None:
        with self.changed:
            self.commands.append({"name": name})
            self.changed.notify_all()

    def note_save(self) -> None:
        with self.changed:
            self.saved = True
            self.changed.notify_all()

    def next_command(self) -> dict[str, Any]:
        """The designer's go before the watch's."""
        with self.changed:
            self.status = None
            self.working = self.cancelled = False
            self.changed.wait_for(lambda: self.commands or self.saved)
            self.working = True
            if self.commands:
                return self.commands.popleft()
            self.saved = False
            return {"name": "saved"}

    def notify(self, kind: str, text: str) -> None:
        with self.changed:
            self.status = None
            self.notices.append((kind, text))

    def advance(self, now: Progress) -> None:
        self.check()
        stage = _STAGES.get(now.stage, "Studying your glyphs")
        if now.total:
            # In steps, since some editors can only add a line to a log.
            step = max(now.total // 10, 1)
            self.status = f"{stage}: {now.done // step * step:,} of {now.total:,}"

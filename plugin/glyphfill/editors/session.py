"""One open font's talk with its bridge, a process in glyphfill's own environment.

The editor asks and the bridge answers at once, a line of JSON each. So the editor needs no thread,
which in FontForge would never run.
"""

from __future__ import annotations

import json
import os
import subprocess
import traceback
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Any, Callable

from .adapter import Adapter
from .dispatcher import EditorDispatcher

SETTINGS = "bridge.json"  # beside this file, once it is installed
_CALLED_S, _BUSY_S, _WATCHING_S = 0.005, 0.05, 0.25


class Ui(ABC):
    """What an editor must offer: dialogs, progress and a timer."""

    def has_timer(self) -> bool:
        """Without one, a command holds the editor until it ends."""
        return True

    @abstractmethod
    def later(self, seconds: float, call: Callable[[], None]) -> None:
        """Call it on the main thread."""

    @abstractmethod
    def ask(self, question: str) -> str | None: ...

    @abstractmethod
    def alert(self, text: str) -> None: ...

    @abstractmethod
    def tell(self, text: str) -> None:
        """Without stopping the designer."""

    @abstractmethod
    def progress(self, text: str | None, cancel: Callable[[], None]) -> None:
        """None when the work is over."""


def _start_bridge() -> subprocess.Popen[bytes]:
    settings = json.loads(Path(__file__).with_name(SETTINGS).read_bytes())
    # What points at the editor's own Python would break glyphfill's.
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "__PYVENV"))}
    return subprocess.Popen(
        [settings["python"], "-P", "-m", "glyphfill.bridge"],
        env={**settings["environment"], **inherited},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


class Session:
    """Starts the bridge, and answers its calls from the editor's timer."""

    def __init__(self, font: Adapter, ui: Ui) -> None:
        self.font, self.ui, self.dispatcher = font, ui, EditorDispatcher(font)
        self.bridge: subprocess.Popen[bytes] | None = None
        self.outbox: dict[str, Any] = {}
        self.ticking = self.busy = self.watching = False
        self.status: str | None = None

    def command(self, name: str, **options: Any) -> None:
        self.outbox.setdefault("commands", []).append({"name": name, **options})
        self.busy = True
        self._schedule(0)

    def cancel(self) -> None:
        if self.bridge or self.busy:
            self.command("cancel")

    def close(self) -> None:
        """The bridge ends when its input does, and the daemon's job with it."""
        if self.bridge:
            with suppress(OSError):
                self.bridge.communicate()
        self.bridge, self.outbox, self.busy, self.watching = None, {}, False, False
        self._show(None)

    def _schedule(self, seconds: float) -> None:
        if not self.ticking:
            self.ticking = True
            self.ui.later(seconds, self._tick)

    def _tick(self) -> None:
        pause = None
        try:
            if self.font.is_open():
                pause = self._exchange()
            else:
                self.close()
        except Exception as error:  # an editor may drop a timer that raises, or worse
            traceback.print_exc()
            self.close()
            self.ui.alert(
                f"glyphfill has stopped: {error}. Glyphs filled so far are kept. If glyphfill was "
                "moved or upgraded, run `glyphfill install` again, and restart the editor."
            )
        self.ticking = False
        if pause or self.outbox:
            self._schedule(pause or 0)

    def _exchange(self) -> float | None:
        self.bridge = self.bridge or _start_bridge()
        assert self.bridge.stdin and self.bridge.stdout
        message, self.outbox = self.outbox, {}
        self.bridge.stdin.write(json.dumps(message).encode() + b"\n")
        self.bridge.stdin.flush()
        if not (line := self.bridge.stdout.readline()):
            raise EOFError("its helper process ended")
        reply = json.loads(line)
        self.busy, self.watching = reply["busy"], reply["watching"]
        self._show(reply["status"])
        if reply["call"]:
            self.outbox["answer"] = self.dispatcher(*reply["call"])
        for kind, text in reply["notices"]:
            (self.ui.alert if kind == "alert" else self.ui.tell)(text)
        if reply["call"]:
            return _CALLED_S
        if self.busy or reply["reviewing"]:
            return _BUSY_S
        return _WATCHING_S if self.watching else None

    def _show(self, status: str | None) -> None:
        if status != self.status:
            self.status = status
            self.ui.progress(status, self.cancel)

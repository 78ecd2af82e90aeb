"""Timers and a progress window on macOS."""

from __future__ import annotations

from abc import abstractmethod
from importlib.util import find_spec
from typing import Any, Callable

from PyObjCTools.AppHelper import callLater

from .session import Ui


class Cocoa(Ui):
    """What RoboFont's and Glyphs' interfaces share."""

    window: Any = None

    @abstractmethod
    def log(self, text: str) -> None:
        """For a Glyphs that lacks its optional vanilla module."""

    def later(self, seconds: float, call: Callable[[], None]) -> None:
        callLater(seconds, call)

    def tell(self, text: str) -> None:
        self._show(text, None)

    def progress(self, text: str | None, cancel: Callable[[], None]) -> None:
        if text:
            self._show(text, cancel)
        elif self.window:
            self.window.close()

    def _show(self, text: str, cancel: Callable[[], None] | None) -> None:
        if not find_spec("vanilla"):
            self.log(text)
            return
        import vanilla

        self.cancel = cancel
        if not self.window:
            self.window = vanilla.FloatingWindow((480, 260), "glyphfill", minSize=(320, 150))
            # Unlike a TextBox it scrolls, and a summary may run to many lines.
            self.window.text = vanilla.TextEditor((15, 12, -15, -45), "", readOnly=True)
            self.window.button = vanilla.Button((-105, -35, 90, 20), "", callback=self._pressed)
            self.window.bind("close", self._closed)
            self.window.open()
        self.window.text.set(text)
        self.window.button.setTitle("Cancel" if cancel else "Close")

    def _pressed(self, _: Any) -> None:
        (self.cancel or self.window.close)()

    def _closed(self, _: Any) -> None:
        self.window = None

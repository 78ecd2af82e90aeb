"""Answers the bridge's calls on an open font, a moment's worth at a time."""

from __future__ import annotations

import time
from typing import Any, Callable

from .adapter import Adapter, Snapshots, digest

_SLICE_S = 0.03


class EditorDispatcher:
    """Passes each call to the adapter, and cuts long reads and writes short."""

    def __init__(self, font: Adapter) -> None:
        self.font = font

    def __call__(self, method: str, *arguments: Any) -> Any:
        if method == "in_layer":
            return EditorDispatcher(self.font.layer(arguments[0]))(*arguments[1:])
        if method == "read":
            return _some(self._read, *arguments)
        if method == "write":
            with self.font.batch():
                return _some(self._write, *arguments)
        return getattr(self.font, method)(*arguments)

    def _read(self, name: str, known: str | None) -> list[Any] | None:
        """A stamp and the snapshots, or None if the stamp is the known one."""
        stamp = self.font.stamp(name)
        if stamp is not None and stamp == known:
            return None
        shots = self.font.read(name)
        stamp = stamp or digest(shots)
        return None if stamp == known else [stamp, shots]

    def _write(self, name: str, expected: str, after: Snapshots) -> list[Any]:
        """A glyph that the designer has touched since it was read is left alone."""
        before = self.font.read(name)
        if untouched := digest(before) == expected:
            self.font.write(name, before, after)
        now = self.font.read(name)
        stamp = self.font.stamp(name) or digest(now)
        return [untouched and (now != before or after == before), stamp, now]


def _some(answer: Callable[..., Any], items: list[list[Any]]) -> list[Any]:
    answers, deadline = [], time.monotonic() + _SLICE_S
    for item in items:
        answers.append(answer(*item))
        if time.monotonic() > deadline:
            break
    return answers

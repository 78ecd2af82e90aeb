"""Wait for a font to be saved. An event only says where to look again."""

import math
import os
import stat
import threading
import time
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from glyphfill.fonts.store import Touched

_QUIET_S, _LONGEST_S = 0.25, 5.0
_POLL_S = 0.25
# Not the opening of files, or each look at the font would call for the next.
_KINDS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileDeletedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,
]


class Saves(events.FileSystemEventHandler):
    """Collects the paths that were touched, and signals each save."""

    def __init__(self, fonts: Sequence[Path], on_save: Callable[[], object] | None = None) -> None:
        self.fonts, self.on_save, self.observer = fonts, on_save, Observer()
        self.saved, self.lock = threading.Event(), threading.Lock()
        self.touched: set[Path] | None = set()
        self.inner: list[ObservedWatch] = []
        self.last = 0.0
        self.stamps, self.ended = list(map(_stamp, fonts)), threading.Event()

    def __enter__(self) -> Self:
        self.observer.start()
        # A watch on the font itself dies when an editor replaces the folder, and one on all that
        # is around it could span a whole home folder.
        for parent in {font.parent for font in self.fonts}:
            self.observer.schedule(self, str(parent), event_filter=_KINDS)
        self._watch_inside()
        threading.Thread(target=self._poll, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.ended.set()
        self.observer.stop()
        self.observer.join()

    def _watch_inside(self) -> None:
        while self.inner:
            with suppress(KeyError):
                self.observer.unschedule(self.inner.pop())
        for font in filter(Path.is_dir, self.fonts):
            with suppress(FileNotFoundError):  # we shall hear of its return
                watch = self.observer.schedule(self, str(font), recursive=True, event_filter=_KINDS)
                self.inner.append(watch)

    def _poll(self) -> None:
        """On macOS the watch on the parent misses a folder that comes back, and hears nothing at
        all if the parent's name is decomposed, or was typed in another case."""
        while not self.ended.wait(_POLL_S):
            if not self.saved.is_set() and (changed := self._changed_fonts()):
                self._note(changed, everything=any(map(Path.is_dir, changed)))

    def _changed_fonts(self) -> list[Path]:
        with self.lock:
            old, self.stamps = self.stamps, list(map(_stamp, self.fonts))
            return [f for f, a, b in zip(self.fonts, old, self.stamps, strict=True) if a != b]

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        named = [Path(os.fsdecode(path)) for path in (event.src_path, event.dest_path) if path]
        paths = [
            font.joinpath(*path.parts[len(font.parts) :])
            for path in named
            for font in self.fonts
            if _folded(path).is_relative_to(_folded(font))
        ]
        lost = isinstance(event, events.EventsLostEvent)
        if paths or lost:
            # The record's folder appears with its first page, and holds no glyph.
            in_data = all(any(p.is_relative_to(f / "data") for f in self.fonts) for p in paths)
            self._note(paths, everything=lost or (event.is_directory and not in_data))

    def _note(self, paths: list[Path], everything: bool) -> None:
        with self.lock:
            if everything:
                self.touched = None
            elif self.touched is not None:
                self.touched.update(paths)
            self.last = time.monotonic()
            self.saved.set()
        if self.on_save:
            self.on_save()

    def wait(self, seconds: float | None = None) -> bool:
        """For a save. In short waits, because on Windows Ctrl-C interrupts none of them."""
        deadline = math.inf if seconds is None else time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            if self.saved.wait(min(left, _POLL_S)):
                return True
        return False

    def take(self) -> Touched:
        """Waits for a save, and then for quiet."""
        self.wait()
        deadline = time.monotonic() + _LONGEST_S
        while (left := min(self.last + _QUIET_S, deadline) - time.monotonic()) > 0:
            time.sleep(left)
        changed = self._changed_fonts()
        with self.lock:
            touched, self.touched = self.touched, set()
            self.saved.clear()
        if touched is None or any(map(Path.is_dir, changed)):
            self._watch_inside()
            return None
        return touched.union(changed)


def _stamp(font: Path) -> tuple[int, ...]:
    """Changes when a folder is replaced, or a file is saved."""
    try:
        found = font.stat()
    except OSError:
        return ()
    saved = () if stat.S_ISDIR(found.st_mode) else (found.st_mtime_ns, found.st_size)
    return found.st_ino, *saved


def _folded(path: Path) -> Path:
    """macOS reports a path as the disk spells it, in case and in composition."""
    return Path(unicodedata.normalize("NFC", str(path)).casefold())

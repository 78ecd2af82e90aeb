"""Wait for a font to be saved. An event only says where to look again."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from glyphfill.fonts.store import Touched

_QUIET_S, _LONGEST_S = 0.25, 5.0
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
    def __init__(self, fonts: Sequence[Path], ring: Callable[[], object] | None = None) -> None:
        self.fonts, self.ring, self.observer = fonts, ring, Observer()
        self.stirred, self.lock = threading.Event(), threading.Lock()
        self.touched: set[Path] | None = set()
        self.inner: list[ObservedWatch] = []
        self.last = 0.0

    def __enter__(self) -> Self:
        self.observer.start()
        # A watch on the font itself dies when an editor replaces the folder, and one on all that
        # is around it could span a whole home folder.
        for parent in {font.parent for font in self.fonts}:
            self.observer.schedule(self, str(parent), event_filter=_KINDS)
        self._watch_inside()
        return self

    def __exit__(self, *_: object) -> None:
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

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        named = [Path(os.fsdecode(path)) for path in (event.src_path, event.dest_path) if path]
        paths = [path for path in named if any(map(path.is_relative_to, self.fonts))]
        lost = isinstance(event, events.EventsLostEvent)
        if paths or lost:
            with self.lock:
                if lost or event.is_directory:
                    self.touched = None
                elif self.touched is not None:
                    self.touched.update(paths)
                self.last = time.monotonic()
                self.stirred.set()
            if self.ring:
                self.ring()

    def take(self) -> Touched:
        """Waits for a save, and then for quiet."""
        self.stirred.wait()
        deadline = time.monotonic() + _LONGEST_S
        while (left := min(self.last + _QUIET_S, deadline) - time.monotonic()) > 0:
            time.sleep(left)
        with self.lock:
            touched, self.touched = self.touched, set()
            self.stirred.clear()
        if touched is None:
            self._watch_inside()
        return touched

"""The one thread that touches the font. It answers requests, and between them follows the font."""

import queue
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, TypeVar

from glyphfill.commands.page.followed import Busy, FollowedFont
from glyphfill.contract.errors import GlyphfillError, UnsettledError

T = TypeVar("T")

_IDLE_S = 0.25
_SAVING_S = 5.0  # a font that is unreadable for longer is damaged, and not just being saved


def carry_out(work: Callable[[], T], future: "Future[T]") -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)


def in_a_thread(work: Callable[[], T]) -> "Future[T]":
    """Unlike a pool's threads, this one does not keep the command from ending."""
    future = Future[T]()
    threading.Thread(target=carry_out, args=[work, future], daemon=True).start()
    return future


class FontWorker:
    """Requests go before reading ahead."""

    def __init__(self, fonts: Sequence[FollowedFont]) -> None:
        self.fonts, self._is_closed = fonts, False
        self._tasks = queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]]()
        self._unsettled_since: dict[FollowedFont, float] = {}
        threading.Thread(target=self._run, daemon=True).start()

    def submit(self, work: Callable[[], T]) -> "Future[T]":
        self._tasks.put((work, future := Future[T]()))
        return future

    def close(self) -> None:
        """What the ledger has of the latest verdicts goes into the font."""

        def finish() -> None:
            self._is_closed = True
            for font in self.fonts:
                font.finish_page()

        self.submit(finish).exception()  # after a failure, the next command does it

    def _run(self) -> None:
        is_busy = True
        while not self._is_closed:
            try:
                carry_out(*self._tasks.get(block=not is_busy, timeout=_IDLE_S))
                is_busy = True
            except queue.Empty:
                is_busy = any(map(self._step, self.fonts))

    def _step(self, font: FollowedFont) -> bool:
        problem, stepped = "", False
        try:
            stepped = font.step()
            self._unsettled_since.pop(font, None)
        except Busy:
            pass
        except UnsettledError as error:
            font.note_save(None)
            if (
                time.monotonic()
                > self._unsettled_since.setdefault(font, time.monotonic()) + _SAVING_S
            ):
                problem = str(error)
        except (GlyphfillError, OSError) as error:
            problem = str(error)
        except Exception as error:
            problem = failure(error, printed=font.catalogue.problem)
        font.catalogue.put(problem=problem)
        return stepped


def failure(error: Exception, printed: str = "") -> str:
    """What to say of a bug. Its traceback is printed, unless the same was just said."""
    text = f"glyphfill failed ({error!r}). Your drawings are as they were."
    if text != printed:
        traceback.print_exception(error)
    return text

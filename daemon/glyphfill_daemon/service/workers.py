"""Share batches of work among the cores.

Threads take turns at one interpreter, so a long job also gets helper processes. Each is sent the
work once, and ends when the job or the daemon does.
"""

import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

import cv2
import torch

from glyphfill.contract.cache import PROTOCOL
from glyphfill.contract.machine import cores
from glyphfill_daemon.models.hardware import CPU
from glyphfill_daemon.service.helper import WORTH_HELP, Helper, most_helpers

T = TypeVar("T")
Work = Callable[[list[str]], T]
InBatches = Callable[[Work[Any], list[str]], Iterator[Any]]

_WORTH_SENDING = 40  # glyphs: it takes a second to send a helper its work
_HELPER_GPU_BYTES = 2 << 30  # of a card's free memory, for each: a CUDA context, and a batch
_MOST_THREADS = 4  # for one process: more only queue for the interpreter


class WorkerPool:
    """The threads that all jobs share. `batch` is how many glyphs each takes at once."""

    def __init__(self, batch: int, device: torch.device = CPU) -> None:
        self.batch, self.device = batch, device
        self.single = device.type == "mps"  # two threads on Apple's GPU abort the process
        self.threads = 1 if self.single else min(cores(), _MOST_THREADS)
        self.most_helpers = most_helpers()
        # Workers fill the cores by themselves, and a batch must come out the same from each.
        torch.set_num_threads(1)
        cv2.setNumThreads(0)
        self.pool, self.helped = ThreadPoolExecutor(self.threads), threading.Lock()

    def carry_out(self, job: Iterator[T]) -> Iterator[T]:
        """A job's events. With a single thread, all jobs take turns on it, an event at a time."""
        if not self.single:
            yield from job
            return
        while (event := self.pool.submit(next, job, None).result()) is not None:
            yield event

    def in_batches(self, work: Work[T], chars: list[str], size: int = 0) -> Iterator[T]:
        size = size or self.batch
        if self.single:  # the caller is on that thread already
            return (work(chars[start : start + size]) for start in range(0, len(chars), size))
        return _in_order(self.pool, self.threads, work, chars, size)

    def room_for_helpers(self) -> int:
        if self.device.type == "cuda":
            free_bytes, _ = torch.cuda.mem_get_info(self.device)
            return min(self.most_helpers, free_bytes // _HELPER_GPU_BYTES - 1)
        return self.most_helpers if self.device.type == "cpu" else 0

    @contextmanager
    def with_helpers(self, glyphs: int = 0, early: Helper | None = None) -> Iterator["Helpers"]:
        """One job at a time has them. They start once it is plain that the job is long."""
        helpers = Helpers(self, early)
        try:
            helpers.start_for(glyphs)
            yield helpers
        finally:
            helpers.end()


class Helpers:
    """Like `in_batches`, for work that can be pickled."""

    def __init__(self, workers: WorkerPool, early: Helper | None = None) -> None:
        """`early` is running already, and will be the first of them."""
        self.workers, self.started, self._early = workers, list[Helper](), early
        self._has_turn = self._is_over = False

    def start_for(self, glyphs: int) -> None:
        count = self.workers.room_for_helpers() if glyphs >= WORTH_HELP else 0
        if count > 0 and not self._has_turn and self.workers.helped.acquire(blocking=False):
            self._has_turn = True
            self.started.append(self._early or Helper())
            self.started.extend(Helper() for _ in range(count - 1))

    def end(self) -> None:
        self._is_over = True
        for helper in self.started:
            helper.end()
        if self._has_turn:
            self.workers.helped.release()

    def meanwhile(self, work: Callable[[str], None], chars: list[str]) -> None:
        """Work that only fills the cache. The helpers do it until they are given other work."""
        self.start_for(len(chars))
        for number, helper in enumerate(self.started):
            helper.meanwhile(work, chars[number :: len(self.started)])

    def _brief(
        self, helper: Helper, work: object, packed: bytes, then: Callable[[], object]
    ) -> None:
        threading.Thread(target=lambda: helper.brief(work, packed) and then(), daemon=True).start()

    def __call__(self, work: Work[T], chars: list[str]) -> Iterator[T]:
        self.start_for(len(chars))
        if not self.started or len(chars) < _WORTH_SENDING:
            yield from self.workers.in_batches(work, chars)
            return
        ready: SimpleQueue[Helper] = SimpleQueue()
        packed = pickle.dumps(work, PROTOCOL)
        for helper in self.started:
            self._brief(helper, work, packed, partial(ready.put, helper))
        del packed

        def anywhere(some: list[str]) -> T:
            try:
                made = (helper := ready.get_nowait()).do(work, some)
            except (Empty, EOFError, OSError):  # none is free yet, or it died
                if self._is_over:  # or the next job would wait for the batches of ended helpers
                    raise CancelledError from None
                return self.workers.pool.submit(work, some).result()
            ready.put(helper)
            return made

        waiters = ThreadPoolExecutor(count := len(self.started) + 1)
        try:
            yield from _in_order(waiters, 2 * count, anywhere, chars, self.workers.batch)
        finally:
            waiters.shutdown(wait=False)


def _in_order(
    pool: ThreadPoolExecutor, most: int, work: Work[T], chars: list[str], size: int
) -> Iterator[T]:
    """Only just ahead of the reader: jobs then take turns, and a cancelled one soon stops."""
    ahead: deque[Future[T]] = deque()
    try:
        for start in range(0, len(chars), size):
            ahead.append(pool.submit(work, chars[start : start + size]))
            if len(ahead) > most:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        for future in ahead:
            future.cancel()

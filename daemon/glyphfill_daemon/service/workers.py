"""Share batches of work among the cores.

Threads take turns at one interpreter, so a long job also gets helper processes. Each is sent the
work once, through a private pipe, and ends when the job or the daemon does.
"""

import multiprocessing
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

import cv2
import psutil
import torch

from glyphfill_daemon.models.hardware import CPU, cores

T = TypeVar("T")
Work = Callable[[list[str]], T]
InBatches = Callable[[Work[Any], list[str]], Iterator[Any]]

WORTH_HELP = 120  # glyphs: a helper takes some seconds to start
_HELPER_BYTES = 3 << 30  # of the machine's memory, for each. It uses a third of that.
_HELPER_GPU_BYTES = 2 << 30  # of a card's free memory, for each: a CUDA context, and a batch
_MOST_THREADS = 4  # for one process: more only queue for the interpreter


def _one_thread() -> None:
    """Workers fill the cores by themselves, and a batch must come out the same from each."""
    torch.set_num_threads(1)
    cv2.setNumThreads(0)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _one_thread()
    with suppress(EOFError, OSError):
        while True:
            message = pipe.recv()
            if callable(message):
                work = message
            # Not `send`, for which torch would put each tensor in shared memory.
            pipe.send_bytes(pickle.dumps(None if callable(message) else work(message)))


class _Helper:
    """A process that does batches of the one piece of work that it was last sent."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")  # gRPC and CUDA do not survive a fork
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()
        self.lock, self.work = threading.Lock(), object()

    def brief(self, work: object, packed: bytes, ready: "SimpleQueue[_Helper]") -> None:
        with self.lock, suppress(EOFError, OSError):
            self.pipe.send_bytes(packed)
            self.pipe.recv()
            self.work = work
            ready.put(self)

    def do(self, work: object, chars: list[str]) -> Any:
        with self.lock:
            if self.work is not work:
                raise EOFError
            self.pipe.send(chars)
            return self.pipe.recv()


class WorkerPool:
    """The threads that all jobs share. `batch` is how many glyphs each takes at once."""

    def __init__(self, batch: int, device: torch.device = CPU) -> None:
        self.batch, self.device = batch, device
        self.single = device.type == "mps"  # two threads on Apple's GPU abort the process
        self.threads = 1 if self.single else min(cores(), _MOST_THREADS)
        self.most_helpers = min(cores() - 1, psutil.virtual_memory().total // _HELPER_BYTES - 1)
        _one_thread()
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
    def with_helpers(self, glyphs: int) -> Iterator[InBatches]:
        """Like `in_batches`, for work that can be pickled. One job at a time has the helpers."""
        count = self.room_for_helpers() if glyphs >= WORTH_HELP else 0
        if count < 1 or not self.helped.acquire(blocking=False):
            yield self.in_batches
            return
        helpers: list[_Helper] = []
        try:
            helpers.extend(_Helper() for _ in range(count))
            yield partial(self._shared, helpers)
        finally:
            for helper in helpers:
                helper.process.kill()
                helper.process.join()
            self.helped.release()

    def _shared(self, helpers: list[_Helper], work: Work[T], chars: list[str]) -> Iterator[T]:
        if not chars:
            return
        ready: SimpleQueue[_Helper] = SimpleQueue()
        packed = pickle.dumps(work, protocol=5)  # an older one copies every array as it packs
        for helper in helpers:
            threading.Thread(target=helper.brief, args=(work, packed, ready), daemon=True).start()
        del packed

        def anywhere(some: list[str]) -> T:
            try:
                made = (helper := ready.get_nowait()).do(work, some)
            except (Empty, EOFError, OSError):  # none is free yet, or it died
                return self.pool.submit(work, some).result()
            ready.put(helper)
            return made

        waiters = ThreadPoolExecutor(len(helpers) + 1)
        try:
            yield from _in_order(waiters, 2 * len(helpers) + 2, anywhere, chars, self.batch)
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

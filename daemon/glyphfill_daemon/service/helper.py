"""A process that takes a share of a job. It loads the networks only if its work needs them."""

import gc
import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

import cv2
import psutil

from glyphfill.contract.cache import PROTOCOL
from glyphfill.contract.machine import BETWEEN_COLLECTIONS, cores

WORTH_HELP = 120  # glyphs: a helper takes some seconds to start
_HELPER_BYTES = 3 << 30  # of the machine's memory, for each. It uses a third of that.


def most_helpers() -> int:
    return min(cores() - 1, psutil.virtual_memory().total // _HELPER_BYTES - 1)


class _Meanwhile(NamedTuple):
    """Work that only fills the cache. It gets no reply, and the next message ends it."""

    work: Callable[[str], None]
    chars: list[str]


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Workers fill the cores by themselves, and a batch must come out the same from each.
    os.environ |= {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
    cv2.setNumThreads(0)
    gc.set_threshold(BETWEEN_COLLECTIONS)
    with suppress(EOFError, OSError):
        while True:
            gc.disable()  # new work is many objects, and none of them is garbage
            message = pipe.recv()
            if callable(message) or isinstance(message, _Meanwhile):
                gc.freeze()
            gc.enable()
            if isinstance(message, _Meanwhile):
                for char in takewhile(lambda _: not pipe.poll(), message.chars):
                    message.work(char)
            elif callable(message):
                work = message
                pipe.send(None)
            else:
                # Not `send`, for which torch would put each tensor in shared memory.
                pipe.send_bytes(pickle.dumps(work(message), PROTOCOL))


class Helper:
    """It does batches of the one piece of work that it was last sent, through a private pipe."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")  # gRPC and CUDA do not survive a fork
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()
        self.lock, self.work = threading.Lock(), object()

    def brief(self, work: object, packed: bytes) -> bool:
        """False if it has died."""
        with self.lock, suppress(EOFError, OSError):
            self.pipe.send_bytes(packed)
            self.pipe.recv()
            self.work = work
            return True
        return False

    def meanwhile(self, work: Callable[[str], None], chars: list[str]) -> None:
        """Returns at once, though the helper may be too busy starting to take the message."""
        packed = pickle.dumps(_Meanwhile(work, chars), PROTOCOL)

        def send() -> None:
            with self.lock, suppress(OSError):
                self.pipe.send_bytes(packed)

        threading.Thread(target=send, daemon=True).start()

    def do(self, work: object, chars: list[str]) -> Any:
        with self.lock:
            if self.work is not work:
                raise EOFError
            self.pipe.send(chars)
            return self.pipe.recv()

    def end(self) -> None:
        self.process.kill()
        self.process.join()

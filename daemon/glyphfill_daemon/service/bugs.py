"""A bug that one glyph meets must not stop thousands of others, on this run and every rerun."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import torch

from glyphfill.contract import home
from glyphfill.contract.errors import GlyphfillError

T = TypeVar("T")

_END_THE_JOB = (GlyphfillError, MemoryError, OSError, torch.OutOfMemoryError)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Bug:
    """Stands in for the glyph that it cost."""

    char: str

    @property
    def reason(self) -> str:
        return f"a bug in glyphfill, not a fault of your glyphs (the log is {home.log_path()})"


def guarded(work: Callable[[list[str]], list[T]], chars: list[str]) -> list[T | Bug]:
    """If a batch fails, each of its characters is tried alone."""
    try:
        return list(work(chars))
    except _END_THE_JOB:
        raise
    except Exception:
        if len(chars) > 1:
            return [made for char in chars for made in guarded(work, [char])]
        log.exception("Could not draw U+%04X", ord(chars[0]))
        return [Bug(chars[0])]


def guarded_one(char: str, work: Callable[[], T]) -> T | Bug:
    return guarded(lambda _: [work()], [char])[0]

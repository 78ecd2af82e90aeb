"""Rename files that another program may hold open.

On Windows that fails while a virus scanner or a sync client reads the file, which they do as soon
as it is written.
"""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_PAUSES_S = (0.01, 0.03, 0.1, 0.2, 0.4, 0.8, 1.5, 2.0)


def when_released(action: Callable[[], T]) -> T:
    """Repeat an action while it is refused, for about five seconds."""
    for pause_s in _PAUSES_S:
        try:
            return action()
        except PermissionError:
            time.sleep(pause_s)
    return action()


def rename(source: Path, target: Path) -> Path:
    """Like `Path.replace`: a file at the target is replaced. Returns the target."""
    return when_released(lambda: source.replace(target))

"""Tell numba when the code that it compiled earlier is out of date.

By itself it looks only at a function's own file. But what that imports is compiled into it too,
and pip leaves the compiled code in place when it installs a new release.
"""

from enum import EnumType
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from numba import config
from numba.core import caching
from numba.extending import is_jitted


def stamp(module: dict[str, Any]) -> bytes:
    """Of a module's source, and of the constants and compiled functions that it has so far."""
    found = sha256(Path(module["__file__"]).read_bytes())
    for value in module.values():
        if is_jitted(value) and value.py_func.__globals__ is not module:
            found.update(stamp(value.py_func.__globals__))
        elif isinstance(value, EnumType):
            found.update(repr(value.__members__).encode())
        elif isinstance(value, int | float | np.ndarray):
            found.update(np.asarray(value).tobytes())
    return found.digest()


class _WithImports:
    """For any of numba's places for compiled code."""

    def __init__(self, function: Any, file: str) -> None:
        super().__init__(function, file)  # type: ignore[call-arg]
        self.module = function.__globals__

    def get_source_stamp(self) -> bytes:
        return stamp(self.module)


class InChosenFolder(_WithImports, caching.UserProvidedCacheLocator):
    """The one that NUMBA_CACHE_DIR names."""


class BesideSource(_WithImports, caching.InTreeCacheLocator):
    """In `__pycache__`."""


class InUserFolder(_WithImports, caching.UserWideCacheLocator):
    """For an installation that is read-only."""


def watch_imports() -> None:
    places = InChosenFolder, BesideSource, InUserFolder
    names = ",".join(f"{__name__}.{each.__name__}" for each in places)
    config.CACHE_LOCATOR_CLASSES = names  # type: ignore[attr-defined]

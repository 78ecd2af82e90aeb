"""What is kept on disk of studied fonts. Any of it may be deleted or damaged at any time.

An entry is one file, named by a hash of all that its value was made from, the code included.
So an entry is never out of date, and nothing needs to be locked.
"""

import hashlib
import io
import json
import os
import pickle
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, wraps
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from glyphfill.contract import files, home
from glyphfill.contract.errors import DaemonError
from glyphfill.contract.machine import cores

P = ParamSpec("P")
T = TypeVar("T")

MOST_BYTES = 1_000_000_000
PROTOCOL = 4  # of pickle. With 5, small arrays are slower to load and take far more memory.
_SLACK = 0.1  # the share of that which all processes may write before they look at the total again
# All that an entry may name, beside glyphfill's own classes.
_PLAIN = {
    ("builtins", "list"),
    ("builtins", "float"),
    ("builtins", "set"),
    ("collections", "Counter"),
    ("collections", "defaultdict"),
    ("fontTools.misc.transform", "Transform"),
    ("numpy", "dtype"),
    ("numpy", "ndarray"),
    ("numpy._core.multiarray", "_reconstruct"),
    ("numpy._core.multiarray", "scalar"),
}


class _DataOnly(pickle.Unpickler):
    """A plain unpickler would call any function that a file names."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _PLAIN:
            return super().find_class(module, name)
        if module.startswith(("glyphfill.", "glyphfill_daemon.")) and "__" not in module:
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not data")


class Cache:
    """The entries that are made by the files in some folders, with some libraries."""

    def __init__(self, code: Callable[[], Sequence[Path]], libraries: Sequence[str]) -> None:
        self._code, self._libraries = code, libraries
        self._may_write = 0.0  # bytes

    @cached_property
    def version(self) -> str:
        # Each library's description has its version, and is slow to parse.
        described = [distribution(each).read_text("METADATA") for each in self._libraries]
        found = hashlib.sha256(" ".join(map(str, described)).encode())
        for path in self._code():
            for file in files.sources(path) if path.is_dir() else [path]:
                if file.is_file():
                    found.update(file.read_bytes())
        return found.hexdigest()

    def has(self, key: object) -> bool:
        """It may still be damaged."""
        with suppress(OSError, DaemonError):
            return self._path(key).exists()
        return False

    def get(self, key: object) -> Any:
        """None if it is absent or damaged, or if another user could have written it."""
        try:
            with (path := self._path(key)).open("rb", buffering=0) as file:
                if not _is_ours(os.fstat(file.fileno())):
                    return None
                data = file.read()
            if data[-4:] != _checksum(path, memoryview(data)[:-4]):
                return None
            os.utime(path)
            return _DataOnly(io.BytesIO(data)).load()
        except (OSError, DaemonError, pickle.UnpicklingError):
            return None

    def put(self, key: object, value: T) -> T:
        """A full disk costs only time."""
        with suppress(OSError, DaemonError):
            path, data = self._path(key), pickle.dumps(value, PROTOCOL)
            if len(data) < MOST_BYTES / 4:
                self._may_write -= len(data)
                if self._may_write < 0:
                    self._may_write = _SLACK * MOST_BYTES / (cores() + 1)
                    _trim((1 - _SLACK) * MOST_BYTES - len(data))
                files.write(path, data + _checksum(path, data), durable=False)
        return value

    def keeping(self, function: Callable[P, T]) -> Callable[P, T]:
        """For a function whose result rests on nothing but its arguments."""

        @wraps(function)
        def kept(*arguments: P.args, **named: P.kwargs) -> T:
            key = function.__module__, function.__qualname__, arguments, named
            found = self.get(key)
            return self.put(key, (function(*arguments, **named),))[0] if found is None else found[0]

        return kept

    def _path(self, key: object) -> Path:
        text = json.dumps([self.version, key], default=_spelled)
        return home.cache() / hashlib.sha256(text.encode()).hexdigest()[:40]


def _spelled(value: Any) -> object:
    """Bytes, an array or a dataclass, as part of a key."""
    if isinstance(value, bytes):
        return value.hex()
    return hashlib.sha256(value.tobytes()).hexdigest() if hasattr(value, "tobytes") else vars(value)


def _checksum(path: Path, data: bytes | memoryview) -> bytes:
    return zlib.crc32(data, zlib.crc32(path.name.encode())).to_bytes(4)


def _is_ours(file: os.stat_result) -> bool:
    return not hasattr(os, "getuid") or (file.st_uid == os.getuid() and not file.st_mode & 0o022)


def _entries() -> list[tuple[float, int, str]]:
    """When each was last used, its size and its path."""
    found = []
    for entry in os.scandir(home.cache()):
        with suppress(OSError):  # another process has just deleted it
            about = entry.stat(follow_symlinks=False)
            found.append((about.st_mtime, about.st_size, entry.path))
    return found


def size() -> int:
    return sum(size for _, size, _ in _entries())


def clear() -> None:
    _trim(-1)


def _trim(room: float) -> None:
    """Those that were used last stay."""
    for _, size, path in sorted(_entries(), reverse=True):
        if (room := room - size) < 0:
            with suppress(OSError):
                Path(path).unlink()

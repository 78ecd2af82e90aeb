"""Per-user state, and where the daemon can be reached."""

import hashlib
import json
import os
import re
import stat
import tempfile
from dataclasses import asdict, dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import platformdirs

from glyphfill.contract import files, stored
from glyphfill.contract.errors import DaemonError

SECRET_HEADER = "glyphfill-secret"
_LONGEST_SOCKET = 100  # bytes: macOS allows 103, Linux 107
_LOCAL, _HEX = re.compile(r"unix:[!-~]+|127\.0\.0\.1:[0-9]+"), re.compile("[0-9a-f]*")
_PATHS = ("GLYPHFILL_HOME", "GLYPHFILL_MODEL", "GLYPHFILL_CONTENT_FONT")


def paths() -> dict[str, str]:
    """The settings that name paths, made absolute: the daemon runs in another folder."""
    chosen = {name: path for name in _PATHS if (path := os.environ.get(name))}
    return {name: _resolved(Path(path).expanduser().absolute()) for name, path in chosen.items()}


@lru_cache(8)  # it takes longer than reading an entry of the cache
def _resolved(path: Path) -> str:
    return str(path.resolve())


def folder() -> Path:
    """The private folder of the socket, the locks and the log."""
    return _private(_root() / "run")


def ledgers() -> Path:
    return _private(_root() / "fonts")


def styles() -> Path:
    return _private(_root() / "styles")


def cache() -> Path:
    return _private(_root() / "cache")


def outputs() -> Path:
    return _private(_root() / "outputs")


def key(path: Path) -> str:
    """Stands for a path in a file name."""
    return hashlib.sha256(bytes(path)).hexdigest()[:16]


def _root() -> Path:
    return Path(paths().get("GLYPHFILL_HOME") or platformdirs.user_state_dir("glyphfill"))


def _private(path: Path) -> Path:
    try:
        path.mkdir(0o700, parents=True, exist_ok=True)
        found = path.lstat()
        if hasattr(os, "getuid"):
            if found.st_uid != os.getuid() or stat.S_ISLNK(found.st_mode):
                raise PermissionError(0, "it is a link, or another user's")
            if found.st_mode & 0o077:
                path.chmod(0o700)
    except OSError as error:
        raise DaemonError(
            f"Cannot use {path}: {error.strerror}. Set GLYPHFILL_HOME to a folder of your own."
        ) from error
    return path


def socket_path() -> Path | None:
    """None where gRPC has no Unix sockets, and loopback serves instead."""
    if os.name != "posix" or os.environ.get("GLYPHFILL_TRANSPORT") == "loopback":
        return None
    path = folder() / "socket"
    if len(bytes(path)) <= _LONGEST_SOCKET:
        return path
    short = Path(tempfile.gettempdir(), f"glyphfill-{os.getuid()}")
    return _private(short) / key(path)


def log_path() -> Path:
    return folder() / "daemon.log"


def daemon_lock_path() -> Path:
    """Held for as long as a daemon lives."""
    return folder() / "daemon.lock"


def _daemon_package() -> Path:
    spec = find_spec("glyphfill_daemon")
    assert spec and spec.origin
    return Path(spec.origin).parent


def model_folder() -> Path:
    return Path(paths().get("GLYPHFILL_MODEL", _daemon_package() / "weights" / "model"))


def build() -> str:
    """Changes with the daemon's files and settings, so that an outdated daemon is replaced."""
    settings = paths().get("GLYPHFILL_CONTENT_FONT"), os.environ.get("GLYPHFILL_DEVICE")
    code = (file for file in files.sources(_daemon_package()) if file.suffix in (".py", ".npz"))
    parts = [*code, *model_folder().rglob("*")]
    stamps = sorted((str(file), file.stat().st_mtime_ns) for file in parts)
    return hashlib.sha256(repr((settings, stamps)).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Endpoint:
    """The daemon's address, and the secrets by which it and a client know each other."""

    target: str
    secret: str  # a client shows this
    proof: str  # and the daemon this

    @classmethod
    def read(cls) -> "Endpoint | None":
        """None also if the file is damaged. A running daemon then writes it again."""
        found = stored.load(folder() / "endpoint.json")
        if not stored.fits(found, {"target": str, "secret": str, "proof": str}):
            return None
        if not _LOCAL.fullmatch(found["target"]) or not _HEX.fullmatch(found["secret"]):
            return None
        return cls(found["target"], found["secret"], found["proof"])

    def publish(self) -> None:
        files.write(folder() / "endpoint.json", json.dumps(asdict(self)).encode())

    @staticmethod
    def withdraw() -> None:
        (folder() / "endpoint.json").unlink(missing_ok=True)

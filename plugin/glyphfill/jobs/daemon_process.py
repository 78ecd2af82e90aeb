"""The daemon as a process of the operating system: start it, and end one that does not answer."""

import os
import subprocess
import sys
from contextlib import suppress
from typing import Any

import psutil
from filelock import FileLock, Timeout

from glyphfill.contract import home
from glyphfill.contract.errors import DaemonError

_MODULE = "glyphfill_daemon"
_KILLED_S = 10


def launch() -> "subprocess.Popen[bytes]":
    try:
        with home.log_path().open("wb") as log:
            return subprocess.Popen(
                [sys.executable, "-m", _MODULE],
                cwd=home.folder(),  # or it would hold the user's folder, and import from it
                env=os.environ | home.paths(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                **_detached(),
            )
    except OSError as error:
        raise DaemonError(f"Cannot start the daemon: {error}. Check GLYPHFILL_HOME.") from error


def _detached() -> dict[str, Any]:
    """So that it outlives the terminal, and a Ctrl-C there."""
    if sys.platform == "win32":
        # A hidden console of its own. With none at all, each of its helpers would open a window.
        return {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def is_gone(within_s: float = 0) -> bool:
    try:
        with FileLock(home.daemon_lock_path(), timeout=within_s):
            return True
    except Timeout:
        return False


def kill() -> None:
    """The daemon writes no font, so nothing drawn is lost."""
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):  # it is another user's, or has just ended
            if _is_ours(process):
                for each in (*process.children(recursive=True), process):
                    with suppress(psutil.NoSuchProcess):
                        each.kill()
    if not is_gone(_KILLED_S):
        raise DaemonError(
            f"The daemon did not stop. End the program that holds {home.daemon_lock_path()}. "
            f"The log is {home.log_path()}."
        )
    home.Endpoint.withdraw()


def _is_ours(process: psutil.Process) -> bool:
    """Told by this home's lock. A stored process id might be damaged, or another program's now."""
    if not {_MODULE, "serve"} & set(process.cmdline()):
        return False
    lock = home.daemon_lock_path().resolve()
    return any(os.path.normcase(lock) == os.path.normcase(f.path) for f in process.open_files())

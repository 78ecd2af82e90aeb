"""Replace a file in one step, so that no reader finds half of it."""

import os
import secrets
import time
from pathlib import Path

_TRIES, _PAUSE_S = 20, 0.1


def rename(staged: Path, target: Path) -> None:
    """On Windows, a virus scanner or a sync client may hold either file for a moment."""
    for _ in range(_TRIES):
        try:
            staged.replace(target)
            return
        except PermissionError:
            time.sleep(_PAUSE_S)
    staged.replace(target)


def write(target: Path, data: bytes, mode: int = 0o600) -> None:
    staged = target.with_name(f".glyphfill-{secrets.token_hex(8)}")
    try:
        staged.touch(mode, exist_ok=False)
        with staged.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        rename(staged, target)
    finally:
        staged.unlink(missing_ok=True)

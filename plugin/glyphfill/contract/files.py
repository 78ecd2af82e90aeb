"""Replace a file in one step, so that no reader finds half of it."""

import os
import secrets
from functools import partial
from pathlib import Path

from glyphfill.contract.renaming import rename


def write(target: Path, data: bytes, mode: int = 0o600, durable: bool = True) -> None:
    """Unless it is `durable`, a power cut may leave the file damaged."""
    staged = target.with_name(f".glyphfill-{secrets.token_hex(8)}")
    try:
        with open(staged, "xb", opener=partial(os.open, mode=mode)) as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        rename(staged, target)
    finally:
        staged.unlink(missing_ok=True)

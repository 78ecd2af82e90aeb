"""Replace a file in one step, so that no reader finds half of it; and list a package's files."""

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


def sources(package: Path) -> list[Path]:
    """In order, without compiled code. Every command asks, and `rglob` is several times slower."""
    found: list[Path] = []
    for folder, inside, names in os.walk(package):
        inside[:] = sorted(set(inside) - {"__pycache__"})
        found += map(Path(folder).joinpath, sorted(names))
    return found

"""Proofs, pictures and compiled fonts replace only a file that glyphfill wrote.

A file is known by the digest of its bytes, kept in glyphfill's home. So it is still known after a
move, and no longer once someone has edited it.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from glyphfill.contract import files, home
from glyphfill.contract.errors import InputError


@dataclass(frozen=True)
class Output:
    """A file that a command is asked to write. Call `check` before the work, and `write` after."""

    path: Path
    force: bool = False  # any file may be replaced
    private: bool = False  # only its owner may read it

    def check(self) -> None:
        with self._explained():
            if not self.path.parent.is_dir():
                raise FileNotFoundError(0, f"there is no folder {self.path.parent}")
            if self.path.exists() and not self.path.is_file():
                raise IsADirectoryError(0, "it is not a file")
            if self.force or not self.path.exists():
                return
            present = self.path.read_bytes()
        if present and not _receipt(present).exists():
            raise InputError(
                f"{self.path} already exists, and is not as glyphfill wrote it. "
                "Choose another output, or add --force to replace it."
            )

    def write(self, data: bytes) -> None:
        self.check()  # someone may have saved a file there during the work
        with self._explained():
            mode = 0o600 if self.private else 0o666
            if self.path.exists():
                mode &= self.path.stat().st_mode
            _receipt(data).touch()
            files.write(self.path.resolve(), data, mode)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"Cannot write {self.path}: {error.strerror}. Choose another output."
            ) from error


def _receipt(data: bytes) -> Path:
    return home.outputs() / hashlib.sha256(data).hexdigest()

"""A font's file or folder: taking turns at it, copying it, and replacing its files safely.

New files are staged beside the font and renamed into it, so it opens whole whenever we are killed.
"""

import glob
import os
import secrets
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from glyphfill.contract import home
from glyphfill.contract.errors import FontError, GlyphfillError, InputError, UnsettledError
from glyphfill.contract.renaming import rename, when_released


@contextmanager
def reading(what: Path) -> Iterator[None]:
    """Font libraries meet a malformed file with almost any kind of exception."""
    try:
        yield
    except GlyphfillError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())
        raise UnsettledError(
            f"Cannot read {what}: {cause}. Restore it, or save the font again from your editor."
        ) from error


def check_new(output: Path) -> None:
    if output.exists():
        raise InputError(
            f"{output} already exists, and may hold drawings. Choose another output, or "
            "fill that font itself to carry on with it."
        )


class FontLocation:
    """Where a font is read from, and where the result goes if that is a copy."""

    def __init__(self, source: Path, output: Path | None = None) -> None:
        if not source.exists():
            raise FontError(f"There is no font at {source}. Check the path.")
        self.path = self.source = source.resolve()
        self.goal = output.resolve() if output else self.source
        self._prefix, self.begun = f".{self.goal.name}.glyphfill-", False
        if output and self.goal != self.source:
            check_new(output)
            if self.goal.is_relative_to(self.source):
                raise InputError(f"The output must lie outside the font, not at {output}.")

    def turn(self, waiting: Callable[[], object]) -> AbstractContextManager[object]:
        """Commands that change one font take turns."""
        lock = FileLock(home.folder() / f"{home.key(self.goal)}.lock")
        try:
            return lock.acquire(blocking=False)
        except Timeout:
            waiting()
            return lock.acquire()

    def sweep(self) -> None:
        """Clear what a killed command had staged."""
        if self.goal != self.source:
            check_new(self.goal)  # the command whose turn we waited for may have made it
        for left in self.goal.parent.glob(glob.escape(self._prefix) + "*"):
            shutil.rmtree(left, ignore_errors=True)
        self.begun = True

    def begin(self) -> None:
        if self.begun:
            return
        self.sweep()
        with self.staging() as staging:
            if self.goal != self.source:
                copy = staging / "copy"
                (shutil.copytree if self.source.is_dir() else shutil.copy2)(self.source, copy)
                for each in (copy, *copy.rglob("*")):  # as private as the source, but writable
                    each.chmod(each.stat().st_mode | stat.S_IWUSR)
                self.path = rename(copy, self.goal)
            elif any(map(_locked, (self.path, self.path / "glyphs"))):
                raise PermissionError(0, "it is read-only")

    @contextmanager
    def staging(self) -> Iterator[Path]:
        folder = self.goal.with_name(self._prefix + secrets.token_hex(4))
        try:
            # On Windows, a folder made with mode 0o700 gives its files an owner-only access list,
            # which they would take into a shared font. There, chmod leaves the list alone.
            folder.mkdir(0o711)
            folder.chmod(0o700)
            yield folder
        except OSError as error:
            if isinstance(error, FileNotFoundError) and self.goal.parent.exists():
                raise self.unsettled() from error
            # copytree gathers its failures in a list.
            cause = error.args[0][0][2] if isinstance(error, shutil.Error) else error.strerror
            raise FontError(
                f"Cannot write {self.goal}: {cause}. Nothing drawn was changed. Check that the "
                "disk has room and that the font and its folder can be written, or use --output."
            ) from error
        finally:
            shutil.rmtree(folder, ignore_errors=True)  # the next command sweeps what is left

    def replace(self, before: bytes, data: bytes) -> None:
        """Rewrite a font that is one file, if it still holds `before`."""
        with self.staging() as staging:
            if not swap(stage(staging / "font", data, self.path), self.path, before):
                raise self.unsettled()

    def is_private(self) -> bool:
        return not self.source.stat().st_mode & stat.S_IROTH

    def unsettled(self) -> UnsettledError:
        return UnsettledError(
            f"Another program keeps changing {self.path}. Try again when that is done."
        )


def _locked(path: Path) -> bool:
    return not os.access(path, os.W_OK) and path.exists()


def stage(path: Path, data: bytes, like: Path) -> Path:
    with path.open("wb") as staged:
        staged.write(data)
        staged.flush()
        os.fsync(staged.fileno())
    shutil.copymode(like, path)
    return path


def holds(path: Path, data: bytes | None) -> bool:
    return (path.read_bytes() if path.exists() else None) == data


def swap(staged: Path, target: Path, before: bytes | None) -> bool:
    """Replace a file if it still holds `before`. Editors share no lock with us."""
    # A second name lets us put back a file that an editor opened between our look and the rename.
    old = staged.with_name(".replaced")

    def replace_if_unchanged() -> bool:
        old.unlink(missing_ok=True)
        with suppress(OSError):  # the file is new, or the disk has no links
            old.hardlink_to(target)
        if unchanged := holds(target, before):
            staged.replace(target)
        return unchanged

    # Each try looks again, because whoever held the file may have been saving it.
    if not when_released(replace_if_unchanged):
        return False
    if old.exists() and not holds(old, before):
        rename(old, target)
        return False
    return True

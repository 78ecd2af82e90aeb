"""A UFO on disk, filled so that it opens whole whenever the fill is killed.

New files are staged beside the UFO and renamed into it, `contents.plist` last. No other file is
written. A library's `save()` would delete what an editor had added meanwhile.
"""

import glob
import hashlib
import os
import shutil
import stat
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from fontTools.misc import plistlib
from fontTools.ufoLib.glifLib import glyphNameToFileName, writeGlyphToString
from ufoLib2.objects import Glyph

from glyphfill import home
from glyphfill.errors import FontError, InputError
from glyphfill.fonts.ufo_reader import CONTENTS, Layer, format_version, reading
from glyphfill.provenance import Result, State, fill_glyph, state_of
from glyphfill.survey import Survey, survey

_TRIES = 20  # against an editor that keeps saving

_Placeholder = tuple[Glyph, bytes]


def check_output(output: Path, suffix: str) -> None:
    if output.suffix.lower() != suffix:
        raise InputError(f"The output must be a new {suffix}, not {output}.")
    if output.exists():
        raise InputError(
            f"{output} already exists, and may hold drawings. Choose another output, or "
            "fill that font itself to carry on with it."
        )


class UfoFolder:
    def __init__(self, source: Path, output: Path | None = None) -> None:
        self.source = source.resolve()
        self.version = format_version(source)
        self.path = output.resolve() if output else self.source
        self.known: set[str] = set()
        self.name = source.name
        self.encoding: dict[str, list[int]] | None = None  # as `survey` takes it
        if output and self.path != self.source:
            check_output(output, ".ufo")
            if self.path.is_relative_to(self.source):
                raise InputError(f"The output must be a new .ufo outside the font, not {output}.")

    @property
    def hosts(self) -> list["UfoFolder"]:
        return [self]

    def turn(self, waiting: Callable[[], object]) -> AbstractContextManager[object]:
        """Fills of one font take turns."""
        lock = FileLock(home.folder() / f"{hashlib.sha256(bytes(self.path)).hexdigest()[:16]}.lock")
        try:
            return lock.acquire(blocking=False)
        except Timeout:
            waiting()
            return lock.acquire()

    def survey(self) -> Survey:
        layer = Layer(self.source)
        with reading(self.source):
            found = survey(layer, layer.files, self.encoding)
        self.known = found.names
        return found

    def begin(self) -> None:
        for left in self.path.parent.glob(glob.escape(self._staging_prefix) + "*"):
            shutil.rmtree(left, ignore_errors=True)
        with self._staging() as staging:
            if self.path != self.source:
                copy = shutil.copytree(self.source, staging / "copy")
                for each in (copy, *copy.rglob("*")):  # as private as the source, but writable
                    each.chmod(each.stat().st_mode | stat.S_IWUSR)
                copy.rename(self.path)
            elif not os.access(self.path / "glyphs", os.W_OK):
                raise PermissionError(0, "its glyphs folder is read-only")

    def free(self, results: dict[str, Result]) -> set[str]:
        return set(self._vacancies(Layer(self.path), results))

    def _vacancies(
        self, layer: Layer, results: dict[str, Result]
    ) -> dict[str, _Placeholder | None]:
        """The glyphs that are still as the survey found them, each with any placeholder."""
        taken = {code for name in layer.files.keys() - self.known for code in layer[name].unicodes}
        found: dict[str, _Placeholder | None] = {}
        for name, result in results.items():
            if ord(result.char) in taken or (name in self.known) != (name in layer):
                continue
            if name not in layer:
                found[name] = None
                continue
            glyph, data = layer.load(name, layer.files[name])
            codes = glyph.unicodes or (self.encoding or {}).get(name, [])
            if state_of(glyph) is not State.DRAWN and ord(result.char) in codes:
                found[name] = glyph, data
        return found

    def insert(self, results: dict[str, Result]) -> set[str]:
        landed: set[str] = set()
        for _ in range(_TRIES):
            with self._staging() as staging:
                batch = _Batch(Layer(self.path), staging, self.version)
                waiting = {name: result for name, result in results.items() if name not in landed}
                for name, placeholder in self._vacancies(batch.layer, waiting).items():
                    batch.add(name, results[name], placeholder)
                finished = batch.commit()
                landed |= batch.landed
                if finished:
                    self.known |= landed
                    return landed
        raise FontError(f"Another program keeps changing {self.path}. Fill it when that is done.")

    @property
    def _staging_prefix(self) -> str:
        return f".{self.path.name}.glyphfill-"

    @contextmanager
    def _staging(self) -> Iterator[Path]:
        try:
            with tempfile.TemporaryDirectory("", self._staging_prefix, self.path.parent) as folder:
                yield Path(folder)
        except OSError as error:
            # copytree gathers its failures in a list.
            cause = error.args[0][0][2] if isinstance(error, shutil.Error) else error.strerror
            raise FontError(
                f"Cannot write {self.path}: {cause}. Nothing drawn was changed. Check that the "
                "disk has room and that the font and its folder can be written, or use --output."
            ) from error


def _add_anchor(glyph: Glyph, name: str, x: int, y: int) -> None:
    glyph.appendAnchor({"name": name, "x": x, "y": y})


class _Batch:
    """Staged files, with what each one's place held when it was staged."""

    def __init__(self, layer: Layer, staging: Path, version: int) -> None:
        self.layer, self.staging, self.glif_format = layer, staging, 2 if version > 2 else 1
        self.files = dict(layer.files)
        self.listed = {file.lower() for file in layer.files.values()}
        self.on_disk = {file.name.lower() for file in layer.folder.iterdir()}
        self.landed: set[str] = set()
        self.lands: dict[str, list[str]] = defaultdict(list)  # the glyphs that each file brings in
        self.before: dict[str, bytes | None] = {}

    def add(self, name: str, result: Result, placeholder: _Placeholder | None) -> None:
        before: bytes | None
        if placeholder:
            file, (glyph, before) = self.files[name], placeholder
        else:
            glyph, (file, before) = Glyph(name), self._free_file(name)
            self.files[name] = file
            self.listed.add(file.lower())
        fill_glyph(glyph, result, placeholder is not None, _add_anchor)
        text = writeGlyphToString(name, glyph, glyph.drawPoints, self.glif_format, validate=False)
        self._stage(file, text.encode(), before)
        self.lands[file if placeholder else CONTENTS].append(name)

    def _free_file(self, name: str) -> tuple[str, bytes | None]:
        """An unlisted file is someone's drawing, unless a killed fill left it there."""
        file = glyphNameToFileName(name, self.listed)
        if file.lower() not in self.on_disk:
            return file, None
        try:
            glyph, data = self.layer.load(name, file)
            if state_of(glyph) is State.GENERATED:
                return file, data
        except FontError:
            pass
        return glyphNameToFileName(name, self.listed | self.on_disk), None

    def _stage(self, file: str, data: bytes, before: bytes | None) -> None:
        with (self.staging / file).open("wb") as staged:
            staged.write(data)
            staged.flush()
            os.fsync(staged.fileno())
        shutil.copymode(self.layer.folder / (file if before else CONTENTS), self.staging / file)
        self.before[file] = before

    def _unchanged(self, file: str, before: bytes | None) -> bool:
        path = self.layer.folder / file
        return (path.read_bytes() if path.exists() else None) == before

    def commit(self) -> bool:
        """False, with no file of another's replaced, if the font has changed since staging."""
        if self.files != self.layer.files:
            self._stage(CONTENTS, plistlib.dumps(self.files), self.layer.listing)
        added = []
        try:
            for file, before in self.before.items():
                # Editors share no lock with us, so look once more at the last moment.
                if not self._unchanged(file, before):
                    return False
                (self.staging / file).replace(self.layer.folder / file)
                self.landed.update(self.lands[file])
                if before is None:
                    added.append(file)
        finally:
            if (self.staging / CONTENTS).exists():
                for file in added:
                    (self.layer.folder / file).unlink()
        return True

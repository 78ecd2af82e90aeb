"""Fill a font into another kind of file.

The output is tried before anything is drawn. If it fails even so, the new glyphs are kept.
"""

import os
import shutil
import stat
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from fontTools.ttLib import TTFont
from ufoLib2 import Font
from ufoLib2.objects import Glyph

from glyphfill.building.binary import saved
from glyphfill.building.compiling import compile_project, rehearse
from glyphfill.building.extracting import extract
from glyphfill.building.failures import explained
from glyphfill.building.grafting import graft
from glyphfill.building.project import Project
from glyphfill.building.report import Build
from glyphfill.contract import home, limits
from glyphfill.contract.errors import FontError, GlyphfillError
from glyphfill.contract.renaming import rename
from glyphfill.fonts.compiled import Compiled
from glyphfill.fonts.location import FontLocation, check_new
from glyphfill.fonts.opening import COMPILED, Source, kind_of
from glyphfill.fonts.outputs import Output
from glyphfill.state.ledger import Ledger

Coming = Mapping[str, str]  # the character of each glyph that is about to be drawn, by name

_NOT_DRAWN = "Nothing was drawn."
_NEW_GLYPHS = "New glyphs.ufo"


class Export(ABC):
    """`source` is the font to fill. It works on a copy in `work`, which a dry run never makes."""

    def __init__(self, place: FontLocation, work: Path, face: int | None) -> None:
        self.place, self.work, self.suffix = place, work, place.goal.suffix.lower()
        self.source = Source(place.source, work / place.source.name, face)
        self.source.ledgers = [
            Ledger(place.source, n, place.goal) for n in range(len(self.source.families))
        ]
        self.report = Build()

    @abstractmethod
    def rehearse(self, coming: Coming) -> None:
        """Raises if the output could not be made with these new glyphs."""

    @abstractmethod
    def has_glyphs(self) -> bool:
        """Whether the fill has begun to draw."""

    @abstractmethod
    def _keep(self) -> Path:
        """Returns a new folder, which holds what was drawn."""

    @abstractmethod
    def _make(self, kept: Path) -> None: ...

    def finish(self) -> None:
        # The glyphs are in plain sight while we compile, so that not even a kill can lose them.
        kept = self._keep()
        try:
            with explained(self.place.goal, "", self.report):
                self._make(kept)
        except (GlyphfillError, KeyboardInterrupt) as error:
            cause = str(error).strip() or "Stopped while building."
            raise FontError(f"{cause} What was drawn is kept in {kept}.") from error
        shutil.rmtree(kept, ignore_errors=True)

    def _free_folder(self, parent: Path) -> Path:
        names = (f"{self.place.goal.name}-sources{f'-{n + 1}' if n else ''}" for n in count())
        return next(parent / name for name in names if not os.path.lexists(parent / name))

    def _write(self, path: Path, data: bytes) -> None:
        check_new(path)
        Output(path, private=self.place.is_private()).write(data)
        self.report.fonts.append(str(path))


class _FromSource(Export):
    """Builds the filled copy as `build` would."""

    includes: Path | None = None

    def rehearse(self, coming: Coming) -> None:
        with explained(self.place.goal, f"{_NOT_DRAWN} Correct the source, and fill again."):
            project = Project(self.place.source)
            self.includes = project.includes
            for path in project.outputs(self.place.goal):
                check_new(path)
            rehearse(project, self.suffix, coming)

    def has_glyphs(self) -> bool:
        return self.source.place.goal.exists()

    def _keep(self) -> Path:
        return rename(self.work, self._free_folder(self.place.goal.parent))

    def _make(self, kept: Path) -> None:
        project = Project(kept / self.place.source.name, self.includes)
        fonts = compile_project(project, self.suffix, self.report)
        for path, data in zip(project.outputs(self.place.goal), fonts, strict=True):
            self._write(path, data)


class _FromCompiled(Export):
    """Adds the new glyphs to the font, or to a UFO that is read from it."""

    @property
    def store(self) -> Compiled:
        store = self.source.families[0].store
        assert isinstance(store, Compiled)
        return store

    def rehearse(self, coming: Coming) -> None:
        glyphs = {name: Glyph(name, unicodes=[ord(char)]) for name, char in coming.items()}
        if self.suffix == ".ufo":
            with explained(self.place.goal, f"{_NOT_DRAWN} Choose a compiled font as the output."):
                extract(self.store.reopened(), glyphs)
            return
        limits.check_compiled(len(glyphs.keys() | self.store.font.getGlyphOrder()))
        with explained(
            self.place.goal, f"{_NOT_DRAWN} Check the font, or choose a .ufo as output."
        ):
            # Measuring every glyph and packing a web font are slow, and are not what fails.
            (font := self._grafted(glyphs)).recalcBBoxes = False
            saved(font, ".ttf")

    def _grafted(self, glyphs: Mapping[str, Glyph]) -> TTFont:
        font = self.store.reopened()
        cff = self.suffix == ".otf" or (self.suffix == ".woff2" and "glyf" not in font)
        graft(font, glyphs, set(self.store.placeholders()), cff)
        return font

    def has_glyphs(self) -> bool:
        return bool(self.store.filled)

    def _keep(self) -> Path:
        ufo = Font()
        ufo.info.unitsPerEm = self.store.font["head"].unitsPerEm
        for glyph in self.store.filled.values():
            ufo.addGlyph(glyph)
        try:
            ufo.save(self.work / _NEW_GLYPHS, validate=False)
            return rename(self.work, self._free_folder(self.place.goal.parent))
        except OSError:  # the output's disk is full or gone, and the glyphs are only in memory
            (folder := self._free_folder(home.folder())).mkdir()
            ufo.save(folder / _NEW_GLYPHS, validate=False)
            return folder

    def _make(self, kept: Path) -> None:
        if self.suffix != ".ufo":
            self._write(self.place.goal, saved(self._grafted(self.store.filled), self.suffix))
            self.report.leave_out(self.store.placeholders())
            return
        staged = kept / "Whole font.ufo"
        extract(self.store.reopened(), self.store.filled).save(staged, validate=False)
        if self.place.is_private():
            staged.chmod(staged.stat().st_mode & stat.S_IRWXU)
        check_new(self.place.goal)
        rename(staged, self.place.goal)


@contextmanager
def exporting(
    place: FontLocation, face: int | None, dry_run: bool, waiting: Callable[[], object]
) -> Iterator[Export]:
    """The output is written on leaving. An interrupted fill writes what it has made."""
    kind = _FromCompiled if kind_of(place.source) in COMPILED else _FromSource
    if dry_run:
        yield kind(place, place.goal, face)
        return
    with place.turn(waiting):
        place.sweep()
        with place.staging() as staging:
            (work := staging / "sources").mkdir(0o700 if place.is_private() else 0o777)
            export = kind(place, work, face)
            try:
                yield export
            except BaseException:
                if export.has_glyphs():
                    export.finish()
                raise
            export.finish()

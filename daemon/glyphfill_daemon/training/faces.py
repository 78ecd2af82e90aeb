"""The fonts in a training folder. A subfolder is a lineage: faces that share their drawings."""

import logging
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import freetype

from glyphfill.contract.charsets import SQUARE, Script, is_sign, script_of
from glyphfill.contract.errors import InputError
from glyphfill_daemon.characters.font_files import open_face
from glyphfill_daemon.geometry.raster import Outline, as_cubics
from glyphfill_daemon.training.corpus import SLICES

FEWEST_GLYPHS = 100
_SUFFIXES = (".ttf", ".otf", ".ttc", SLICES)
# The benchmark's targets. The model sees them neither as targets nor as references.
HELD_OUT = frozenset(Path(__file__).with_name("held_out.txt").read_text("utf-8"))

log = logging.getLogger(__name__)


class Face:
    """One font file, or one folder of slices."""

    def __init__(self, path: Path) -> None:
        files = sorted(path.iterdir()) if path.is_dir() else [path]
        self._faces = {
            chr(code): face
            for face in map(open_face, files)
            for code, index in face.get_chars()
            if index
        }

    def chars(self, script: Script) -> list[str]:
        found = (c for c in self._faces if script_of(c) is script and not is_sign(c))
        return sorted(c for c in found if c not in HELD_OUT)

    def has(self, script: Script) -> bool:
        """Whether about `FEWEST_GLYPHS` have ink, judged by a sample."""
        chars = self.chars(script)
        step = len(chars) // (4 * FEWEST_GLYPHS) + 1
        return len(self.outlines(chars[::step])) * step >= FEWEST_GLYPHS

    def outlines(self, chars: list[str]) -> dict[str, Outline]:
        """Of those that have ink: many fonts map code points to blank glyphs."""
        found = {char: Outline.of_char(self._faces[char], char) for char in chars}
        return {c: as_cubics(shape) for c, shape in found.items() if shape and len(shape.tags) > 2}


@dataclass(frozen=True)
class Lineage:
    """Related faces that have one script. Every lineage is sampled as often."""

    name: str
    script: Script
    faces: tuple[Path, ...]


def lineages(folder: Path, leave_out: frozenset[str] = frozenset()) -> list[Lineage]:
    found: dict[tuple[str, Script], list[Path]] = defaultdict(list)
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).parts[0]
        if path.suffix.lower() not in _SUFFIXES or path.parent.suffix == SLICES:
            continue
        if name in leave_out or name.startswith("."):
            continue
        try:
            face = Face(path)
        except (OSError, freetype.FT_Exception) as error:
            log.warning("Left out %s: %s", path, error)
            continue
        for script in SQUARE:
            if face.has(script):
                found[name, script].append(path)
    if not found:
        raise InputError(
            f"{folder} has no .ttf, .otf or .ttc font with {FEWEST_GLYPHS} Han or Hangul glyphs. "
            "Name a folder of fonts, or get one with `glyphfill fetch-corpus FOLDER`."
        )
    return [Lineage(name, script, tuple(paths)) for (name, script), paths in found.items()]

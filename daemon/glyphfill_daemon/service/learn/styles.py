"""Models that were adapted to one font. Each is found by that font's glyphs, not by its path."""

import hashlib
import json
import logging
import shutil
import tempfile
import uuid
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from glyphfill.contract import stored
from glyphfill.contract.renaming import rename
from glyphfill_daemon.service.intake import References

FORMAT = 1
_ABOUT = "style.json"
_PROBES = 64
_SAME_FONT = 0.5  # of the probes. The designer may have redrawn the others.

log = logging.getLogger(__name__)


def _probe(references: References, char: str) -> str:
    """Ignores the order of points, which editors change. Stored, so fixed within a format."""
    points = np.unique(np.rint(references.masters[0].outlines[char].points).astype("<i4"), axis=0)
    return hashlib.sha256(points.tobytes()).hexdigest()[:12]


class LearnedStyles:
    """A folder of them. `font` is a font's references, one set for each script."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _matching(self, font: Collection[References]) -> Iterator[Path]:
        for about in sorted(self.folder.glob(f"[!.]*/{_ABOUT}")):
            found = stored.load(about)
            if not stored.fits(found, {"format": int, "probes": {str: str}}):
                log.warning("Cannot read %s", about)  # it may be any font's
                continue
            probes = found["probes"] if found["format"] == FORMAT else {}
            same = sum(
                _probe(references, char) == probe
                for references in font
                for char, probe in probes.items()
                if char in references.usable
            )
            if same > _SAME_FONT * len(probes):
                yield about.parent

    def find(self, font: Collection[References]) -> Path | None:
        return next(self._matching(font), None)

    def set_aside(self, damaged: Path) -> None:
        """It is no longer found, but stays on disk."""
        with suppress(FileNotFoundError):  # another job has just done so
            rename(damaged, damaged.with_name(f".damaged-{damaged.name}"))

    def forget(self, font: Collection[References], but: Path | None = None) -> bool:
        found = [folder for folder in self._matching(font) if folder != but]
        for folder in found:
            (folder / _ABOUT).unlink()
            shutil.rmtree(folder)
        return bool(found)

    def keep(self, font: Collection[References], model: Any, part: str = "") -> None:
        """In place of that part of what the font had. The other parts stay."""
        drawn = [(char, references) for references in font for char in sorted(references.usable)]
        some = Random(0).sample(drawn, min(len(drawn), _PROBES))
        about = {"format": FORMAT, "probes": {char: _probe(each, char) for char, each in some}}
        with tempfile.TemporaryDirectory(prefix=".", dir=self.folder) as staging:
            staged = Path(staging, "model")
            if earlier := self.find(font):
                shutil.copytree(earlier, staged)
            model.save_pretrained(staged / part)
            (staged / _ABOUT).write_text(json.dumps(about))
            self.forget(font, but=rename(staged, self.folder / uuid.uuid4().hex))

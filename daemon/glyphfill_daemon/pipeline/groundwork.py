"""The steps of a study that need no network, so that a helper can do them without loading torch.

Their results are kept on disk, which is also how a helper hands them over.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from glyphfill.contract.charsets import Region
from glyphfill_daemon.characters.content import REGULAR, ContentSource
from glyphfill_daemon.characters.kept import STUDIES
from glyphfill_daemon.compose.masters import Drawings
from glyphfill_daemon.geometry.raster import Outline
from glyphfill_daemon.references.frame import Frame
from glyphfill_daemon.references.reference import Reference
from glyphfill_daemon.references.sampling import sample_of

_MEASURED = 64  # references that set the frame


def measure(
    drawn: list[Drawings], region: ContentSource, accepted: Collection[str] = ()
) -> list[Frame]:
    """Every study rests on the frame, so it is measured on glyphs that seldom change."""
    frames = []
    for master in drawn:
        own = {char: each for char, each in master.outlines.items() if char not in accepted}
        frames.append(_frame_of(sample_of(own or master.outlines, _MEASURED), region))
    return frames


@STUDIES.keeping
def _frame_of(outlines: Mapping[str, Outline], region: ContentSource) -> Frame:
    return Frame.measure(outlines, region)


def lead_of(frames: list[Frame]) -> int:
    """Strokes are told apart best at a middling weight."""
    return int(np.argmin([abs(frame.weight - REGULAR) for frame in frames]))


@dataclass(frozen=True, eq=False)
class Groundwork:
    """On some of the leading master's references."""

    outlines: Mapping[str, Outline]
    frame: Frame
    region: ContentSource
    drawn_for: Region | None = None

    def key(self, char: str) -> object:
        return "reference", char, self.outlines[char].digest(), *self._how

    def kept(self, char: str) -> Reference | None:
        found: Reference | None = STUDIES.get(self.key(char))
        return found

    def reference(self, char: str) -> Reference:
        return self.kept(char) or self._prepare(char)

    def keep(self, char: str) -> None:
        if not STUDIES.has(self.key(char)):
            self._prepare(char)

    def _prepare(self, char: str) -> Reference:
        return STUDIES.put(self.key(char), Reference.prepare(char, self.outlines[char], *self._how))

    @property
    def _how(self) -> tuple[Frame, ContentSource, Region | None]:
        return self.frame, self.region, self.drawn_for

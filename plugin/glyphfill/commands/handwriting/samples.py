"""The characters that one picture holds."""

from dataclasses import dataclass
from statistics import median

import numpy as np

from glyphfill.commands.handwriting import cells, finding, layout, named
from glyphfill.commands.handwriting.code import Unreadable
from glyphfill.commands.handwriting.files import Picture
from glyphfill.commands.handwriting.ink import Ink
from glyphfill.contract.charsets import Region
from glyphfill.jobs.report import Missed

EMPTY, HIDDEN = "empty", "hidden, or outside the picture"
FAINT = "far fainter than the rest, as under a reflection"
_FAINTEST = 0.3  # of the darkness of the rest
_NOT_A_SHEET = "not a sheet with its corner marks, and not named for a character, like 永.png"
_MOST_IN_A_DIGIT = 6  # pieces of ink
_COARSEST_PX_PER_MM = 3


@dataclass(frozen=True, eq=False)
class Sample:
    """A character as someone wrote it."""

    char: str
    picture: Picture
    ink: Ink
    group: object  # those of one group can be compared in size and place
    px: float = 1  # a pixel of the ink, in the group's measure
    region: Region | None = None  # of its sheet. None if it is from no sheet.
    detail: float = 0  # how many of the picture's pixels a character may span


def samples_in(picture: Picture) -> tuple[list[Sample], list[Missed], list[str]]:
    """With the cells that gave none, and why any sheet in it could not be read."""
    pixels = picture.pixels()
    samples, missed, failures = [], [], []
    if not (views := finding.views_in(pixels)):
        if not (char := picture.char):
            raise Unreadable(_NOT_A_SHEET)
        if not (found := named.ink_of(pixels)):
            return [], [Missed(char, EMPTY, str(picture))], []
        ink, px = found
        if char.isdigit() and ink.pieces > _MOST_IN_A_DIGIT:
            raise Unreadable(_NOT_A_SHEET)  # photos are often numbered, and 1.jpg is no digit
        detail = float(np.ptp(ink.box, axis=0).max()) * px
        return [Sample(char, picture, ink, pixels.shape[:2], px, detail=detail)], [], []
    for view in views:
        try:
            written, others = _on_sheet(view, picture)
        except Unreadable as why:
            failures.append(str(why))
        else:
            samples += written
            missed += others
    return samples, missed, failures


def _on_sheet(view: finding.View, picture: Picture) -> tuple[list[Sample], list[Missed]]:
    if view.px_per_mm < _COARSEST_PX_PER_MM:
        raise Unreadable("a sheet that is too small in the picture; use the photo at its full size")
    sheet, gamma = finding.sheet_in(view), finding.gamma_in(view)
    frames = cells.frames_of(view, len(sheet.chars))
    inks = [None if corners is None else cells.ink_of(view, corners, gamma) for corners in frames]
    faintest = _FAINTEST * median([ink.level for ink in inks if ink] or [0])
    samples, missed, detail = [], [], view.px_per_mm * layout.CELL_MM
    for char, corners, ink in zip(sheet.chars, frames, inks, strict=True):
        if ink and ink.level > faintest:
            samples.append(Sample(char, picture, ink, (picture, sheet), 1, sheet.region, detail))
        else:
            reason = HIDDEN if corners is None else FAINT if ink else EMPTY
            missed.append(Missed(char, reason, str(picture)))
    return samples, missed

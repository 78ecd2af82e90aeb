"""Characters that differ only in how long a stroke is, which anywhere else is a matter of style."""

import numpy as np

from glyphfill_daemon.characters.content import ContentSource
from glyphfill_daemon.check.evidence import ABSENT
from glyphfill_daemon.geometry.arrays import Image
from glyphfill_daemon.references.registration import Registration, register

_GROUPS = ("己已巳", "未末", "土士", "日曰", "人入", "天夭", "千干于", "刀力", "田由甲申")
_RIVALS = {char: group.replace(char, "") for group in _GROUPS for char in group}
_MISFIT_PX = 25  # what a total misfit weighs against bending; chosen on corpus faces
_ODDS = 40


def mistaken(
    char: str, region: ContentSource, weight: int, image: Image, found: Registration
) -> float:
    """The log odds that the image is one of the character's look-alikes instead."""
    rivals = [_effort(register(each, region, weight, image)) for each in _RIVALS.get(char, "")]
    return _ODDS * float(np.log(_effort(found) / min(rivals))) if rivals else ABSENT


def _effort(found: Registration) -> float:
    """How far the strokes had to bend, beyond any change of size or slant, and still missed."""
    plain = np.pad(found.plain.points, ((0, 0), (0, 1)), constant_values=1)
    bends = found.bent.points - plain @ np.linalg.lstsq(plain, found.bent.points)[0]
    return float(np.sqrt(np.square(bends).sum(1).mean()) + _MISFIT_PX * found.misfit.mean()) + 0.01

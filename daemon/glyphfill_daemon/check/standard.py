"""What is usual in one master's references, so that a habit of the designer's is no fault."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.geometry.arrays import Points, Values
from glyphfill_daemon.geometry.blemishes import merged, whites
from glyphfill_daemon.geometry.polyline import Polyline
from glyphfill_daemon.references.reference import Reference

_NARROW_PX = 2, 9  # the least and the most that counts as narrow white


def displacements(part: Part, lines: Points) -> Values:
    """How far each of a part's drawn strokes lies from the content font's."""
    return np.linalg.norm(lines - part.skeleton.lines[part.strokes], axis=2).mean(1)


@dataclass(frozen=True)
class Standard:
    """Of one master."""

    narrow_px: float  # little of the white between strokes is narrower
    displaced_px: float  # few strokes lie further from the content font's
    usual: Mapping[str, float] = field(default_factory=dict)  # of each sign, in a reference

    @classmethod
    def of(cls, references: Sequence[Reference]) -> "Standard":
        widths = [whites(merged(Polyline.plain(each.contours.outline)))[1] for each in references]
        narrow = np.quantile(np.concatenate([_NARROW_PX[1:], *widths]), 0.04)
        displaced = np.concatenate([displacements(each.parts, each.lines) for each in references])
        return cls(float(narrow.clip(*_NARROW_PX)), max(float(np.quantile(displaced, 0.8)), 5))

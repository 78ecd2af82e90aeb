"""Where a designer draws a part, given where the content font has it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from glyphfill_daemon.characters.parts import MIN_SIDE_PX, Part
from glyphfill_daemon.geometry.arrays import Point, Values, Vector
from glyphfill_daemon.references.reference import Reference

ROLE_PX = 22.0  # parts whose sides are this far apart have nearly the same role
FAR_ROLE_PX = 70.0
# How much of what is particular to one drawing carries over: in the same role, and in any.
CARRIED, CARRIED_FAR = 0.9, 0.4
_FEW = 1.0  # parts' worth of belief that the designer does as the content font does


def _sides(centre: Point, size: Vector) -> Values:
    """Left, bottom, right and top: of one box, or of one in each row."""
    return np.concatenate([centre - size / 2, centre + size / 2], -1)


class Placing:
    """How the sides of the references' parts lie from the content font's."""

    def __init__(self, references: Mapping[str, Reference]) -> None:
        self.references = references
        parts = [part for each in references.values() for part in each.parts.walk()]
        plain = [(part.centre, part.size) for part in parts]
        drawn = [references[part.char].box(part) for part in parts]
        sides, theirs = (_sides(*np.swapaxes(boxes, 0, 1)) for boxes in (plain, drawn))
        self.sides = sides.astype(np.float32).T.copy()
        self.offsets = (theirs - sides).astype(np.float32)
        self._particular = lru_cache(4096)(self._particular_to)

    def box(self, target: Part, voters: Sequence[tuple[Part, float]]) -> tuple[Point, Vector]:
        """The centre and size that are usual in its role, and what its likes add to that."""
        plain = _sides(target.centre, target.size)
        sides = plain + self._usual(plain)
        for voter, vote in voters:
            theirs = _sides(voter.centre, voter.size)
            same_role = np.exp(-np.square(theirs - plain).sum() / (2 * FAR_ROLE_PX**2))
            carried = CARRIED_FAR + (CARRIED - CARRIED_FAR) * same_role
            sides += vote * carried * self._particular(voter)
        return (sides[:2] + sides[2:]) / 2, np.maximum(sides[2:] - sides[:2], MIN_SIDE_PX)

    def _particular_to(self, part: Part) -> Values:
        plain = _sides(part.centre, part.size)
        return _sides(*self.references[part.char].box(part)) - plain - self._usual(plain)

    def _usual(self, sides: Values) -> Values:
        squares = np.square(self.sides - sides.astype(np.float32)[:, None]).sum(0)
        alike = np.exp(np.maximum(squares / (-2 * ROLE_PX**2), -30))
        return alike @ self.offsets / (alike.sum() + _FEW)

"""Where two components touch in the content font only by chance. No designer need follow that."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from glyphfill_daemon.characters.skeleton import FREE, Join, Kind, Skeleton
from glyphfill_daemon.geometry.arrays import Indices
from glyphfill_daemon.geometry.edge import length_of

_SHALLOW = 0.7  # as a cosine


class Halves(NamedTuple):
    """The strokes of two components that make a larger one."""

    first: Indices
    second: Indices
    side_by_side: bool


def without_chance_joins(known: Skeleton, cuts: Iterable[Halves]) -> Skeleton:
    """Nothing joins the left of a character to its right, and no bar runs along into a stroke."""
    by_chance = np.zeros(known.joins.shape, bool)
    for first, second, side_by_side in cuts:
        for ours, theirs in ((first, second), (second, first)):
            for row, column in np.argwhere(known.joins[ours][:, theirs] == Join.ENDS_ON).tolist():
                stroke, host = ours[row], theirs[column]
                if side_by_side or _runs_along(known, stroke, host):
                    by_chance[stroke, host] = by_chance[host, stroke] = True
    if not by_chance.any():
        return known
    return replace(
        known,
        hosts=np.where(np.take_along_axis(by_chance, known.hosts, 1), FREE, known.hosts),
        joins=known.joins * ~by_chance,
    )


def _runs_along(known: Skeleton, stroke: int, host: int) -> bool:
    """Whether it is a bar that meets its host at a shallow angle, as that of 言 does in 誉."""
    if known.kinds[stroke] != Kind.LEVEL:
        return False
    spots = known.spots_of(np.array([host]))
    to_ends = length_of(spots[:, None, :2] - known.lines[stroke, [0, -1]])
    return bool(abs(spots[to_ends.min(1).argmin(), 2]) > _SHALLOW)

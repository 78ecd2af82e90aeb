"""The edge of a glyph's merged ink as evenly spaced spots, and what lies across from each."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numba import njit

from glyphfill_daemon.geometry.arrays import Indices, Matrix, Points, Values, Vectors
from glyphfill_daemon.geometry.edge import to_right, turn, unit
from glyphfill_daemon.geometry.loops import RUN, boxes_of
from glyphfill_daemon.geometry.raster import area, perimeter, resample

STEP_PX = 2.5
FINER = 4  # turns are also measured this many times in each step, so that a nick shows
REACH_PX = 40.0
_DUST_PX = 0.05  # in area


@dataclass(frozen=True, eq=False)
class InkEdge:
    """Every array has a row for each spot."""

    points: Points
    normals: Vectors  # outward
    turns: Matrix  # (spots, FINER): in radians, and positive where the ink is convex
    first: Indices  # of its ring
    count: Indices  # of the spots in its ring
    across: Indices  # (spots, 2): the spot that faces it through the ink, and through the white
    widths: Matrix  # how far off those are, up to REACH_PX
    _along: dict[int, Indices] = field(default_factory=dict)

    @classmethod
    def of(cls, rings: Sequence[Points]) -> "InkEdge":
        fine = [_spaced(ring) for ring in rings if abs(area(ring)) > _DUST_PX]
        fine = fine or [_spaced(np.eye(3, 2))]
        counts = np.array([len(each) // FINER for each in fine])
        first, count = np.repeat([counts.cumsum() - counts, counts], counts, axis=1)
        turns = np.concatenate(list(map(_turns, fine))).reshape(-1, FINER)
        points = np.concatenate([each[FINER // 2 :: FINER] for each in fine])
        after, before = (points.take(_along(first, count, way), 0) for way in (1, -1))
        normals = to_right(unit(after - before))
        return cls(points, normals, turns, first, count, *_facing(points, after, normals))

    def along(self, steps: int) -> Indices:
        """For each spot, the one that is so many steps further round its ring."""
        if steps not in self._along:
            self._along[steps] = _along(self.first, self.count, steps)
        return self._along[steps]

    def headings(self, steps: int) -> Values:
        """The angle from each spot to that one."""
        x, y = self.points.T
        return np.arctan2(y[self.along(steps)] - y, x[self.along(steps)] - x)


def _along(first: Indices, count: Indices, steps: int) -> Indices:
    return first + (np.arange(len(first)) - first + steps) % count


def _turns(ring: Points) -> Values:
    around = np.concatenate([ring[-1:], ring, ring[:1]])
    steps = around[1:] - around[:-1]
    return turn(steps[:-1], steps[1:])


def _spaced(ring: Points) -> Points:
    """FINER to a step."""
    return resample(ring, np.inf, FINER * max(round(perimeter(ring) / STEP_PX), 3))


def _facing(starts: Points, ends: Points, normals: Vectors) -> tuple[Indices, Matrix]:
    """Where a ray from each spot meets the edge: inward, and outward."""
    steps = np.concatenate([starts, ends], 1)
    return _rays(steps, boxes_of(steps, RUN), np.ascontiguousarray(normals))


@njit(cache=True, nogil=True)
def _rays(steps: Matrix, boxes: Matrix, normals: Vectors) -> tuple[Indices, Matrix]:
    across, widths = np.empty((len(steps), 2), np.int64), np.empty((len(steps), 2))
    for spot in range(len(steps)):
        x, y, way_x, way_y = steps[spot, 0], steps[spot, 1], normals[spot, 0], normals[spot, 1]
        wide, tall = abs(way_x) * REACH_PX, abs(way_y) * REACH_PX
        for side in range(2):
            across[spot, side], widths[spot, side] = spot, REACH_PX
        for run in range(len(boxes)):
            beside = max(boxes[run, 0] - x, x - boxes[run, 2]) - wide
            if max(beside, max(boxes[run, 1] - y, y - boxes[run, 3]) - tall) > 0:
                continue
            for other in range(run * RUN, min(run * RUN + RUN, len(steps))):
                start_x, start_y = steps[other, 0] - x, steps[other, 1] - y
                end_x, end_y = steps[other, 2] - x, steps[other, 3] - y
                start, end = way_x * start_y - way_y * start_x, way_x * end_y - way_y * end_x
                if start > 0 >= end:  # it runs the other way, so it faces this spot
                    share = start / (start - end)
                    ahead = way_x * (start_x + share * (end_x - start_x))
                    ahead += way_y * (start_y + share * (end_y - start_y))
                    side = int(ahead > 0)
                    if abs(ahead) < widths[spot, side]:
                        across[spot, side], widths[spot, side] = other, abs(ahead)
    return across, widths

"""The part of a skeleton that is slow to find, and how it is packed to ship."""

from typing import NamedTuple

import numpy as np

from glyphfill_daemon.characters.shipped import in_pieces
from glyphfill_daemon.geometry.arrays import Indices, Matrix, Points
from glyphfill_daemon.geometry.cutting import Cutting, Link, Run
from glyphfill_daemon.geometry.edge import Segments
from glyphfill_daemon.geometry.raster import Outline

WITHIN_PX = 0.15  # how far packing may move a point of a centre line
_GRID_PX = 1 / 8


class StrokeData(NamedTuple):
    """Of a thin content glyph. All but the first two are as in `Skeleton`."""

    points: Points  # of all the centre lines, about 2 px apart
    sizes: Indices  # how many of them each stroke has
    kinds: Indices
    element: Indices
    hosts: Indices
    joins: Matrix
    cutting: Cutting
    owners: Indices

    def packed(self) -> list[Indices]:
        """Only the points at which a line bends are kept, each as a step from the last."""
        on_grid = np.rint(self.points / _GRID_PX).astype(int)
        kept = _telling(self.points, on_grid * _GRID_PX)
        steps = np.diff(np.column_stack([kept, on_grid[kept]]), axis=0, prepend=0)
        rings = self.cutting.contours
        runs = [
            (run.segments[0], len(run.segments), run.link.value, *run.stubs, run.deep)
            for ring in rings
            for run in ring
        ]
        strokes = self.sizes, self.kinds, self.element, self.hosts.ravel(), self.joins.ravel()
        contours = self.owners, self.cutting.shapes, np.array(list(map(len, rings)))
        return [*steps.T, *strokes, *contours, *np.array(runs).T]

    @classmethod
    def unpacked(cls, row: list[Indices], thin: Outline) -> "StrokeData":
        kept, x, y = (steps.cumsum() for steps in row[:3])
        sizes, kinds, element, hosts, joins, owners, shapes, ring_sizes, *runs = row[3:]
        points = np.interp(np.arange(kept[-1] + 1), kept, (x + 1j * y) * _GRID_PX)
        segments = Segments.of(thin)
        following = segments.following.tolist()

        def run(first: int, count: int, link: int, stub: int, next_stub: int, deep: int) -> Run:
            chain = [first]
            for _ in range(count - 1):
                chain.append(following[chain[-1]])
            return Run(chain, Link(link), (bool(stub), bool(next_stub)), bool(deep))

        rings = in_pieces(np.array(runs).T, ring_sizes)
        return cls(
            points.view(float).reshape(-1, 2),
            sizes,
            kinds,
            element.astype(np.int32),
            hosts.reshape(-1, 2),
            joins.astype(np.int8).reshape(len(sizes), -1),
            Cutting(segments, shapes, [[run(*each) for each in ring.tolist()] for ring in rings]),
            owners.astype(np.int32),
        )


def _telling(points: Points, rounded: Points) -> Indices:
    """Few points, such that the rest lie nearly at even steps between them."""
    exact, near, kept = points @ (1, 1j), rounded @ (1, 1j), [0]
    while (first := kept[-1]) < len(points) - 1:
        # Row i is the straight way to the i-th point ahead, and column j its j-th step.
        ahead = np.arange(1, min(len(points) - first, 110))
        stride = (near[first + ahead] - near[first]) / ahead
        misses = np.abs(near[first] + stride[:, None] * ahead - exact[first + ahead])
        kept.append(first + int(ahead[np.tril(misses).max(1) <= WITHIN_PX].max()))
    return np.array(kept)

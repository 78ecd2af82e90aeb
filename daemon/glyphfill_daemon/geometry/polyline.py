"""An outline as short straight pieces, and what lies near what."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np
from numba import njit

from glyphfill_daemon.geometry.arrays import (
    Indices,
    Mask,
    Matrix,
    Points,
    Values,
    Vectors,
)
from glyphfill_daemon.geometry.edge import Segments, length_of, shapes_of, to_right, unit
from glyphfill_daemon.geometry.loops import RUN, boxes_of
from glyphfill_daemon.geometry.raster import CANVAS_PX, Outline

_FLUSH_PX = 0.2
_LINE_SPACING = 1.5  # lines need fewer points than curves


@dataclass(frozen=True, eq=False)
class Contacts:
    """Points that are near another shape, each with its foot: the nearest spot on that shape."""

    point: Indices
    before: Indices  # the foot lies between these two points
    after: Indices
    along: Values  # how far between them, from 0 to 1
    height: Values  # from the foot. It is negative inside the other shape.
    normal: Vectors  # the way in which the height grows

    @classmethod
    def joined(cls, several: Sequence["Contacts"], firsts: Sequence[int]) -> "Contacts":
        """Of polylines that were joined, given where each one's points begin."""
        point, before, after, *rest = map(
            np.concatenate, zip(*(vars(e).values() for e in several), strict=True)
        )
        first = np.repeat(firsts, list(map(len, several)))
        return cls(point + first, before + first, after + first, *rest)

    def __getitem__(self, which: Mask | Indices) -> "Contacts":
        rows = np.arange(len(self))[which]
        return Contacts(*(each.take(rows, 0) for each in vars(self).values()))

    def __len__(self) -> int:
        return len(self.point)

    def relative(self, values: Points) -> Vectors:
        """Given a row for each point of the polyline: each point's row, less its foot's."""
        along = self.along[:, None]
        return values[self.point] - (1 - along) * values[self.before] - along * values[self.after]


@dataclass(frozen=True, eq=False)
class Polyline:
    """Points along every contour, the nodes among them."""

    points: Points
    following: Indices
    segment: Indices
    t: Values  # on its segment. A node has 0.
    shape: Indices  # a counter belongs to the shape round it

    @classmethod
    def of(cls, outline: Outline, segments: Segments, shapes: Indices, step: float) -> "Polyline":
        """Given the shape of each contour."""
        controls = segments.controls(outline)
        lengths = length_of(controls[:, 1:] - controls[:, :-1]).sum(1)
        steps = np.where(segments.straight, _LINE_SPACING * step, step)
        counts = np.ceil(lengths / steps).clip(1, CANVAS_PX).astype(int)
        firsts, segment = counts.cumsum() - counts, np.repeat(np.arange(len(counts)), counts)
        t = (np.arange(len(segment)) - firsts[segment]) / counts[segment]
        following = np.arange(len(segment)) + 1
        following[firsts + counts - 1] = firsts[segments.following]
        return cls(t, following, segment, t, shapes[segments.contour[segment]]).on(controls)

    @classmethod
    def plain(cls, outline: Outline, step: float = 3) -> "Polyline":
        return cls.of(outline, Segments.of(outline), shapes_of(outline), step)

    @classmethod
    def joined(cls, lines: list["Polyline"]) -> "Polyline":
        """One after another, with points, segments and shapes numbered through."""

        sizes = [len(each.t) for each in lines]

        def through(name: str) -> Values:
            return np.concatenate([getattr(each, name) for each in lines])

        def numbered(name: str) -> Indices:
            values = through(name)
            counts = np.maximum.reduceat(values, firsts) + 1
            return values + (counts.cumsum() - counts).repeat(sizes)

        firsts = list(accumulate(sizes[:-1], initial=0))
        return cls(
            through("points"),
            numbered("following"),
            numbered("segment"),
            through("t"),
            numbered("shape"),
        )

    def on(self, controls: Points) -> "Polyline":
        """The same spots on other segments, given as four control points each."""
        return self.at(_on_cubics(controls, self.segment, self.t))

    def at(self, points: Points) -> "Polyline":
        return Polyline(points, self.following, self.segment, self.t, self.shape)

    @property
    def preceding(self) -> Indices:
        found = np.empty_like(self.following)
        found[self.following] = np.arange(len(found))
        return found

    @cached_property
    def steps(self) -> Vectors:
        return self.points.take(self.following, 0) - self.points

    @cached_property
    def lengths(self) -> Values:
        return length_of(self.steps)

    @cached_property
    def normals(self) -> Vectors:
        """Outward, for the step that starts at each point."""
        return to_right(unit(self.steps))

    def contacts(self, reach_px: float | Matrix) -> Contacts:
        """For each point, each other shape that it is inside or within reach of.

        The reach may be given for each two shapes, with nan for those that do not matter.
        """
        order = self.shape.argsort(kind="stable")
        starts = np.searchsorted(self.shape[order], np.arange(self.shape[order[-1]] + 2))
        reaches = np.full((len(starts) - 1,) * 2, reach_px, float)
        steps = self.points.take(np.column_stack([order, self.following[order]]), 0).reshape(-1, 4)
        rows = _contacts(steps, starts, reaches)
        point, before = order[rows[:, :2].astype(int).T]
        return Contacts(point, before, self.following[before], rows[:, 2], rows[:, 3], rows[:, 4:])

    def gaps(self, near: Contacts, reach_px: float) -> Matrix:
        """Given its contacts: the white between each two shapes, or minus their overlap."""
        heights = np.full((self.shape.max() + 1,) * 2, reach_px)
        np.minimum.at(heights, (self.shape[near.point], self.shape[near.before]), near.height)
        return np.minimum(heights, heights.T)

    def touching(self, within_px: float) -> Mask:
        """For each two shapes. A shape touches itself."""
        near, found = self.contacts(within_px), np.eye(self.shape.max() + 1, dtype=bool)
        found[self.shape[near.point], self.shape[near.before]] = True
        return found | found.T

    def flush(self) -> Mask:
        """For each two shapes, whether a node of one lies on the edge of the other."""
        near, found = self.contacts(_FLUSH_PX), np.eye(self.shape.max() + 1, dtype=bool)
        near = near[(near.height > -_FLUSH_PX) & (self.t[near.point] == 0)]
        found[self.shape[near.point], self.shape[near.before]] = True
        return found | found.T

    def inside(self, spots: Points) -> Mask:
        return windings(spots, self.points, self.following) != 0

    def depths(self, starts: Points, ways: Vectors, shapes: Indices) -> Values:
        """How far each ray goes inside its shape before it comes out."""
        return _depths(starts, ways, shapes, self.points, self.following, self.shape)


@njit(cache=True, nogil=True)
def _on_cubics(controls: Points, segment: Indices, t: Values) -> Points:
    points = np.empty((len(t), 2))
    for n in range(len(t)):
        ahead, behind = t[n], 1 - t[n]
        for axis in range(2):
            first, second = controls[segment[n], 0, axis], controls[segment[n], 1, axis]
            third, last = controls[segment[n], 2, axis], controls[segment[n], 3, axis]
            inner = 3 * ahead * behind * (behind * second + ahead * third)
            points[n, axis] = behind**3 * first + inner + ahead**3 * last
    return points


@njit(cache=True, nogil=True)
def _crossing(x: float, y: float, a_x: float, a_y: float, b_x: float, b_y: float) -> int:
    """What the step from a to b adds to the winding number round a spot."""
    if (a_y <= y) == (b_y <= y):
        return 0
    side = (b_x - a_x) * (y - a_y) - (x - a_x) * (b_y - a_y)
    return int(side > 0) if a_y <= y else -int(side < 0)


@njit(cache=True, nogil=True)
def windings(spots: Points, points: Points, following: Indices) -> Indices:
    found = np.zeros(len(spots), np.int64)
    for j in range(len(points)):
        step = points[j, 0], points[j, 1], points[following[j], 0], points[following[j], 1]
        for i in range(len(spots)):
            found[i] += _crossing(spots[i, 0], spots[i, 1], *step)
    return found


@njit(cache=True, nogil=True, inline="always")
def _to_box(x: float, y: float, boxes: Matrix, n: int) -> float:
    """The squared distance."""
    across = max(max(boxes[n, 0] - x, x - boxes[n, 2]), 0.0)
    up = max(max(boxes[n, 1] - y, y - boxes[n, 3]), 0.0)
    return across * across + up * up


@njit(cache=True, nogil=True)
def _foot(
    x: float, y: float, steps: Matrix, boxes: Matrix, reach: float
) -> tuple[int, float, float, float, float]:
    """On one shape: the step, along, height and normal. The step is -1 if it is out of reach."""
    winding = 0
    for run in range(len(boxes)):
        if boxes[run, 1] <= y < boxes[run, 3] and x <= boxes[run, 2]:
            for n in range(run * RUN, min(run * RUN + RUN, len(steps))):
                winding += _crossing(x, y, steps[n, 0], steps[n, 1], steps[n, 2], steps[n, 3])
    least, nearest, along, off_x, off_y = np.inf if winding else reach * reach, -1, 0.0, 0.0, 0.0
    for run in range(len(boxes)):
        if _to_box(x, y, boxes, run) > least:
            continue
        for n in range(run * RUN, min(run * RUN + RUN, len(steps))):
            step_x, step_y = steps[n, 2] - steps[n, 0], steps[n, 3] - steps[n, 1]
            to_x, to_y = x - steps[n, 0], y - steps[n, 1]
            share = (to_x * step_x + to_y * step_y) / (step_x * step_x + step_y * step_y + 1e-9)
            share = min(max(share, 0.0), 1.0)
            to_x, to_y = to_x - share * step_x, to_y - share * step_y
            square = to_x * to_x + to_y * to_y
            if square < least:
                least, nearest, along, off_x, off_y = square, n, share, to_x, to_y
    scale = height = np.sqrt(least) * (-1 if winding else 1)
    if abs(height) < 0.02:  # on the edge itself, only the edge has a direction
        off_x, off_y = steps[nearest, 3] - steps[nearest, 1], steps[nearest, 0] - steps[nearest, 2]
        scale = np.sqrt(off_x * off_x + off_y * off_y) + 1e-9
    return nearest, along, height, off_x / scale, off_y / scale


@njit(cache=True, nogil=True)
def _contacts(steps: Matrix, starts: Indices, reaches: Matrix) -> Matrix:
    """Rows of point, step, along, height and normal. A step is its two points, shape by shape."""
    rows, count = np.empty((len(steps) * len(reaches), 6)), 0
    for other in range(len(reaches)):
        theirs = steps[starts[other] : starts[other + 1]]
        whole, boxes = boxes_of(theirs, len(steps)), boxes_of(theirs, int(np.int64(RUN)))
        for own in range(len(reaches) if len(theirs) else 0):
            reach = reaches[own, other]
            if own == other or np.isnan(reach):
                continue
            for point in range(starts[own], starts[own + 1]):
                x, y = steps[point, 0], steps[point, 1]
                if _to_box(x, y, whole, 0) > reach * reach:
                    continue
                step, along, height, normal_x, normal_y = _foot(x, y, theirs, boxes, reach)
                if step >= 0:
                    rows[count, 0], rows[count, 1] = point, starts[other] + step
                    rows[count, 2], rows[count, 3] = along, height
                    rows[count, 4], rows[count, 5] = normal_x, normal_y
                    count += 1
    return rows[:count]


@njit(cache=True, nogil=True)
def _depths(
    starts: Points, ways: Vectors, own: Indices, points: Points, following: Indices, shape: Indices
) -> Values:
    found = np.zeros(len(starts))
    for i in range(len(starts)):
        way_x, way_y, least = ways[i, 0], ways[i, 1], np.inf
        for j in range(len(points)):
            if shape[j] != own[i]:
                continue
            a_x, a_y = points[j, 0], points[j, 1]
            step_x, step_y = points[following[j], 0] - a_x, points[following[j], 1] - a_y
            leaving = way_x * step_y - way_y * step_x
            if leaving > 1e-9:
                to_x, to_y = a_x - starts[i, 0], a_y - starts[i, 1]
                along = (way_y * to_x - way_x * to_y) / leaving
                depth = (to_x * step_y - to_y * step_x) / leaving
                if 0 <= along <= 1 and 0.05 < depth < least:
                    found[i] = least = depth
    return found

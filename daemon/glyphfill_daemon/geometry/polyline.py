"""An outline as short straight pieces, and what lies near what."""

from dataclasses import dataclass, replace
from functools import cached_property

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
from glyphfill_daemon.geometry.edge import Segments, length_of, shapes_of, unit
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

    def __getitem__(self, which: Mask | Indices) -> "Contacts":
        return Contacts(*(each[which] for each in vars(self).values()))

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

        def numbered(name: str) -> Indices:
            values = [getattr(each, name) for each in lines]
            starts = np.cumsum([0, *(each.max() + 1 for each in values)])
            return np.concatenate([each + n for each, n in zip(values, starts, strict=False)])

        points, t = (np.concatenate([getattr(e, name) for e in lines]) for name in ("points", "t"))
        return cls(points, numbered("following"), numbered("segment"), t, numbered("shape"))

    def on(self, controls: Points) -> "Polyline":
        """The same spots on other segments, given as four control points each."""
        return replace(self, points=_on_cubics(controls, self.segment, self.t))

    @cached_property
    def steps(self) -> Vectors:
        return self.points[self.following] - self.points

    @cached_property
    def lengths(self) -> Values:
        return np.hypot(*self.steps.T)

    @cached_property
    def normals(self) -> Vectors:
        """Outward, for the step that starts at each point."""
        return unit(self.steps)[:, ::-1] * (1, -1)

    def contacts(self, reach_px: float) -> Contacts:
        """For each point, each other shape that it is inside or within reach of."""
        order = self.shape.argsort(kind="stable")
        starts = np.searchsorted(self.shape[order], np.arange(self.shape.max() + 2))
        rows = _contacts(self.points, self.following, order, starts, reach_px)
        point, before = rows[:, :2].astype(int).T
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
            first, second, third, last = controls[segment[n], :, axis]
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


@njit(cache=True, nogil=True)
def _contacts(
    points: Points, following: Indices, order: Indices, starts: Indices, reach: float
) -> Points:
    """Rows of point, step, along, height and normal."""
    rows = []
    for other in range(len(starts) - 1):
        theirs = order[starts[other] : starts[other + 1]]
        left, right, bottom, top = np.inf, -np.inf, np.inf, -np.inf
        for j in theirs:
            left, right = min(left, points[j, 0] - reach), max(right, points[j, 0] + reach)
            bottom, top = min(bottom, points[j, 1] - reach), max(top, points[j, 1] + reach)
        for place in range(len(order)):
            i = order[place]
            x, y = points[i, 0], points[i, 1]
            own = starts[other] <= place < starts[other + 1]
            if own or not (left < x < right and bottom < y < top):
                continue
            least, winding, nearest, along, off_x, off_y = 1e18, 0, 0, 0.0, 0.0, 0.0
            for j in theirs:
                a_x, a_y = points[j, 0], points[j, 1]
                b_x, b_y = points[following[j], 0], points[following[j], 1]
                winding += _crossing(x, y, a_x, a_y, b_x, b_y)
                step_x, step_y, to_x, to_y = b_x - a_x, b_y - a_y, x - a_x, y - a_y
                share = (to_x * step_x + to_y * step_y) / (step_x**2 + step_y**2 + 1e-9)
                share = min(max(share, 0.0), 1.0)
                to_x, to_y = to_x - share * step_x, to_y - share * step_y
                if to_x**2 + to_y**2 < least:
                    least, nearest, along, off_x, off_y = to_x**2 + to_y**2, j, share, to_x, to_y
            height = np.sqrt(least) * (-1 if winding else 1)
            if height > reach:
                continue
            scale = height
            if abs(height) < 0.02:  # on the edge itself, only the edge has a direction
                a, b = points[nearest], points[following[nearest]]
                off_x, off_y = b[1] - a[1], a[0] - b[0]
                scale = np.hypot(off_x, off_y) + 1e-9
            rows.append((float(i), float(nearest), along, height, off_x / scale, off_y / scale))
    return np.array(rows) if rows else np.zeros((0, 6))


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

"""A cubic outline seen as segments, as shapes, and as points along its edge."""

from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np
from numba import njit

from glyphfill_daemon.geometry.arrays import Image, Indices, Mask, Matrix, Points, Values, Vectors
from glyphfill_daemon.geometry.raster import CANVAS_PX, ON_CURVE, Outline, pixels_at

AXES = np.eye(2)
_MIRROR = np.array([1.0, -1.0])


@dataclass(frozen=True, eq=False)
class Segments:
    """Segment `i` starts at node `i`. They depend on tags alone, so masters share them."""

    points: Indices  # four indices each; a line repeats its ends
    contour: Indices
    straight: Mask
    following: Indices

    @classmethod
    def of(cls, outline: Outline) -> "Segments":
        return cls(*_segments(outline.tags == ON_CURVE, outline.ends.astype(np.int64)))

    def __len__(self) -> int:
        return len(self.contour)

    @property
    def preceding(self) -> Indices:
        return self.following.argsort()

    def of_contour(self, contour: int) -> list[int]:
        return np.flatnonzero(self.contour == contour).tolist()

    def controls(self, outline: Outline) -> Points:
        """Four points each, with a line's handles at its thirds."""
        return _with_thirds(outline.points.take(self.points, 0), self.straight)

    def chains(self, linked: Mask) -> Indices:
        """A label for each node, shared by those that these segments link."""
        return _chains(linked, self.following)


@njit(cache=True, nogil=True)
def _with_thirds(controls: Points, straight: Mask) -> Points:
    for n in range(len(controls)):
        for axis in range(2 if straight[n] else 0):
            third = (controls[n, 3, axis] - controls[n, 0, axis]) / 3
            controls[n, 1, axis] += third
            controls[n, 2, axis] -= third
    return controls


@njit(cache=True, nogil=True)
def _chains(linked: Mask, following: Indices) -> Indices:
    labels = np.empty(len(linked), np.int64)
    for n in range(len(linked)):
        labels[n] = n
    for _ in range(2):  # a chain may run on past its contour's first node
        for n in range(len(linked)):
            if linked[n]:
                labels[following[n]] = labels[n]
    return labels


@njit(cache=True, nogil=True)
def _segments(is_node: Mask, ends: Indices) -> tuple[Indices, Indices, Mask, Indices]:
    count, nodes_before = 0, np.empty(len(is_node), np.int64)
    for point in range(len(is_node)):
        nodes_before[point] = count
        count += is_node[point]
    points, straight = np.empty((count, 4), np.int64), np.empty(count, np.bool_)
    contour, following, first = np.empty(count, np.int64), np.empty(count, np.int64), 0
    for number in range(len(ends)):
        size = ends[number] + 1 - first
        for place in range(size):
            if is_node[first + place]:
                n = nodes_before[first + place]
                contour[n], straight[n] = number, is_node[first + (place + 1) % size]
                for step in range(4):
                    points[n, step] = first + (place + (step // 2 if straight[n] else step)) % size
                following[n] = nodes_before[points[n, 3]]
        first += size
    return points, contour, straight, following


def bezier(t: Values) -> Matrix:
    return np.stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3], -1)


def length_of(vectors: Vectors) -> Values:
    """Of vectors in the plane. numpy's `norm` is slow along so short an axis."""
    squares = vectors * vectors
    return np.sqrt(squares[..., 0] + squares[..., 1])


def unit(vectors: Vectors) -> Vectors:
    return vectors / (length_of(vectors)[..., None] + 1e-9)


def to_right(vectors: Vectors) -> Vectors:
    """Turned by a right angle."""
    return vectors[..., ::-1] * _MIRROR


def dot(first: Vectors, second: Vectors) -> Values:
    return first[..., 0] * second[..., 0] + first[..., 1] * second[..., 1]


def turn(old: Vectors, new: Vectors) -> Values:
    """The angle from one direction to another, in radians. Turning left is positive."""
    cross = old[..., 0] * new[..., 1] - old[..., 1] * new[..., 0]
    return np.arctan2(cross, dot(old, new) + 0.0)  # a vector of no length may give minus zero


def directions(controls: Points) -> tuple[Vectors, Vectors]:
    """In which cubics begin and end, even where a handle lies on its node."""
    first, second, third, last = (controls[..., n, :] for n in range(4))
    return unit(0.99 * second + 0.01 * third - first), unit(last - 0.99 * third - 0.01 * second)


@dataclass(frozen=True, eq=False)
class Edge:
    """Points along every contour, where it is hidden in other ink too."""

    points: Points
    normals: Vectors  # to the right, which is outward where outer contours run counter-clockwise
    lengths: Values
    segment: Indices
    t: Values
    contour: Indices

    @classmethod
    def of(cls, outline: Outline, spacing_px: float) -> "Edge":
        segments = Segments.of(outline)
        controls = segments.controls(outline)
        legs = controls[:, 1:] - controls[:, :-1]
        lengths = (length_of(legs).sum(1) + length_of(legs.sum(1))) / 2
        counts = np.ceil(lengths / spacing_px).clip(1, CANVAS_PX).astype(int)
        segment = np.repeat(np.arange(len(counts)), counts)
        t = (np.arange(len(segment)) - (counts.cumsum() - counts)[segment] + 0.5) / counts[segment]
        points, normals = _on_segments(controls.astype(float), legs.astype(float), segment, t)
        lengths = (lengths / counts)[segment]
        return cls(points, unit(normals), lengths, segment, t, segments.contour[segment])

    def areas(self) -> Values:
        """Of each contour; positive when counter-clockwise."""
        # From its own centre: the error grows with distance, and could turn a dot inside out.
        counts = np.bincount(self.contour).clip(1)
        centres = np.stack([np.bincount(self.contour, each) / counts for each in self.points.T], 1)
        flux = ((self.points - centres[self.contour]) * self.normals).sum(1) * self.lengths
        return np.bincount(self.contour, flux) / 2

    def reads(self, image: Image, outward_px: float) -> Values:
        """The image just outside each point, or just inside."""
        return pixels_at(image, self.points + outward_px * self.normals)


@njit(cache=True, nogil=True)
def _on_segments(
    controls: Points, legs: Vectors, segment: Indices, t: Values
) -> tuple[Points, Vectors]:
    """The points, and their slopes turned to the right."""
    points, normals = np.zeros((len(t), 2)), np.zeros((len(t), 2))
    for n in range(len(t)):
        ahead, behind = t[n], 1 - t[n]
        shares = behind**2, 2 * ahead * behind, ahead**2
        for leg in range(3):
            for axis in range(2):
                start, end = controls[segment[n], leg, axis], controls[segment[n], leg + 1, axis]
                points[n, axis] += shares[leg] * (behind * start + ahead * end)
                normals[n, 1 - axis] += shares[leg] * legs[segment[n], leg, axis] * (2 * axis - 1)
    return points, normals


def shapes(edge: Edge) -> Indices:
    """For each contour, the outer contour that it is a counter of, or else itself."""
    areas = edge.areas()
    owners = np.arange(len(areas))
    # In these tables, a row is for the inner contour and a column for the outer.
    could_hold = (areas * areas[:, None] < 0) & (np.abs(areas) > np.abs(areas)[:, None])
    if not could_hold.any():
        return owners
    points, firsts = edge.points.astype(np.float32), np.searchsorted(edge.contour, owners)
    rings = np.split(points, firsts[1:])
    low, high = np.minimum.reduceat(points, firsts), np.maximum.reduceat(points, firsts)
    could_hold &= ((low < low[:, None] + 1) & (high > high[:, None] - 1)).all(2)
    by_size = np.abs(areas).argsort()
    for inner in np.flatnonzero(could_hold.any(1)):
        ring, around = rings[inner], could_hold[inner]
        probes = ring[:: -(-len(ring) // 5)].tolist()
        for outer in by_size[around[by_size]]:
            inside = [cv2.pointPolygonTest(rings[outer], probe, False) >= 0 for probe in probes]
            if sum(inside) / len(inside) > 0.7:
                owners[inner] = outer
                break
    # An island in a counter, as in 回, is a shape of its own.
    for inner in by_size[::-1]:
        if owners[owners[inner]] != owners[inner]:
            owners[inner] = inner
    return owners


def shapes_of(outline: Outline) -> Indices:
    """The shape of each contour, numbered from 0."""
    return numbered(shapes(Edge.of(outline, 5)))


def numbered(labels: Indices) -> Indices:
    """From 0, with none left out."""
    return (np.bincount(labels) > 0).cumsum()[labels] - 1


def selected(outline: Outline, contours: Mask) -> Outline:
    sizes = np.diff(outline.ends, prepend=-1)
    points = np.repeat(contours, sizes)
    return Outline(outline.points[points], outline.tags[points], sizes[contours].cumsum() - 1)


def wound_outward(outline: Outline) -> Indices:
    """The order of points that makes outer contours counter-clockwise, each start point kept."""
    edge = Edge.of(outline, 6)
    order = np.split(np.arange(len(outline.tags)), outline.ends[:-1] + 1)
    backwards = edge.areas()[shapes(edge)] < 0
    pairs = zip(order, backwards, strict=True)
    return np.concatenate([np.roll(each[::-1], 1) if back else each for each, back in pairs])


def reordered(outline: Outline, order: Indices) -> Outline:
    return replace(outline, points=outline.points[order], tags=outline.tags[order])


def same_points(a: Outline, b: Outline) -> bool:
    return np.array_equal(a.tags, b.tags) and np.array_equal(a.ends, b.ends)


_QUARTERS = bezier(np.linspace(0, 1, 4, endpoint=False))


def polygons(outline: Outline) -> list[Points]:
    """Each contour, with four points for each segment."""
    segments = Segments.of(outline)
    points = (_QUARTERS @ outline.points[segments.points]).reshape(-1, 2)
    cuts = (4 * np.bincount(segments.contour).cumsum()).tolist()
    return [points[start:end] for start, end in pairwise([0, *cuts])]

"""A cubic outline seen as segments, as shapes, and as points along its edge."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from glyphfill_daemon.geometry.arrays import Image, Indices, Mask, Matrix, Points, Values, Vectors
from glyphfill_daemon.geometry.raster import CANVAS_PX, ON_CURVE, Outline

_THIRDS = np.array([[3, 0], [2, 1], [1, 2], [0, 3]], np.float32) / 3


@dataclass(frozen=True, eq=False)
class Segments:
    """Segment `i` starts at node `i`. They depend on tags alone, so masters share them."""

    points: Indices  # four indices each; a line repeats its ends
    contour: Indices
    straight: Mask
    following: Indices

    @classmethod
    def of(cls, outline: Outline) -> "Segments":
        on = np.flatnonzero(outline.tags == ON_CURVE)
        contour = np.searchsorted(outline.ends, on)
        first = np.concatenate([[0], outline.ends[:-1] + 1])[contour]
        size = outline.ends[contour] - first + 1
        points = first[:, None] + ((on - first)[:, None] + np.arange(4)) % size[:, None]
        straight = outline.tags[points[:, 1]] == ON_CURVE
        points[straight] = points[straight][:, [0, 0, 1, 1]]
        return cls(points, contour, straight, np.searchsorted(on, points[:, 3]))

    def __len__(self) -> int:
        return len(self.contour)

    @property
    def preceding(self) -> Indices:
        return self.following.argsort()

    def of_contour(self, contour: int) -> list[int]:
        return np.flatnonzero(self.contour == contour).tolist()

    def controls(self, outline: Outline) -> Points:
        """Four points each, with a line's handles at its thirds."""
        found = outline.points[self.points]
        found[self.straight] = _THIRDS @ found[self.straight][:, ::3]
        return found


def bezier(t: Values) -> Matrix:
    return np.stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3], -1)


def unit(vectors: Vectors) -> Vectors:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


def turn(old: Vectors, new: Vectors) -> Values:
    """The angle from one direction to another, in radians. Turning left is positive."""
    return np.angle((new @ (1, 1j)) * (old @ (1, -1j)))


def directions(controls: Points) -> tuple[Vectors, Vectors]:
    """In which cubics begin and end, even where a handle lies on its node."""
    first, second, third, last = np.moveaxis(controls, -2, 0)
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
        legs = np.diff(controls, axis=1)
        lengths = (np.linalg.norm(legs, axis=2).sum(1) + np.linalg.norm(legs.sum(1), axis=1)) / 2
        counts = np.ceil(lengths / spacing_px).clip(1, CANVAS_PX).astype(int)
        segment = np.repeat(np.arange(len(counts)), counts)
        t = (np.arange(len(segment)) - (counts.cumsum() - counts)[segment] + 0.5) / counts[segment]
        points = (bezier(t)[:, None] @ controls[segment])[:, 0]
        slope = np.stack([(1 - t) ** 2, 2 * t * (1 - t), t**2], -1)
        normals = unit((slope[:, None] @ legs[segment])[:, 0])[:, ::-1] * (1, -1)
        lengths = (lengths / counts)[segment]
        return cls(points, normals, lengths, segment, t, segments.contour[segment])

    def areas(self) -> Values:
        """Of each contour; positive when counter-clockwise."""
        # From its own centre: the error grows with distance, and could turn a dot inside out.
        counts = np.bincount(self.contour).clip(1)
        centres = np.stack([np.bincount(self.contour, each) / counts for each in self.points.T], 1)
        flux = ((self.points - centres[self.contour]) * self.normals).sum(1) * self.lengths
        return np.bincount(self.contour, flux) / 2

    def reads(self, image: Image, outward_px: float) -> Values:
        """The image just outside each point, or just inside."""
        x, y = np.clip(self.points + outward_px * self.normals, 0, CANVAS_PX - 1).astype(int).T
        return image[y, x]


def shapes(edge: Edge) -> Indices:
    """For each contour, the outer contour that it is a counter of, or else itself."""
    areas = edge.areas()
    rings = np.split(edge.points.astype(np.float32), np.flatnonzero(np.diff(edge.contour)) + 1)
    low, high = (np.array([pick(ring, axis=0) for ring in rings]) for pick in (np.min, np.max))
    owners = np.arange(len(rings))
    by_size = np.abs(areas).argsort()
    for inner, ring in enumerate(rings):
        around = (low < low[inner] + 1).all(1) & (high > high[inner] - 1).all(1)
        around &= (areas * areas[inner] < 0) & (np.abs(areas) > abs(areas[inner]))
        probes = ring[:: -(-len(ring) // 5)].tolist()
        for outer in by_size[around[by_size]]:
            inside = [cv2.pointPolygonTest(rings[outer], probe, False) >= 0 for probe in probes]
            if np.mean(inside) > 0.7:
                owners[inner] = outer
                break
    # An island in a counter, as in 回, is a shape of its own.
    for inner in by_size[::-1]:
        if owners[owners[inner]] != owners[inner]:
            owners[inner] = inner
    return owners


def shapes_of(outline: Outline) -> Indices:
    """The shape of each contour, numbered from 0."""
    return np.unique(shapes(Edge.of(outline, 5)), return_inverse=True)[1]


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
    return np.split(points, 4 * np.bincount(segments.contour).cumsum()[:-1])

"""A content glyph at any weight, taken apart into its elements."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from glyphfill_daemon.characters import content
from glyphfill_daemon.characters.content import REGULAR, ContentSource
from glyphfill_daemon.characters.skeleton import THIN, skeleton
from glyphfill_daemon.geometry.arrays import Indices, Points, Values, Vectors
from glyphfill_daemon.geometry.edge import Segments, polygons, same_points, selected
from glyphfill_daemon.geometry.polyline import Polyline
from glyphfill_daemon.geometry.raster import Outline, area, perimeter, resample

SPACING_PX = 3.0


@dataclass(frozen=True, eq=False)
class Elements:
    """Points along the edges of a content glyph's elements, also where they overlap."""

    contours: list[Points]
    owners: Indices  # the element that each contour belongs to

    def __len__(self) -> int:
        return int(self.owners.max()) + 1

    def polygons(self, element: int) -> list[Points]:
        return [self.contours[i] for i in np.flatnonzero(self.owners == element)]

    @cached_property
    def points(self) -> Points:
        return np.concatenate(self.contours, dtype=np.float32)

    @cached_property
    def labels(self) -> Indices:
        """The element of each point."""
        return np.repeat(self.owners, [len(contour) for contour in self.contours])

    @cached_property
    def normals(self) -> Vectors:
        sizes = np.array([len(contour) for contour in self.contours])
        first, size = np.repeat(sizes.cumsum() - sizes, sizes), np.repeat(sizes, sizes)
        index = np.arange(len(first)) - first
        along = self.points[first + (index + 1) % size] - self.points[first + (index - 1) % size]
        along /= np.linalg.norm(along, axis=1, keepdims=True) + 1e-6
        return np.stack([along[:, 1], -along[:, 0]], 1)


@lru_cache(256)
def _apart(char: str, region: ContentSource, weight: int) -> Outline:
    known = skeleton(char, region)
    # FreeType leaves out a segment that has no length at some weight, so try the next.
    for near in (weight, weight - 10, weight + 10, weight - 50, weight // 2):
        if same_points(drawn := content.outline(char, region, max(near, THIN)), known.thin):
            return known.cutting.apply(drawn)
    return known.cutting.apply(known.thin)


def elements(
    char: str, region: ContentSource, weight: int = REGULAR, spacing_px: float = SPACING_PX
) -> Elements:
    """They are numbered alike at every weight."""
    rings = polygons(_apart(char, region, weight))
    return Elements([resample(ring, spacing_px) for ring in rings], skeleton(char, region).owners)


def some_elements(
    char: str, region: ContentSource, weight: int, members: tuple[int, ...]
) -> Outline:
    return selected(_apart(char, region, weight), np.isin(skeleton(char, region).owners, members))


def edge_of(char: str, region: ContentSource, weight: int) -> Polyline:
    """With each element as one shape."""
    outline, owners = _apart(char, region, weight), skeleton(char, region).owners
    return Polyline.of(outline, Segments.of(outline), owners, SPACING_PX)


def widths(char: str, region: ContentSource, weight: int) -> Values:
    """Of each element, taking it for a rectangle of its area and perimeter."""
    rings, owners = polygons(_apart(char, region, weight)), skeleton(char, region).owners
    ink = np.bincount(owners, list(map(area, rings)))
    edge = np.bincount(owners, list(map(perimeter, rings)))
    return ((edge - np.sqrt(np.maximum(edge * edge - 16 * ink, 0))) / 4).clip(1)

"""Put the designer's reshaped contours on whole units. No point is added, dropped or reordered."""

import numpy as np
from fontTools.misc.transform import Transform

from glyphfill_daemon.geometry.arrays import Mask, Points
from glyphfill_daemon.geometry.edge import Segments, unit
from glyphfill_daemon.geometry.raster import ON_CURVE, Outline, transform
from glyphfill_daemon.outlines.grid import Point

_SAME = 0.05  # in units: what a trip to the canvas and back may add
_SMOOTH = 0.97  # the cosine of the most that a smooth node may turn


def on_grid(outline: Outline, drawn: Outline, to_font: Transform) -> list[list[Point]]:
    """What was level, upright or smooth in `drawn`, which has the same points, is so again."""
    segments = Segments.of(outline)
    new, old = (transform(each.points.astype(float), to_font) for each in (outline, drawn))
    points = _rounded(new, old, segments)
    smooth = np.zeros(len(points), bool)
    smooth[segments.points[:, 0]] = _smooth(old, segments) & _smooth(points, segments)
    rows = zip(points.astype(int).tolist(), outline.tags.tolist(), smooth.tolist(), strict=True)
    flat = [Point(x, y, tag == ON_CURVE, flag) for (x, y), tag, flag in rows]
    ends = (outline.ends + 1).tolist()
    return [flat[first:last] for first, last in zip([0, *ends], ends, strict=False)]


def _rounded(new: Points, old: Points, segments: Segments) -> Points:
    """Nodes that shared an x or a y in `old` share one again, and so do their handles."""
    start, leaving, arriving, end = segments.points.T
    points = np.rint(new)
    level = np.abs(old[end] - old[start]) < _SAME
    for axis in (0, 1):
        groups = segments.chains(level[:, axis])
        means = np.bincount(groups, new[start, axis]) / np.bincount(groups).clip(1)
        points[start, axis] = np.rint(means[groups])
    curved = ~segments.straight
    for handle, node in ((leaving[curved], start[curved]), (arriving[curved], end[curved])):
        offset = np.rint(new[handle] - new[node]) * (np.abs(old[handle] - old[node]) >= _SAME)
        points[handle] = points[node] + offset
    return points


def _smooth(points: Points, segments: Segments) -> Mask:
    """Nodes of a curve that lie in line with their neighbours, to within the grid."""
    before, straight = segments.preceding, segments.straight
    node = points[segments.points[:, 0]]
    leave = points[np.where(straight, segments.points[:, 3], segments.points[:, 1])] - node
    arrive = node - points[np.where(straight, segments.points[:, 0], segments.points[:, 2])][before]
    cross = np.abs(arrive[:, 0] * leave[:, 1] - arrive[:, 1] * leave[:, 0])
    in_line = cross < 1.2 * np.hypot(*(arrive + leave).T)
    straight_on = (unit(arrive) * unit(leave)).sum(1) > _SMOOTH
    return in_line & straight_on & ~(straight & straight[before])

"""Smooth a stroke's side where a crossing stroke was cut away.

A designer offsets the two halves a little, since the crossing hides it. Laid bare, it is a kink.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from glyphfill_daemon.geometry.arrays import Mask
from glyphfill_daemon.geometry.control_polygon import ControlPolygon
from glyphfill_daemon.geometry.cutting import Cutting
from glyphfill_daemon.geometry.edge import Segments
from glyphfill_daemon.geometry.raster import Outline

STEP_PX = 2.0  # the most between the straight parts of one side
_LEVEL = 0.02
_TERMINAL = 0.8  # in radians: a bridge that turns further is no side


def faired(recipe: Sequence[Cutting], outline: Outline) -> Outline:
    """What the recipe makes, with the same points, and smooth across each new curve."""
    for cutting in recipe:
        outline, became = cutting.traced(outline)
        segments = Segments.of(outline)
        bridges = ~segments.straight & ~np.isin(np.arange(len(segments)), became)
        if bridges.any():
            outline = _smoothed(_lined_up(outline, segments, bridges), segments, bridges)
    return outline


def _lined_up(outline: Outline, segments: Segments, bridges: Mask) -> Outline:
    """The level or upright parts of one side, put on one line."""
    points, before, after = outline.points.copy(), segments.preceding, segments.following
    controls = segments.controls(outline)
    spans, middles = np.ptp(controls, axis=1), controls.mean(1)
    for axis in (0, 1):
        across, along = spans[:, axis], spans[:, 1 - axis]
        lines = ~bridges & (across < _LEVEL * along)
        links = np.flatnonzero(
            bridges & lines[before] & lines[after] & (across < np.minimum(STEP_PX, along / 2))
        )
        side = np.arange(len(segments))  # a label, which the segments of one side share
        for link in links.tolist():
            side[np.isin(side, side[[before[link], after[link]]])] = side[link]
        for label in np.unique(side[links]).tolist():
            own = side == label
            points[segments.points[own], axis] = along[own] @ middles[own, axis] / along[own].sum()
    return replace(outline, points=points)


def _smoothed(outline: Outline, segments: Segments, bridges: Mask) -> Outline:
    """Near each bridge, a side's turning is spread evenly."""
    polygon = ControlPolygon(outline)
    handles = segments.points[bridges, 1:3]
    handles = handles[np.abs(polygon.turns[handles].sum(1)) < _TERMINAL].ravel()
    if not len(handles):
        return outline
    bends = np.union1d(np.flatnonzero(polygon.gentle), handles)
    share = polygon.nearness(bends, handles).max(1)
    return polygon.turning(polygon.spread(polygon.turns, bends, share), polygon)

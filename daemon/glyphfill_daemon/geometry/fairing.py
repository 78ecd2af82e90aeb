"""Smooth a stroke's side where a crossing stroke was cut away.

A designer offsets the two halves a little, since the crossing hides it. Laid bare, it is a kink.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from fontTools.misc.bezierTools import splitCubicAtTC

from glyphfill_daemon.geometry.arrays import Mask, Points
from glyphfill_daemon.geometry.cubic import one_curve
from glyphfill_daemon.geometry.cutting import Cutting
from glyphfill_daemon.geometry.edge import Segments, bezier, directions, turn
from glyphfill_daemon.geometry.raster import Outline

FAIR_PX = 1.1  # the most that a side may move
STEP_PX = 2.0  # the most between the straight parts of one side
_LEVEL = 0.02
_REACH_PX = 22  # a side is smoothed for at least this far from the crossing
_KINK = 0.3  # in radians. A sharper node is a corner.
_SAMPLES = bezier(np.linspace(0, 1, 8, endpoint=False))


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
    controls, preceding = segments.controls(outline).astype(float), segments.preceding
    entering, leaving = directions(controls)
    lengths = np.hypot(*(controls[:, 3] - controls[:, 0]).T)
    smooth = np.abs(turn(leaving[preceding], entering)) < _KINK  # at each segment's first node

    def beside(segment: int, forwards: bool) -> list[int]:
        found: list[int] = []
        while lengths[found].sum() < _REACH_PX and len(found) < 3:
            other = int((segments.following if forwards else preceding)[segment])
            if segments.straight[other] or not smooth[other if forwards else segment]:
                break
            found.append(segment := other)
        return found

    points = outline.points.copy()
    for bridge in np.flatnonzero(bridges).tolist():
        side = [*beside(bridge, False)[::-1], bridge, *beside(bridge, True)]
        if len(side) == len({*side}) > 1:
            now = points[segments.points[side]].astype(float)
            # Where the side goes on smoothly, it keeps the direction of what it meets.
            before, after = preceding[side[0]], segments.following[side[-1]]
            leave = complex(*leaving[before]) if smooth[side[0]] else None
            arrive = complex(*entering[after]) if smooth[after] else None
            points[segments.points[side]] = _as_one_curve(now, leave, arrive)
            entering, leaving = directions(segments.controls(replace(outline, points=points)))
    return replace(outline, points=points)


def _as_one_curve(curves: Points, leave: complex | None, arrive: complex | None) -> Points:
    """As many curves as before, which are parts of one. If none is near enough, these."""
    spots = np.concatenate([*(_SAMPLES @ curves), curves[-1, 3:]]) @ (1, 1j)
    whole, error, _ = one_curve(spots, leave, arrive)
    if error > FAIR_PX:
        return curves
    ts = np.linspace(0, 1, 101)[1:-1]
    nodes = curves[1:, 0] @ (1, 1j)
    cuts = ts[np.abs(bezier(ts) @ whole - nodes[:, None]).argmin(1)]
    if (np.diff(cuts) <= 0).any():
        return curves
    parts = np.array(list(splitCubicAtTC(*whole, *cuts)))
    return np.stack([parts.real, parts.imag], -1)

"""Reshaped curves lose their dents, and keep their corners, their stems and their smooth nodes."""

from dataclasses import replace

import numpy as np
from fontTools.misc.bezierTools import splitCubicAtT
from hypothesis import given
from hypothesis import strategies as st

from glyphfill_daemon.geometry.control_polygon import ControlPolygon, without_dents
from glyphfill_daemon.geometry.edge import Segments
from glyphfill_daemon.geometry.handles import with_nodes
from glyphfill_daemon.geometry.raster import Outline

SIDE = splitCubicAtT((60, 20), (120, 50), (160, 110), (160, 220), 0.45, 0.5)
POINTS = [point for curve in SIDE for point in curve[:3]] + [(160, 220), (60, 220)]
SWEEP = Outline(np.array(POINTS, "f4"), np.array([1, 2, 2] * 3 + [1, 1], "u1"), np.array([10]))
SCALES = st.floats(0.6, 1.6)


@given(SCALES, SCALES)
def test_a_plainly_scaled_outline_is_left_alone(wide, tall):
    scaled = replace(SWEEP, points=SWEEP.points * np.array([wide, tall], "f4"))
    smoothed = without_dents(scaled, ControlPolygon(SWEEP), np.array([wide, tall]))
    assert np.abs(smoothed.points - scaled.points).max() < 0.01


@given(SCALES, st.floats(0.4, 1), st.sampled_from([-1, 1]))
def test_a_node_that_is_out_of_line_goes_back(wide, by, way):
    segments = Segments.of(SWEEP)
    nodes = SWEEP.points[segments.points[:, 0]] * (wide, 1)
    nodes[1] += way * by * np.array([0.7, -0.7])
    dented = with_nodes(SWEEP, segments, nodes)
    smoothed = without_dents(dented, ControlPolygon(SWEEP), np.array([wide, 1]))

    handles = SWEEP.tags == 2
    assert ControlPolygon(dented).turns[handles].min() < 0
    assert ControlPolygon(smoothed).turns[handles].min() > 0
    assert np.abs(ControlPolygon(smoothed).turns[[3, 6]]).max() < 0.01
    assert np.abs(smoothed.points - dented.points)[[0, 9, 10]].max() < 0.01

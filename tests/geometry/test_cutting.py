"""What is laid bare when other strokes are cut away looks as if it had been drawn so."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyphfill_daemon.geometry.cutting import Cutting, Link, Run
from glyphfill_daemon.geometry.edge import Segments, turn
from glyphfill_daemon.geometry.fairing import faired
from glyphfill_daemon.geometry.polyline import Polyline
from glyphfill_daemon.geometry.raster import CUBIC, ON_CURVE, Outline


def bridged(outline, *runs):
    return Cutting(
        Segments.of(outline), np.zeros(1, int), [[Run(each, link) for each, link in runs]]
    )


def arc(start, end, radius):
    first, last = np.exp(1j * np.array([start, end]))
    reach = 4j / 3 * np.tan((end - start) / 4)
    return radius * np.array([first, first * (1 + reach), last * (1 - reach), last])


def crossed_sweep(offset):
    """A quarter disc, whose curved side goes on a little further out after a bump."""
    spots = np.array([0, *arc(0, 0.6, 100), 120 * np.exp(0.65j), *arc(0.7, 1.3, 100 + offset)])
    curve = [ON_CURVE, CUBIC, CUBIC, ON_CURVE]
    points = np.stack([spots.real, spots.imag], 1).astype("f4") + 50
    return Outline(points, np.array([ON_CURVE, *curve, ON_CURVE, *curve], "u1"), np.array([9]))


def bends(outline):
    """How the curved side turns from each step to the next."""
    edge = Polyline.plain(outline, 1)
    side = (edge.segment > 0) & (edge.segment[edge.following] < 4)
    return turn(edge.steps, edge.steps[edge.following])[side][:-1]


@given(st.floats(0.7, 1.3))
def test_a_side_is_smooth_where_a_crossing_was_cut_away(offset):
    outline = crossed_sweep(offset)
    cutting = bridged(outline, ([0, 1], Link.CURVE), ([4, 5], Link.NODE))
    plain, smooth = cutting.apply(outline), faired([cutting], outline)
    assert bends(plain).min() < 0 < bends(smooth).min()
    assert np.array_equal(plain.tags, smooth.tags)


def test_a_true_step_stays():
    outline = crossed_sweep(6)
    cutting = bridged(outline, ([0, 1], Link.CURVE), ([4, 5], Link.NODE))
    moves = cutting.apply(outline).points - faired([cutting], outline).points
    assert np.hypot(*moves.T).max() < 1.2


def test_a_hidden_corner_is_made_sharp():
    spots = [(40, 40), (100, 40), (100, 72), (130, 110), (93, 80), (40, 80)]
    outline = Outline.of_polygons([np.array(spots)])
    cutting = bridged(outline, ([0, 1], Link.CURVE), ([4, 5], Link.NODE))
    box = cutting.with_corners(outline).apply(outline)
    assert box.points == pytest.approx(np.array([(40, 40), (100, 40), (100, 80), (40, 80)]))

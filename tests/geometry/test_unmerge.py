"""Merged ink comes apart into whole strokes, and covers what it did."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.unmerging import ink_changed, merged_outline, recovered
from glyphfill.contract.charsets import Region, charset
from glyphfill_daemon.characters import content
from glyphfill_daemon.geometry.blemishes import blemishes, merged
from glyphfill_daemon.geometry.edge import polygons, same_points, shapes_of
from glyphfill_daemon.geometry.ink_edge import InkEdge
from glyphfill_daemon.geometry.polyline import Polyline
from glyphfill_daemon.geometry.raster import Outline, area
from glyphfill_daemon.geometry.unmerge import unmerge
from tests.helpers.shapes import box


def apart(outline, stem=16):
    return unmerge(outline, shapes_of(outline), stem).apply(outline)


def boxes(outline):
    return sorted((*ring.min(0).round(), *ring.max(0).round()) for ring in polygons(outline))


def tee(stem):
    return merged_outline(Outline.of_polygons([box(40, 200, 180, stem), box(120, 40, stem, 165)]))


def test_a_cross_is_two_plain_strokes():
    strokes = Outline.of_polygons([box(40, 120, 180, 6), box(120, 40, 16, 180)])
    found = apart(merged_outline(strokes))
    assert (boxes(found), len(found.points)) == (boxes(strokes), 8)


def test_a_cut_end_reaches_the_middle_of_its_host():
    bar, stem = boxes(apart(tee(16)))
    assert (bar, stem[:3]) == ((40, 200, 220, 216), (120, 40, 136))
    assert 205 < stem[3] < 212


def test_a_corner_stays_one_contour():
    corner = merged_outline(Outline.of_polygons([box(40, 200, 180, 16), box(204, 40, 16, 176)]))
    assert np.array_equal(apart(corner).points, corner.points)


def test_one_recipe_serves_every_master():
    light, black = tee(8), tee(30)
    recipe = unmerge(light, shapes_of(light), 8)
    assert same_points(recipe.apply(light), recipe.apply(black))
    assert 210 < boxes(recipe.apply(black))[1][3] < 222


@given(st.sampled_from(charset("gb2312")), st.sampled_from([300, 700]))
def test_the_ink_stays_within_a_unit(char, weight):
    drawn = merged_outline(content.outline(char, Region.SC, weight))
    assert not ink_changed(drawn, apart(drawn, weight / 30 + 4))


def test_most_strokes_come_back():
    drawn = [content.outline(char, Region.SC) for char in charset("gb2312")[::250]]
    assert (
        np.concatenate([recovered(each, apart(merged_outline(each))) for each in drawn]).mean()
        > 0.85
    )


def ink(*rings):
    return merged(Polyline.plain(Outline.of_polygons(list(rings))))


@pytest.mark.parametrize(
    ("other", "at"),
    [
        (box(100, 101, 80, 16), (120, 100)),  # a step
        (box(70, 60, 2, 57.5), (71, 117)),  # a spur
        (box(50, 116.5, 60, 16), (80, 116)),  # a seam
        (box(150, 150, 2, 2), (151, 151)),  # a speck
    ],
)
def test_a_blemish_is_found_where_it_is(other, at):
    found = blemishes(ink(box(40, 100, 80, 16), other))
    assert np.hypot(*(found - at).T).min() < 4


def test_sound_joins_have_no_blemish():
    assert not len(blemishes(ink(box(40, 100, 80, 16), box(104, 40, 16, 76), box(60, 40, 16, 150))))


def test_the_ink_and_the_white_are_measured_across():
    edge = InkEdge.of(ink(box(40, 40, 16, 150), box(63, 40, 16, 150)))
    inner = (np.abs(edge.points - (59.5, 115)) < (5, 60)).all(1)
    assert inner.sum() > 80
    assert np.allclose(edge.widths[inner], (16, 7), atol=0.1)
    assert np.allclose(edge.points[edge.across[inner, 1], 0] + edge.points[inner, 0], 119)
    assert edge.turns.sum() == pytest.approx(4 * np.pi)


def test_a_backward_loop_is_a_hole_in_other_ink_and_nothing_by_itself():
    with_open_corner = [(0, 0), (10, 0), (10, 14), (14, 10), (0, 10)]
    assert [area(edge) for edge in ink(with_open_corner)] == [100]
    assert sorted(area(edge) for edge in ink(with_open_corner, box(-5, -5, 30, 30))) == [-8, 900]


def test_a_counter_that_crosses_itself_leaves_ink_in_its_loop():
    counter = [(0, 10), (14, 10), (10, 14), (10, 0), (0, 0)]
    assert sum(area(edge) for edge in ink(box(-5, -5, 30, 30), counter)) == 800

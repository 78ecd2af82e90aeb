"""The curve fitter, on shapes whose right answer is known and on random blots."""

import freetype
import numpy as np
import pytest
from fontTools.misc.bezierTools import calcCubicBounds
from fontTools.misc.transform import Transform
from hypothesis import given
from hypothesis import strategies as st

from glyphfill_daemon.characters import content
from glyphfill_daemon.geometry.raster import Outline, area, blur, shrink
from glyphfill_daemon.outlines.metrics import Metrics, Spacing
from glyphfill_daemon.outlines.repair import repair
from glyphfill_daemon.outlines.trace import trace
from tests.helpers.shapes import box, overlap

TO_FONT = Transform().scale(4)


def paint(*polygons):
    return Outline.of_polygons(polygons).moved(TO_FONT.inverse()).render()


def repaint(contours, to_font=TO_FONT):
    points = np.array([point for contour in contours for point in contour], float)
    ends = np.cumsum(list(map(len, contours))) - 1
    return Outline(points[:, :2], 2 - points[:, 2], ends).moved(to_font.inverse()).render()


@given(*[st.integers(40, 400)] * 2, *[st.integers(30, 550)] * 2)
def test_a_box_is_four_corners(x, y, width, height):
    (contour,) = trace(paint(box(x, y, width, height)), TO_FONT)
    assert np.abs(np.array(contour)[:, :2] - box(x, y, width, height)).max() <= 1
    assert len({point.x for point in contour}) == len({point.y for point in contour}) == 2
    assert not any(point.smooth for point in contour)


@given(st.integers(90, 450), st.floats(0.7, 1))
def test_an_ellipse_is_four_smooth_extrema(radius, flatness):
    turn = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    image = paint(np.c_[np.cos(turn), flatness * np.sin(turn)] * radius + 510)
    (contour,) = trace(image, TO_FONT)
    assert [(p.on_curve, p.smooth) for p in contour] == [(True, True), *[(False, False)] * 2] * 4
    assert contour[-1].y == contour[0].y == contour[1].y
    assert contour[2].x == contour[3].x == contour[4].x
    assert overlap(repaint([contour]), image) > 0.98


@given(st.floats(0, 3))
def test_a_long_and_nearly_level_bar_renders_at_1024_px(rise):
    bar = Outline.of_polygons([np.array([(2, 9), (254, 9 + rise), (254, 19 + rise), (2, 19)])])
    assert bar.render(4).sum() == pytest.approx(16 * 2520, rel=0.01)


def test_counters_run_clockwise_and_specks_go():
    ring = [box(100, 100, 600, 600), box(200, 200, 400, 400)[::-1]]
    contours = trace(paint(*ring, box(800, 800, 12, 12), box(130, 130, 12, 12)[::-1]), TO_FONT)
    areas = sorted(area(np.array(contour)[:, :2]) for contour in contours)
    assert areas == pytest.approx([-(400**2), 600**2], rel=0.01)


def test_stems_of_a_slanted_font_lean_alike():
    leaning = TO_FONT.transform((1, 0, 0.2, 1, 0, 0))
    (contour,) = trace(paint([(100, 100), (180, 100), (184, 900), (97, 900)]), leaning, 0.2)
    a, b, c, d = contour
    assert (c.x - b.x, d.x - a.x) == pytest.approx((160, 160), abs=1)


@given(st.integers(0, 10_000), st.sampled_from([1.1, 4, 9]))
def test_any_blot_gives_sound_contours(seed, units_per_px):
    field = blur(np.random.default_rng(seed).normal(size=(256, 256)).astype("f4"), 12)
    image = (0.5 + 9 * (field / field.std() - 0.6)).clip(0, 1)
    to_font = Transform().scale(units_per_px)
    contours = trace(image, to_font)
    assert overlap(repaint(contours, to_font), image) > 0.93
    for contour in contours:
        assert contour[0].on_curve
        spots = np.array([point[:2] for point in contour * 2])
        for i, point in enumerate(contour):
            if point.smooth:
                arrive, leave = np.diff(spots[[i - 1, i, i + 1]] @ (1, 1j))
                assert abs((leave / unit(arrive + leave)).imag) < 1.5
            if point.on_curve and not contour[(i + 1) % len(contour)].on_curve:
                curve = spots[i : i + 4]
                low, high = np.reshape(calcCubicBounds(*curve), (2, 2))
                ends = curve[[0, 3]]
                assert max(*(ends.min(0) - low), *(high - ends.max(0))) < 1 + 0.3 * units_per_px


def unit(vector):
    return vector / abs(vector)


def test_real_glyphs_come_back_with_few_points(serif):
    to_font, face = content.TO_CANVAS.inverse(), freetype.Face(serif.reader.file.name)
    for char in "永東国愛道":
        drawn = Outline.of_char(face, char).moved(content.TO_CANVAS)
        contours = trace(image := drawn.render(), to_font)
        assert overlap(repaint(contours, to_font), image) > 0.97
        assert sum(p.on_curve for c in contours for p in c) < 1.3 * np.sum(drawn.tags == 1)


def test_the_model_adds_a_missing_stroke_and_leaves_the_rest_to_the_designer():
    stem, bar = box(200, 100, 70, 800), box(500, 500, 400, 70)
    draft = paint(stem)
    mended = repair(draft, shrink(paint(box(208, 100, 70, 800), bar)))
    assert np.array_equal(mended[:, :100], draft[:, :100])
    assert overlap(mended, paint(stem, bar)) > 0.9


def test_the_model_may_neither_join_strokes_nor_break_one():
    apart = paint(box(200, 100, 70, 350), box(200, 500, 70, 400))
    whole = paint(box(200, 100, 70, 800))
    for draft, sample in ((apart, whole), (whole, apart)):
        assert np.array_equal(repair(draft, shrink(sample)), draft)


def test_proportional_references_lend_their_bearing():
    uneven = [Spacing(advance, 40, 0, None) for advance in (600, 810, 920)]
    assert Metrics.of(uneven).advance_for(700) == 740
    assert Metrics.of(uneven + uneven[2:] * 2).advance_for(700) == 920

"""Glyphs made of the designer's own contours."""

import numpy as np
import pytest
from fontParts.world import OpenFont
from fontTools.misc.transform import Identity, Transform
from hypothesis import given
from hypothesis import strategies as st
from ufoLib2 import Font

import glyphfill
from demo.cutting import cut
from glyphfill.contract.charsets import Region, charset
from glyphfill.state import drawing
from glyphfill.state.provenance import KEY
from glyphfill_daemon.characters import content
from glyphfill_daemon.geometry.cutting import Cutting
from glyphfill_daemon.geometry.edge import (
    Edge,
    Segments,
    polygons,
    reordered,
    shapes,
    shapes_of,
    wound_outward,
)
from glyphfill_daemon.geometry.elastic import Elastic
from glyphfill_daemon.geometry.raster import Outline, area
from glyphfill_daemon.outlines.own import on_grid
from glyphfill_daemon.references.frame import Frame
from glyphfill_daemon.references.reference import Reference
from glyphfill_daemon.service.intake import outline_of
from tests.conftest import HAN, fill, noto_sans, refusal
from tests.helpers.shapes import box, kinds

SCALES = st.tuples(*[st.floats(0.6, 1.4)] * 2)
CHARS = st.sampled_from(charset("gb2312") + charset("ksx1001"))
TO_FONT = content.TO_CANVAS.inverse()


def scaled(outline, scale, stems=(16, 16)):
    return Elastic.of(outline, stems).reshaped(lambda at: (at - 128) * scale + 128, np.ones(2))


@given(SCALES)
def test_a_frame_changes_size_and_its_stems_do_not(scale):
    sides = [
        box(40, 40, 16, 170),
        box(200, 40, 16, 170),
        box(44, 40, 168, 10),
        box(44, 200, 168, 10),
    ]
    left, right, bottom, top = scaled(Outline.of_polygons(sides), scale).points.reshape(4, 4, 2)
    assert [np.ptp(each[:, 0]) for each in (left, right)] == pytest.approx([16, 16], abs=0.3)
    assert [np.ptp(each[:, 1]) for each in (bottom, top)] == pytest.approx([10, 10], abs=0.3)
    assert right.max(0) - left.min(0) == pytest.approx(np.multiply(scale, (176, 170)), abs=1)
    # The corners are still flush, and the bars' ends still hidden.
    assert top[:, 1].max() == pytest.approx(left[:, 1].max(), abs=0.15)
    assert left[:, 0].min() + 1 < top[:, 0].min() < left[:, 0].max()


@given(st.floats(0.5, 1.5))
def test_a_serif_keeps_its_size_when_its_stroke_does_not(scale):
    bar = [(30, 120), (226, 120), (212, 138), (202, 126), (30, 126)]
    points = scaled(Outline.of_polygons([bar]), (scale, 1)).points
    assert np.ptp(points[:, 0]) == pytest.approx(196 * scale, abs=1)
    assert points[1:4] - points[1] == pytest.approx(np.subtract(bar[1:4], bar[1]), abs=2.5)


def test_squeezed_counters_stay_open():
    stems = [box(40 + 36 * index, 40, 26, 170) for index in range(5)]
    x = scaled(Outline.of_polygons(stems), (0.6, 1), (26, 26)).points[:, 0].reshape(5, 4)
    assert (x[1:].min(1) - x[:-1].max(1)).min() > 3.5


@given(CHARS, SCALES)
def test_level_upright_and_smooth_survive_reshaping(char, scale):
    drawn = content.outline(char, Region.SC)
    before, after = (on_grid(each, drawn, TO_FONT) for each in (drawn, scaled(drawn, scale)))
    kept = []
    for old, new in zip(before, after, strict=True):
        assert [p.on_curve for p in old] == [p.on_curve for p in new]
        # Beside a very short segment, the grid cannot tell a smooth node from a blunt corner.
        at = np.array([point[:2] for point in old])
        room = np.minimum(*(np.hypot(*(at - np.roll(at, by, 0)).T) for by in (1, -1)))
        kept += [b.smooth for a, b, r in zip(old, new, room, strict=True) if a.smooth and r > 8]
        for index in range(len(old)):
            if old[index].on_curve or old[index - 1].on_curve:
                for axis in (0, 1):
                    if old[index][axis] == old[index - 1][axis]:
                        assert new[index][axis] == new[index - 1][axis]
    assert all(kept)


@given(CHARS)
def test_an_unmoved_part_is_the_drawing_itself(char):
    drawn = content.outline(char, Region.SC)
    assert scaled(drawn, (1, 1)).points == pytest.approx(drawn.points, abs=0.02)


@given(CHARS)
def test_a_small_contour_has_its_true_area_however_far_from_the_middle(char):
    drawn = content.outline(char, Region.SC)
    assert Edge.of(drawn, 6).areas() == pytest.approx(list(map(area, polygons(drawn))), rel=0.2)


def test_contours_are_wound_outward_whichever_way_they_were_drawn():
    frame, counter, island, dot = (
        box(20, 20, 150, 150),
        box(40, 40, 110, 110),
        box(70, 70, 30, 30),
        box(200, 20, 30, 30),
    )
    drawn = Outline.of_polygons([frame[::-1], counter, island[::-1], dot])
    outline = reordered(drawn, wound_outward(drawn))
    edge = Edge.of(outline, 5)
    assert np.sign(edge.areas()).tolist() == [1, -1, 1, 1]
    assert shapes(edge).tolist() == [0, 0, 2, 3]
    assert np.array_equal(outline.render(), drawn.render())


def test_cutting_a_bar_off_a_stem_leaves_a_plain_stem():
    merged = Outline.of_polygons(
        [[(0, 0), (20, 0), (20, 90), (99, 90), (99, 110), (20, 110), (20, 200), (0, 200)]]
    )
    bar = np.isin(np.arange(len(Segments.of(merged))), (2, 3, 4))
    stem, rest = (
        Cutting.keeping(merged, shapes_of(merged), kept).apply(merged).points.tolist()
        for kept in (~bar, bar)
    )
    assert sorted(map(tuple, stem)) == sorted(box(0, 0, 20, 200))
    assert sorted(map(tuple, rest)) == sorted(box(20, 90, 79, 20))


def test_a_hairline_stays_whole_when_a_stem_is_cut_out_of_it():
    half = [(99, -2), (99, 2), (8, 2), (8, 99), (-8, 99), (-8, 2)]
    cross = Outline.of_polygons([half + [(-x, -y) for x, y in half]])
    bar = Cutting.keeping(
        cross, shapes_of(cross), np.isin(np.arange(12), (0, 1, 5, 6, 7, 11))
    ).apply(cross)
    assert sorted(map(tuple, bar.points.tolist())) == sorted(box(-99, -2, 198, 4))


def test_touching_components_are_cut_apart(serif):
    font = cut(serif, HAN + "表")
    outlines = {chr(glyph.unicode): outline_of(drawing.read(glyph, None), "") for glyph in font}
    glyph = Reference.prepare("表", outlines["表"], Frame.measure(outlines, Region.SC), Region.SC)
    assert not glyph.contours.overlapping
    top, bottom = (glyph.contours.of_part(each.members).render() for each in glyph.parts.children)
    assert not top[:125].any()
    assert not bottom[145:].any()
    assert np.abs(np.maximum(top, bottom) * 255 - glyph.image).sum() < 0.02 * glyph.image.sum()


@pytest.fixture
def strokes(tmp_path):
    """Each stroke is a contour, and the design leans."""
    font = cut(noto_sans(2), HAN, Transform(0.85, 0, 0.15, 1, 0, 0), weight=600)
    font.save(path := tmp_path / "Strokes.ufo")
    return path


def test_new_glyphs_have_each_of_the_designers_strokes_once(strokes):
    fill(strokes, "--chars", "清桐妊")
    font, truth = Font.open(strokes), cut(noto_sans(2), "清桐", weight=600)
    known = {each for char in HAN for each in kinds(font[f"uni{ord(char):04X}"])}
    assert all(set(kinds(font[name])) <= known for name in ("uni6E05", "uni6850", "uni598A"))
    assert all(len(font[glyph.name]) == len(glyph) for glyph in truth)
    lines = [
        (b.x - a.x, b.y - a.y)
        for contour in font["uni6850"]
        for a, b in zip(contour, [*contour[1:], contour[0]], strict=True)
        if b.type == "line" and abs(b.y - a.y) > 300
    ]
    assert len(lines) > 3
    assert [x / y for x, y in lines] == pytest.approx([0.15] * len(lines), abs=0.006)


def test_slips_of_the_pen_are_not_handed_on(strokes):
    fill(strokes, "--chars", "清桐", "--output", clean := strokes.with_stem("Clean"))
    font = Font.open(strokes)
    for glyph in font:
        pen = glyph.getPen()
        for line in ([(200, 300)], [(600, 300), (640, 350)]):
            pen.moveTo(line[0])
            for point in line[1:]:
                pen.lineTo(point)
            pen.closePath()
    font.save()
    fill(strokes, "--chars", "清桐")
    for name in ("uni6E05", "uni6850"):
        assert len(Font.open(strokes)[name]) == len(Font.open(clean)[name])


def test_outlines_can_be_forced_either_way(strokes):
    contours = {}
    for way in ("auto", "strokes", "trace"):
        fill(strokes, "--chars", "桐", "--outlines", way, "--output", out := strokes.with_stem(way))
        contours[way] = Font.open(out)["uni6850"].contours
    assert contours["auto"] == contours["strokes"]
    assert len(contours["trace"]) < len(contours["auto"])
    assert "auto, strokes, trace" in refusal("fill", strokes, "--outlines", "pixels")


def test_one_glyph_mixes_own_contours_with_a_trace(serif, tmp_path):
    cut(serif, "江").save(path := tmp_path / "One.ufo")
    fill(path, "--chars", "泌")
    font = Font.open(path)
    own = [each in kinds(font["uni6C5F"]) for each in kinds(font["uni6CCC"])]
    assert sum(own) >= 3
    assert not all(own)


def test_customary_anchors_move_with_their_parts(tmp_path):
    font = cut(noto_sans(2), HAN, Identity, 600)
    for glyph in font:
        corner = min((p for contour in glyph for p in contour if p.type), key=lambda p: p.x)
        glyph.appendAnchor({"name": "left", "x": corner.x - 10, "y": corner.y})
        glyph.appendAnchor({"name": "base", "x": 500, "y": -120})
    font["uni6C90"].appendAnchor({"name": "rare", "x": 1, "y": 1})
    placeholder = font.newGlyph("tong")
    placeholder.unicode = ord("桐")
    placeholder.appendAnchor({"name": "base", "x": 7, "y": 7})
    font.save(path := tmp_path / "Anchors.ufo")
    glyphfill.fill(opened := OpenFont(str(path)), chars="清桐")
    fill(path, "--chars", "清桐")
    for filled in (Font.open(path), opened):
        for name, base in (("uni6E05", (500, -120)), ("tong", (7, 7))):
            anchors = {anchor.name: (anchor.x, anchor.y) for anchor in filled[name].anchors}
            points = [p for contour in filled[name] for p in contour.points]
            corner = min(points, key=lambda p: p.x)
            assert anchors == {
                "left": pytest.approx((corner.x - 10, corner.y), abs=12),
                "base": base,
            }
        assert list(filled["tong"].lib[KEY]["anchors"]) == ["left"]


@pytest.mark.parametrize("scale", [(0.7, 0.7), (1.4, 1.5), (1, 0.6)])
def test_a_contour_that_closes_a_box_over_itself_stays_flush(scale):
    spiral = [(60, 60), (78, 60), (78, 170), (150, 170), (150, 78), (70, 78), (70, 60), (168, 60)]
    outline = Outline.of_polygons([np.array([*spiral, (168, 188), (60, 188)])])
    elastic = Elastic.of(outline, (18, 18))
    ys = elastic.reshaped(lambda at: (at - 128) * scale + 128, np.ones(2)).points[:, 1]
    assert ys[0] == pytest.approx(ys[6], abs=0.02)


@given(st.floats(0.6, 1.5), st.floats(0.6, 1.5))
def test_a_stem_stays_in_line_across_a_bar_of_the_same_contour(wide, tall):
    """Its upper half has a serif, and the bar is longer on one side."""
    upper = [(176, 134), (176, 160), (184, 166), (160, 170), (160, 134), (40, 134), (40, 128)]
    lower = [(160, 128), (160, 100), (176, 104), (176, 128), (220, 128), (220, 134)]
    elastic = Elastic.of(Outline.of_polygons([np.array(upper + lower)]), (16, 6))
    scale = np.array([wide, tall])
    points = elastic.reshaped(lambda at: (at - 128) * scale + 128, np.ones(2)).points
    assert np.ptp(points[[3, 4, 7, 8], 0]) < 0.02
    assert np.ptp(points[[0, 1, 9, 10], 0]) < 0.02
    assert np.ptp(points[[6, 7, 10, 11], 1]) < 0.02

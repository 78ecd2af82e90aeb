"""Drafts are solved stroke by stroke: joins close, and strokes that are apart stay apart."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from demo.cutting import cut
from glyphfill.contract.charsets import Region
from glyphfill_daemon.characters.parts import tree
from glyphfill_daemon.characters.skeleton import FREE, Kind
from glyphfill_daemon.compose.demands import Assembly
from glyphfill_daemon.compose.layout import lay_out
from glyphfill_daemon.compose.lifted import Lifted
from glyphfill_daemon.compose.offers import _has_inner_dot
from glyphfill_daemon.compose.solve import finish
from glyphfill_daemon.compose.style import Style
from glyphfill_daemon.compose.tips import feet, hosted_ends, tips
from glyphfill_daemon.geometry.blemishes import blemishes, merged
from glyphfill_daemon.geometry.edge import Edge
from glyphfill_daemon.geometry.raster import Outline, area
from glyphfill_daemon.references import courses
from glyphfill_daemon.references.frame import Frame
from glyphfill_daemon.references.measures import stems_of
from glyphfill_daemon.references.reference import Reference
from tests.conftest import HAN
from tests.helpers.prepared import outlines


@pytest.fixture(scope="module")
def style(serif):
    drawn = outlines(cut(serif, HAN + "甥惺虎奸迁显孔今兄尤刁习"))
    frame = Frame.measure(drawn, Region.SC)
    return Style(
        [Reference.prepare(*each, frame, Region.SC) for each in drawn.items()], frame, Region.SC
    )


def draft(style, char):
    return style.draft(style.planner.plan(style.parts(char)))


def sources(style, char):
    return {step.source.char for step in style.planner.plan(style.parts(char))}


def pushed(made, number, by):
    pieces = list(made.pieces)
    pieces[number] = replace(pieces[number], centre=pieces[number].centre + by)
    return replace(made, pieces=pieces)


def least_gap(made):
    whole = Assembly(made)
    near = whole.edge.contacts(12)
    pieces = whole.piece_of[whole.edge.shape]
    return near.height[pieces[near.point] != pieces[near.before]].min(initial=12)


@settings(max_examples=15)
@given(st.sampled_from("清桐洞叮"), st.floats(0, 14), st.floats(-5, 5))
def test_colliding_components_are_parted_and_keep_their_stems(style, char, x, y):
    made = draft(style, char)
    left = int(np.argmin([piece.centre[0] for piece in made.pieces]))
    solved = finish(pushed(made, left, (x, y)))
    # After a deep collision some white is given up, rather than the shape of a component.
    assert least_gap(solved) > (0.5 * style.habits.clearance_px if x < 4 else 0)
    for before, after in zip(made.pieces, solved.pieces, strict=True):
        stems = [stems_of(p.edge, 0 * p.edge.shape, 1, made.stem_px) for p in (before, after)]
        axes = [True, Kind.LEVEL in before.roles[:, 0]]
        assert np.nanmax(np.abs(stems[1] / stems[0] - 1)[:, axes]) < 0.15
        assert np.array_equal(*(np.sign(Edge.of(p.outline, 3).areas()) for p in (before, after)))


@pytest.mark.parametrize("by", [-9, 0, 7])
def test_a_stem_ends_inside_the_bar_of_another_reference(style, by):
    plan = style.planner.plan(style.parts("王"), without="红江国")
    made = style.draft(plan)
    assert len(made.pieces) > 1
    top = int(np.argmax([piece.centre[1] for piece in made.pieces]))
    ink = merged(Assembly(finish(pushed(made, top, (0, by)))).edge)
    assert [area(edge) > 0 for edge in ink] == [True]
    assert not len(blemishes(ink))


@pytest.mark.parametrize("char", "磨鹌")
def test_a_loose_stem_reaches_its_host_though_it_stopped_short_in_its_own_glyph(style, char):
    ends = [
        end
        for pairing in (piece.pairing for piece in draft(style, char).pieces)
        if pairing.step.source.char == "河"
        for end in hosted_ends(pairing)
        if pairing.lifted.open[end.line, end.line_end]
    ]
    assert ends
    assert not any(end.open for end in ends)


@pytest.mark.parametrize(("char", "name", "is_inner"), [("賭", "者", True), ("伏", "犬", False)])
def test_only_a_dot_inside_a_component_is_a_matter_of_form(char, name, is_inner):
    (part,) = [each for each in tree(char, Region.JP).walk() if each.name == name]
    others = part.strokes[part.skeleton.kinds[part.strokes] != Kind.DOT]
    assert len(others) == len(part.strokes) - 1
    assert _has_inner_dot(part, others) == is_inner


def test_a_glyph_stays_inside_the_face(style):
    solved = finish(pushed(draft(style, "月"), 0, (0, 20)))
    assert Assembly(solved).edge.points[:, 1].max() < style.habits.face[1, 1] + 2


def test_strokes_with_no_name_in_common_are_taken_as_a_group(style):
    plan = style.planner.plan(style.parts("虐"))
    assert (
        max(len(step.target.strokes) for step in plan if step.source and step.source.char == "虎")
        >= 5
    )


def test_a_component_is_taken_in_its_own_form(style):
    """The 生 of 甥 ends in a rising stroke, and 千 is not 干."""
    assert "甥" not in sources(style, "姓") or len(sources(style, "姓")) > 2
    assert "迁" in sources(style, "仟")
    assert "迁" not in sources(style, "汗")


def test_without_the_best_reference_others_still_serve(style):
    plan = style.planner.plan(style.parts("叮"), without="打")
    assert all(step.source and step.source.char != "打" for step in plan)


@pytest.mark.parametrize("char", "女土大")
def test_a_sound_draft_keeps_its_size(style, char):
    """Strokes that cross must be free to slide, or the whole glyph shrinks to hold them."""
    made = draft(style, char)
    before, after = (np.ptp(Assembly(each).edge.points, axis=0) for each in (made, finish(made)))
    assert after == pytest.approx(before, abs=9)


@pytest.mark.parametrize("char", "石")
def test_a_corner_leans_on_a_sweep_without_passing_through(style, char):
    plan = style.planner.plan(style.parts(char))
    box = next(n for n, step in enumerate(plan) if step.target.name == "口")
    whole = Assembly(finish(pushed(style.draft(plan), box, (-8, 4))))
    ends = [tip for tip in tips(whole) if tip.corner]
    assert ends
    for near, width in (feet(whole, tip) for tip in ends):
        assert -width < near.height.min() < 0


def test_an_element_that_no_reference_has_is_made_of_the_designers_strokes(style):
    made = finish(draft(style, "己"))
    assert len(made.pieces) > 1
    assert all(step.source for step in made.plan)
    assert sorted(n for step in made.plan for n in step.target.strokes) == [0, 1, 2]
    assert sum(area(edge) > 0 for edge in merged(Assembly(made).edge)) == 1


@pytest.mark.parametrize("char", "凸凹")
def test_a_long_bent_stroke_is_built_from_the_designers_plainer_ones(style, char):
    made = finish(draft(style, char))
    assert all(step.source for step in made.plan)
    assert len(made.skeleton.lines) > len(style.parts(char).skeleton.lines)
    assert sorted(area(edge) > 0 for edge in merged(Assembly(made).edge)) == [False, True]


def test_bars_stay_evenly_spaced_when_their_box_is_squeezed(style):
    made = draft(style, "目")
    solved = finish(pushed(made, int(np.argmax([p.centre[1] for p in made.pieces])), (0, 16)))
    counters = [np.ptp(edge[:, 1]) for edge in merged(Assembly(solved).edge) if area(edge) < 0]
    assert len(counters) == 3
    assert max(counters) < 1.12 * min(counters)


def test_the_bar_of_seven_rises_and_has_a_bars_terminals(style):
    (bar,) = [p for p in draft(style, "七").pieces if np.ptp(p.edge.points[:, 1]) < 90]
    assert bar.step.source.skeleton.kinds[bar.step.source.strokes].tolist() == [Kind.LEVEL]
    assert 0.1 < np.polyfit(*bar.edge.points.T, 1)[0] < 0.35


@pytest.mark.parametrize("char", "大水心天")
def test_the_neck_of_a_sweep_is_not_taken_for_a_thin_stem(style, char):
    assert all(0.8 < each < 1.25 for piece in draft(style, char).pieces for each in piece.weight)


def test_a_dot_that_leans_as_a_sweep_does_is_not_lent_for_one(style):
    """The left dot of 忄 is wider below, and the font's sweeps are wider above."""
    offers = style.planner.offers
    row, known = offers.library.starts[offers.numbers["惺"]], style.parts("惺").skeleton
    strokes = offers.library.strokes
    departed = np.concatenate([each.measures.departures for each in offers.references])
    unlike = courses.unlikeness(departed, strokes.kinds, strokes.lengths)
    assert unlike[row + known.lines[..., 0].mean(1).argmin()] > 0.5
    assert np.mean(unlike > 0.5) < 0.15


def test_each_contour_of_a_shoulder_is_known_to_draw_it(style):
    """Or a stem that ends on the bar would be parted from it."""
    whole = style.parts("日")
    known = whole.skeleton
    (shoulder,) = np.flatnonzero(known.kinds == Kind.BENT)
    (left, top), (right, bottom) = known.lines[shoulder, [0, -1]]
    side_and_bar = [(left - 8, bottom), (left + 8, bottom), (left + 8, top - 4), (right, top - 4)]
    side_and_bar += [(right, top + 4), (left - 8, top + 4)]
    stem = [(right - 8, bottom), (right + 8, bottom), (right + 8, top + 4), (right - 8, top + 4)]
    outline = Outline.of_polygons([np.array(side_and_bar), np.array(stem)])
    lifted = Lifted.of(outline, (16, 8), whole, known.lines, 0 * known.hosts + FREE)
    assert lifted.draws[:, shoulder].all()


@pytest.mark.parametrize("char", "清桐洞")
def test_a_layout_moves_strokes_and_leaves_their_weight_alone(style, char):
    made = draft(style, char)
    heavier = [replace(made.pieces[0], weight=1.6 * made.pieces[0].weight), *made.pieces[1:]]
    (laid,) = lay_out([made], [replace(made, pieces=heavier).small()[0]])
    for pair in zip(made.pieces, laid.pieces, strict=True):
        before, after = (stems_of(p.edge, 0 * p.edge.shape, 1, made.stem_px)[0, 0] for p in pair)
        assert after == pytest.approx(before, rel=0.04, nan_ok=True)

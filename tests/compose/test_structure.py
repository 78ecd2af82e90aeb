from dataclasses import replace
from random import Random

import numpy as np
import pytest
from fontTools.misc.transform import Transform
from hypothesis import given
from hypothesis import strategies as st

from glyphfill.contract.charsets import Region, charset
from glyphfill_daemon.characters import content
from glyphfill_daemon.characters.components import components, rule
from glyphfill_daemon.characters.elements import elements
from glyphfill_daemon.characters.parts import Part, tree
from glyphfill_daemon.compose.cover import cover
from glyphfill_daemon.compose.plan import borrowing, cost_of
from glyphfill_daemon.compose.selection import SHOWN, working_set
from glyphfill_daemon.compose.settle import settle
from glyphfill_daemon.compose.style import Style
from glyphfill_daemon.geometry.raster import shrink
from glyphfill_daemon.models.hardware import best_device
from glyphfill_daemon.references.frame import Frame
from glyphfill_daemon.references.reference import Reference
from glyphfill_daemon.references.region import detect_region

TO_FONT = content.TO_CANVAS.inverse()


def drawn(chars, region=Region.SC, weight=550, move=TO_FONT):
    return {char: content.outline(char, region, weight).moved(move) for char in chars}


@pytest.fixture(scope="module")
def style():
    outlines = drawn("沐请铜妈打字草想国这")
    frame = Frame.measure(outlines, Region.SC)
    references = [Reference.prepare(*each, frame, Region.SC) for each in outlines.items()]
    return Style(references, frame, Region.SC)


def test_rules():
    assert rule("清") == ("a", "氵", "青")
    assert rule("森") == ("d", "木", "ra(木)")
    assert [rule(name) for name in "괅과\u11b0"] == [
        ("d", "과", "\u11b0"),
        ("a", "고", "ㅏ"),
        ("a", "\u11af", "\u11a8"),
    ]
    assert rule("一") is None


@given(st.sampled_from(charset("gbk") + charset("hangul")), st.sampled_from(Region))
def test_every_stroke_is_in_exactly_one_child(char, region):
    root = tree(char, region)
    assert root.members == tuple(range(len(elements(char, region, 900))))
    for part in root.walk():
        below = sorted(stroke for child in part.children for stroke in child.members)
        assert below == list(part.members) or len(part.members) == 1


@given(st.sampled_from("清京央坐表"), st.randoms(use_true_random=False))
def test_a_cover_is_the_cheapest_of_all(char, chance):
    root = tree(char, Region.SC)
    sets = {(each,) for each in root.members}
    sets |= {tuple(sorted(chance.sample(root.members, chance.randint(2, 4)))) for _ in range(8)}
    costs = {members: chance.random() for members in sorted(sets)}

    def covers(left):
        if not left:
            yield []
        for members in (each for each in costs if left and min(left) in each and {*each} <= left):
            yield from ([members, *rest] for rest in covers(left - {*members}))

    def cost(sets):
        steps = (borrowing(Part.of(char, root.skeleton, members)) for members in sets)
        return cost_of([replace(step, cost=costs[step.target.members]) for step in steps])

    assert cost(cover(root, costs)) == pytest.approx(min(map(cost, covers({*root.members}))))


def test_components_are_found_where_they_lie():
    water, blue = tree("清", Region.SC).children
    assert (water.name, len(water.members), blue.name) == ("氵", 3, "青")
    assert water.centre[0] < 70 < blue.centre[0]


@pytest.mark.parametrize("slant", [0, 0.1, 0.25])
def test_the_frame_undoes_size_place_and_slant(slant):
    move = Transform(1.7, 0, 2 * slant, 2, 300, -90).transform(TO_FONT)
    frame = Frame.measure(drawn("沐请铜国", move=move), Region.SC)
    assert frame.slant == pytest.approx(slant, abs=0.008)
    assert frame.weight == pytest.approx(550, abs=75)
    corners = [(20, 20), (236, 236)]
    back = frame.to_canvas.transform(move).transformPoints(corners)
    assert np.abs(np.subtract(back, corners)).max() < 4


@pytest.mark.parametrize("region", Region)
def test_the_region_is_told_from_shapes_alone(region):
    narrow = Transform(0.85, 0, 0.1, 1, 0, 0).transform(TO_FONT)
    assert detect_region(drawn("骨直令透返花系海社次空言化者曜", region, 650, narrow)) == region


def test_with_no_telling_shape_the_repertoire_decides():
    assert detect_region(drawn("一二三")) == Region.SC
    assert detect_region(drawn("一二三働")) == Region.JP


def test_a_plan_borrows_whole_components(style):
    plan = style.planner.plan(style.parts("清"))
    assert [(step.source.char, step.source.name) for step in plan] == [("沐", "氵"), ("请", "青")]


@pytest.mark.parametrize(
    ("have", "wanted"),
    ["日口", "口日", "目日", "田口", "土王", "一口", "央夬", "未末", "土士", "己巳", "人入"],
)
def test_a_look_alike_never_stands_in(have, wanted):
    outlines = drawn(have + wanted)
    frame = Frame.measure(outlines, Region.SC)
    style = Style([Reference.prepare(have, outlines[have], frame, Region.SC)], frame, Region.SC)
    ink, _ = style.draft(style.planner.plan(style.parts(wanted))).render()
    true = outlines[wanted].moved(frame.to_canvas).render()
    assert np.minimum(ink, true).sum() / np.maximum(ink, true).sum() > 0.7


def test_a_reference_is_never_drafted_from_itself(style):
    plan = style.planner.plan(style.parts("国"))
    assert all(step.source is None or step.source.char != "国" for step in plan)


def test_a_cut_holds_its_component_and_no_other(style):
    reference = style.references["沐"]
    water, wood = (
        255 * reference.contours.of_part(part.members).render() for part in reference.parts.children
    )
    assert not water[:, 100:].any()
    assert not wood[:, :55].any()
    assert np.abs(np.maximum(water, wood) - reference.image).sum() < 0.02 * reference.image.sum()


def test_settling_brings_the_draft_to_its_goal(style):
    draft = style.draft(style.planner.plan(style.parts("清")))
    shape = drawn("清")["清"].moved(style.frame.to_canvas)
    goal = shape.moved(Transform(0.94, 0, 0, 0.96, 10, 2)).render()
    before, after = (
        np.abs(d.render()[0] - goal).sum() for d in (draft, *settle([draft], [shrink(goal)]))
    )
    assert after < 0.5 * before


def test_a_batch_on_the_best_device_settles_as_each_draft_does_alone(style):
    drafts = [style.draft(style.planner.plan(style.parts(char))) for char in "清桐"]
    goals = [np.roll(draft.small()[0], 1, axis) for axis, draft in enumerate(drafts)]
    for draft, goal, made in zip(drafts, goals, settle(drafts, goals, best_device()), strict=True):
        (alone,) = settle([draft], [goal])
        bends = np.array([[piece.bend for piece in each.pieces] for each in (alone, made)])
        assert np.abs(bends[0]).max() > 2
        assert bends[1] == pytest.approx(bends[0], abs=0.02)


def test_references_are_chosen_by_component_and_then_by_stroke(style):
    chosen = style.selector.by_component(style.parts("清"), Random(0))
    assert chosen[:2] == ["沐", "请"]
    assert len(set(chosen)) == SHOWN


def test_a_working_set_covers_what_is_wanted():
    wanted = "鳜鞣"
    references = [char for char in charset("gb2312") if char not in wanted]
    chosen = working_set(references, wanted, 30)
    assert len(set(chosen)) == 30
    covered = {name for char in chosen for name in components(char)}
    assert covered >= {name for char in wanted for name in components(char, 1)}


def test_no_dot_is_drawn_twice_and_no_bar_is_left_out():
    """The content font's 戊 has its dot in 减. In 葳 the dot is apart, and 女 has the bar."""
    outlines = drawn("减草妈")
    frame = Frame.measure(outlines, Region.SC)
    references = [Reference.prepare(*each, frame, Region.SC) for each in outlines.items()]
    style = Style(references, frame, Region.SC)
    whole = style.parts("葳")
    drawing = [step.source or step.target for step in style.planner.plan(whole)]
    assert sum(len(part.strokes) for part in drawing) == len(whole.strokes)

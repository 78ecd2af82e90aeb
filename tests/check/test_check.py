"""The stroke check, on a face that it was not trained on."""

from random import Random

import numpy as np
import pytest
import torch
from ufoLib2 import Font

from demo.cutting import cut
from glyphfill.contract.charsets import Region, charset
from glyphfill.state.provenance import DOUBTFUL_COLOUR, KEY, MARK_COLOUR
from glyphfill_daemon.check.signs import Trouble
from glyphfill_daemon.models.faults import Fault
from glyphfill_daemon.pipeline import engine
from glyphfill_daemon.pipeline.attempt import DrawOptions
from glyphfill_daemon.references.reference import Reference
from glyphfill_daemon.training.examples.spoiling import Spoiler
from tests.conftest import HAN, HANGUL, fill, glyphfill, noto_sans
from tests.helpers.prepared import outlines, prepare

CPU = torch.device("cpu")


def doubted(prepared, font, read_as):
    images = [
        each.moved(prepared.style.frame.to_canvas).render() for each in outlines(font).values()
    ]
    return [verdict.doubtful for verdict in prepared.check(read_as, images)]


@pytest.fixture(scope="module")
def prepared(serif):
    return prepare(cut(serif, HAN))


@pytest.fixture(scope="module")
def true(prepared, serif):
    shapes = outlines(cut(serif, charset("gb2312")[5::110]))
    return [Reference.prepare(*each, prepared.style.frame, Region.SC) for each in shapes.items()]


def test_true_glyphs_pass(prepared, true):
    verdicts = prepared.check(
        [g.parts.char for g in true], [g.image / np.float32(255) for g in true]
    )
    assert np.mean([verdict.doubtful for verdict in verdicts]) <= 0.05


@pytest.mark.parametrize("fault", Fault)
def test_a_spoiled_stroke_is_caught_and_named(fault, prepared, true):
    spoiler = Spoiler(true, np.array(prepared.style.frame.stems_px), Random(0))
    spoiled = [(g.parts.char, spoiler.spoil(g, fault)) for g in true[:40]]
    verdicts = prepared.check(*zip(*[each for each in spoiled if each[1] is not None], strict=True))
    assert np.mean([v.doubtful for v in verdicts]) >= (0.9 if fault <= Fault.EXTRA else 0.8)
    if fault is not Fault.MISDRAWN:  # which is one stroke missing and another extra
        assert np.mean([v.fault is fault for v in verdicts]) > 0.5


@pytest.mark.parametrize("group", ["己已巳", "未末", "土士", "王玉", "大太犬", "日曰"])
def test_look_alikes_pass_only_as_themselves(group, prepared, serif):
    for char in group:
        assert doubted(prepared, cut(serif, group), char * len(group)) == [c != char for c in group]


def test_hangul_look_alikes_pass_only_as_themselves():
    prepared = prepare(cut(noto_sans(1), HANGUL, weight=700), Region.KR)
    for char in "웜욈":
        found = doubted(prepared, cut(noto_sans(1), "웜욈", weight=700), char * 2)
        assert found == [other != char for other in "웜욈"]


def test_a_form_that_the_references_share_is_never_doubted(prepared, serif):
    def with_two_dots(text):
        font = cut(serif, text)
        for glyph in font:
            if chr(glyph.unicode) in "沐江河清":
                dots = [c for c in glyph if c.getBounds().xMax < 340 and c.getBounds().yMin > 300]
                glyph.contours.remove(min(dots, key=lambda dot: dot.getBounds().yMin))
        return font

    own = prepare(with_two_dots(HAN))
    assert [doubted(each, with_two_dots("清"), "清") for each in (prepared, own)] == [
        [True],
        [False],
    ]
    (usual,), (made,) = (engine.draw(each, "清", DrawOptions()) for each in (prepared, own))
    assert not made.fault
    assert len(made.masters[0].contours) == len(usual.masters[0].contours) - 1


@pytest.mark.parametrize(("drawn", "wanted"), [("送逃追退", "近"), ("社神祖祝", "礼")])
def test_older_forms_are_kept(drawn, wanted):
    """Korea's 辶 has two dots, and its 礻 is 示."""
    prepared = prepare(cut(noto_sans(1), drawn + "斤听乱孔沐村江河", weight=500))
    (true,), (made,) = (
        cut(noto_sans(1), wanted, weight=500),
        engine.draw(prepared, wanted, DrawOptions()),
    )
    assert not made.fault
    assert len(made.masters[0].contours) == len(true)


def test_a_glyph_that_still_fails_is_marked_and_named(tmp_path):
    """Twenty references are too few for such characters, at this weight."""
    cut(noto_sans(2), HAN, weight=900).save(ufo := tmp_path / "Black.ufo")
    wanted, copy = "清䨻龘驫爨鬱", ufo.with_name("Copy.ufo")
    plain, *dense = fill(ufo, "--chars", wanted, "--output", copy)["filled"]
    worst = min(dense, key=lambda glyph: (not glyph["fault"], glyph["confidence"]))
    assert (plain["doubtful"], plain["fault"], worst["doubtful"]) == (False, None, True)
    assert worst["confidence"] < 0.5 <= plain["confidence"]
    font = Font.open(copy)
    assert [font[g["name"]].markColor for g in (plain, worst)] == [MARK_COLOUR, DOUBTFUL_COLOUR]
    assert font[worst["name"]].lib[KEY]["fault"] == worst["fault"]
    assert worst["fault"].upper() in {*Fault.__members__, *Trouble.__members__}
    summary = glyphfill("fill", ufo, "--chars", plain["char"] + worst["char"]).stdout
    assert worst["char"] in summary.partition("doubtful")[2]


def test_a_glyph_with_nothing_of_the_designer_in_it_is_doubtful(serif):
    (made,) = engine.draw(prepare(cut(serif, "一")), "心", DrawOptions())
    assert made.confidence < engine.DOUBTFUL_BELOW


def test_a_designers_habit_of_touching_is_pardoned_only_in_their_own_glyphs(serif):
    black = prepare(cut(serif, charset("gb2312")[3::170], weight=900))
    dense = outlines(cut(serif, "鼹麟鬣鳜魔髓骤餮", weight=900))
    own, generated = (
        np.median([engine.judge(black, *each, 0, earlier)[0].risk for each in dense.items()])
        for earlier in (False, True)
    )
    assert own < 0.7 * generated

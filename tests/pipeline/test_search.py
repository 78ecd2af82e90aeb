"""The critic says where a glyph is bad and how, and the search acts on that."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from demo.cutting import cut
from glyphfill.contract.charsets import Region
from glyphfill.contract.options import Effort
from glyphfill_daemon.check.critic import shipped_weights
from glyphfill_daemon.check.signs import NAMES, Trouble
from glyphfill_daemon.pipeline import engine
from glyphfill_daemon.pipeline import search as searching
from glyphfill_daemon.pipeline.attempt import DrawOptions
from glyphfill_daemon.pipeline.search import search
from tests.conftest import HAN, noto_sans
from tests.helpers.prepared import outlines, prepare, review_of


@pytest.fixture(scope="module")
def prepared(serif):
    return prepare(cut(serif, HAN))


@pytest.fixture(scope="module")
def sound(prepared):
    return search(prepared, "桐", DrawOptions())[0]


def changed(draft, **fields):
    """With its right-hand piece changed."""
    left, right = sorted(draft.pieces, key=lambda piece: piece.centre[0])
    return replace(
        draft, pieces=[left, replace(right, **{k: f(getattr(right, k)) for k, f in fields.items()})]
    )


def test_every_sign_has_a_weight():
    assert {name for name, weight in shipped_weights().items() if weight > 0} >= set(NAMES)


def test_a_collision_is_named_and_placed(prepared, sound):
    review = review_of(prepared, changed(sound.draft, centre=lambda centre: centre - (22, 0)))
    worst = review.spots()[0]
    assert review.confidence < 0.75 * sound.review.confidence
    assert worst.trouble is Trouble.COLLISION
    assert 70 < worst.at[0] < 125


def test_a_light_piece_is_blamed_for_its_weight(prepared, sound):
    review = review_of(prepared, changed(sound.draft, weight=lambda weight: 0.6 * weight))
    assert review.confidence < 0.5
    assert [sign.pieces for sign in review.signs if sign.name == "lopsided"] == [(1,)]
    assert (review.blame(2) - review_of(prepared, changed(sound.draft)).blame(2)).argmax() == 1


def test_a_review_does_not_depend_on_its_batch(prepared, sound):
    drafts = [changed(sound.draft, centre=lambda centre: centre - (22, 0)), sound.draft]
    together = [each.risk for each in prepared.critics[0].of_drafts(drafts)]
    assert together == pytest.approx([review_of(prepared, each).risk for each in drafts], rel=0.01)


def test_the_designers_own_glyphs_are_not_doubted(prepared, serif):
    own = outlines(cut(serif, "桐洞叮秋语湖"))
    scored = [engine.score(prepared, char, {0: own[char]}, False) for char in own]
    assert min(glyph.confidence for glyph in scored) > 0.5


def test_a_glyph_with_a_stroke_missing_is_doubted_there(prepared, serif):
    font = cut(serif, "清")
    (glyph,) = font
    glyph.contours.remove(
        max((c for c in glyph if c.getBounds().xMax < 340), key=lambda c: c.getBounds().yMin)
    )
    scored = engine.score(prepared, "清", {0: outlines(font)["清"]}, False)
    kind, x, y, _ = scored.faults[0]
    assert (scored.confidence < 0.5, scored.fault, kind) == (True, "missing", "spelling")
    assert x < 350 < y


def test_more_effort_is_never_worse_and_goes_where_it_is_needed(prepared, monkeypatch):
    attempts, real = [], searching.attempt

    def counted(prepared, plans, options):
        attempts.extend(plan[0].target.char for plan in plans)
        return real(prepared, plans, options)

    monkeypatch.setattr(searching, "attempt", counted)
    risks = {}
    for effort in (Effort.QUICK, Effort.NORMAL):
        attempts.clear()
        risks[effort] = np.array(
            [
                each.review.risk
                for each in search(
                    prepared, "叮果夫辛朱甫困杏呆古可田青由", DrawOptions(effort=effort)
                )
            ]
        )
    assert (risks[Effort.NORMAL] <= risks[Effort.QUICK] + 0.01).all()
    assert risks[Effort.NORMAL].sum() < risks[Effort.QUICK].sum()
    assert attempts.count("叮") < attempts.count("果")


def test_variants_differ_and_the_best_comes_first(prepared):
    variants = [search(prepared, "沁", DrawOptions(seed))[0] for seed in range(3)]
    assert variants[1].review.risk <= variants[2].review.risk
    for first, second in combinations(variants, 2):
        assert np.abs(first.image - second.image).sum() > 0.06 * first.image.sum()


@pytest.mark.parametrize(("drawn", "wanted", "dots"), [("都暑", "賭", 0), ("賭箸", "著", 1)])
def test_a_component_has_the_fonts_own_form_throughout(drawn, wanted, dots):
    """Japan's 者 has a dot in some characters, and none in others."""
    font = prepare(cut(noto_sans(0), drawn + "財草花貯", weight=500), Region.JP)
    (made,) = search(font, wanted, DrawOptions())
    (source,) = [step.source for step in made.draft.plan if step.target.name == "者"]
    assert (source.char in drawn, len(source.strokes)) == (True, 8 + dots)
    assert Trouble.SPELLING not in [spot.trouble for spot in made.review.spots() if spot.risk > 0.2]

"""Characters are known by their strokes, however the content font cuts its contours."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from glyphfill.contract.charsets import Region, charset
from glyphfill_daemon.characters import content
from glyphfill_daemon.characters.elements import elements, some_elements
from glyphfill_daemon.characters.limbs import in_limbs
from glyphfill_daemon.characters.parts import tree
from glyphfill_daemon.characters.skeleton import FREE, Join, Kind, skeleton, stroke_count

KANA = [chr(code) for code in (*range(0x3041, 0x3097), *range(0x30A1, 0x30FB))]


def kinds(char):
    return sorted(Kind(each).name for each in skeleton(char, Region.SC).kinds)


@pytest.mark.parametrize("region", Region)
def test_strokes_are_counted_as_a_writer_counts_them(region):
    counts = {"口": 3, "日": 4, "田": 5, "門": 8, "木": 4, "西": 6, "清": 11}
    assert {char: stroke_count(char, region) for char in counts} == counts


@pytest.mark.parametrize(
    ("name", "count", "chars"),
    [("口", 3, "吃另叫问扣"), ("日", 4, "明早间音晶"), ("門", 8, "閤們間關")],
)
def test_a_component_has_the_same_strokes_in_every_character(name, count, chars):
    found = [part for char in chars for part in tree(char, Region.TC).walk() if part.name == name]
    assert {part.char for part in found} == set(chars)
    assert {len(part.strokes) for part in found} == {count}


@pytest.mark.parametrize("char", "叶略睢誉")
def test_components_that_touch_by_chance_are_known_to_be_apart(char):
    whole = tree(char, Region.SC)
    between = np.ix_(*(half.strokes for half in whole.children))
    assert (skeleton(char, Region.SC).joins[between] != Join.APART).any()
    assert (whole.skeleton.joins[between] == Join.APART).all()
    first, second = (half.strokes for half in whole.children)
    assert not np.isin(whole.skeleton.hosts[second], first).any()


@pytest.mark.parametrize("char", "栽靠剥淘橘古")
def test_joins_that_spell_a_character_are_kept(char):
    assert np.array_equal(tree(char, Region.SC).skeleton.joins, skeleton(char, Region.SC).joins)


def test_a_corner_is_one_stroke_though_its_contours_are_not_flush():
    counts = {"也": 3, "蚂": 9, "鸥": 9, "绿": 11, "亏": 3, "系": 7, "弯": 9, "稍": 12}
    assert {char: stroke_count(char, Region.SC) for char in counts} == counts


def test_kinds_tell_look_alikes_apart():
    assert kinds("干") == ["LEVEL", "LEVEL", "UPRIGHT"]
    assert kinds("千") == ["LEVEL", "SWEEP", "UPRIGHT"]
    assert kinds("于") == ["HOOKED", "LEVEL", "LEVEL"]
    assert kinds("七") == ["HOOKED_UP", "LEVEL"]
    assert kinds("木") == ["LEVEL", "PRESS", "SWEEP", "UPRIGHT"]


@pytest.mark.parametrize(
    ("char", "joins"),
    [
        ("十", {Join.CROSSES}),
        ("丁", {Join.ENDS_ON, Join.CARRIES}),
        ("厂", {Join.CORNER}),
        ("二", set()),
    ],
)
def test_joins(char, joins):
    known = skeleton(char, Region.SC)
    assert set(known.joins.ravel()) - {Join.APART} == joins
    assert (known.hosts != FREE).any() == bool(joins - {Join.CROSSES})


def test_a_box_is_one_element_and_its_bars_are_others():
    assert [len(elements(char, Region.SC)) for char in "口日目田"] == [1, 2, 3, 3]


@given(
    st.sampled_from([*charset("gbk"), *charset("hangul"), *KANA]), st.sampled_from([100, 400, 900])
)
@example("嵐", 400)  # two of its points coincide at the thinnest weight
def test_the_elements_are_the_glyph(char, weight):
    whole = tree(char, Region.JP if char in KANA else Region.SC)
    region = Region.JP if char in KANA else Region.SC
    apart = some_elements(char, region, weight, whole.members).render()
    assert np.abs(apart - content.outline(char, region, weight).render()).sum() < 0.04 * apart.sum()
    assert np.isfinite(whole.skeleton.lines).all()


@given(st.sampled_from(charset("gb2312")))
@example("凸")
@example("场")
@example("也")
@example("了")
def test_limbs_have_all_of_their_strokes_and_meet_at_corners(char):
    whole = skeleton(char, Region.SC)
    for element in range(whole.element.max() + 1):
        cut = in_limbs(whole, element)
        assert cut.lengths.sum() == pytest.approx(whole.lengths.sum(), rel=0.05)
        assert np.isfinite(cut.lines).all()
        for limb in range(len(whole.lines), len(cut.lines)):
            assert cut.element[limb] == element
            assert cut.is_corner(limb, 0)

"""Filling a designspace."""

import shutil

import pytest
from fontTools.designspaceLib import DesignSpaceDocument
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.varLib import interpolatable
from ufoLib2 import Font
from ufoLib2.objects import Point

from demo.cutting import cut
from glyphfill.state.provenance import KEY, State, state_of
from tests.conftest import HAN, chars, files, fill, noto_sans, refusal
from tests.helpers.fonts import WEIGHTS, compiled, draw, masters, result, surveyed, write
from tests.helpers.shapes import distance, kinds, picture


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return write(tmp_path_factory.mktemp("family"), WEIGHTS).parent


@pytest.fixture
def family(original, tmp_path):
    return shutil.copytree(original, tmp_path / "家族") / "Family.designspace"


def add(family, weight, char, change=lambda glyph: None):
    font = Font.open(family.with_name(f"W{weight}.ufo"))
    (glyph,) = cut(noto_sans(2), char, weight=weight)
    change(glyph)
    font[glyph.name] = glyph
    font.save()


def extra_point(glyph):
    contour = glyph.contours[0]
    contour.points.insert(1, Point(contour[0].x, contour[0].y + 1, "line"))


def test_new_glyphs_interpolate_and_have_each_masters_weight(family):
    wanted, before = "清桐妊凸", files(family.parent)
    report = fill(family, "--chars", wanted)
    assert chars(report["filled"]) == wanted
    fonts, names = masters(family), [each["name"] for each in report["filled"]]
    problems = interpolatable.test([font.layers.defaultLayer for font in fonts], names)
    assert {p["type"] for each in problems.values() for p in each} <= {"kink", "underweight"}
    assert all(compiled(family)["gvar"].variations[name] for name in names)
    for font, weight in zip(fonts, WEIGHTS, strict=True):
        truth = cut(noto_sans(2), wanted, weight=weight)
        for char in wanted:
            assert picture(font, char).sum() / picture(truth, char).sum() == pytest.approx(
                1, abs=0.15
            )
            assert distance(picture(font, char), picture(truth, char)) < 0.14, (char, weight)
    after = files(family.parent)
    assert {path.name for path in before if before[path] != after[path]} == {"contents.plist"}
    assert {skip["reason"] for skip in fill(family, "--chars", wanted)["skipped"]} == {
        "already filled"
    }


def test_a_glyph_drawn_in_one_master_is_completed_with_its_points(family):
    def own_way(glyph):
        extra_point(glyph)
        glyph.contours.reverse()
        glyph.appendAnchor({"name": "top", "x": 500, "y": 800})

    add(family, 400, "清", own_way)
    before = files(family.with_name("W400.ufo"))
    assert chars(fill(family, "--chars", "清")["filled"]) == "清"
    assert files(family.with_name("W400.ufo")) == before
    fonts = masters(family)
    for font, weight in zip(fonts, WEIGHTS, strict=True):
        assert kinds(font["uni6E05"]) == kinds(fonts[1]["uni6E05"])
        assert [anchor.name for anchor in font["uni6E05"].anchors] == ["top"]
        truth = cut(noto_sans(2), "清", weight=weight)
        assert distance(picture(font, "清"), picture(truth, "清")) < 0.1


def test_generated_masters_follow_a_change_of_points_in_another(family):
    fill(family, "--chars", "清")
    font = masters(family)[2]
    extra_point(font["uni6E05"])
    font.save()
    assert chars(fill(family)["filled"]) == "清"
    glyphs = [font["uni6E05"] for font in masters(family)]
    assert kinds(glyphs[0]) == kinds(glyphs[1]) == kinds(glyphs[2])
    assert list(map(state_of, glyphs)) == [State.GENERATED, State.GENERATED, State.DRAWN]
    assert "placeholder" not in glyphs[0].lib[KEY]


def test_what_cannot_be_made_compatible_is_skipped_with_its_reason(family):
    def quadratic(glyph):
        copy = glyph.copy()
        glyph.clearContours()
        copy.draw(Cu2QuPen(glyph.getPen(), 1))

    add(family, 100, "清", extra_point)
    add(family, 400, "清")
    add(family, 400, "桐", quadratic)
    draw(family.with_name("W400.ufo"), "uni598A", ord("妊"))
    draw(family.with_name("W400.ufo"), "dong", ord("洞"), sketch=False)
    draw(family.with_name("W900.ufo"), "uni6D1E", ord("洞"), sketch=False)
    before = files(family.parent)
    skipped = {
        each["char"]: each["reason"] for each in fill(family, "--chars", "清桐妊洞")["skipped"]
    }
    assert "not compatible" in skipped["清"]
    assert "W400.ufo" in skipped["桐"]
    assert "open" in skipped["妊"]
    assert "named differently" in skipped["洞"]
    assert files(family.parent) == before


def test_a_reference_that_does_not_interpolate_lends_nothing(family):
    def other_start(glyph):
        points = glyph.contours[-1].points
        half = next(i for i in range(len(points) // 2, len(points)) if points[i].type)
        points[:] = points[half:] + points[:half]

    add(family, 900, "请", extra_point)
    add(family, 900, "晴", other_start)
    fill(family, "--chars", "清")
    glyphs = [font["uni6E05"] for font in masters(family)]
    assert kinds(glyphs[0]) == kinds(glyphs[2])
    assert not {"8BF7", "6674"} & glyphs[0].lib[KEY]["references"].keys()


def test_only_the_default_master_needs_code_points(family):
    for font in masters(family):
        font.newGlyph("qing").unicode = ord("清")
        if "400" not in str(font.path):
            for glyph in font:
                glyph.unicodes = []
        font.save()
    assert chars(fill(family)["filled"]) == "清"
    assert all(len(font["qing"]) for font in masters(family))


def test_sparse_masters_are_left_alone(family):
    document = DesignSpaceDocument.fromfile(family)
    cut(noto_sans(2), "江桐", weight=650).save(sparse := family.with_name("Sparse.ufo"))
    document.addSourceDescriptor(path=str(sparse), location={"Weight": 650})
    regular = masters(family)[1]
    regular.newLayer("{250}").addGlyph(*cut(noto_sans(2), "洞", weight=250))
    regular.save()
    document.addSourceDescriptor(
        path=str(regular.path), layerName="{250}", location={"Weight": 250}
    )
    document.write(family)
    before = files(sparse)
    report = fill(family, "--chars", "清桐洞")
    assert chars(report["filled"]) == "清"
    assert all("sparse" in each["reason"] for each in report["skipped"])
    assert files(sparse) == before


def test_styles_that_do_not_interpolate_are_filled_apart(serif, tmp_path):
    document = DesignSpaceDocument()
    document.addAxisDescriptor(name="Serif", tag="SERF", values=[0, 1], default=0)
    for value, font in enumerate((cut(noto_sans(2), HAN, weight=400), cut(serif, HAN))):
        font.save(path := tmp_path / f"{value}.ufo")
        document.addSourceDescriptor(path=str(path), location={"Serif": value})
    document.write(family := tmp_path / "Two.designspace")
    assert chars(fill(family, "--chars", "清")["filled"]) == "清"
    sans, song = (Font.open(tmp_path / f"{value}.ufo")["uni6E05"] for value in (0, 1))
    assert kinds(sans) != kinds(song)


@pytest.mark.parametrize("place", ["Copy.designspace", "../Copy.designspace"])
def test_output_fills_a_copy_of_every_master(place, family):
    before, output = files(family.parent), family.parent / place
    fill(family, "--chars", "清", "--output", output)
    assert before.items() <= files(family.parent).items()
    assert compiled(output)["gvar"].variations["uni6E05"]
    assert "already exists" in refusal("fill", family, "--output", output)


def test_a_glyph_drawn_meanwhile_in_one_master_lands_in_none(family):
    host = surveyed(family)
    draw(family.with_name("W900.ufo"), "uni6E05", ord("清"))
    results = {"uni6E05": result("清"), "uni6850": result("桐")}
    for each in results.values():
        each.glyph.drawings.extend([each.glyph.drawings[0]] * 2)
        each.references.extend([{}, {}])
    assert host.insert(results) == {"uni6850"}
    assert ["uni6E05" in font for font in masters(family)] == [False, False, True]


@pytest.mark.parametrize("placeholders", [False, True])
def test_a_fill_killed_between_masters_compiles_and_is_finished(placeholders, family):
    fill(family, "--chars", "清")
    for font in masters(family)[::2]:
        font["uni6E05"].clearContours()
        if not placeholders:
            del font["uni6E05"]
        font.save()
    assert "uni6E05" in compiled(family).getGlyphOrder()
    assert chars(fill(family)["filled"]) == "清"
    assert compiled(family)["gvar"].variations["uni6E05"]


def test_bad_families_get_one_message(family, serif):
    assert "interpolate" in refusal("fill", family, "--chars", "清", "--outlines", "trace")
    black = family.with_name("W900.ufo")
    cut(serif, HAN).save(black, overwrite=True)
    assert "compatibly" in refusal("fill", family, "--chars", "清")
    Font().save(black, overwrite=True)
    assert "W900.ufo has no glyph" in refusal("fill", family, "--chars", "清")
    shutil.rmtree(black)
    assert "W900.ufo" in refusal("fill", family, "--chars", "清")
    family.write_text("<designspace")
    assert "Cannot read" in refusal("fill", family)

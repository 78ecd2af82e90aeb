"""The command line, against a real daemon and the shipped model."""

import io

import numpy as np
import pytest
import ufo2ft
from fontTools.misc.transform import Transform
from fontTools.pens.areaPen import AreaPen
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.ttLib import TTFont
from ufoLib2 import Font
from ufoLib2.objects import Component, Glyph, Point

from demo.cutting import cut
from glyphfill.state.provenance import KEY, State, state_of
from tests.conftest import HAN, HANGUL, chars, files, fill, glyphfill, noto_sans
from tests.helpers.shapes import distance, picture

WANTED = "清桐好叮"


@pytest.fixture(scope="module")
def plain(pristine, tmp_path_factory):
    path = tmp_path_factory.mktemp("plain") / "Filled.ufo"
    fill(pristine, "--chars", WANTED, "--output", path)
    return Font.open(path)


def is_like(font, plain, char, *move, within=0.07):
    """A small change can tip the choice of a reference, or of where that is taken apart."""
    ours, theirs = (each[f"uni{ord(char):04X}"].lib[KEY]["pieces"] for each in (font, plain))
    return distance(picture(font, char, *move), picture(plain, char)) < (
        within if ours == theirs else 0.13
    )


def test_each_glyph_is_nearest_its_own_character(plain, serif):
    rivals = WANTED + "请晴铜村妈字打吃情洞"
    truth = cut(serif, rivals)
    for char in WANTED:
        made = picture(plain, char)
        assert min(rivals, key=lambda rival: distance(made, picture(truth, rival))) == char
        assert made.sum() / picture(truth, char).sum() == pytest.approx(1, abs=0.15)


def test_outlines_are_fit_to_edit(plain, serif):
    truth = cut(serif, WANTED)
    for name in truth.keys():  # noqa: SIM118
        glyph = plain[name]
        points = [point for contour in glyph for point in contour]
        glyph.draw(area := AreaPen())
        assert area.value > 0
        assert {point.type for point in points} == {"line", "curve", None}
        assert all(isinstance(p.x, int) and isinstance(p.y, int) for p in points)
        assert len(points) < 2.5 * sum(map(len, truth[name]))
        assert (glyph.width, glyph.height) == (1000, 0)


def test_new_glyphs_are_marked_and_say_where_they_came_from(plain):
    glyph = plain["uni6E05"]
    record = glyph.lib[KEY]
    assert state_of(glyph) is State.GENERATED
    assert glyph.markColor
    assert (record["format"], record["seed"], record["region"]) == (1, 0, "sc")
    assert record["model"].startswith("hfh-")
    assert "placeholder" not in record
    used = {chr(int(code, 16)) for code in record["references"]}
    assert used <= set(HAN)
    assert used & set("请晴")
    assert used & set("沐江河")


def test_the_result_compiles(plain):
    ufo2ft.compileOTF(plain).save(compiled := io.BytesIO())
    assert set(map(ord, WANTED + HAN)) == set(TTFont(compiled).getBestCmap())


def test_report_and_untouched_files(ufo):
    before = files(ufo)
    report = fill(ufo, "--chars", "清A😀江\U0002a6d5，清 \u3000\u3164")
    assert report["region"] == "sc"
    ((glyph),) = report["filled"]
    assert (glyph["char"], glyph["name"], glyph["doubtful"]) == ("清", "uni6E05", False)
    assert 0 < glyph["confidence"] <= 1
    assert {skip["char"]: skip["reason"] for skip in report["skipped"]} == {
        "江": "already drawn",
        "A": "not Han, Hangul, kana or Thai",
        "😀": "not Han, Hangul, kana or Thai",
        "，": "not Han, Hangul, kana or Thai",
        "\U0002a6d5": "absent from the content font (--content-font adds another)",
    }
    after = files(ufo)
    changed = {path.name for path in after if after[path] != before.get(path)}
    assert changed == {"contents.plist", "uni6E_05.glif"}
    assert list(ufo.parent.iterdir()) == [ufo]

    assert fill(ufo, "--chars", "清")["skipped"] == [{"char": "清", "reason": "already filled"}]
    assert files(ufo) == after


def test_dry_run_changes_nothing(ufo):
    before = files(ufo)
    done = glyphfill("fill", ufo, "--charset", "GB 2312", "--dry-run")
    assert f"Would fill {6763 - len(HAN):,} glyphs" in done.stdout
    assert "Yours to draw: 681 punctuation" in done.stdout
    assert files(ufo) == before


def test_a_seed_repeats_and_the_output_leaves_the_source_alone(ufo, plain, tmp_path):
    before = files(ufo)
    fill(ufo, "--chars", WANTED, "--output", tmp_path / "Same.ufo")
    fill(ufo, "--chars", WANTED, "--output", tmp_path / "Other.ufo", "--seed", 7)
    same, other = (Font.open(tmp_path / f"{name}.ufo") for name in ("Same", "Other"))
    assert all(same[glyph.name].contours == glyph.contours for glyph in plain)
    assert any(other[glyph.name].contours != glyph.contours for glyph in plain)
    assert files(ufo) == before


def test_with_no_characters_named_the_placeholders_are_filled(ufo):
    font = Font.open(ufo)
    for name, codes in {"qing-han": [0x6E05, 0xF9FF], "ideographicspace": [0x3000]}.items():
        glyph = font.newGlyph(name)
        glyph.unicodes, glyph.width = codes, 600
    font.newGlyph("uni6850")
    font.save()
    assert [glyph["name"] for glyph in fill(ufo)["filled"]] == ["qing-han"]
    font = Font.open(ufo)
    assert (font["qing-han"].width, font["qing-han"].unicodes) == (1000, [0x6E05, 0xF9FF])
    assert not font["ideographicspace"].contours
    assert not font["uni6850"].contours


def test_a_pasted_file_is_read_as_its_characters(ufo, tmp_path):
    (text := tmp_path / "prose.txt").write_bytes("\ufeff“清，清。”\r\n\t桐\ufe00！\r\n".encode())
    report = fill(ufo, "--chars-file", text, "--dry-run")
    assert chars(report["filled"]) == "清桐"
    assert chars(report["skipped"]) == "“，。”！"


@pytest.mark.parametrize(
    "move",
    [Transform().scale(2.048), Transform().scale(0.256), Transform(0.8, 0, 0.2, 1, -40, 60)],
    ids=["2048", "256", "narrow and slanted"],
)
def test_the_frame_is_the_references(move, serif, plain, tmp_path):
    font = cut(serif, HAN, move)
    for glyph in font:
        glyph.height, glyph.verticalOrigin = font.info.unitsPerEm, 222
    font.save(path := tmp_path / "Moved.ufo")
    fill(path, "--chars", WANTED)
    font = Font.open(path)
    for char in WANTED:
        glyph = font[f"uni{ord(char):04X}"]
        assert glyph.width == round(1000 * move.xx)
        assert (glyph.height, glyph.verticalOrigin) == (font.info.unitsPerEm, 222)
        assert is_like(font, plain, char, move)


def test_references_may_be_quadratic_backwards_and_composite(ufo, plain):
    font = Font.open(ufo)
    for glyph in list(font):
        base = font.newGlyph(f"_{glyph.name}")
        glyph.draw(Cu2QuPen(base.getPen(), 0.2, reverse_direction=True))
        base.move((-50, 0))
        glyph.clearContours()
        glyph.components.append(Component(base.name, Transform().translate(50, 0)))
    font.save()
    fill(ufo, "--chars", WANTED)
    font = Font.open(ufo)
    assert all(is_like(font, plain, char, within=0.05) for char in WANTED)
    assert sum(map(len, font["uni6E05"])) < 1.1 * sum(map(len, plain["uni6E05"]))


def test_each_script_has_its_own_advance(serif, tmp_path):
    font = cut(serif, HAN)
    for glyph in cut(noto_sans(1), HANGUL, weight=700):  # whose strokes overlap
        font.addGlyph(glyph)
    font.save(path := tmp_path / "Both.ufo")
    assert chars(fill(path, "--chars", "清\u1102\u1161\u11ab")["filled"]) == "清난"
    font, truth = Font.open(path), cut(noto_sans(1), "난", weight=700)
    assert (font["uni6E05"].width, font["uniB09C"].width) == (1000, 920)
    assert distance(picture(font, "난"), picture(truth, "난")) < 0.1


@pytest.mark.parametrize("reference", ["永", "一"])
def test_one_reference_is_enough(reference, serif, tmp_path):
    cut(serif, reference).save(path := tmp_path / "One.ufo")
    assert chars(fill(path, "--chars", "林")["filled"]) == "林"
    made, true = ([*font["uni6797"].getBounds()] for font in (Font.open(path), cut(serif, "林")))
    assert made == pytest.approx(true, abs=110)


def test_the_region_chooses_the_form(ufo, tmp_path):
    forms = {"sc": cut(noto_sans(2), "直", weight=300), "jp": cut(noto_sans(0), "直", weight=300)}
    for region in forms:
        path = tmp_path / f"{region}.ufo"
        assert fill(ufo, "--chars", "直", "--region", region, "--output", path)["region"] == region
        made = picture(Font.open(path), "直")
        assert min(forms, key=lambda form: distance(made, picture(forms[form], "直"))) == region


def test_references_may_start_off_the_curve_and_have_open_corners(ufo, plain):
    font = Font.open(ufo)
    for glyph in font:
        quadratic = Glyph()
        glyph.draw(Cu2QuPen(quadratic.getPen(), 0.2))
        glyph.contours = quadratic.contours
        for contour in glyph:
            points = contour.points
            for index in range(len(points) - 2, 0, -1):
                before, corner, after = points[index - 1 : index + 2]
                if corner.type == after.type == "line" and before.type:
                    # Each side runs on past the corner, so the contour crosses itself there.
                    ends = [np.subtract((corner.x, corner.y), (p.x, p.y)) for p in (before, after)]
                    ends = [(corner.x, corner.y) + 6 * end / np.hypot(*end) for end in ends]
                    points[index : index + 1] = [Point(*map(round, end), "line") for end in ends]
                    break
            start = next((index for index, p in enumerate(points) if p.type is None), 0)
            contour.points = points[start:] + points[:start]
    font.save()
    fill(ufo, "--chars", WANTED)
    font = Font.open(ufo)
    assert all(is_like(font, plain, char) for char in WANTED)
    for name in (f"uni{ord(char):04X}" for char in WANTED):
        assert font[name].lib[KEY]["confidence"] > plain[name].lib[KEY]["confidence"] - 0.2


def test_a_compatibility_ideograph_is_not_its_twin(ufo):
    assert chars(fill(ufo, "--chars", "\uf9f4")["filled"]) == "\uf9f4"  # 林, which is drawn
    assert Font.open(ufo)["uniF9F4"].unicodes == [0xF9F4]


def test_chosen_references(ufo):
    fill(ufo, "--chars", "清", "--references", "沐请")
    assert set(Font.open(ufo)["uni6E05"].lib[KEY]["references"]) == {"6C90", "8BF7"}

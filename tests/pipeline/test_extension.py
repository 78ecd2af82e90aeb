"""Other regions, other scripts, rare characters and the second engine."""

import shutil

import numpy as np
import pytest
import ufo2ft
from fontTools.ttLib import TTFont
from ufoLib2 import Font

from benchmarks.setting import compiled, line
from demo.cutting import cut
from glyphfill.contract.charsets import Region, Script, charset, script_of
from glyphfill.state.provenance import KEY
from glyphfill_daemon.characters import content
from glyphfill_daemon.characters.parts import tree
from glyphfill_daemon.characters.regional import foreign
from tests.conftest import HAN, chars, files, fill, glyphfill, noto_sans, refusal
from tests.helpers.shapes import overlap

JAPANESE = "滑骸値植遡逢謎沐村請明江河林紅打吃他晴草想字国到働込峠"


@pytest.fixture
def japanese(tmp_path):
    cut(noto_sans(0), JAPANESE, weight=500).save(path := tmp_path / "Japanese.ufo")
    return path


def sources(path, char):
    return Font.open(path)[f"uni{ord(char):04X}"].lib[KEY]["sources"]


@pytest.mark.parametrize(
    ("char", "differs", "same"), [("滑", "骨", "氵"), ("殖", "直", "夕"), ("語", "言", "五")]
)
def test_only_a_component_of_another_form_is_foreign(char, differs, same):
    names = {part.name for part in foreign(tree(char, Region.JP), tree(char, Region.SC))}
    assert differs in names
    assert same not in names


def test_a_foreign_component_is_named_and_never_borrowed(japanese, tmp_path):
    wanted, home = "猾殖", tmp_path / "Home.ufo"
    assert not fill(japanese, "--chars", wanted, "--output", home)["components_to_draw"]
    report = fill(japanese, "--chars", wanted, "--region", "sc")
    assert report["components_to_draw"] == "直骨"
    for path, own, other in ((home, 0, 2), (japanese, 2, 0)):
        for char in wanted:
            forms = []
            for face in (own, other):
                cut(noto_sans(face), char, weight=500).save(
                    model := tmp_path / "Model.ufo", overwrite=True
                )
                forms.append(overlap(line(compiled(path), char), line(compiled(model), char)))
            assert forms[0] > forms[1], (char, own)


def test_a_component_that_is_drawn_for_the_new_region_is_used(japanese):
    font = Font.open(japanese)
    font.addGlyph(cut(noto_sans(2), "髅", weight=500)["uni9AC5"])
    font.save()
    assert not fill(japanese, "--chars", "髓", "--region", "sc")["components_to_draw"].count("骨")
    assert "髅" in sources(japanese, "髓")


def test_a_region_is_remembered(japanese, tmp_path):
    def region(path, *options):
        return fill(path, "--chars", "清", *options)["region"]

    assert region(japanese, "--region", "tc", "--dry-run") == "tc"
    assert region(japanese, "--dry-run") == "jp"
    assert region(japanese, "--region", "sc") == region(japanese) == "sc"
    assert region(shutil.copytree(japanese, tmp_path / "Moved.ufo")) == "sc"
    glyphfill("remove", japanese)
    assert region(japanese) == "sc"
    assert region(japanese, "--region", "auto") == region(japanese) == "jp"
    region(japanese, "--region", "hk")
    cut(noto_sans(0), JAPANESE, weight=300).save(japanese, overwrite=True)
    assert region(japanese) == "jp"


def test_hangul_and_kana_take_their_style_from_han(ufo):
    report = fill(ufo, "--chars", "한글がカ")
    assert chars(report["filled"]) == "한글がカ"
    assert all(each["doubtful"] and each["confidence"] < 0.5 for each in report["filled"])
    font = Font.open(ufo)
    han, kana = font["uniD55C"], font["uni30AB"]
    assert (han.width, kana.width) == (920, 1000)
    assert han.getLeftMargin(font) == pytest.approx(han.getRightMargin(font), abs=50)


def test_voiced_kana_are_made_of_the_designers_own(serif, tmp_path):
    cut(serif, "かきくけさしすたちつてとはひふへカキクサざじギ").save(path := tmp_path / "Kana.ufo")
    report = fill(path, "--chars", "がだ")
    assert (report["region"], chars(report["filled"])) == ("jp", "がだ")
    assert (sources(path, "が")[0], sources(path, "だ")[0]) == ("か", "た")


def test_every_region_has_every_ideograph_of_the_content_font():
    ideographs = [c for c in map(chr, noto_sans(2).getBestCmap()) if script_of(c) is Script.HAN]
    assert all(content.glyph_id(char, region) for char in ideographs for region in Region)
    for char in np.random.default_rng(0).choice(ideographs[-4000:] + ideographs[:6000], 60):
        assert tree(str(char), Region.SC).members


def test_a_named_content_font_supplies_rare_characters(serif, ufo, tmp_path):
    rare = "\U00020001"
    source = cut(serif, "桐")
    source["uni6850"].unicodes = [ord(rare)]
    ufo2ft.compileTTF(source).save(named := tmp_path / "Rare.ttf")
    assert "--content-font" in fill(ufo, "--chars", rare)["skipped"][0]["reason"]
    assert chars(fill(ufo, "--chars", rare, "--content-font", named)["filled"]) == rare
    assert overlap(line(compiled(ufo), rare), line(compiled(TTFont(named)), rare)) > 0.4
    assert "Cannot open the content font" in refusal("fill", ufo, "--content-font", tmp_path)


def test_ccfont_fills(serif, tmp_path):
    cut(serif, HAN + charset("gb2312")[:20]).save(path := tmp_path / "Font.ufo")
    before = files(path)
    assert "hfh, ccfont" in refusal("fill", path, "--chars", "清", "--engine", "gan")
    assert files(path) == before
    report = fill(path, "--chars", "清桐", "--engine", "ccfont", "--outlines", "trace")
    assert not any(each["doubtful"] for each in report["filled"])
    assert Font.open(path)["uni6E05"].lib[KEY]["model"].startswith("ccfont-")
    cut(serif, "清桐").save(true := tmp_path / "True.ufo")
    assert overlap(*(line(compiled(each), "清桐") for each in (path, true))) > 0.45

"""`build`: as fontmake would, but fit to install."""

import json

import glyphsLib
import pytest
from fontTools.designspaceLib import RangeAxisSubsetDescriptor, ValueAxisSubsetDescriptor
from fontTools.ttLib import TTFont
from glyphsLib.classes import GSMetric, GSMetricValue
from ufoLib2.objects import Component

from glyphfill.building import os2
from glyphfill.building.build import build
from glyphfill.contract import limits
from glyphfill.contract.charsets import charset
from glyphfill.contract.errors import FontError, InputError, LimitError
from tests.conftest import files, glyphfill
from tests.helpers.sources import add, built, designspace, name, source


def encoded(font):
    return "".join(map(chr, sorted(font.getBestCmap())))


def test_the_command_builds_a_web_font_and_says_what_is_left(tmp_path):
    add(font := source(), "三", box=None)
    font.save(ufo := tmp_path / "字体.ufo")
    before = files(ufo)
    done = glyphfill("build", ufo, "--output", output := tmp_path / "Web.woff2", "--json")
    report = json.loads(done.stdout)
    assert (report["fonts"], report["placeholders"]) == ([str(output)], "三")
    assert all(word in " ".join(report["to_do"]) for word in ("三", "。", "licence"))
    assert (TTFont(output).flavor, encoded(TTFont(output))) == ("woff2", " \u3000一二")
    assert files(ufo) == before


def test_only_its_own_output_is_replaced(tmp_path):
    source().save(ufo := tmp_path / "Font.ufo")
    (output := tmp_path / "Font.ttf").write_bytes(b"mine")
    with pytest.raises(InputError, match="--force"):
        build(ufo, output, force=False)
    assert output.read_bytes() == b"mine"
    build(ufo, output, force=True)
    build(ufo, output, force=False)
    for font, path, cause in (
        (output, "Other.ttf", "already compiled"),
        (ufo, "Font.pdf", "must be a .ttf"),
        (ufo, "Font.ufo/In.ttf", "outside the font"),
    ):
        with pytest.raises(InputError, match=cause):
            build(font, tmp_path / path, force=True)


def test_placeholders_of_every_kind_leave_the_cmap(tmp_path):
    font = source("一")
    for char in "二三四A\u3164\u00a0":
        add(font, char, box=None)
    font[name("三")].components.append(Component(name("二")))
    font[name("四")].getPen().moveTo((5, 5))
    font.lib["public.unicodeVariationSequences"] = {
        "E0100": {"4E00": name("一"), "4E8C": name("二")}
    }
    # Its ink is all in a colour layer.
    add(font, "五", box=None).lib["com.github.googlei18n.ufo2ft.colorLayerMapping"] = [["red", 0]]
    font.lib["com.github.googlei18n.ufo2ft.colorPalettes"] = [[[1.0, 0.0, 0.0, 1.0]]]
    add(font.newLayer("red"), "五").unicodes = []
    made, report = built(font, tmp_path)
    assert (encoded(made), report.placeholders) == (" \u00a0\u3000\u3164一五", "A三二四")
    assert made["cmap"].getcmap(0, 5).uvsDict == {0xE0100: [(0x4E00, None)]}


@pytest.mark.parametrize("weights", [[400], [400, 900]])
def test_glyphs_that_are_set_not_to_export_stay_out(tmp_path, weights):
    masters = {(weight, 0): source("一二三四") for weight in weights}
    for font in masters.values():
        font.lib["public.skipExportGlyphs"] = [name("二")]
        font[name("三")].lib["com.schriftgestaltung.Glyphs.Export"] = False
        add(font, "五", box=None).components.append(Component(name("二")))
    path = designspace(
        tmp_path, masters, lambda d: d.lib.update({"public.skipExportGlyphs": [name("四")]})
    )
    made, _ = built(path, tmp_path)
    assert set(made.getGlyphOrder()) == {".notdef", "space", *map(name, "\u3000一五")}
    assert made["glyf"][name("五")].numberOfContours == 1
    assert ("fvar" in made) == (len(weights) > 1)


@pytest.mark.parametrize(
    ("chars", "pages"),
    [
        ("结钩央", {os2.SIMPLIFIED}),
        ("說們央", {os2.TRADITIONAL}),
        ("働畑あ", {os2.JAPANESE}),
        ("간國", {os2.WANSUNG}),
        ("กข", {os2.THAI}),
        ("AB฿", {os2.LATIN}),
        (charset("gb2312"), {os2.SIMPLIFIED}),
        (charset("gb2312") + charset("big5-1"), {os2.SIMPLIFIED, os2.TRADITIONAL}),
        (charset("hangul"), {os2.WANSUNG, os2.JOHAB}),
    ],
    ids=lambda value: len(value),
)
def test_code_pages_follow_the_repertoire(tmp_path, chars, pages):
    font = source("")
    add(font, chars[0]).unicodes = list(map(ord, dict.fromkeys(chars)))
    assert built(font, tmp_path)[0]["OS/2"].getCodePageRanges() == pages


def test_stated_code_pages_are_kept_and_added_to(tmp_path):
    font = source("结あ간")
    font.info.openTypeOS2CodePageRanges = [1, os2.SIMPLIFIED]
    assert built(font, tmp_path)[0]["OS/2"].getCodePageRanges() == {1, os2.SIMPLIFIED, os2.WANSUNG}


@pytest.mark.parametrize("suffix", [".ttf", ".otf"])
def test_a_silent_source_gets_defaults(tmp_path, suffix):
    font = source(width=920)
    font.info.familyName, font.info.styleName = "字体", "Semi Bold"
    add(font, "丨", box=(0, -400, 50, 1160), width=920)
    made, _ = built(font, tmp_path, suffix)
    table, cmap = made["OS/2"], made.getBestCmap()
    assert [made["hmtx"][cmap[ord(char)]][0] for char in " \u3000"] == [250, 920]
    assert (table.usWinAscent, table.usWinDescent, table.usWeightClass) == (1160, 400, 600)
    # The ink is centred on y = 380, so the em runs from 880 to -120.
    assert (made["vmtx"][name("一")], made["vmtx"][name("\u3000")][0]) == ((1000, 100), 1000)
    assert (table.sTypoAscender, made["vhea"].ascent, made["head"].fontRevision) == (880, 500, 1)
    assert all(made["name"].getDebugName(number).startswith("字体") for number in (1, 4, 16))
    assert made["name"].getDebugName(6).replace("-", "").isalnum()
    assert suffix == ".ttf" or made["VORG"][name("一")] == 880


def test_what_a_source_says_is_kept(tmp_path):
    font = source("一二三")
    add(font, " ", box=None, width=333)
    font[name("一")].height, font[name("一")].verticalOrigin = 1100, 900
    font.info.openTypeOS2WinAscent, font.info.openTypeOS2WinDescent = 1500, 10
    made, report = built(font, tmp_path)
    assert (made["hmtx"][name(" ")][0], made["vmtx"][name("二")]) == (333, (1100, 120))
    assert (made["OS/2"].usWinAscent, made["OS/2"].usWinDescent) == (1500, -made["head"].yMin)
    assert "clipping" in report.summary()


def test_a_glyphs_source_is_set_vertically_by_its_han_metrics(tmp_path):
    font = source("一二")
    font.info.ascender, font.info.descender = 810, -230
    glyphs = glyphsLib.to_glyphs([font])
    glyphs.format_version = 3
    glyphs.glyphs[name("二")].layers[0].vertWidth = 998
    (master,) = glyphs.masters
    master.metrics += [GSMetricValue() for _ in glyphs.metrics[len(master.metrics) :]]
    for kind, position in (("ascender", 900), ("descender", -100)):
        glyphs.metrics = [*glyphs.metrics, metric := GSMetric(type=kind)]
        metric.filter = 'script == "han"'
        master.metrics.append(GSMetricValue(position=position))
    glyphs.save(str(path := tmp_path / "Font.glyphs"))
    made, _ = built(path, tmp_path)
    assert [made["vmtx"][name(char)] for char in "一二"] == [(1000, 120), (998, 120)]


@pytest.mark.parametrize("suffix", [".ttf", ".otf"])
def test_every_font_of_a_designspace_is_built(tmp_path, suffix):
    def name_fonts(document):
        for label, weight, italic in (
            ("Family", RangeAxisSubsetDescriptor(name="Weight"), 0),
            ("Family ../Italic", RangeAxisSubsetDescriptor(name="Weight"), 1),
            ("Family Black", ValueAxisSubsetDescriptor(name="Weight", userValue=900), 0),
        ):
            slant = ValueAxisSubsetDescriptor(name="Italic", userValue=italic)
            document.addVariableFontDescriptor(name=label, axisSubsets=[weight, slant])

    masters = {
        (weight, italic): source(box=(0, 0, 500, 400 + weight), width=weight + italic)
        for weight in (400, 900)
        for italic in (0, 1)
    }
    _, report = built(designspace(tmp_path, masters, name_fonts), tmp_path, suffix)
    paths = [tmp_path / f"Built{end}{suffix}" for end in ("", "-Italic", "-Black")]
    assert report.fonts == list(map(str, paths))
    assert [
        ("fvar" in font, font["hmtx"][name("一")][0], font["OS/2"].usWinAscent)
        for font in map(TTFont, paths)
    ] == [(True, 400, 1300), (True, 401, 1300), (False, 900, 1300)]
    assert TTFont(paths[0])["OS/2"].fsSelection >> os2.USE_TYPO_METRICS & 1


def test_glyphs_that_do_not_interpolate_are_named(tmp_path):
    bold = source()
    bold[name("二")].contours[0].points.pop()
    with pytest.raises(FontError, match=name("二")):
        built(designspace(tmp_path, {(400, 0): source(), (900, 0): bold}), tmp_path)


def test_unlisted_glyphs_take_their_place(tmp_path):
    font = source("A一三五가七二")
    font.glyphOrder = [*map(name, "一三五"), name("A")]
    order = built(font, tmp_path)[0].getGlyphOrder()
    assert order[1:7] == list(map(name, "一七三二五A"))


def test_a_cmap_too_large_for_format_4(tmp_path):
    chars = charset("big5") + charset("ksx1001") + "，"
    font = source("")
    add(font, chars[0]).unicodes = list(map(ord, chars))
    made, _ = built(font, tmp_path)
    assert set(encoded(made)) == set(chars + " \u3000")
    narrow = made["cmap"].getcmap(3, 1).cmap
    assert set(map(ord, charset("ksx1001") + "，一")) < narrow.keys() < made.getBestCmap().keys()
    assert len(narrow) > len(chars) / 2
    assert 57 not in made["OS/2"].getUnicodeRanges()  # nothing lies beyond plane 0


def test_too_many_glyphs(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "COMPILED_GLYPHS", 4)
    with pytest.raises(LimitError, match="would have 5"):
        built(source(), tmp_path)

"""Thai, from a few letters or from Han, as HarfBuzz sets it."""

import shutil
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from fontTools.designspaceLib import DesignSpaceDocument
from fontTools.misc.transform import Transform
from fontTools.pens.boundsPen import BoundsPen
from fontTools.ttLib import TTFont
from fontTools.varLib import interpolatable
from ufoLib2 import Font

from benchmarks.setting import compiled, line, shaped
from demo.cutting import cut
from glyphfill.contract.charsets import charset
from glyphfill_daemon.compose.masters import same_points
from glyphfill_daemon.thai.content import VARIANTS, letter
from tests.conftest import chars, fill
from tests.helpers.shapes import overlap

DRAWN = "กงจดนบมยรลวสอหาเ"
# Wider, taller and more slanted than any content letter.
CHANGE = Transform(2.4, 0, 0.3, 2.1, 0, 0)


def noto(kind):
    return TTFont(str(files("pylopdf_fonts_th") / f"Noto{kind}Thai-Variable.ttf"))


@pytest.fixture(scope="module", params=["Serif", "Sans"])
def fonts(request, tmp_path_factory):
    """The designer's whole alphabet, and the one that was filled."""
    folder = tmp_path_factory.mktemp("thai")
    cut(noto(request.param), charset("thai")[:46], CHANGE, 600).save(true := folder / "True.ufo")
    cut(noto(request.param), DRAWN, CHANGE, 600).save(path := folder / "Thai.ufo")
    report = fill(path, "--charset", "thai")
    assert set(chars(report["filled"])) == set(charset("thai")) - set(DRAWN)
    return true, path


def boxes(font, text):
    found = []
    for glyph, x, y in shaped(font, text):
        font.draw_glyph_with_pen(glyph, pen := BoundsPen(None))
        found.append(np.add(pen.bounds, (x, y, x, y)))
    return found


def test_letters_get_their_own_shape_and_advance(fonts):
    (true, made), (theirs, ours) = map(Font.open, fonts), map(compiled, fonts)
    for glyph in true:
        assert made[glyph.name].width == pytest.approx(glyph.width, abs=0.04 * 2100)
    assert np.mean([overlap(line(theirs, c), line(ours, c)) for c in "ขคฒตถปผฟษฮ"]) > 0.75


def assert_marks_clear(font):
    """A mark touches neither its letter nor another mark, and lies over or under that letter."""
    for text in ("ที่", "ปี่", "ฟ้", "ผู้", "ญุ", "ก็", "ขึ้", "ป่", "ฮั๊"):
        base, *marks = boxes(font, text)
        for mark in marks:
            assert (
                base[0] - 0.3 * np.ptp(base[::2])
                < np.mean(mark[::2])
                < base[2] + 0.3 * np.ptp(base[::2])
            )
        inks = [line(font, text[: n + 1], 200, 400, 0.8) for n in range(len(text))]
        for before, mark, after in zip(inks, text[1:], inks[1:], strict=False):
            alone = (
                line(font, "ถ" + mark, 200, 400, 0.8).sum() - line(font, "ถ", 200, 400, 0.8).sum()
            )
            assert after.sum() - before.sum() == pytest.approx(alone, rel=0.03), text
    _, vowel, tone = boxes(font, "ที่")
    assert boxes(font, "ท่")[1][1] < vowel[3] < tone[1] < vowel[3] + 0.15 * font.face.upem
    assert (
        boxes(font, "ปิ")[1][2] - boxes(font, "ป")[0][2]
        < boxes(font, "ขิ")[1][2] - boxes(font, "ข")[0][2]
    )


def test_marks_shape_correctly(fonts):
    made, font = Font.open(fonts[1]), compiled(fonts[1])
    assert {made[name].width for name in ("uni0E34", "uni0E48", "uni0E38")} == {0}
    assert_marks_clear(font)
    # The designer's letters have no anchors, and HarfBuzz takes this vowel apart.
    base, ring, tone, _ = boxes(font, "น้ำ")
    assert base[3] < ring[1] < ring[3] < tone[1]


def test_marks_fit_the_designers_anchors(fonts, tmp_path):
    font = Font.open(shutil.copytree(fonts[0], tmp_path / "Anchored.ufo"))
    for glyph in font:
        glyph.appendAnchor({"name": "top", "x": glyph.width / 2, "y": 1700})
    font.save()
    fill(font.path, "--chars", "ิ")
    placed = [boxes(compiled(path), "กิ")[1] for path in (tmp_path / "Anchored.ufo", fonts[1])]
    assert np.abs(placed[0] - placed[1]).max() < 150


def test_thai_takes_its_style_from_han_and_says_so(ufo):
    report = fill(ufo, "--charset", "thai")
    assert len(report["filled"]) == len(charset("thai"))
    assert all(each["doubtful"] and each["fault"] == "script" for each in report["filled"])
    assert_marks_clear(font := compiled(ufo))
    ((_, low, _, high),) = boxes(font, "ก")
    assert (low, high) == pytest.approx((0, 560), abs=40)


@pytest.mark.parametrize("drawn", ["ก", "เ", "\u0e48", "๛ไ"])
def test_any_reference_is_enough_to_run(drawn, tmp_path):
    cut(noto("Serif"), drawn).save(path := tmp_path / "Thai.ufo")
    assert chars(fill(path, "--chars", "ขปุ")["filled"]) == "ขปุ"
    ((_, low, _, high),) = boxes(compiled(path), "ข")
    assert (low, high) == pytest.approx((0, 560), abs=40)


def test_a_fixed_pitch_stays_fixed(tmp_path):
    for glyph in (font := cut(noto("Sans"), DRAWN)):
        glyph.width = 700
    font.save(path := tmp_path / "Mono.ufo")
    fill(path, "--chars", "ขฒไ")
    assert {glyph.width for glyph in Font.open(path)} == {700}


def test_masters_interpolate(tmp_path):
    document = DesignSpaceDocument()
    document.addAxisDescriptor(name="Weight", tag="wght", minimum=200, default=200, maximum=800)
    for weight in (200, 800):
        cut(noto("Serif"), DRAWN[:6], weight=weight).save(path := tmp_path / f"{weight}.ufo")
        document.addSourceDescriptor(path=str(path), location={"Weight": weight})
    document.write(family := tmp_path / "Thai.designspace")
    assert len(fill(family, "--chars", "ขปฐี")["filled"]) == 4
    masters = [Font.open(each.path) for each in document.sources]
    assert not interpolatable.test([each.layers.defaultLayer for each in masters])
    thin, black = (line(compiled(Path(each.path)), "ป").sum() for each in masters)
    assert black > 2 * thin


@pytest.mark.parametrize("cut", VARIANTS)
def test_content_letters_interpolate(cut):
    for char in charset("thai"):
        thin, black = (letter(char, cut._replace(weight=w, width=w / 24 + 60)) for w in (100, 900))
        assert same_points(thin.outline, black.outline)

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from scipy import ndimage
from ufoLib2 import Font

from glyphfill.contract.charsets import Region
from glyphfill.contract.options import Effort
from glyphfill_daemon.characters.parts import tree
from glyphfill_daemon.pipeline.attempt import VARIANTS, DrawOptions
from glyphfill_daemon.pipeline.pixel_engine import PixelFont
from glyphfill_daemon.pipeline.revision import Change, Earlier
from glyphfill_daemon.pixels.face import PixelFace
from glyphfill_daemon.pixels.grid import Grid
from glyphfill_daemon.pixels.reading import read
from glyphfill_daemon.pixels.search import bitmaps
from glyphfill_daemon.references.screening import Flaw
from tests.conftest import fill
from tests.helpers.commands import run
from tests.helpers.pixels import HAN, HANGUL, outline, pixel_font


def face_of(glyphs, region):
    face = PixelFace([read(tree(char, region), cells) for char, cells in glyphs.items()])
    return lambda char: min(islice(bitmaps(face, tree(char, region)), 3), key=lambda b: b.cost)


@pytest.fixture(scope="module")
def draw():
    han, hangul = face_of(HAN, Region.SC), face_of(HANGUL, Region.KR)
    return lambda char: (hangul if char >= "가" else han)(char)


def image(cells):
    found = np.zeros(cells.max(0) + 3, bool)
    found[tuple(cells.T + 1)] = True
    return found


def test_each_stroke_of_a_reference_gets_its_own_pixels():
    reading = read(tree("吐", Region.SC), HAN["吐"])
    _, right = reading.parts.children
    sizes = sorted(reading.drawings[stroke].size for stroke in right.strokes)
    assert sizes == [(0, 12), (6, 0), (8, 0)]
    assert reading.doubts.max() < 0.1


def test_a_wide_pen_still_fits_a_stroke_that_spans_the_face():
    nib = np.argwhere(np.ones((4, 4)))
    bold = {char: (4 * HAN[char][:, None] + nib).reshape(-1, 2) for char in list(HAN)[:2]}
    face = PixelFace([read(tree(char, Region.SC), cells) for char, cells in bold.items()])
    made = next(bitmaps(face, tree("十", Region.SC)))
    assert face.pen.tolist() == [4, 4]
    assert (np.ptp(made.cells, axis=0) > 0.7 * face.room).all()


@pytest.mark.parametrize(
    ("char", "blots", "counters"),
    [
        ("肚", 2, 2),
        ("草", 2, 2),
        ("叶", 2, 1),
        ("昌", 2, 4),
        ("曲", 1, 6),
        ("맘", 3, 2),
        ("나", 2, 0),
    ],
)
def test_strokes_join_where_they_should_and_have_white_elsewhere(draw, char, blots, counters):
    made = draw(char)
    ink = image(made.cells)
    assert ndimage.label(ink, np.ones((3, 3)))[1] == blots
    assert ndimage.label(~ink)[1] - 1 == counters
    assert not ndimage.binary_erosion(ink, np.ones((2, 2))).any()
    assert made.cells.min() >= 0 and made.cells.max() < 13
    assert made.confidence > 0.5


def test_a_component_that_fits_keeps_its_very_pixels(draw):
    def left(cells):
        return {(x, y) for x, y in cells.tolist() if x < 4}

    assert left(draw("叶").cells) == left(HAN["吐"])


def test_a_glyph_with_no_room_for_white_is_doubtful(draw):
    made = draw("矗")
    assert made.confidence < 0.5
    assert made.troubles[0].kind == "collision"


def test_a_bold_face_keeps_its_thick_stems():
    bold = {
        c: np.unique(np.vstack([g * (2, 1), g * (2, 1) + (1, 0)]), axis=0) for c, g in HAN.items()
    }
    ink = image(face_of(bold, Region.SC)("叶").cells)
    assert (ndimage.binary_opening(ink, np.ones((2, 1))) == ink).all()


def test_a_pixel_font_is_filled_on_its_grid(tmp_path):
    font = pixel_font(HAN | HANGUL, pitch=70, width=70, origin=(45, -90))
    font["uni65E7"][0][0].x += 9
    for glyph in font:
        glyph.appendAnchor({"name": "top", "x": 500, "y": 820})
    font.save(path := tmp_path / "Pixels.ufo")
    run("avoid", path, "--chars", "吐")
    report = fill(path, "--chars", "叶矗맘の")
    assert report["left_out"] == [{"char": "旧", "reason": Flaw.OFF_GRID}]
    faults = {each["char"]: each["fault"] for each in report["filled"]}
    assert (faults["叶"], faults["맘"], faults["矗"]) == (None, None, "collision")
    assert faults["の"]  # its style came from another script
    font = Font.open(path)
    for each in report["filled"]:
        glyph = font[each["name"]]
        points = [(p.type, (p.x - 45) % 70, (p.y + 90) % 70) for c in glyph for p in c]
        assert set(points) == {("line", 0, 0)}
        assert (glyph.width, glyph.anchors[0].y) == (1000, 820)
        assert "吐" not in glyph.lib["org.glyphfill.provenance"]["sources"]


def test_variants_differ_and_a_correction_concerns_its_component():
    face = PixelFace([read(tree(char, Region.SC), cells) for char, cells in HAN.items()])
    font = PixelFont(Grid.find(list(map(outline, HAN.values()))), face, Region.SC, {})
    options = DrawOptions(effort=Effort.QUICK)
    variants = font.draw(options, True, "叶")
    assert [each.rank for each in variants] == list(range(VARIANTS))
    assert variants[0].masters != variants[1].masters
    for seed in (0, 1):
        (alone,) = font.draw(replace(options, seed=seed), False, "叶")
        assert alone.masters == variants[seed].masters

    news = [Change("吐", 0, [0, 192, 0, 704])]  # two corners of its 口
    earlier = {char: Earlier(char, [], False) for char in "叶肚"}
    assert font.concerning(news, earlier.values()) == ["叶"]
    options = replace(options, corrected=font.preferred(news, []))
    (revised,) = font.revise(options, news, earlier, "叶")
    assert "吐" in revised.sources

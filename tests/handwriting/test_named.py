"""Pictures of one character each."""

from importlib.resources import files as package_files
from pathlib import Path

import numpy as np
import pytest
from fontParts.world import NewFont
from fontTools.pens.recordingPen import RecordingPen
from PIL import Image, ImageDraw, ImageFont, ImageOps
from ufoLib2 import Font

import glyphfill
from benchmarks import yardstick
from benchmarks.overlap import aligned_iou
from glyphfill.commands.handwriting.code import Unreadable
from glyphfill.commands.handwriting.crossing import is_crossed_out
from glyphfill.commands.handwriting.files import Picture
from glyphfill.commands.handwriting.importing import into_file
from glyphfill.commands.handwriting.named import ink_of
from glyphfill.commands.handwriting.samples import samples_in
from glyphfill.contract.charsets import Region
from glyphfill.state.provenance import KEY
from tests.conftest import files

SERIF = str(package_files("pylopdf_fonts_zh_cn") / "NotoSerifSC-Regular.otf")
RELEASE = Path(__file__).parents[1] / "state/release_0_1/glyphs"


def picture(char, size_px=240):
    image, font = Image.new("L", (size_px * 3 // 2,) * 2, 255), ImageFont.truetype(SERIF, size_px)
    ImageDraw.Draw(image).text((image.width / 2,) * 2, char, 0, font, "mm")
    return image


def on_nothing(image, colour):
    Image.Image.putalpha(flat := Image.new("RGB", image.size, colour), ImageOps.invert(image))
    return flat


def test_any_size_polarity_and_kind_of_file_gives_the_glyph(serif, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # turn it clockwise to show it
    shade = np.linspace(0.55, 1, 360)
    picture("铜", 1200).save(tmp_path / "铜.png", compress_level=1)
    picture("村", 90).save(tmp_path / "U+6751.webp", lossless=True)
    ImageOps.invert(picture("请")).save(tmp_path / "请 (2).gif")
    (tight := picture("国")).crop(ImageOps.invert(tight).getbbox()).save(tmp_path / "国.bmp")
    on_nothing(picture("明"), "white").save(tmp_path / "明.png")
    on_nothing(picture("江"), "red").save(tmp_path / "007_江.PNG")
    picture("河").rotate(90).convert("CMYK").save(tmp_path / "河.jpg", exif=exif)
    deep = (np.asarray(picture("林")) * 200.0 + 9000) * shade
    Image.fromarray(deep.astype(np.uint16)).save(tmp_path / "林.tiff")
    font = NewFont()

    done = glyphfill.import_pictures(font, [tmp_path, Path(__file__).with_name("uni6C38.heic")])

    assert {each.char for each in done.imported} == set("铜村请国明江河林永")
    for each in done.imported:
        font[each.name].draw(traced := RecordingPen())
        iou, _, size = aligned_iou(traced, yardstick.cubic_outlines(serif, each.char)[each.char])
        assert iou > 0.87, each
        assert 0.85 < size < 1, each


def test_latin_stands_on_the_baseline_at_its_own_width(tmp_path):
    for char in "ipA":
        picture(char).save(tmp_path / f"uni{ord(char):04X}.png")
    glyphfill.import_pictures(font := NewFont(), tmp_path)
    i, p, capital = (font[f"uni{ord(char):04X}"] for char in "ipA")
    assert i.width < p.width < capital.width < 1000
    assert abs(capital.bounds[1]) < 15
    assert p.bounds[1] < -150


def test_only_an_untouched_generated_glyph_gives_way(ufo, tmp_path):
    font = Font.open(ufo)
    for name in ("uni6850", "uni6D1E"):
        font.newGlyph(name)
    font.save()
    for file in ("uni6850.glif", "uni6D_1E_.glif"):
        (ufo / "glyphs" / file).write_bytes((RELEASE / file).read_bytes())
    (font := Font.open(ufo))["uni6D1E"][0][0].x += 30
    font.save()
    for char in "桐洞沐":
        picture(char).save(tmp_path / f"{char}.png")
    before = files(ufo)

    done = into_file(ufo, sorted(tmp_path.glob("*.png")), "", None, None, print)

    assert [each.char for each in done.imported] == ["桐"]
    assert [p.name for p, data in files(ufo).items() if before[p] != data] == ["uni6850.glif"]
    assert KEY not in Font.open(ufo)["uni6850"].lib


@pytest.mark.parametrize(
    ("name", "char"),
    [
        ("\u1112\u1161\u11ab.png", "한"),  # as macOS stores it
        ("\uf900.png", "\uf900"),
        ("u20000.png", "𠀀"),
        ("永 copy 2.png", "永"),
        ("2024.jpg", None),
        ("扫描.jpg", None),
        ("uniD800.png", None),
    ],
)
def test_the_character_in_a_name(name, char):
    assert Picture(Path(name)).char == char


def test_a_numbered_photo_is_no_digit(tmp_path):
    picture("1").save(tmp_path / "1.png")
    Image.fromarray(np.tile(picture("心", 60), (3, 3))).save(tmp_path / "2.png")
    assert samples_in(Picture(tmp_path / "1.png"))[0][0].char == "1"
    with pytest.raises(Unreadable, match="not a sheet"):
        samples_in(Picture(tmp_path / "2.png"))


@pytest.mark.parametrize(
    ("char", "struck"), [("外", True), ("国", False), ("十", False), ("林", False), ("林", True)]
)
def test_a_level_line_cancels_a_character(char, struck):
    image = picture(char)
    if struck:
        ImageDraw.Draw(image).line([(45, 190), (320, 172)], 0, 10)
    ink, _ = ink_of(np.asarray(image.convert("RGB")))
    assert is_crossed_out(char, ink, Region.SC, doubtful=False) == struck

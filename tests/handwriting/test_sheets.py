"""From a template, through a simulated photo, to glyphs."""

import io
from dataclasses import asdict

import numpy as np
import pypdfium2
import pytest
from fontParts.world import NewFont, OpenFont
from fontTools.pens.recordingPen import RecordingPen
from PIL import Image
from ufoLib2 import Font

import glyphfill
from benchmarks import photos, yardstick
from benchmarks.overlap import aligned_iou
from glyphfill.commands.handwriting.code import Sheet
from glyphfill.contract.charsets import Region, charset
from tests.conftest import chars, files, refusal
from tests.helpers.commands import run

CHARS = "沐铜永国人一明河林妈红打，"
MISTAKES = {"明": "藏", "河": ""}
PX_PER_MM = 8


@pytest.fixture(scope="module")
def sheet(serif, tmp_path_factory):
    """Its page and its ink. One cell has another character, one is empty and one crossed out."""
    pdf, chance = tmp_path_factory.mktemp("sheet") / "sheets.pdf", np.random.default_rng(0)
    cells = asdict(glyphfill.template(None, pdf, CHARS))["cells"]
    (page,) = photos.printed(pdf, PX_PER_MM)
    ink = photos.written(page.shape, cells, serif, PX_PER_MM, chance, MISTAKES, unsteady=1.5)
    photos.cross_out(ink, cells[CHARS.index("林")], PX_PER_MM, chance)
    return page, ink


def scan(sheet):
    page, ink = sheet
    return Image.fromarray((255 * page * (1 - 0.8 * ink)).astype(np.uint8))


def test_a_photo_becomes_a_new_font_and_each_mistake_is_named(sheet, serif, tmp_path):
    (folder := tmp_path / "my photos").mkdir()
    (folder / "1.jpg").write_bytes(photos.plain(*sheet, "blue", 2200, np.random.default_rng(1)))
    Image.effect_noise((300, 200), 60).save(folder / "cat.png")
    (folder / "notes.txt").write_text("not a picture")
    (folder / ".DS_Store").write_text("hidden")

    report = run("import", path := tmp_path / "字.ufo", folder)

    assert chars(report["imported"]) == "沐铜永国人一妈红打，"
    skipped = {e["char"]: (e["reason"], e["looks_like"]) for e in report["skipped"]}
    assert skipped == {
        "明": ("another character", "藏"),
        "河": ("empty", None),
        "林": ("crossed out", None),
    }
    unread = {each["picture"]: each["reason"][:11] for each in report["unread"]}
    assert unread == {f"{folder}/cat.png": "not a sheet", f"{folder}/notes.txt": "not a pictu"}
    font, sizes = Font.open(path), []
    for char, true in yardstick.cubic_outlines(serif, "沐铜永国妈红打").items():
        (glyph := font[f"uni{ord(char):04X}"]).draw(traced := RecordingPen())
        iou, _, size = aligned_iou(traced, true)
        assert iou > 0.82
        assert (glyph.width, glyph.lib) == (1000, {})  # it is the designer's, with no provenance
        box = glyph.getBounds(font)
        assert np.hypot(box.xMin + box.xMax - 1000, box.yMin + box.yMax - 760) / 2 < 50
        sizes.append(size)
    assert np.std(sizes) < 0.05  # they were written with 0.09
    comma = font["uniFF0C"].getBounds(font)
    assert max(comma.xMax, comma.yMax) < 450


def test_a_bleached_pdf_replaces_no_drawing_and_matches_the_font(sheet, ufo, tmp_path):
    bleached = scan(sheet).point(lambda grey: 255 * (grey > 130)).rotate(180)
    bleached.save(
        pdf := tmp_path / "scan.PDF", save_all=True, append_images=[bleached.resize((9, 9))]
    )
    font = OpenFont(str(ufo))
    font.glyphOrder = sorted(font.keys())
    for glyph in font:
        glyph.moveBy((0, 300))
    before = font["uni6C90"].dumpToGLIF()

    done = glyphfill.import_pictures(font, pdf, trust="明")

    assert [each.char for each in done.imported] == list("永人一，")
    assert {e.char for e in done.skipped if e.reason == "already drawn"} == set("沐铜国明妈红打")
    assert [each.picture for each in done.unread] == [f"{pdf}, page 2"]
    assert font["uni6C90"].dumpToGLIF() == before
    _, low, _, high = font["uni6C38"].bounds
    assert abs((low + high) / 2 - 680) < 40
    assert "uni6C38" in font.glyphOrder


def test_a_sheet_may_lose_one_corner_but_not_two(sheet, tmp_path):
    (picture := scan(sheet)).paste(120, (0, 0, 450, 700))  # a marker, a code and a cell or two
    picture.save(one := tmp_path / "one.png", compress_level=1)
    picture.paste(120, (0, 2000, 400, 2400))
    picture.save(two := tmp_path / "two.png", compress_level=1)
    done = glyphfill.import_pictures(NewFont(), [two, one])
    assert [each.char for each in done.imported][:3] == list("永国人")
    assert {each.char for each in done.skipped if "hidden" in each.reason} == set("沐铜")
    assert "only part of a sheet" in done.unread[0].reason


def test_a_template_has_the_suggestions_on_either_paper(ufo, tmp_path):
    font, pdf = OpenFont(str(ufo)), tmp_path / "sheets.pdf"
    made = glyphfill.template(font, pdf, charset="JIS level 1", count=75, paper="Letter")
    wanted = [cell.char for cell in made.cells]
    assert len(set(wanted)) == 75
    assert set(wanted) <= set(charset("jis-1")) - {chr(glyph.unicode) for glyph in font}
    pages = pypdfium2.PdfDocument(pdf.read_bytes())
    assert [page.get_size() for page in pages] == [(612, 792)] * 2
    last = np.asarray(pages[1].render(2.5, grayscale=True).to_pil())
    assert Sheet.read(last) == Sheet(2, Region.JP, "".join(wanted[72:]))
    assert glyphfill.template(font, pdf, "沐𰻞ก").drawn == "沐"


def test_what_cannot_be_done_is_refused_and_leaves_nothing(tmp_path):
    (pdf := tmp_path / "mine.pdf").write_text("someone's work")
    Image.new("1", (64, 64)).save(small := io.BytesIO(), "BMP")
    huge = small.getvalue().replace(b"@\0\0\0" * 2, (16_000).to_bytes(4, "little") * 2)
    (tmp_path / "永.bmp").write_bytes(huge)
    before = files(tmp_path)

    assert "the limit is 250" in refusal("import", tmp_path / "New.ufo", tmp_path)
    with pytest.raises(glyphfill.InputError, match="--force"):
        glyphfill.template(None, pdf)
    with pytest.raises(glyphfill.InputError, match="Unknown paper"):
        glyphfill.template(None, tmp_path / "new.pdf", paper="a3")
    with pytest.raises(glyphfill.InputError, match=r"mine\.pdf: cannot be opened"):
        glyphfill.import_pictures(NewFont(), pdf)
    with pytest.raises(glyphfill.InputError, match="no picture or folder"):
        glyphfill.import_pictures(NewFont(), tmp_path / "absent.jpg")
    assert files(tmp_path) == before

"""`fill --output` to another kind of file: refused in time, and never at the cost of the glyphs."""

import errno

import pytest
import ufo2ft
from fontTools.subset import Subsetter
from fontTools.ttLib import TTCollection, TTFont
from ufoLib2 import Font

from demo.cutting import cut, noto_serif
from glyphfill.building import os2
from glyphfill.building.binary import saved
from glyphfill.building.grafting import graft
from glyphfill.contract import limits
from glyphfill.contract.charsets import charset
from glyphfill.contract.errors import FontError, GlyphfillError
from glyphfill.jobs import job
from glyphfill.jobs.destination import filling
from glyphfill.jobs.request import Request
from tests.conftest import HAN, fill
from tests.helpers.sources import designspace, name, source


def filled(font, output, chars="清", face=None, meanwhile=lambda: None, **options):
    request = Request.of(chars, **options)
    with filling(font, output, face, request, print) as destination:
        for each in zip(destination.source.families, destination.source.ledgers, strict=True):
            job.run(*each, request)
        meanwhile()
    return destination.built


def reloaded(font, path):
    path.write_bytes(saved(font, path.suffix))
    return TTFont(path)


@pytest.fixture
def binary(pristine, tmp_path):
    ufo2ft.compileTTF(Font.open(pristine)).save(path := tmp_path / "Font.ttf")
    return path


def test_a_web_font_is_read_and_written(binary, tmp_path):
    reloaded(TTFont(binary), web := tmp_path / "Font.woff2")
    for suffix, flavor in ((".woff2", "woff2"), (".ttf", None)):
        filled(web, output := tmp_path / f"New{suffix}")
        font = TTFont(output)
        assert (font.flavor, set(font.getBestCmap())) == (flavor, set(map(ord, HAN + "清")))
        assert os2.SIMPLIFIED in font["OS/2"].getCodePageRanges()


def test_a_face_of_a_collection_is_chosen(binary, tmp_path):
    collection = TTCollection()
    collection.fonts = [ufo2ft.compileTTF(source()), TTFont(binary)]
    collection.save(path := tmp_path / "Fonts.ttc")
    for face in (None, 2, -1):
        with pytest.raises(GlyphfillError, match=r"--face from 0 .*1 \(Glyphfill Demo"):
            filled(path, tmp_path / "New.ttf", face=face)
    report = fill(path, "--chars", "清", "--face", 1, "--output", output := tmp_path / "New.ttf")
    assert report["built"]["fonts"] == [str(output)]
    assert set(TTFont(output).getBestCmap()) == set(map(ord, HAN + "清"))


def test_a_subset_with_no_cids_left_at_the_end(tmp_path):
    (subsetter := Subsetter()).populate(text="江河")
    subsetter.subset(font := noto_serif())
    (font := reloaded(font, tmp_path / "Old.otf"))["CFF "].cff[0].CIDCount = 65_533
    before = font.getBestCmap()
    graft(font, {glyph.name: glyph for glyph in source("一二三四五")}, "", cff=True)
    after = (font := reloaded(font, tmp_path / "New.otf")).getBestCmap()
    assert before.items() < after.items()
    assert len(set(after.values())) == 7
    assert max(int(cid[3:]) for cid in after.values()) < font["CFF "].cff[0].CIDCount <= 65_535
    assert font["hmtx"][after[ord("五")]] == (1000, 100)


def test_new_glyphs_overflow_format_4_and_the_clipping_metrics(tmp_path):
    old, new = source("一"), source("가", box=(0, -500, 900, 1500))
    old[name("一")].unicodes = list(map(ord, charset("big5")))
    new[name("가")].unicodes = list(map(ord, charset("ksx1001")))
    graft(font := ufo2ft.compileTTF(old), {name("가"): new[name("가")]}, "", cff=False)
    font = reloaded(font, tmp_path / "New.ttf")
    assert len(font["cmap"].getcmap(3, 1).cmap) < len(font.getBestCmap()) == 13_053 + 2_350
    assert {os2.TRADITIONAL, os2.WANSUNG} <= font["OS/2"].getCodePageRanges()
    assert (font["OS/2"].usWinAscent, font["OS/2"].usWinDescent) == (1500, 500)


@pytest.mark.parametrize("dry_run", [False, True])
def test_what_cannot_be_written_is_refused_before_drawing(
    ufo, binary, tmp_path, monkeypatch, dry_run
):
    def assert_refused(font, output, cause):
        before = set(tmp_path.rglob("*"))
        with pytest.raises(GlyphfillError, match=cause):
            filled(font, output and tmp_path / output, "清桐", dry_run=dry_run)
        assert set(tmp_path.rglob("*")) == before

    monkeypatch.delattr(job, "run")
    assert_refused(binary, None, "never changed")
    assert_refused(binary, "Absent/New.ttf", "does not exist")
    assert_refused(binary, "New.ttc", "must be a new")
    (ufo / "features.fea").write_text("feature ss01 { sub absent by uni6CB3; } ss01;")
    assert_refused(ufo, "New.otf", "absent.*Nothing was drawn")
    (bold := source())[name("二")].contours[0].points.pop()
    assert_refused(designspace(tmp_path, {(400, 0): source(), (900, 0): bold}), "N.ttf", "uni4E8C")
    monkeypatch.setattr(limits, "COMPILED_GLYPHS", len(HAN) + 2)
    assert_refused(binary, "New.ttf", "Too many glyphs")
    assert_refused(ufo, "New.ttf", "Too many glyphs")


def test_a_feature_may_name_a_glyph_that_the_fill_will_draw(ufo, tmp_path):
    (ufo / "features.fea").write_text("feature ss01 { sub uni6E05 by uni6CB3; } ss01;")
    filled(ufo, output := tmp_path / "New.ttf")
    assert "GSUB" in TTFont(output)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["New.ttf", "fonts"]


@pytest.mark.parametrize("kind", ["ufo", "binary"])
def test_a_late_failure_keeps_what_was_drawn(kind, request, tmp_path):
    (tmp_path / "New.ttf-sources").mkdir()
    output = tmp_path / "New.ttf"
    with pytest.raises(FontError, match=r"already exists.*kept in .*New\.ttf-sources-2"):
        filled(request.getfixturevalue(kind), output, meanwhile=lambda: output.write_text("mine"))
    (kept,) = (tmp_path / "New.ttf-sources-2").iterdir()
    assert Font.open(kept)["uni6E05"].contours
    assert output.read_text() == "mine"


def test_an_interrupted_fill_writes_what_it_has_made(binary, tmp_path):
    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        filled(binary, output := tmp_path / "New.ttf", meanwhile=interrupt)
    assert ord("清") in TTFont(output).getBestCmap()


def test_glyphs_are_kept_elsewhere_when_the_outputs_disk_is_full(binary, tmp_path, monkeypatch):
    def save_unless_full(font, path, save=Font.save, **options):
        if path.is_relative_to(tmp_path):
            raise OSError(errno.ENOSPC, "No space left on device")
        save(font, path, **options)

    monkeypatch.setattr(Font, "save", save_unless_full)
    with pytest.raises(FontError, match="kept in") as failure:
        filled(binary, output := tmp_path / "New.ttf", meanwhile=lambda: output.mkdir())
    folder = str(failure.value).rpartition("kept in ")[2].rstrip(".")
    assert Font.open(f"{folder}/New glyphs.ufo")["uni6E05"].contours


def test_a_fill_builds_every_font_of_a_designspace(serif, tmp_path):
    masters = {(400, italic): cut(serif, HAN) for italic in (0, 1)}
    report = filled(designspace(tmp_path, masters), tmp_path / "New.ttf")
    assert report.fonts == [str(tmp_path / file) for file in ("New.ttf", "New-ital1.ttf")]
    assert all(ord("清") in TTFont(path).getBestCmap() for path in report.fonts)

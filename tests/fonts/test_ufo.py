"""Writing into a UFO that others use too."""

import itertools
import os
import tempfile
from pathlib import Path

import defcon
import pytest
from ufoLib2 import Font

from glyphfill.contract.errors import FontError
from glyphfill.fonts.ufo import folders as writing
from glyphfill.state.provenance import KEY, State
from tests.conftest import files
from tests.helpers.fonts import draw, result, surveyed


@pytest.mark.parametrize("version", [2, 3])
def test_a_placeholder_keeps_all_but_its_width(ufo, version):
    font = defcon.Font(ufo)
    glyph = font.newGlyph("qing")
    glyph.unicode, glyph.width, glyph.note = 0x6E05, 600, "先画这个"
    glyph.appendAnchor({"x": 1, "y": 2, "name": "top"})
    glyph.lib.update({"com.example": [1], "public.markColor": "1,0,0,1"})
    if version == 3:
        glyph.appendGuideline({"x": 5})
        glyph.image.fileName = "scan.png"
        font.newLayer("sketch").newGlyph("qing").width = 7
    font.save(path := ufo.with_name("Saved.ufo"), formatVersion=version)
    before = files(path)

    landed = surveyed(path).insert({"qing": result("清"), "uni6850": result("桐")})
    assert landed == {"qing", "uni6850"}
    after = files(path)
    changed = {str(file) for file in after if after[file] != before.get(file)}
    assert changed == {
        "glyphs/qing.glif",
        "glyphs/uni6850.glif",
        "glyphs/contents.plist",
        "lib.plist",
    }
    font = defcon.Font(path)
    glyph = font["qing"]
    assert font.ufoFormatVersionTuple.major == version
    assert (len(glyph), glyph.width, glyph.note) == (1, 1000, "先画这个")
    assert (glyph.anchors[0].name, glyph.lib["com.example"]) == ("top", [1])
    was = {"width": 600, "height": 0, "lib": {"public.markColor": "1,0,0,1"}}
    assert glyph.lib[KEY]["placeholder"] == was
    assert font["uni6850"].unicodes == [0x6850]
    if version == 3:
        assert (glyph.guidelines[0].x, glyph.image.fileName) == (5, "scan.png")


def test_what_the_designer_does_during_a_fill_wins(ufo):
    draw(ufo, "qing", 0x6E05, sketch=False)
    folder = surveyed(ufo)
    draw(ufo, "qing", 0x6E05)
    draw(ufo, "tong", 0x6850)
    draw(ufo, "uni597D")
    before = files(ufo)
    results = {"qing": "清", "uni6850": "桐", "uni597D": "好", "uni53EE": "叮"}
    assert folder.insert({name: result(char) for name, char in results.items()}) == {"uni53EE"}
    assert all(files(ufo)[file] == data for file, data in before.items() if file.suffix == ".glif")
    assert {"tong", "uni597D", "uni53EE"} <= set(Font.open(ufo).keys())


def test_a_save_between_staging_and_renaming_is_kept(ufo, monkeypatch):
    draw(ufo, "qing", 0x6E05, sketch=False)
    folder, commit, saves = surveyed(ufo), writing._Batch.commit, [("late", 0x41)]

    def save_then_commit(batch):
        if saves:
            draw(ufo, *saves.pop())
        return commit(batch)

    monkeypatch.setattr(writing._Batch, "commit", save_then_commit)
    assert folder.insert({"qing": result("清"), "uni6850": result("桐")}) == {"qing", "uni6850"}
    font = Font.open(ufo)
    assert all(font[name].contours for name in ("late", "qing", "uni6850"))
    assert len(list(ufo.glob("glyphs/*.glif"))) == len(font)


def test_an_editor_that_saves_during_every_staging_does_not_hold_a_fill_up(ufo, monkeypatch):
    folder, seal, saves = surveyed(ufo), writing._Batch.seal, itertools.count()

    def save_then_seal(batch):
        draw(ufo, f"late{next(saves)}")
        seal(batch)

    monkeypatch.setattr(writing._Batch, "seal", save_then_seal)
    assert folder.insert({"uni6850": result("桐")}) == {"uni6850"}
    assert {"late0", "uni6850"} <= set(Font.open(ufo).keys())


def test_an_unlisted_drawing_is_not_overwritten_but_our_own_orphan_is(ufo):
    listing = (ufo / "glyphs/contents.plist").read_bytes()
    surveyed(ufo).insert({"uni6850": result("桐")})
    draw(ufo, "uni6E05", 0x6E05)
    (ufo / "glyphs/contents.plist").write_bytes(listing)  # as a kill, or a partial checkout, does
    drawing = (ufo / "glyphs/uni6E_05.glif").read_bytes()

    surveyed(ufo).insert({"uni6850": result("桐"), "uni6E05": result("清")})
    assert (ufo / "glyphs/uni6E_05.glif").read_bytes() == drawing
    assert len(list(ufo.glob("glyphs/*.glif"))) == len(Font.open(ufo)) + 1


def test_an_unencoded_glyph_keeps_its_name_and_generated_ones_are_no_references(ufo):
    draw(ufo, "uni6E05")
    surveyed(ufo).insert({"uni6850": result("桐")})
    found = surveyed(ufo).font
    assert (found.name_for("清"), found.name_for("𠮷")) == ("uni6E05.1", "u20BB7")
    assert found.state("桐") is State.GENERATED
    assert "桐" not in found.references


def test_a_copy_of_a_locked_font_is_writable_and_as_private(ufo, tmp_path):
    for each in (ufo, *ufo.rglob("*")):
        each.chmod(0o500 if each.is_dir() else 0o400)
    folder = surveyed(ufo, copy := tmp_path / "Copy.ufo")
    assert folder.insert({"uni6850": result("桐")}) == {"uni6850"}
    assert {each.stat().st_mode & 0o677 for each in (copy, *copy.rglob("*"))} == {0o600}


@pytest.mark.parametrize("locked", ["Font.ufo/glyphs", "."])
def test_a_read_only_folder(pristine, locked):
    with tempfile.TemporaryDirectory() as scratch:
        Font.open(pristine).save(path := Path(scratch, "Font.ufo"))
        folder, before, me = surveyed(path), files(path), os.geteuid()
        for each in (path.parent, path, path / "glyphs"):
            each.chmod(0o777)
        Path(scratch, locked).chmod(0o555)
        os.seteuid(me or 65534)  # permissions do not bind root
        try:
            with pytest.raises(FontError, match="Cannot write"):
                folder.insert({"uni6850": result("桐")})
        finally:
            os.seteuid(me)
        assert files(path) == before


def test_file_names_differ_in_more_than_case(ufo):
    draw(ufo, "uni6e_05")  # whose file is that of uni6E05, on a disk that ignores case
    surveyed(ufo).insert({"uni6E05": result("清")})
    names = [path.name.lower() for path in ufo.glob("glyphs/*.glif")]
    assert len(set(names)) == len(names) == len(Font.open(ufo))

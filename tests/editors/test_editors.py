"""One contract for every editor: its installed menu scripts, against a real daemon."""

import ast
import plistlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from fontTools.designspaceLib import DesignSpaceDocument
from ufoLib2 import Font

from glyphfill import editors
from glyphfill.state.ledger import Ledger
from tests.conftest import files, fill, glyphfill, refusal
from tests.helpers.editor import (
    ACCEPT,
    FILL,
    REMOVE,
    SYSTEM_PYTHON,
    VARY,
    WATCH,
    Editor,
)
from tests.helpers.fonts import WEIGHTS, write
from tests.helpers.stores import changing, fill_made_up, notes_of


def has_fontforge():
    probe = [SYSTEM_PYTHON, "-c", "import fontforge"]
    return shutil.which(SYSTEM_PYTHON) and not subprocess.run(probe, capture_output=True).returncode


needs_fontforge = pytest.mark.skipif(
    not has_fontforge(), reason="python3-fontforge is not installed"
)


@pytest.fixture(params=["robofont", "glyphs", pytest.param("fontforge", marks=needs_fontforge)])
def editor(request, tmp_path):
    made = Editor(request.param, tmp_path)
    yield made
    made.process.communicate(timeout=60)


@pytest.fixture
def ufo(ufo):
    font = Font.open(ufo)
    for glyph in font:
        glyph.appendAnchor({"name": "top", "x": 500, "y": 880})
    for name, char in {"qing": "清", "tong": "桐"}.items():
        glyph = font.newGlyph(name)
        glyph.unicodes, glyph.width = [ord(char)], 600
    font.save()
    return ufo


def test_fill_review_and_undo(editor, ufo, tmp_path):
    editor.load(ufo)
    before, drawn, placeholder = files(ufo.parent), editor.glyph("江"), editor.glyph("清")
    assert "Filled 1 glyph" in editor.do(FILL, "Filled", selected="清江")
    made = editor.glyph("清")
    facts = [made[key] for key in ("name", "outward", "width", "marked", "anchors")]
    assert facts == ["qing", True, 1000, True, ["top"]]
    assert (editor.glyph("江"), editor.glyph("桐")["contours"]) == (drawn, [])
    assert files(ufo.parent) == before

    said = editor.do(FILL, "Filled", typed="好，叮 清")
    assert "Filled 2 glyphs" in said
    assert "already filled: 清" in said
    assert editor.glyph("好")["name"] == "uni597D"

    editor.do(VARY, "Filled 1", selected="清")
    assert editor.glyph("清")["contours"] != made["contours"]
    editor.undo("清")
    assert editor.glyph("清")["contours"] == made["contours"]

    editor.move_point("叮", 0, 7)
    editor.write_note("好", "再看看")
    edited = editor.glyph("叮")
    assert "by you: 叮" in editor.do(REMOVE, "Removed 2", selected="清好叮")
    assert (editor.glyph("清"), editor.glyph("叮")) == (placeholder, edited)
    assert [editor.glyph("好")[key] for key in ("contours", "note")] == [[], "再看看"]

    editor.do(FILL, "Filled 2", typed="清洞")
    editor.do(ACCEPT, "Accepted 1", selected="清")
    assert not editor.glyph("清")["marked"]
    editor.do(REMOVE, "Removed 1", selected="清洞")
    assert editor.glyph("清")["contours"]
    assert editor.glyph("洞") is None

    editor.do(FILL, "Filled", selected="桐")
    editor.undo("桐")
    assert editor.glyph("桐")["contours"] == []


def test_it_draws_what_the_command_line_draws(editor, ufo, tmp_path):
    def rings(contours):
        return sorted(sorted(map(tuple, points)) for points in contours)

    editor.load(ufo)
    editor.do(FILL, "Filled 2", typed="")
    fill(ufo, "--output", tmp_path / "Filled.ufo")
    expected = [[(p.x, p.y) for p in c] for c in Font.open(tmp_path / "Filled.ufo")["qing"]]
    assert sum(map(len, editor.glyph("清")["contours"])) == sum(map(len, expected))
    for ring, wanted in zip(rings(editor.glyph("清")["contours"]), rings(expected), strict=True):
        assert max(min(abs(x - u) + abs(y - v) for u, v in wanted) for x, y in ring) < 12


def test_a_selected_letter_is_not_the_name_of_a_set(editor, ufo):
    font = Font.open(ufo)
    font.layers.defaultLayer.insertGlyph(font["uni6C5F"], "A")
    font["A"].unicodes = [65]
    font.save()
    editor.load(ufo)
    assert "drawn or edited by you: A" in editor.do(ACCEPT, "Accepted 0", selected="A")


def test_options_and_thai_marks_work_from_the_menu(editor, ufo):
    editor.load(ufo)
    assert "Region: tc" in editor.do(FILL, "Filled 3", typed="洞ปี —region tc --engine=ccfont")
    assert (editor.glyph("ี")["width"], len(editor.glyph("ี")["anchors"])) == (0, 2)
    editor.do(REMOVE, "Removed 2", selected="ปี")
    assert editor.glyph("ี") is None
    editor.select("")
    for typed, words in {
        "thai --dry-run": "command line",
        "thai --seed x": "whole number",
        "--colour thai": "before --colour",
        "thai --pictures": "needs a value",
        "清 —color": "no coloured reference" if editor.host == "robofont" else "in RoboFont",
    }.items():
        editor.menu(FILL, typed)
        assert words in editor.until("Filled")["alerts"][0]


@needs_fontforge
def test_watch_is_refused_where_it_would_freeze_fontforge(ufo, tmp_path):
    editor = Editor("fontforge", tmp_path)
    editor.load(ufo)
    editor.choose_without_a_loop(WATCH)
    assert "would freeze" in editor.until("")["alerts"][0]
    editor.process.communicate(timeout=60)


def test_the_designer_works_on_and_can_cancel(editor, ufo):
    editor.load(ufo)
    editor.menu(FILL, "清桐" + "".join(map(chr, range(0x5000, 0x6000))))
    editor.until("Drawing glyphs: 0 of")
    editor.sketch("清")
    sketched = editor.glyph("清")
    while not editor.glyph("桐")["contours"]:
        editor.turn()
    editor.cancel()
    assert not editor.until("Cancelled")["alerts"]
    assert editor.glyph("清") == sketched
    assert editor.glyph("忿") is None
    editor.do(FILL, "Filled 1", typed="忿")


def test_watch_follows_corrections_and_respects_deletions(editor, ufo):
    editor.load(ufo)
    editor.save()
    editor.do(WATCH, "Filled 4", typed="清洞桐好")
    before = {char: editor.glyph(char) for char in "洞桐"}
    editor.delete("好")
    editor.move_left_part("清", 330, 25)
    corrected = editor.glyph("清")
    editor.save()
    said = editor.until("Redrew")["said"]
    assert "Redrew 1 glyph after your changes: 洞" in said
    assert "that you deleted: 好" in said
    assert editor.glyph("洞") != before["洞"]
    assert [editor.glyph(char) for char in "清桐好"] == [corrected, before["桐"], None]
    editor.do(WATCH, "No longer watching")


def test_every_master_is_filled(editor, tmp_path):
    (folder := tmp_path / "family").mkdir()
    paths = [Path(s.path) for s in DesignSpaceDocument.fromfile(write(folder, WEIGHTS)).sources]
    editor.load(*paths)
    editor.do(FILL, "Filled 1", typed="清")
    masters = [editor.glyph("清", number)["contours"] for number in range(3)]
    assert len({tuple(map(len, contours)) for contours in masters}) == 1
    assert masters[0] != masters[1] != masters[2]
    if editor.host != "glyphs":
        editor.close()
        editor.menu(FILL, "桐")
        assert "Open W900.ufo too" in editor.until("Filled")["alerts"][0]


def test_errors_are_plain_dialogs(editor, ufo):
    def alert(title, typed=None):
        editor.menu(title, typed)
        (text,) = editor.until("Filled")["alerts"]
        return text

    editor.load(ufo)
    (settings,) = editor.folder.rglob("bridge.json")
    working = settings.read_text()
    settings.write_text(working.replace(sys.executable, "/moved/python"))
    assert "glyphfill install" in alert(FILL, "清")
    settings.write_text(working)
    assert "Choose from gb2312" in alert(FILL, "gb9999%s")
    assert "Select some" in alert(ACCEPT)
    editor.close()
    assert alert(FILL) == "Open a font first."


@needs_fontforge
def test_fontforge_knows_its_glyphs_in_a_quadratic_latin_font_and_after_saving(ufo, tmp_path):
    editor = Editor("fontforge", tmp_path)
    editor.load(ufo)
    editor.make_quadratic_and_latin()
    editor.menu(FILL, "清好")
    assert "Filled 2" in editor.until("Filled")["said"]
    assert (editor.glyph("好")["name"], editor.glyph("好")["width"]) == ("uni597D", 1000)
    editor.save()
    editor.reopen()
    editor.menu(FILL, "清好")
    assert "already filled: 清好" in editor.until("Filled")["said"]
    editor.process.communicate()


@needs_fontforge
def test_provenance_passes_between_fontforge_and_a_ufo(ufo, tmp_path):
    fill(ufo, "--chars", "桐")
    editor = Editor("fontforge", tmp_path)
    editor.load(ufo)
    editor.do(REMOVE, "Removed 1", selected="桐")
    editor.do(FILL, "Filled 2", typed="清好")
    editor.write_note("清", "mine")
    editor.export(exported := tmp_path / "Exported.ufo")
    editor.process.communicate()
    assert "Removed 2" in glyphfill("remove", exported).stdout
    assert (Font.open(exported)["qing"].note, len(Font.open(exported)["qing"])) == ("mine", 0)


def test_editor_code_needs_only_python_3_9_and_its_host():
    hosts = {"defcon", "fontforge", "GlyphsApp", "mojo", "PyObjCTools", "vanilla"}
    for path in Path(editors.__path__[0]).glob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"), feature_version=(3, 9))))
        names = [alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names]
        names += [n.module for n in nodes if isinstance(n, ast.ImportFrom) and not n.level]
        assert {name.split(".")[0] for name in names} <= sys.stdlib_module_names | hosts


def test_the_robofont_extension_has_what_robofont_demands(tmp_path):
    for _ in range(2):
        glyphfill("install", "RoboFont", "--to", tmp_path)
    info = plistlib.loads((tmp_path / "glyphfill.roboFontExt/info.plist").read_bytes())
    assert all(info[key].strip() for key in ("name", "developer", "developerURL", "version"))
    assert isinstance(info["timeStamp"], float)
    assert {key for item in info["addToMenu"] for key in item} == {
        "path",
        "preferredName",
        "shortKey",
    }
    assert "Choose from robofont" in refusal("install", "fontlab")


def test_remove_spares_what_features_name_and_the_font_keeps_the_deletion(editor, ufo):
    fill_made_up(ufo, "好叮")
    with changing(ufo) as font:
        font["uni53EE"].note = None  # so that only its lib has the record
        font.features.text = "feature ss01 { sub uni597D by uni6C5F; } ss01;"
    editor.load(ufo)
    editor.do(REMOVE, "Removed 2", selected="好叮")
    assert (editor.glyph("好")["contours"], editor.glyph("叮")) == ([], None)
    if editor.host == "fontforge":
        editor.export(ufo)
    else:
        editor.save()
    saved = ufo.with_suffix(".glyphs") if editor.host == "glyphs" else ufo
    Ledger(saved).file.unlink()
    assert sorted(notes_of(saved).deleted) == sorted("好叮")

"""`glyphfill.fill` on real fontParts objects."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from fontParts.world import OpenFont
from ufoLib2 import Font

import glyphfill
from tests.conftest import files, fill


def test_an_open_font_gets_what_the_command_gives_and_is_not_saved(ufo, tmp_path):
    before, font, stages = files(ufo), OpenFont(str(ufo)), []
    placeholder = font.newGlyph("qing")
    placeholder.unicode = 0x6E05
    placeholder.appendAnchor("top", (1, 2))
    report = glyphfill.fill(font, chars="清桐江A", progress=stages.append)
    assert [(glyph.char, glyph.name) for glyph in report.filled] == [
        ("清", "qing"),
        ("桐", "uni6850"),
    ]
    assert [skip.char for skip in report.skipped] == ["江", "A"]
    assert stages[-1] == glyphfill.Progress("drawing", 2, 2)
    assert font["qing"].anchors[0].name == "top"
    assert font["uni6850"].markColor
    assert files(ufo) == before

    assert glyphfill.fill(font, chars="桐").skipped == [glyphfill.Skipped("桐", "already filled")]
    font.save(str(tmp_path / "Saved.ufo"))
    fill(ufo, "--chars", "清桐")
    assert Font.open(tmp_path / "Saved.ufo")["uni6850"] == Font.open(ufo)["uni6850"]


def test_a_glyph_drawn_meanwhile_is_left_alone(ufo):
    font = OpenFont(str(ufo))

    def draw(_):
        if "mine" not in font:
            font.insertGlyph(font["uni6C5F"], "mine").unicodes = [0x6E05]

    report = glyphfill.fill(font, chars="清", progress=draw)
    assert report.skipped == [glyphfill.Skipped("清", "changed in the font during the fill")]
    assert font.getCharacterMapping()[0x6E05] == ("mine",)


def test_cancelling_keeps_what_was_made(ufo):
    font = OpenFont(str(ufo))
    count = len(font)

    def cancel(now):
        if now.stage == "drawing" and now.done:
            raise InterruptedError(now.done)

    with pytest.raises(InterruptedError) as stopped:
        glyphfill.fill(font, charset="gb2312", progress=cancel)
    assert len(font) == count + stopped.value.args[0]


def test_a_path_is_not_a_font(ufo):
    with pytest.raises(glyphfill.InputError, match="OpenFont"):
        glyphfill.fill(str(ufo), chars="清")


def test_the_client_does_not_load_the_daemons_libraries():
    code = "import glyphfill.cli, sys; glyphfill.cli.application()"
    code += "; print({'torch', 'cv2', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_examples_in_the_docs_run(ufo, monkeypatch):
    page = Path(__file__).parents[2].joinpath("docs/python.md").read_text("utf-8")
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(examples) == 7
    monkeypatch.chdir(ufo.parent.parent)
    shutil.copytree(ufo, "Font.ufo")
    for example in examples:
        exec(example.replace("SECONDS = 60", "SECONDS = 0"), {})
    assert Font.open(ufo)["uni6625"].contours

"""Nothing drawn is lost, and the font opens, whatever happens while glyphs are written."""

import errno
import itertools
import os
import shutil
import threading
from pathlib import Path

import defcon
import glyphsLib
import pytest
from ufoLib2 import Font

from glyphfill.commands import review
from glyphfill.contract.charsets import charset
from glyphfill.contract.errors import FontError
from glyphfill.fonts import location
from glyphfill.state.ledger import Ledger
from tests.conftest import HAN, fill
from tests.helpers.fonts import draw, glyphs_source, result, surveyed

BATCH = {"qing-han": result("清"), "uni6850": result("桐"), "uni597D": result("好")}


@pytest.fixture(params=[".ufo", ".ufoz", ".glyphs", ".glyphspackage"])
def source(request, ufo, tmp_path):
    (path := tmp_path / "original" / f"Font{request.param}").parent.mkdir()
    if "glyphs" in request.param:
        return glyphs_source([ufo], path)
    draw(ufo, "qing-han", 0x6E05, sketch=False)
    Font.open(ufo).save(path, structure="zip" if request.param == ".ufoz" else "package")
    return path


def outlines(path):
    """Through the format's usual library."""
    if "glyphs" in path.suffix:
        layers = {glyph.name: glyph.layers[0] for glyph in glyphsLib.load(str(path)).glyphs}
        return {
            n: [[tuple(p.position) for p in c.nodes] for c in g.paths] for n, g in layers.items()
        }
    return {glyph.name: glyph.contours for glyph in Font.open(path, lazy=False)}


def fill_and_remove(path):
    font = surveyed(path)
    font.insert(BATCH)
    review.remove(font.family, Ledger(None), None)


@pytest.mark.parametrize("mishap", ["kill", "full disk"])
def test_a_mishap_at_every_step_of_writing(source, mishap, tmp_path):
    drawn = {name: contours for name, contours in outlines(source).items() if contours}
    for step in itertools.count():
        path = shutil.copytree(source.parent, tmp_path / str(step)) / source.name
        if not (child := os.fork()):
            steps, status = itertools.count(), 1

            def failing(call, steps=steps, step=step):
                def act(*arguments, **options):
                    if next(steps) == step:
                        if mishap == "kill":
                            os._exit(3)
                        raise OSError(errno.ENOSPC, "No space left on device")
                    return call(*arguments, **options)

                return act

            try:
                os.fsync, os.replace, Path.unlink = map(
                    failing, (os.fsync, os.replace, Path.unlink)
                )
                fill_and_remove(path)
                status = 0
            except FontError as error:
                status = 3 if "No space" in str(error) else 1
            finally:
                os._exit(status)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, 3)
        assert drawn.items() <= outlines(path).items()
        if not status:
            break
    assert step > 4


def test_a_save_that_starts_just_before_our_rename_is_kept(tmp_path, monkeypatch):
    (staging := tmp_path / "staging").mkdir()
    (target := tmp_path / "a.glif").write_bytes(b"empty")
    staged, replace, opened = location.stage(staging / "a.glif", b"ours", target), os.replace, []

    def editor_first(*paths):
        if not opened:
            opened.append(target.open("wb"))
        replace(*paths)

    monkeypatch.setattr(os, "replace", editor_first)
    assert not location.swap(staged, target, b"empty")
    with opened[0] as file:
        file.write(b"the designer's")
    assert target.read_bytes() == b"the designer's"


def test_an_editor_saves_throughout_a_fill(ufo):
    saved, done = [], threading.Event()

    def work():
        font = defcon.Font(ufo)
        while not done.wait(0.1):
            font.insertGlyph(font["uni6C5F"], name := f"mine{len(saved)}").unicodes = []
            font.save()
            saved.append(name)

    (editor := threading.Thread(target=work)).start()
    try:
        report = fill(ufo, "--chars", charset("gb2312")[:60])
        assert editor.is_alive()
    finally:
        done.set()
        editor.join()
    font = Font.open(ufo, lazy=False)
    assert len(report["filled"]) >= 59
    assert all(font[name].contours == font["uni6C5F"].contours for name in saved)
    assert set(map(ord, HAN)) <= {glyph.unicode for glyph in font}

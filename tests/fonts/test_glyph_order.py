"""New glyphs take their place in the glyph order, and `remove` takes them out of it."""

import glyphsLib
import pytest
from ufoLib2 import Font

from glyphfill.fonts.glyph_order import with_new
from glyphfill.fonts.opening import Source
from glyphfill.state.provenance import take_back
from tests.conftest import files
from tests.helpers.fonts import glyphs_source, result
from tests.helpers.sources import name, source


def test_each_follows_its_own_script():
    chars = {char: char for char in "A丁三五가다一七九나あ"}
    order = ["A", "가", "다", "丁", "丁.vert", "三", "五", "last"]
    assert with_new(order, "九あ나七一", chars) == [
        *"A가나다一丁",
        "丁.vert",
        *"七三九五",
        "last",
        "あ",
    ]


def order_of(path):
    if path.suffix.startswith(".glyphs"):
        return [glyph.name for glyph in glyphsLib.load(str(path)).glyphs if glyph.name[0] == "u"]
    return Font.open(path).glyphOrder


def remove(glyphs):
    glyphs[0] = take_back(glyphs[0])
    return True


@pytest.mark.parametrize("suffix", [".ufo", ".ufoz", ".glyphs", ".glyphspackage"])
def test_in_every_kind_of_source(tmp_path, suffix):
    font, path = source("一五A"), tmp_path / "source" / f"Font{suffix}"
    path.parent.mkdir()
    # A UFO may list a glyph that it lacks, which editors show as an empty cell.
    font.glyphOrder = listed = list(map(name, "一五A七" if "ufo" in suffix else "一五A"))
    if "ufo" in suffix:
        font.save(path, structure="zip" if suffix == ".ufoz" else "package")
    else:
        font.save(tmp_path / "Font.ufo")
        glyphs_source([tmp_path / "Font.ufo"], path)
    before, (family,) = files(path.parent), Source(path).families
    for batch in ("二", "七丁", "二"):  # the last draws a glyph again
        family.look()
        family.insert(family.survey(), {name(char): result(char) for char in batch})
    assert order_of(path) == list(map(name, "一丁二五A七" if "ufo" in suffix else "一丁七二五A"))
    family.edit({name(char): remove for char in "二七丁"})
    assert order_of(path) == listed
    assert suffix == ".ufoz" or files(path.parent) == before

"""An edit makes a generated glyph the designer's. A change to the whole font does not."""

import shutil
import subprocess

import pytest
from ufoLib2 import Font
from ufoLib2.objects import Component, Glyph

from glyphfill.commands import review
from glyphfill.commands.proof.sheet import write
from glyphfill.fonts.opening import Source
from glyphfill.state.provenance import KEY, MARK, State
from tests.conftest import HAN
from tests.helpers.editor import SYSTEM_PYTHON
from tests.helpers.shapes import reverse
from tests.helpers.stores import (
    KINDS,
    changing,
    converted,
    fill_made_up,
    name,
    opened,
    scale,
    survey_of,
)


def alone_scaled(glyph):
    (font := Font()).info.unitsPerEm = 1000
    font.addGlyph(glyph)
    scale(font, 2.048)


EDITS = {
    "桐": lambda glyph: reverse(glyph, 1),
    "好": lambda glyph: setattr(glyph, "height", 1234),
    "叮": lambda glyph: setattr(glyph, "verticalOrigin", 777),
    "洞": lambda glyph: glyph.unicodes.append(ord("峒")),
    "汁": lambda glyph: glyph.anchors[0].move((0, 9)),
    "沽": lambda glyph: glyph.appendAnchor({"name": "mine", "x": 1, "y": 2}),
    "狗": lambda glyph: glyph.move((0, 30)),
    "猫": alone_scaled,
    "狼": lambda glyph: glyph[0][2].move((3, 0)),
    "猪": lambda glyph: glyph.components.append(Component(name("江"))),
}
UNTOUCHED = "清结"


@pytest.fixture(scope="module")
def master_copy(pristine, tmp_path_factory):
    path = shutil.copytree(pristine, tmp_path_factory.mktemp("filled") / "Font.ufo")
    fill_made_up(path, UNTOUCHED + "".join(EDITS))
    return path


@pytest.fixture
def filled(master_copy, tmp_path):
    return shutil.copytree(master_copy, tmp_path / "Filled.ufo")


@pytest.fixture
def edited(filled):
    with changing(filled) as font:
        for char, edit in EDITS.items():
            edit(font[name(char)])
        font.addGlyph(twin := font[name("结")].copy(name("結")))
        twin.unicodes = [ord("結")]
        font.addGlyph(alternate := font[name("清")].copy("qing.alt"))
        alternate.unicodes = []
    return filled


@pytest.mark.parametrize("kind", KINDS)
def test_remove_leaves_every_edit_and_accept_clears_its_mark(edited, kind):
    path = converted(edited, kind)
    before = survey_of(path, kind)
    with opened(path, kind) as both:
        assert set(review.remove(*both, None).changed) == set(UNTOUCHED)
        assert set(review.accept(*both, None).changed) == {*EDITS, "結"} - {"洞"} | {"峒"}
    after = survey_of(path, kind)
    assert "qing.alt" in after.names
    assert all(after.slots[c].reference == before.slots[c].reference for c in (*EDITS, "結"))
    assert not any(slot.edited or slot.record for slot in after.slots.values())
    if path == edited:
        glyph = Font.open(path)[name("猪")]
        assert (glyph.lib, glyph.note, len(glyph.components)) == ({}, None, 1)


def add_vertical_metrics(font):
    for glyph in font:
        if not glyph.height:
            glyph.height = 1000
        glyph.lib.setdefault("public.verticalOrigin", 880)


def reverse_all(font):
    for glyph in font:
        for index in range(len(glyph)):
            reverse(glyph, index)


@pytest.mark.parametrize(
    "change",
    [
        lambda font: scale(font, 2.048),
        lambda font: scale(font, 0.512),
        lambda font: setattr(font.info, "unitsPerEm", 1100),
        lambda font: [glyph.move((12, -40)) for glyph in font if not glyph.components],
        lambda font: [setattr(glyph, "width", glyph.width - 50) for glyph in font],
        lambda font: [g.appendAnchor({"name": "centre", "x": 500, "y": 380}) for g in font],
        add_vertical_metrics,
        reverse_all,
    ],
)
def test_a_change_to_the_whole_font_is_no_edit(edited, change):
    with changing(edited) as font:
        change(font)
    assert set(survey_of(edited).generated()) == set(UNTOUCHED)


@pytest.mark.parametrize("kind", KINDS[1:])
def test_every_store_knows_its_em(filled, kind):
    with changing(filled) as font:
        scale(font, 0.75)
        font[name("清")][0][0].x += 1
    assert set(survey_of(converted(filled, kind), kind).generated()) == {"结", *EDITS}


def test_a_scaled_placeholder_comes_back_scaled(ufo):
    with changing(ufo) as font:
        font.addGlyph(Glyph("qing", width=600, unicodes=[ord("清")]))
    fill_made_up(ufo, "清")
    with changing(ufo) as font:
        scale(font, 2)
    with opened(ufo) as both:
        review.remove(*both, None)
    assert Font.open(ufo)["qing"] == Glyph("qing", width=1200, unicodes=[ord("清")])


@pytest.mark.parametrize("em", [1000, 2048, 512])
def test_a_trip_through_fontforge_is_no_edit(filled, em):
    with opened(filled) as both:
        review.accept(*both, "结")
    with changing(filled) as font:
        EDITS["桐"](font[name("桐")])
    script = "import fontforge, sys; f = fontforge.open(sys.argv[1]); f.em = {}; f.generate(f.path)"
    done = subprocess.run([SYSTEM_PYTHON, "-c", script.format(em), filled], capture_output=True)
    if b"No module named" in done.stderr:
        pytest.skip("python3-fontforge is not installed")
    assert Font.open(filled)[name("清")].lib == {}
    assert set(survey_of(filled).references) == {*HAN, "结", "桐"}


def test_a_record_that_the_designer_deletes_stays_deleted(filled):
    with changing(filled) as font:
        del font[name("清")].lib[KEY]
    assert survey_of(filled).state("清") is State.DRAWN


def test_a_glyph_accepted_in_glyphs_loses_the_copy_in_its_note(filled):
    path = converted(filled, ".glyphs")
    with opened(path) as both:
        review.accept(*both, None)
    assert KEY not in path.read_text("utf-8")


@pytest.mark.parametrize("value", [-1.5, "?", [["a"]], {"a": 1, "lib": 2, "image": 3}])
def test_damaged_provenance_stops_nothing(filled, tmp_path, value):
    keys = "hash written earlier seed confidence sources references anchors placeholder colour"
    with changing(filled) as font:
        for char, key in zip(EDITS, keys.split(), strict=True):
            font[name(char)].lib[KEY][key] = value
        font[name("结")].lib[KEY] = value
    write(Source(filled), tmp_path / "proof.html", None)
    with opened(filled) as both:
        removed = review.remove(*both, None).changed
        review.accept(*both, None)
    assert set(removed) - {"汁" if value == -1.5 else "沽" if value == "?" else ""} == {"清"}
    assert not any(KEY in glyph.lib or MARK in glyph.lib for glyph in Font.open(filled))

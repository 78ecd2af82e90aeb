"""Colour layers and painted glyphs."""

import io
import shutil

import numpy as np
import pathops
import pytest
from fontParts.world import OpenFont
from fontTools.misc.transform import Transform
from fontTools.pens.freetypePen import FreeTypePen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont
from PIL import Image
from playwright.sync_api import sync_playwright
from scipy import ndimage
from ufoLib2 import Font

from glyphfill import FontError
from glyphfill import fill as fill_open_font
from glyphfill.colour.colours import Colours
from glyphfill.contract import home
from glyphfill.editors.adapter import MAPPING, PALETTES
from glyphfill.fonts.opening import Source
from glyphfill.state.provenance import KEY
from glyphfill_daemon.service.learn.colour import learn_colour
from glyphfill_daemon.service.learn.styles import LearnedStyles
from tests.conftest import HAN, chars, files, fill, glyphfill, refusal
from tests.helpers.editor import ACCEPT, FILL, REMOVE, Editor
from tests.helpers.learning import learned, received
from tests.helpers.shapes import overlap

STACK = [["shadow", 0], ["rim", 1], ["public.default", 2]]
FRAME = Transform(0.12, 0, 0, 0.12, 14, 30)


def ink(glyph):
    glyph.draw(pen := FreeTypePen(None))
    return pen.array(150, 150, FRAME)


def rim(glyph):
    glyph.draw((path := pathops.Path()).getPen())
    (edge := pathops.Path(path)).stroke(
        50, pathops.LineCap.ROUND_CAP, pathops.LineJoin.ROUND_JOIN, 4
    )
    edge.convertConicsToQuads()
    return pathops.op(path, edge, pathops.PathOp.UNION)


def layer(ufo, per_glyph=False):
    font = Font.open(ufo)
    font.lib[PALETTES] = [[[0, 0, 1, 1], [1, 0, 0, 1], [0, 1, 0, 1]]]
    shadows, rims = font.newLayer("shadow"), font.newLayer("rim")
    for glyph in font:
        (glyph if per_glyph else font).lib[MAPPING] = STACK
        glyph.draw(TransformPen(shadows.newGlyph(glyph.name).getPen(), (1, 0, 0, 1, 70, -60)))
        rim(glyph).draw(rims.newGlyph(glyph.name).getPen())
    font.save()


def painted(glyph):
    shape, height = ink(glyph), np.linspace(0, 1, 150)[:, None] + np.zeros(150)
    alpha = np.maximum(shape, np.roll(ndimage.maximum_filter(shape, 3), (4, 4), (0, 1)))
    return np.dstack([shape * height, shape * (1 - height), 1 - shape, alpha])


@pytest.fixture
def pictures(ufo, tmp_path):
    (folder := tmp_path / "pictures").mkdir()
    (folder / "._江.png").write_bytes(b"a resource fork")
    for number, glyph in enumerate(Font.open(ufo)):
        name = (chr(glyph.unicode), glyph.name, f"U+{glyph.unicode:04x}")[number % 3]
        Image.fromarray((255 * painted(glyph)).astype(np.uint8)).save(folder / f"{name}.PNG")
    return folder


@pytest.mark.parametrize("per_glyph", [False, True])
def test_layers_are_filled_and_taken_back(ufo, per_glyph):
    layer(ufo, per_glyph)
    before = files(ufo)
    fill(ufo, "--chars", "清")
    assert chars(fill(ufo, "--chars", "清桐", "--colour")["filled"]) == "清桐"
    assert not fill(ufo, "--chars", "清桐", "--colour")["filled"]
    font = Font.open(ufo)
    made, shadow, edge = (
        font.layers[name]["uni6E05"] for name in ("public.default", "shadow", "rim")
    )
    assert made.lib.get(MAPPING) == (STACK if per_glyph else None)
    assert [(p.x + 70, p.y - 60) for c in made for p in c] == [
        (p.x, p.y) for c in shadow for p in c
    ]
    assert overlap(ink(edge), ink(rim(made))) > 0.93

    edge[0][0].x += 5
    font.newLayer("variants").insertGlyph(font["uni6850"])
    font.save()
    glyphfill("remove", ufo)
    font = Font.open(ufo)
    assert set(font.layers["rim"].keys()) - set(font.keys()) == {"uni6E05"}
    assert font.layers["shadow"].keys() == font.keys()
    assert "uni6850" in font.layers["variants"]
    assert {
        name: data for name, data in files(ufo).items() if name in before and name.suffix == ".glif"
    }.items() <= before.items()


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_a_filled_colour_font_renders_in_a_browser(ufo, tmp_path):
    layer(ufo)
    fill(ufo, "--chars", "清", "--colour", "--output", built := tmp_path / "Colour.ttf")
    assert len(TTFont(built)["COLR"].ColorLayers["uni6E05"]) == 3
    (page := tmp_path / "page.html").write_text(
        "<meta charset=utf-8><style>@font-face{font-family:c;src:url(Colour.ttf)}</style>"
        "<p style='font:200px c'>清",
        "utf-8",
    )
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.goto(page.as_uri())
        tab.evaluate("document.fonts.ready.then(() => 0)")
        pixels = np.array(Image.open(io.BytesIO(tab.screenshot())).convert("RGB"))
    assert all((pixels == colour).all(2).sum() > 1000 for colour in 255 * np.eye(3))


def assert_painted(ufo, name):
    font = Font.open(ufo)
    glyph = font[name]
    assert list(FRAME.transform(glyph.image.transformation)) == pytest.approx(
        [1, 0, 0, 1, 0, 0], abs=1.2
    )
    made, true = (
        np.array(Image.open(io.BytesIO(font.images[glyph.image.fileName]))) / 255,
        painted(glyph),
    )
    gaps = made[..., :3] * made[..., 3:] - true[..., :3] * true[..., 3:]
    assert np.sqrt(np.mean(gaps**2)) < 0.06


def test_pictures_are_learned_and_painted(own_home, ufo, pictures):
    fill(ufo, "--chars", "清", "--colour", "--pictures", pictures)
    assert_painted(ufo, "uni6E05")
    done = glyphfill("learn", ufo, "--pictures", pictures, "--minutes", 0.01)
    assert "the error in colour" in done.stdout, done.stderr
    shutil.rmtree(pictures)
    fill(ufo, "--chars", "桐洞", "--colour")
    assert_painted(ufo, "uni6850")

    font = Font.open(ufo)
    retouched = ufo / "images" / font["uni6D1E"].image.fileName
    retouched.write_bytes(retouched.read_bytes() + b" ")
    glyphfill("accept", ufo, "--chars", "桐")
    glyphfill("remove", ufo)
    assert KEY not in Font.open(ufo)["uni6850"].lib
    assert {each.name for each in (ufo / "images").iterdir()} == {
        retouched.name,
        font["uni6850"].image.fileName,
    }


def test_learning_an_effect_paints_it_better(own_home, ufo, tmp_path):
    (folder := tmp_path / "snow").mkdir()
    for glyph in list(Font.open(ufo))[:8]:
        shape = ink(glyph)
        cap = shape - np.min([np.roll(shape, step, 0) for step in range(4)], 0)
        snow = np.dstack([0.6 + 0 * cap, cap, cap, shape])
        Image.fromarray((255 * snow).astype(np.uint8)).save(folder / f"{glyph.name}.png")
    job = received(ufo, Colours.of(Source(ufo), folder))
    found = learned(learn_colour(job, 600, LearnedStyles(home.styles())), epochs=5)
    assert found.kept
    assert found.error_after < 0.9 * found.error_before


def drawings(ufo):
    font = Font.open(ufo)
    return {(each.name, g.name): g for each in font.layers for g in each}, dict(font.images)


@pytest.mark.parametrize("kind", ["layers", "layers by glyph", "pictures"])
def test_a_script_colours_as_the_command_does(ufo, pictures, tmp_path, kind):
    if "layers" in kind:
        layer(ufo, "glyph" in kind)
    folder, font = pictures if kind == "pictures" else None, OpenFont(str(ufo))
    fill_open_font(font, "清")
    assert len(fill_open_font(font, "清桐", colour=True, pictures=folder).filled) == 2
    assert not fill_open_font(font, "清桐", colour=True, pictures=folder).filled
    font.save(str(saved := tmp_path / "Saved.ufo"))
    fill(ufo, "--chars", "清")
    fill(ufo, "--chars", "清桐", *(("--pictures", folder) if folder else ("--colour",)))
    assert drawings(saved) == drawings(ufo)


@pytest.mark.parametrize("option", ["--colour", "--pictures ../pictures"])
def test_the_menu_colours_and_takes_back(ufo, pictures, tmp_path, option):
    layer(ufo, per_glyph=True)
    (before, _), editor = drawings(ufo), Editor("robofont", tmp_path)
    editor.load(ufo)
    editor.do(FILL, "Filled 2", typed=f"清桐 {option}")
    editor.save()
    editor.do(ACCEPT, "Accepted 1", selected="桐")
    editor.do(REMOVE, "Removed 1", selected="清桐")
    editor.save()
    editor.process.communicate(timeout=60)
    after, images = drawings(ufo)
    assert {key: after[key] for key in before} == before
    added = {key: after[key] for key in after.keys() - before.keys()}
    assert not any(KEY in glyph.lib for glyph in added.values())
    if option == "--colour":
        assert added.keys() == {(name, "uni6850") for name, _ in STACK}
    else:
        assert (len(added), len(images)) == (1, 1)
        assert_painted(ufo, "uni6850")


def test_a_malformed_mapping_is_named(ufo):
    layer(ufo)
    font = OpenFont(str(ufo))
    font.lib[MAPPING] = ["shadow", 0]
    with pytest.raises(FontError, match="list of pairs"):
        fill_open_font(font, "清", colour=True)


def test_bad_colour_input_changes_nothing(ufo, pictures, tmp_path):
    def said(*options):
        before = files(ufo)
        message = refusal("fill", ufo, "--chars", "清", "--colour", *options)
        assert files(ufo) == before
        return message

    assert "no coloured reference" in said()
    assert "no folder" in said("--pictures", tmp_path / "absent")
    for name, size, words in (
        ("final", 150, "matches no character"),
        ("好", 99, "differ in size"),
        (f"u{ord(HAN[0]):X}", 150, "of one character"),
    ):
        Image.new("RGB", (size, size)).save(stray := pictures / f"{name}.png")
        assert words in said("--pictures", pictures)
        stray.unlink()
    (pictures / "好.png").write_bytes(b"not a picture")
    assert "not a whole PNG" in refusal("learn", ufo, "--pictures", pictures)

"""Thai marks attach in every route, beside a font's own rules."""

import pytest
import ufo2ft
from fontTools.pens.boundsPen import BoundsPen
from fontTools.ttLib import TTFont

from benchmarks.setting import compiled, shaped
from glyphfill.building.extracting import extract
from glyphfill.building.grafting import graft
from tests.helpers.sources import add, built, designspace, name, source

VOWEL, TONE, LOW = "\u0e35", "\u0e48", "\u0e38"
BOXES = {
    "ก": (50, 0, 550, 500),
    "ข": (50, 0, 550, 500),
    "ฎ": (50, -200, 550, 500),
    VOWEL: (-450, 570, -50, 720),
    TONE: (-110, 570, -50, 720),
    LOW: (-150, -220, -50, -70),
}
ANCHORS = {
    "ก": {"top": (550, 500), "bottom": (550, 0)},
    "ข": {"top": (550, 500), "bottom": (550, 0)},
    "ป": {"top": (420, 500), "bottom": (550, 0)},
    "ฎ": {"top": (550, 500), "bottom": (550, -200)},
    VOWEL: {"_top": (-50, 500), "top": (-50, 700)},
    TONE: {"_top": (-50, 500)},
    LOW: {"_bottom": (-50, 0)},
}
ALL = "".join(ANCHORS)


def thai(chars, anchored=""):
    font = source("")
    for char in chars:
        anchors = ANCHORS[char] if char in anchored else {}
        glyph = add(font, char, BOXES.get(char, BOXES["ก"]), 600 * (char < VOWEL), **anchors)
        if char == "ป":
            glyph.contours += source("A", box=(480, 400, 550, 800))[name("A")].contours
    return font


def own_rules(chars):
    """In a convention of their own, for all scripts. They lift each mark by 20."""
    marks = [char for char in (VOWEL, TONE) if char in chars]
    classes = f"markClass [{' '.join(map(name, marks))}] <anchor 0 0> @above;"
    stack = f"feature mkmk {{ pos mark {name(VOWEL)} <anchor 0 190> mark @above; }} mkmk;"
    return f"""languagesystem DFLT dflt; {classes}
        feature kern {{ pos {name("ก")} {name("ก")} -33; }} kern;
        feature mark {{ pos base [{name("ก")} {name("ข")}] <anchor 600 20> mark @above; }} mark;
        {stack * (len(marks) == 2)}"""


def boxes(font, text, weight=None):
    (font := compiled(font)).set_variations({"wght": weight} if weight else {})
    found = []
    for glyph, x, y in shaped(font, text):
        font.draw_glyph_with_pen(glyph, pen := BoundsPen(None))
        found.append([value + by for value, by in zip(pen.bounds, (x, y, x, y), strict=True)])
    return found


def assert_attached(font):
    for letter in "กป":
        _, vowel, tone = boxes(font, letter + VOWEL + TONE)
        _, alone = boxes(font, letter + TONE)
        assert 500 < vowel[1] < 620 and 500 < alone[1] < 620
        assert vowel[3] < tone[1] < vowel[3] + 100
        right = (500, 560) if letter == "ก" else (380, 480)  # clear of the ascender
        assert all(right[0] < mark[2] < right[1] for mark in (vowel, tone, alone))
    assert -320 < boxes(font, "ฎ" + LOW)[1][3] < -200


def added(old, new):
    graft(old, {name(char): thai(char, char)[name(char)] for char in new}, "", "glyf" not in old)
    return old


@pytest.mark.parametrize("rules", [False, True])
@pytest.mark.parametrize("new", ["ป" + TONE + LOW, "ปฎ" + VOWEL, "ปฎ"])
@pytest.mark.parametrize("route", ["compiled", "source", "by way of a UFO"])
def test_new_and_own_glyphs_attach_to_each_other(tmp_path, route, new, rules):
    own = "".join(char for char in ALL if char not in new)
    font = thai(ALL, new) if route == "source" else thai(own)
    font.features.text = own_rules(own) if rules else ""
    if route == "source":
        made, _ = built(font, tmp_path)
    else:
        ufo2ft.compileOTF(font, optimizeCFF=0).save(path := tmp_path / "Own.otf")
        if route == "compiled":
            made = added(TTFont(path), new)
        else:
            made, _ = built(extract(TTFont(path), {g.name: g for g in thai(new, new)}), tmp_path)
    assert_attached(made)
    assert made["OS/2"].usWinAscent >= boxes(made, "ก" + VOWEL + TONE)[2][3]
    if rules:
        assert boxes(made, "กก")[1][0] == 650 - 33
        assert boxes(made, "ข" + (VOWEL if VOWEL in own else TONE))[1][1] == 590


def test_a_tone_mark_that_is_drawn_high_is_lowered_only_onto_a_new_letter():
    font = thai(ALL.replace("ป", ""))
    font[name(TONE)].move((0, 200))
    made = added(ufo2ft.compileTTF(font), "ป")
    heights = [boxes(made, text)[-1][1] for text in ("ป" + TONE, "ป" + VOWEL + TONE, "ก" + TONE)]
    assert heights == [575, 770, 770]


def test_a_font_that_stacks_by_context_keeps_its_own_way():
    font = thai(ALL.replace("ป", ""))
    font.features.text = f"feature mkmk {{ pos {name(VOWEL)} {name(TONE)}' <0 222 0 0>; }} mkmk;"
    made = added(ufo2ft.compileTTF(font), "ป")
    assert [boxes(made, letter + VOWEL + TONE)[2][1] for letter in "กป"] == [792, 792]


def test_a_new_mark_stacks_on_an_alternate():
    font = thai("กขปฎ" + VOWEL)
    font.addGlyph(narrow := font[name(VOWEL)].copy("narrow"))
    narrow.unicodes = []
    narrow.move((-130, 0))
    font.features.text = f"feature ccmp {{ sub {name('ป')} {name(VOWEL)}' by narrow; }} ccmp;"
    assert_attached(added(ufo2ft.compileTTF(font), TONE + LOW))


def test_glyph_classes_that_do_not_list_the_new_marks(tmp_path):
    font = thai(ALL, ALL)
    font.lib["public.openTypeCategories"] = {name("ก"): "base", name(VOWEL): "mark"}
    assert_attached(built(font, tmp_path)[0])


def test_attachments_vary_with_the_masters(tmp_path):
    masters = {(weight, 0): thai(ALL, "ปฎ" + TONE) for weight in (400, 900)}
    for (weight, _), font in masters.items():
        font.features.text = own_rules(VOWEL).replace("kern {", "kern {\n# Automatic Code\n")
        font.kerning[name("ข"), name("ข")] = -weight // 10
    masters[900, 0][name(VOWEL)].move((0, 60))
    masters[900, 0][name("ป")].anchors[0].x -= 70
    made, _ = built(designspace(tmp_path, masters), tmp_path)
    assert_attached(made)
    assert boxes(made, "ป" + TONE, 900)[1][2] == 350
    assert boxes(made, "ขข", 900)[1][0] == 650 - 90
    thin, black = (boxes(made, "ก" + VOWEL + TONE, weight)[2][1] for weight in (400, 900))
    assert black - thin == 60

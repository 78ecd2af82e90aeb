"""`remove` leaves a font that compiles."""

import glyphsLib
import pytest
import ufo2ft
from fontTools.designspaceLib import DesignSpaceDocument
from ufoLib2 import Font

from glyphfill.commands import review
from glyphfill.state.provenance import State
from tests.helpers.fonts import compiled
from tests.helpers.stores import KINDS, changing, converted, fill_made_up, name, opened, survey_of


@pytest.mark.parametrize("kind", KINDS)
def test_a_glyph_that_the_font_names_stays_as_a_placeholder(ufo, kind):
    (ufo.parent / "more.fea").write_text("feature ss02 { sub \\uni6850 by uni6C5F; } ss02;")
    fill_made_up(ufo, "丁丂七桐好叮")
    with changing(ufo) as font:
        font.features.text = (
            "include(more.fea); feature ss01 { sub [uni4E01 - uni4E03] by uni6C5F; } ss01;"
        )
        font.kerning[name("好"), name("江")] = -10
    path = converted(ufo, kind)
    with opened(path, kind) as both:
        assert len(review.remove(*both, None).changed) == 6
    font = survey_of(path, kind)
    assert {c for c, slot in font.slots.items() if slot.state is State.MISSING} == set("丁丂七桐好")
    if kind == ".designspace":
        assert "GSUB" in compiled(path)
    else:
        master = (
            glyphsLib.to_ufos(glyphsLib.load(str(path)))[0] if "glyphs" in kind else Font.open(path)
        )
        assert "GSUB" in ufo2ft.compileTTF(master, feaIncludeDir=ufo.parent)


def test_a_designspace_s_rules_and_sparse_layers_hold_their_glyphs(ufo):
    fill_made_up(path := converted(ufo, ".designspace"), "清桐好")
    with changing(ufo) as font:
        font.newLayer("middle").addGlyph(font[name("桐")].copy())
    document = DesignSpaceDocument.fromfile(path)
    document.addSourceDescriptor(path=str(ufo), layerName="middle", location={"Weight": 1.5})
    heavy = [[{"name": "Weight", "minimum": 1.5, "maximum": 2}]]
    document.addRuleDescriptor(conditionSets=heavy, subs=[(name("江"), name("清"))])
    document.write(path)
    with opened(path) as both:
        done = review.remove(*both, None)
    assert (set(done.changed), [skip.char for skip in done.skipped]) == (set("清好"), ["桐"])
    font = compiled(path)
    assert [name(c) in font.getGlyphOrder() for c in "清桐好"] == [True, True, False]

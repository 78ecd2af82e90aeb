"""Turn a compiled font and its new glyphs into a UFO."""

import io
import re
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout

from extractor.formats.opentype import extractFontFromOpenType
from fontTools.ttLib import TTFont
from ufoLib2 import Font
from ufoLib2.objects import Glyph

from glyphfill.building.binary import saved
from glyphfill.fonts.glyph_order import with_new


def extract(font: TTFont, glyphs: Mapping[str, Glyph]) -> Font:
    """With as much of the font as ufo-extractor reads."""
    with redirect_stdout(sys.stderr):  # it prints what it skips, which would spoil --json
        extractFontFromOpenType(io.BytesIO(saved(font, ".ttf")), ufo := Font())
    # It writes `aalt` with statements that no compiler allows there. That only lists alternates
    # which other features give.
    ufo.features.text = re.sub(r"(?ms)^feature aalt \{.*?^\} aalt;\n?", "", ufo.features.text)
    codes = {code for glyph in glyphs.values() for code in glyph.unicodes}
    for glyph in ufo:
        glyph.unicodes = sorted(set(glyph.unicodes) - codes)
    for name, glyph in glyphs.items():
        ufo[name] = glyph
    chars = {str(glyph.name): chr(glyph.unicodes[0]) for glyph in ufo if glyph.unicodes}
    ufo.glyphOrder = with_new(ufo.glyphOrder, list(glyphs.keys() - set(ufo.glyphOrder)), chars)
    return ufo

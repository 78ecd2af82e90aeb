"""Cut a finished font down to a UFO of a few glyphs, as if a designer had only got that far."""

from importlib.resources import files

from fontTools.misc.transform import Identity, Transform
from fontTools.pens.roundingPen import RoundingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont
from ufoLib2 import Font


def noto_serif() -> TTFont:
    """Noto Serif SC. The model was trained on neither it nor its relatives."""
    return TTFont(str(files("pylopdf_fonts_zh_cn") / "NotoSerifSC-Regular.otf"))


def cut(font: TTFont, chars: str, move: Transform = Identity, weight: int | None = None) -> Font:
    glyphs = font.getGlyphSet(location={"wght": weight} if weight else None)
    names, ufo = font.getBestCmap(), Font()
    ufo.info.familyName, ufo.info.styleName = "Glyphfill Demo", "Regular"
    ufo.info.unitsPerEm = round(font["head"].unitsPerEm * move.yy)
    for char in chars:
        source, glyph = glyphs[names[ord(char)]], ufo.newGlyph(f"uni{ord(char):04X}")
        source.draw(TransformPen(RoundingPen(glyph.getPen()), move))
        glyph.unicodes, glyph.width = [ord(char)], round(source.width * move.xx)
    return ufo

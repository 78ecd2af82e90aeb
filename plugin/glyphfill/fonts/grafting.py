"""Add glyphs to a compiled font. Its own glyphs, hints, names and layout stay as they are."""

from collections.abc import Iterable
from statistics import mode
from typing import Any

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.reverseContourPen import ReverseContourPen
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable
from pathops import Path as Ink
from pathops import PathOpsError
from ufoLib2.objects import Glyph

_ERROR_EM = 0.001
_PER_GLYPH = ("glyf", "CFF ", "hmtx", "vmtx", "VORG", "post", "cmap", "GDEF", "GSUB", "GPOS")
_OUTDATED = ("DSIG", "hdmx", "LTSH")
_OF_OUTLINES = ("glyf", "loca", "fpgm", "prep", "cvt ", "VDMX", "CFF ", "VORG")


def graft(font: TTFont, glyphs: Iterable[Glyph], truetype: bool) -> None:
    for tag in filter(font.has_key, _PER_GLYPH):
        font[tag]  # read while the glyph order is still the file's
    _drop(font, _OUTDATED)
    if truetype != ("glyf" in font):
        _convert(font, truetype)
    order, codes = list(font.getGlyphOrder()), dict[int, str]()
    known, charstrings = set(order), None if truetype else _Charstrings(font)
    for glyph in glyphs:
        name = str(glyph.name)
        if charstrings is None:
            drawn = font["glyf"].glyphs[name] = _quadratic(font, _merged(glyph))
            drawn.recalcBounds(font["glyf"])
            left, top = drawn.xMin, drawn.yMax
        else:
            name = charstrings.add(glyph)
            left, _, _, top = map(round, glyph.getBounds() or (0, 0, 0, 0))
        order += [] if name in known else [name]
        font["hmtx"][name] = round(glyph.width), left
        if "vmtx" in font:
            origin = round(glyph.verticalOrigin or font["hhea"].ascent)
            font["vmtx"][name] = round(glyph.height or font["head"].unitsPerEm), origin - top
            if "VORG" in font:
                font["VORG"][name] = origin
        codes |= dict.fromkeys(glyph.unicodes, name)
    font.setGlyphOrder(order)
    _encode(font, codes)


def _drop(font: TTFont, tags: Iterable[str]) -> None:
    for tag in filter(font.has_key, tags):
        del font[tag]


def _merged(glyph: Glyph) -> Any:
    """Without overlaps, which some renderers show as seams."""
    glyph.draw((ink := Ink()).getPen())
    try:
        ink.simplify(clockwise=False)
    except PathOpsError:
        return glyph
    return ink


def _quadratic(font: TTFont, outline: Any) -> Any:
    pen = TTGlyphPen(None)
    outline.draw(Cu2QuPen(pen, _ERROR_EM * font["head"].unitsPerEm, reverse_direction=True))
    return pen.glyph()


class _Charstrings:
    def __init__(self, font: TTFont) -> None:
        self.top = top = font["CFF "].cff.topDictIndex[0]
        self.keyed, top.charset = hasattr(top, "ROS"), list(top.charset)
        if self.keyed:
            # The commonest font dictionary is the ideographs'.
            self.usual = mode(top.FDSelect.gidArray)
            top.CIDCount = max(top.CIDCount, *(int(name[3:]) + 1 for name in top.charset[1:]))

    def add(self, glyph: Glyph) -> str:
        """Returns its name in the font."""
        top, strings, name = self.top, self.top.CharStrings, str(glyph.name)
        if name not in strings:
            if self.keyed:
                name, top.CIDCount = f"cid{top.CIDCount:05}", top.CIDCount + 1
                top.FDSelect.append(self.usual)
            top.charset.append(name)
            if strings.charStringsAreIndexed:
                strings.charStrings[name] = len(strings.charStringsIndex)
                strings.charStringsIndex.append(None)
        private = (
            top.FDArray[top.FDSelect[strings.charStrings[name]]] if self.keyed else top
        ).Private
        _merged(glyph).draw(pen := T2CharStringPen(glyph.width - private.nominalWidthX, None))
        strings[name] = pen.getCharString(private, top.GlobalSubrs)
        return name


def _convert(font: TTFont, truetype: bool) -> None:
    """Between TrueType and CFF outlines. Hints do not survive that."""
    glyphs, outlines = font.getGlyphSet(), {}
    for name in font.getGlyphOrder():
        glyphs[name].draw(flat := DecomposingRecordingPen(glyphs))
        if truetype:
            outlines[name] = _quadratic(font, flat)
        else:
            pen = T2CharStringPen(glyphs[name].width, None)
            flat.replay(ReverseContourPen(pen))
            outlines[name] = pen.getCharString()
    _drop(font, _OF_OUTLINES)
    font.sfntVersion = "\0\1\0\0" if truetype else "OTTO"
    builder = FontBuilder(font=font)
    builder.isTTF = truetype
    if truetype:
        builder.setupGlyf(outlines)
        for name, outline in outlines.items():
            font["hmtx"][name] = font["hmtx"][name][0], getattr(outline, "xMin", 0)
    else:
        builder.setupCFF(font["name"].getDebugName(6) or "Font", {}, outlines, {})
    builder.setupMaxp()
    font["post"].formatType = 3.0


def _encode(font: TTFont, codes: dict[int, str]) -> None:
    cmap = font["cmap"]
    if max(codes, default=0) > 0xFFFF and not any(table.format == 12 for table in cmap.tables):
        wide = CmapSubtable.newSubtable(12)
        wide.platformID, wide.platEncID, wide.language = 3, 10, 0
        wide.cmap = dict(font.getBestCmap())
        cmap.tables.append(wide)
    for table in cmap.tables:
        if table.isUnicode() and table.format in (4, 12):
            table.cmap |= {
                c: name for c, name in codes.items() if c <= 0xFFFF or table.format == 12
            }
    if "OS/2" in font:
        os2, claimed = font["OS/2"], font["OS/2"].getUnicodeRanges()
        os2.setUnicodeRanges(claimed | os2.recalcUnicodeRanges(font))

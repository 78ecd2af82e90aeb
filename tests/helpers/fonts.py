"""Make fonts to fill, and change them as an editor would."""

import defcon
import glyphsLib
import ufo2ft
from fontTools.designspaceLib import DesignSpaceDocument
from fontTools.ufoLib.filenames import userNameToFileName
from glyphsLib.classes import GSGlyph, GSLayer
from ufoLib2 import Font

from demo.cutting import cut
from glyphfill.fonts.glyphs import plist_text
from glyphfill.fonts.opening import Source
from glyphfill.state.provenance import Result
from glyphfill.v1 import glyphfill_pb2 as pb
from tests.conftest import HAN, noto_sans

WEIGHTS = (100, 400, 900)


def write(folder, weights, text=HAN, font=None):
    document = DesignSpaceDocument()
    document.addAxisDescriptor(name="Weight", tag="wght", minimum=100, default=400, maximum=900)
    for weight in weights:
        cut(font or noto_sans(2), text, weight=weight).save(ufo := folder / f"W{weight}.ufo")
        document.addSourceDescriptor(path=str(ufo), location={"Weight": weight})
    document.write(path := folder / "Family.designspace")
    return path


def masters(family):
    return [Font.open(family.with_name(f"W{weight}.ufo")) for weight in WEIGHTS]


def compiled(family):
    document = DesignSpaceDocument.fromfile(family)
    document.loadSourceFonts(Font.open)
    return ufo2ft.compileVariableTTF(document)


def result(char):
    contour = pb.Contour(coordinates=[0, 0, 500, 0, 500, 500], types=[0, 0, 0])
    glyph = pb.Glyph(drawings=[pb.Drawing(contours=[contour], advance=1000)])
    return Result(char, glyph, "test", 0, "sc", [{}])


class surveyed:
    """A font at the start of a fill."""

    def __init__(self, path, output=None):
        (self.family,) = Source(path, output).families
        self.family.look()
        self.font = self.family.survey()
        self.family.store.begin()

    def insert(self, results):
        return self.family.insert(self.font, results)


def draw(path, name, code=None, sketch=True):
    """As an editor would."""
    font = defcon.Font(path)
    glyph = font[name] if name in font else font.newGlyph(name)
    glyph.unicode = code
    if sketch:
        pen = glyph.getPen()
        pen.moveTo((1, 2))
        pen.lineTo((3, 4))
        pen.endPath()
    font.save()


def glyphs_source(ufos, path, version=3, change=lambda font: None):
    font = glyphsLib.to_glyphs([Font.open(str(ufo)) for ufo in ufos])
    font.format_version = version
    font.glyphs.append(glyph := GSGlyph("qing-han"))
    glyph.unicode, glyph.color, glyph.note = "6E05", 9, 'a "note"; (with) {all}, = 注\nand more'
    for master in font.masters:
        glyph.layers.append(layer := GSLayer())
        layer.layerId = layer.associatedMasterId = master.id
        layer.userData["com.example"] = {"code": "0041"}
    change(font)
    text = glyphsLib.dumps(font)
    if path.suffix == ".glyphs":
        path.write_text(text, "utf-8")
        return path
    (path / "glyphs").mkdir(parents=True)
    (path / "fontinfo.plist").write_text(plist_text.changed(text, {"glyphs": None}), "utf-8")
    names = [glyph.name for glyph in font.glyphs]
    (path / "order.plist").write_text(plist_text.array(list(map(plist_text.dump, names))))
    for name, each in zip(names, plist_text.items(plist_text.entries(text)["glyphs"]), strict=True):
        (path / "glyphs" / userNameToFileName(name, suffix=".glyph")).write_text(each, "utf-8")
    return path

"""Small sources made of boxes, and the fonts that they build."""

from fontTools.designspaceLib import DesignSpaceDocument
from fontTools.ttLib import TTFont
from ufoLib2 import Font

from glyphfill.building.build import build


def name(char):
    return f"uni{ord(char):04X}"


def add(font, char, box=(100, -20, 900, 780), width=1000, **anchors):
    """An empty placeholder, if there is no box."""
    glyph = font.newGlyph(name(char))
    glyph.unicodes, glyph.width = [ord(char)], width
    if box:
        left, bottom, right, top = box
        (pen := glyph.getPen()).moveTo((left, bottom))
        for point in ((right, bottom), (right, top), (left, top)):
            pen.lineTo(point)
        pen.closePath()
    for label, (x, y) in anchors.items():
        glyph.appendAnchor({"name": label, "x": x, "y": y})
    return glyph


def source(chars="一二", **options):
    font = Font()
    for char in chars:
        add(font, char, **options)
    return font


def designspace(folder, masters, change=lambda document: None):
    """`masters` gives a font for each weight and italic. They share a file name."""
    document = DesignSpaceDocument()
    document.addAxisDescriptor(name="Weight", tag="wght", minimum=400, default=400, maximum=900)
    if italics := {italic for _, italic in masters} - {0}:
        document.addAxisDescriptor(name="Italic", tag="ital", values=[0, 1], default=0)
    for (weight, italic), font in masters.items():
        (home := folder / f"{weight}-{italic}").mkdir()
        font.save(path := home / "Master.ufo")
        location = {"Weight": weight} | ({"Italic": italic} if italics else {})
        document.addSourceDescriptor(path=str(path), location=location)
    change(document)
    document.write(path := folder / "Family.designspace")
    return path


def built(font, folder, suffix=".ttf"):
    """The compiled font and the report, from a font in memory or from a path."""
    if isinstance(font, Font):
        font.save(font := folder / "Source.ufo", overwrite=True)
    report = build(font, output := folder / f"Built{suffix}", force=False)
    return TTFont(output), report

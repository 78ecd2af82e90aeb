"""One font in each kind of store, filled with made-up glyphs so that no daemon is needed."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import fontParts.fontshell
from fontTools.designspaceLib import DesignSpaceDocument
from ufoLib2 import Font

from glyphfill.editors.dispatcher import EditorDispatcher
from glyphfill.editors.font_parts import FontParts
from glyphfill.fonts.editor.open_font import OpenFont
from glyphfill.fonts.family import Family
from glyphfill.fonts.opening import Source
from glyphfill.fonts.store import Master
from glyphfill.state.ledger import Ledger
from glyphfill.state.provenance import Result
from glyphfill.v1 import glyphfill_pb2 as pb
from tests.helpers.fonts import glyphs_source

KINDS = [".ufo", ".ufoz", ".designspace", ".glyphs", ".glyphspackage", "open"]
RELEASE = Path(__file__).parents[1] / "state" / "release_0_1"


def name(char):
    return f"uni{ord(char):04X}"


def made_up(char, font):
    """A frame with a curved side and a counter, which differs from character to character."""
    top = 700 + ord(char) % 97
    frame = [101, 3, 903, 3, 951, 203, 951, 501, 903, top, 101, top]
    contours = [
        pb.Contour(coordinates=frame, types=[0, 0, 2, 2, 0, 0]),
        pb.Contour(coordinates=[203, 101, 203, 603, 801, 603, 801, 101], types=[0] * 4),
    ]
    drawing = pb.Drawing(contours=contours, advance=1000, anchors=[pb.Anchor(name="top", y=top)])
    hashes = {f"{ord(c):04X}": font.hashes(c) for c in list(font.references)[:3]}
    used = [{code: each[n] for code, each in hashes.items()} for n in range(font.masters)]
    return Result(char, pb.Glyph(drawings=[drawing] * font.masters), "test", 0, "sc", used)


@contextmanager
def opened(path, kind=None):
    """Gives the family and its ledger."""
    if kind == "open":
        font = fontParts.fontshell.RFont(str(path))
        yield Family(OpenFont(EditorDispatcher(FontParts(font)), [Master("Regular")])), Ledger(path)
        font.save()
    else:
        source = Source(path)
        yield source.families[0], source.ledgers[0]


def fill_made_up(path, text, kind=None, confidences=None):
    with opened(path, kind) as (family, ledger):
        family.look()
        ledger.follow(family.store.font_data, font := family.survey())
        family.store.begin()
        results = {font.name_for(char): made_up(char, font) for char in text}
        for char, confidence in (confidences or {}).items():
            glyph = results[font.name_for(char)].glyph
            glyph.confidence, glyph.doubtful = confidence, confidence < 0.5
        assert family.insert(font, results) == results.keys()
        with ledger.editing() as notes:
            notes.land(text)


def survey_of(path, kind=None):
    with opened(path, kind) as (family, _):
        family.look()
        return family.survey()


def notes_of(path, kind=None):
    with opened(path, kind) as (family, ledger):
        family.look()
        ledger.follow(family.store.font_data, family.survey())
        return ledger.read()


def converted(ufo, kind):
    """The UFO as another kind of source, in the same folder."""
    path = ufo.with_name("Font" + kind)
    if kind == ".ufoz":
        Font.open(ufo).save(path, structure="zip")
    elif kind == ".designspace":
        document = DesignSpaceDocument()
        document.addAxisDescriptor(name="Weight", tag="wght", minimum=1, default=1, maximum=2)
        for weight, master in enumerate((ufo, shutil.copytree(ufo, ufo.with_name("Bold.ufo"))), 1):
            document.addSourceDescriptor(path=str(master), location={"Weight": weight})
        document.write(path)
    elif "glyphs" in kind:
        glyphs_source([ufo], path, change=lambda font: font.glyphs.__delitem__("qing-han"))
    else:
        return ufo
    return path


@contextmanager
def changing(ufo):
    yield (font := Font.open(ufo, lazy=False))
    font.save()


def scale(font, factor):
    """As a script gives a font a new units per em."""
    font.info.unitsPerEm = round(font.info.unitsPerEm * factor)
    for glyph in font:
        glyph.width = round(glyph.width * factor)
        for point in (*(point for contour in glyph for point in contour), *glyph.anchors):
            point.x, point.y = round(point.x * factor), round(point.y * factor)

"""Real fontshell objects, with the selection and undo that RoboFont adds."""

import plistlib
import sys

from common import Host, area, module
from fontParts.fontshell import RFont, RGlyph


class RoboFont(Host):
    def open(self, *paths):
        self.fonts, self.undos = [RFont(path) for path in paths], {}
        self.select("")
        host = self

        def prepare(glyph, title):
            host.prepared = glyph.naked().getDataForSerialization()

        def perform(glyph):
            host.undos[glyph.unicode] = host.prepared

        RGlyph.prepareUndo, RGlyph.performUndo = prepare, perform
        self.with_vanilla()
        module("mojo")
        module(
            "mojo.roboFont",
            AllFonts=lambda: self.fonts,
            CurrentFont=lambda: self.fonts[0] if self.fonts else None,
            CurrentGlyph=lambda: None,
        )
        module(
            "mojo.UI",
            AskString=lambda message, value="", title="": self.ask(message),
            Message=lambda message, informativeText="": self.alerts.append(informativeText),
        )

    def choose(self, title):
        bundle = self.installed / "glyphfill.roboFontExt"
        items = plistlib.loads((bundle / "info.plist").read_bytes())["addToMenu"]
        (item,) = [item for item in items if item["preferredName"] == title]
        self.run_script(bundle / "lib" / item["path"])

    def cancel(self):
        self.press()

    def find(self, char, master=0):
        font = self.fonts[master]
        return next((font[name] for name in font.getCharacterMapping().get(ord(char), ())), None)

    def select(self, chars):
        there = [char for char in chars if self.find(char) is not None]
        RFont.selectedGlyphNames = [self.find(char).name for char in there]
        RFont.templateSelectedGlyphNames = [f"uni{ord(c):04X}" for c in chars if c not in there]

    def glyph(self, char, master=0):
        if (glyph := self.find(char, master)) is None:
            return None
        contours = [[(p.x, p.y) for p in contour.points] for contour in glyph]
        return {
            "name": glyph.name,
            "contours": contours,
            "outward": area(contours) > 0,
            "width": glyph.width,
            "marked": glyph.markColor is not None,
            "note": (glyph.note or "").partition("org.glyphfill")[0].strip(),
            "anchors": sorted(anchor.name for anchor in glyph.anchors),
        }

    def move_point(self, char, contour, dx):
        self.find(char)[contour].points[0].moveBy((dx, 0))

    def move_left_part(self, char, edge, dx):
        for contour in self.find(char):
            if contour.bounds[2] < edge:
                contour.moveBy((dx, 0))

    def sketch(self, char):
        pen = self.find(char).getPen()
        pen.moveTo((1, 2))
        pen.lineTo((30, 40))
        pen.endPath()

    def write_note(self, char, text):
        self.find(char).note = text

    def delete(self, char):
        self.fonts[0].removeGlyph(self.find(char).name)

    def undo(self, char):
        self.find(char).naked().setDataFromSerialization(self.undos[ord(char)])

    def save(self):
        for font in self.fonts:
            font.save()

    def close(self):
        self.fonts.pop()


RoboFont(sys.argv[1]).serve()

"""The real FontForge under a real GLib loop. Only its menu and dialogs are stood in for."""

import ctypes
import sys

import fontforge
from common import Host, area

GLIB = ctypes.PyDLL("libglib-2.0.so.0", ctypes.RTLD_GLOBAL)


class FontForge(Host):
    def open(self, *paths):
        self.fonts, self.items = [fontforge.open(path) for path in paths], {}
        for font in self.fonts:
            font.encoding = "UnicodeFull"
        fontforge.registerMenuItem = lambda call, enable, data, *names: self.items.update(
            {names[-1]: (call, data)}
        )
        fontforge.askString = lambda title, question: self.ask(question)
        fontforge.postError = lambda title, text: self.alerts.append(text)
        fontforge.logWarning = self.said.append
        self.run_script(self.installed / "glyphfill_menu.py")

    def turn(self):
        GLIB.g_main_context_iteration(None, False)

    def choose(self, title):
        call, data = self.items[title]
        font = self.fonts[0] if self.fonts else None
        chosen = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(lambda _: call(data, font) or 0)
        GLIB.g_timeout_add_full(-100, 0, chosen, None, None)
        self.turn()

    def choose_without_a_loop(self, title):
        call, data = self.items[title]
        call(data, self.fonts[0])

    def find(self, char, master=0):
        return next((g for g in self.fonts[master].glyphs() if g.unicode == ord(char)), None)

    def select(self, chars):
        self.fonts[0].selection.none()
        for char in chars:
            self.fonts[0].selection.select(("more", "unicode"), ord(char))

    def glyph(self, char, master=0):
        if (glyph := self.find(char, master)) is None:
            return None
        contours = [[(p.x, p.y) for p in contour] for contour in glyph.foreground]
        return {
            "name": glyph.glyphname,
            "contours": [points[:1] + points[:0:-1] for points in contours],
            "outward": area(contours) < 0,
            "width": glyph.width,
            "marked": glyph.color >= 0,
            "note": glyph.comment.partition("org.glyphfill")[0].strip(),
            "anchors": sorted(anchor[0] for anchor in glyph.anchorPoints),
        }

    def move_point(self, char, contour, dx):
        layer = self.find(char).foreground
        layer[contour][0].x += dx
        self.find(char).foreground = layer

    def move_left_part(self, char, edge, dx):
        layer = self.find(char).foreground
        for contour in layer:
            if contour.boundingBox()[2] < edge:
                contour.transform((1, 0, 0, 1, dx, 0))
        self.find(char).foreground = layer

    def sketch(self, char):
        pen = self.find(char).glyphPen(replace=False)
        pen.moveTo((1, 2))
        pen.lineTo((30, 40))
        pen.endPath()

    def write_note(self, char, text):
        self.find(char).comment = f"{text}\n{self.find(char).comment}"

    def delete(self, char):
        self.fonts[0].removeGlyph(self.find(char))

    def undo(self, char):
        self.find(char).doUndoLayer(1)

    def save(self):
        self.fonts[0].save(self.fonts[0].sfd_path or str(self.installed / "Font.sfd"))

    def export(self, path):
        self.fonts[0].generate(path)

    def reopen(self):
        path = self.fonts[0].sfd_path
        self.close()
        self.fonts = [fontforge.open(path)]

    def make_quadratic_and_latin(self):
        self.fonts[0].is_quadratic, self.fonts[0].encoding = True, "ISO8859-1"

    def close(self):
        self.fonts.pop().close()


FontForge(sys.argv[1]).serve()

"""RoboFont: fontParts with a selection, undo and several open fonts."""

from __future__ import annotations

import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import defcon
from mojo.roboFont import AllFonts, CurrentFont, CurrentGlyph
from mojo.UI import AskString, Message

from .cocoa import Cocoa
from .font_parts import FontParts
from .menu import Menu

# defcon drops a glyph's representations whenever the glyph changes.
_STAMP = "org.glyphfill.stamp"
defcon.registerRepresentationFactory(defcon.Glyph, _STAMP, lambda _: uuid.uuid4().hex)


class RoboFont(FontParts):
    """The adapter for a font in RoboFont."""

    def fonts(self) -> list[Any]:
        return list(AllFonts())

    def stamp(self, name: str) -> str | None:
        glyphs = [layer[name] for layer in map(self._layer, self.masters) if name in layer]
        return " ".join(glyph.naked().getRepresentation(_STAMP) for glyph in glyphs) or None

    def selection(self) -> dict[str, bool]:
        font, found = self.font, {}
        names = [*font.selectedGlyphNames, *font.templateSelectedGlyphNames]
        if not names and (current := CurrentGlyph()) is not None:
            names = [current.name]
        for name in names:
            if name in font.defaultLayer:
                glyph = font.defaultLayer[name]
                empty = not len(glyph) and not glyph.components
                found.update({chr(code): empty for code in glyph.unicodes[:1]})
            elif code := re.fullmatch("uni([0-9A-F]{4})|u([1-3][0-9A-F]{4})", name):
                found[chr(int(code[1] or code[2], 16))] = True  # a template has only a name
        return found

    @contextmanager
    def undoable(self, glyph: Any) -> Iterator[None]:
        glyph.prepareUndo("glyphfill")
        try:
            yield
        finally:
            glyph.performUndo()


class _Ui(Cocoa):
    """The dialogs of RoboFont."""

    def ask(self, question: str) -> str | None:
        return AskString(question, title="glyphfill")

    def alert(self, text: str) -> None:
        Message("glyphfill", informativeText=text)

    def log(self, text: str) -> None:
        print(text)


MENU = Menu(RoboFont, _Ui)


def run(command: str) -> None:
    MENU.run(command, CurrentFont())

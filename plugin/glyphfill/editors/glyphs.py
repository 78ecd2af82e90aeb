"""The menu in Glyphs 3 and 4."""

from __future__ import annotations

from functools import partial

import GlyphsApp

from .cocoa import Cocoa
from .glyphs_app import GlyphsFont
from .menu import Menu


class _Ui(Cocoa):
    """The dialogs of Glyphs."""

    def ask(self, question: str) -> str | None:
        return GlyphsApp.AskString(question, title="glyphfill")

    def alert(self, text: str) -> None:
        GlyphsApp.Message(text, title="glyphfill")

    def log(self, text: str) -> None:
        GlyphsApp.Glyphs.showNotification("glyphfill", text)


MENU = Menu(partial(GlyphsFont, GlyphsApp), _Ui)


def run(command: str) -> None:
    MENU.run(command, GlyphsApp.Glyphs.font)

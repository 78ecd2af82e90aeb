"""The menu commands, which are the same in every editor."""

from __future__ import annotations

import re
from typing import Any, Callable

from .adapter import Adapter
from .session import Session, Ui

TITLES = {
    "fill": "Fill missing glyphs",
    "cancel": "Cancel filling",
    "review": "Review…",
    "accept": "Accept selected glyphs",
    "remove": "Remove selected generated glyphs",
    "vary": "Try another variant",
    "watch": "Watch on or off",
}
_WHICH = (
    "Paste the characters to fill, or name a set: gb2312, gbk, big5, jis, ksx1001, hangul,\n"
    "kana or thai. Leave this empty to fill the font's empty glyphs.\n"
    "Options may follow, such as --region tc or --engine ccfont."
)
_OURS = re.compile("[\u0e01-\u0e5b\u3041-\u30fe\u3400-\U0003fffd]")  # Thai, kana, and Han onwards


class Menu:
    """Sends each command to the session of its font."""

    def __init__(self, adapt: Callable[[Any], Adapter], ui: Callable[[], Ui]) -> None:
        self.adapt, self.ui = adapt, ui
        self.sessions: list[tuple[Any, Session]] = []

    def run(self, name: str, font: Any) -> None:
        if font is None:
            self.ui().alert("Open a font first.")
            return
        session = self._session(font)
        if name == "cancel":
            session.cancel()
        elif name == "watch" and session.watching:
            session.command("unwatch")
        elif name == "watch" and not session.ui.has_timer():
            session.ui.alert(
                "This editor cannot work in the background, so watching would freeze it. "
                "Use Fill missing glyphs, or run `glyphfill watch` on the font as a UFO."
            )
        elif name == "review" and not session.ui.has_timer():
            session.ui.alert(
                "This editor cannot work in the background, so a review would freeze it. "
                "Run `glyphfill review` on the font as a UFO."
            )
        elif name == "review":
            session.command(name)
        elif name in ("fill", "watch"):
            self._fill(name, session)
        elif selected := "".join(c for c, empty in session.font.selection().items() if not empty):
            session.command(name, text=selected)
        else:
            session.ui.alert("Select some generated glyphs first.")

    def _fill(self, name: str, session: Session) -> None:
        selection = session.font.selection() if name == "fill" else {}
        empty = "".join(c for c, empty in selection.items() if empty and _OURS.match(c))
        if (text := empty or session.ui.ask(_WHICH)) is not None:
            session.command(name, text=str(text))

    def _session(self, font: Any) -> Session:
        for _, session in self.sessions:
            if not session.font.is_open():
                session.close()
        self.sessions = [each for each in self.sessions if each[1].font.is_open()]
        for known, session in self.sessions:
            if known == font:
                return session
        self.sessions.append((font, Session(self.adapt(font), self.ui())))
        return self.sessions[-1][1]

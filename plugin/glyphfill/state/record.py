"""The designer's decisions about a font, which are kept in the font itself.

A record is a set of pages. Each page holds the decisions of one moment, has a name of its own, and
never changes. So two copies of a record are merged by taking the pages of both, which git can do
without a conflict. For each kind and key, the page whose name sorts last decides.
"""

import json
import re
import secrets
import time
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Protocol

from glyphfill.contract import stored

FORMAT = 1
_NAME = re.compile(r"[0-9]{13}-[0-9a-f]{8}")  # a time in ms, its writer's two digits, and chance

Pages = Mapping[str, str]  # texts by name
Decisions = dict[str, dict[str, Any]]  # by kind and key. None takes an earlier decision back.


class HoldsRecord(Protocol):
    """A font."""

    def pages(self) -> Pages: ...

    def add_pages(self, pages: Pages) -> None: ...


class Record:
    """What its pages come to. Kinds and formats that this release does not know are carried on."""

    def __init__(self, *copies: Pages) -> None:
        self.pages = {name: text for copy in copies for name, text in sound(copy).items()}
        self._decided: Decisions = {}
        self._unwritten: Decisions = {}
        for name in sorted(self.pages):
            for kind, entries in (_parsed(self.pages[name]) or {}).items():
                for key, value in entries.items():
                    self._take(kind, key, value)

    def _take(self, kind: str, key: str, value: Any) -> None:
        entries = self._decided.setdefault(kind, {})
        entries.pop(key, None)
        if value is not None:
            entries[key] = value

    def get(self, kind: str) -> Mapping[str, Any]:
        """The latest comes last."""
        return self._decided.get(kind, {})

    def put(self, kind: str, key: str, value: Any) -> None:
        if value is not None or key in self.get(kind):
            self._take(kind, key, value)
            self._unwritten.setdefault(kind, {})[key] = value

    def finish_page(self, writer: str) -> Pages:
        """Returns the new page, if any. It sorts last, even if someone's clock is wrong."""
        if not self._unwritten:
            return {}
        last = int(max(self.pages, default="0-").partition("-")[0])
        moment = max(time.time_ns() // 1_000_000, last + 1)
        page = {f"{moment:013}-{writer[:2]}{secrets.token_hex(3)}": spelled(self._unwritten)}
        self.pages |= page
        self._unwritten = {}
        return page


def spelled(decisions: Decisions) -> str:
    """One line of ASCII that is safe in XML, as FontForge does not escape a font's comment."""
    text = json.dumps({"format": FORMAT, "decisions": decisions}, separators=(",", ":"))
    return text.replace("&", "\\u0026").replace("<", "\\u003c")


def sound(pages: Pages) -> dict[str, str]:
    """Without damaged pages, which the other copy of the record may then replace."""
    return {
        name: text.strip()
        for name, text in pages.items()
        if _NAME.fullmatch(name) and _parsed(text) is not None
    }


@lru_cache(1 << 16)
def _parsed(text: str) -> Decisions | None:
    page = stored.loads(text)
    if stored.fits(page, {"format": int}) and page["format"] > FORMAT:
        return {}
    return page["decisions"] if stored.fits(page, {"decisions": {str: dict}}) else None

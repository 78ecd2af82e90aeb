"""What an open font holds beside its glyphs."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

from glyphfill.fonts.mentions import strings_in, with_includes
from glyphfill.fonts.store import USUAL_EM
from glyphfill.fonts.ufo.data import page_files
from glyphfill.state.record import Pages

# Calls a method of `editors.dispatcher.EditorDispatcher`, in this process or in the editor's.
Call = Callable[..., Any]


class OpenFontData:
    """New pages reach the disk when the designer saves."""

    def __init__(self, call: Call, in_rules: Collection[str]) -> None:
        self.call, self.in_rules = call, in_rules

    def _path(self) -> Path | None:
        return Path(path) if (path := self.call("describe")["path"]) else None

    def ems(self) -> list[float]:
        return [em or USUAL_EM for em in self.call("ems")]

    def pages(self) -> Pages:
        """FontForge opens a UFO without its data folder."""
        path = self._path()
        return {**(page_files(path) if path else {}), **self.call("pages")}

    def add_pages(self, pages: Pages) -> None:
        self.call("add_pages", dict(pages))

    def mentions(self) -> Iterator[str]:
        yield from self.in_rules
        texts, path = strings_in(self.call("mentions")), self._path()
        yield from with_includes(texts, path.parent) if path else texts

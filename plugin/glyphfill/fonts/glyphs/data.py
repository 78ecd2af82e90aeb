"""What a Glyphs source holds beside its glyphs. The record is in the font's user data."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from glyphfill.editors.adapter import FONT_RECORD, NAME_NO_GLYPHS, grouped, ungrouped
from glyphfill.fonts.glyphs import plist_text as plist
from glyphfill.fonts.location import FontLocation, reading, stage, swap
from glyphfill.fonts.mentions import strings_in, with_includes
from glyphfill.fonts.store import USUAL_EM
from glyphfill.state.record import Pages

_NOT_COMPILED = {"glyphs", "fontinfo.plist", "order.plist", "UIState.plist"}


class GlyphsData:
    """Of a .glyphs file or a .glyphspackage, as its store last read it."""

    def __init__(
        self, place: FontLocation, info: Callable[[], str], layered: Callable[[], Iterable[str]]
    ) -> None:
        """`layered` gives the texts of the glyphs that have intermediate or alternate layers."""
        self.place, self.info, self.layered = place, info, layered
        self._loaded: tuple[str, dict[str, Any]] = "", {}

    def _font(self) -> dict[str, Any]:
        if (text := self.info()) != self._loaded[0]:
            self._loaded = text, plist.load(text, numbers=False)
        return self._loaded[1]

    def ems(self) -> list[float]:
        with reading(self.place.path):
            font = self._font()
            return [float(font.get("unitsPerEm", USUAL_EM))] * len(font["fontMaster"])

    def pages(self) -> Pages:
        data = self._font().get("userData")
        return ungrouped(data.get(FONT_RECORD) if isinstance(data, dict) else None)

    def add_pages(self, pages: Pages) -> None:
        path = self.place.path
        file = path / "fontinfo.plist" if path.is_dir() else path
        with reading(file):
            before = file.read_bytes()
            after = _with_pages(before.decode(), pages).encode()
        with self.place.staging() as staging:
            if not swap(stage(staging / "font", after, file), file, before):
                raise self.place.unsettled()

    def mentions(self) -> Iterator[str]:
        yield from with_includes(strings_in(_compiled(self._font())), self.place.source.parent)
        yield from self.layered()  # such a layer may have components that the masters lack
        root = self.place.path
        with reading(root):  # from format 4 on, a package keeps kerning and features apart
            apart = [p for p in root.glob("*") if p.name not in _NOT_COMPILED and root.is_dir()]
            files = [file for p in apart for file in (p, *p.rglob("*")) if file.is_file()]
            texts = [file.read_text("utf-8-sig", "replace") for file in files]
        yield from with_includes(texts, self.place.source.parent)


def _compiled(value: Any) -> Any:
    """Without the lists that may name a glyph that the font lacks."""
    if isinstance(value, list):
        return list(map(_compiled, value))
    if not isinstance(value, dict):
        return value
    if str(value.get("name")) in NAME_NO_GLYPHS:  # a custom parameter
        return None
    return {key: _compiled(each) for key, each in value.items() if key not in NAME_NO_GLYPHS}


def _with_pages(text: str, pages: Pages) -> str:
    """All else keeps its bytes."""
    newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    found = plist.entries(text.removeprefix("\ufeff"))
    old = found.get("userData", "{}").replace(newline, "\n")
    present = ungrouped(plist.load(old, numbers=False).get(FONT_RECORD))
    record = plist.quoted(grouped({**present, **pages}))
    new = plist.changed(old, {f'"{FONT_RECORD}"': None, FONT_RECORD: record}).replace("\n", newline)
    if "userData" in found:
        head, _, tail = text.rpartition(found["userData"])
        return head + new + tail
    at = text.rfind("versionMajor" if "versionMajor" in found else "}")  # where Glyphs puts it
    return f"{text[:at]}userData = {new};{newline}{text[at:]}"

"""What a UFO holds beside its glyphs."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from fontTools.misc import plistlib

from glyphfill.contract import stored
from glyphfill.contract.renaming import rename
from glyphfill.editors.adapter import FONT_RECORD, NAME_NO_GLYPHS, pages_in_note
from glyphfill.fonts.location import FontLocation, reading, stage
from glyphfill.fonts.mentions import strings_in, with_includes
from glyphfill.fonts.store import USUAL_EM
from glyphfill.state.record import Pages

PAGES = f"data/{FONT_RECORD}"


class UfoData(ABC):
    """Of one master or several. The record is read from all, and written to the default one."""

    def __init__(self, places: Sequence[FontLocation], in_rules: Collection[str] = ()) -> None:
        self.places, self.in_rules = places, in_rules

    @abstractmethod
    def _bytes(self, place: FontLocation, file: str) -> bytes | None: ...

    @abstractmethod
    def _page_files(self, place: FontLocation) -> Pages: ...

    @abstractmethod
    def add_pages(self, pages: Pages) -> None: ...

    def _plist(self, place: FontLocation, file: str) -> dict[str, Any]:
        with reading(place.path / file):
            data = self._bytes(place, file)
            return {} if data is None else dict(plistlib.loads(data))

    def ems(self) -> list[float]:
        found = (self._plist(place, "fontinfo.plist").get("unitsPerEm") for place in self.places)
        return [em if em and stored.fits(em, float) else USUAL_EM for em in found]

    def pages(self) -> Pages:
        found: dict[str, str] = {}
        for place in self.places:
            # FontForge keeps them in the font's comment, which it exports as the note.
            found |= pages_in_note(str(self._plist(place, "fontinfo.plist").get("note", "")))
            found |= self._page_files(place)
        return found

    def mentions(self) -> Iterator[str]:
        yield from self.in_rules
        for place in self.places:
            with reading(place.path / "features.fea"):
                features = (self._bytes(place, "features.fea") or b"").decode(
                    "utf-8-sig", "replace"
                )
            yield from with_includes([features], place.source.parent)
            lib = self._plist(place, "lib.plist")
            yield from strings_in([lib[key] for key in lib.keys() - NAME_NO_GLYPHS])
            yield from strings_in(
                [self._plist(place, f) for f in ("groups.plist", "kerning.plist")]
            )


class UfoFolderData(UfoData):
    """Each page is a file, so no other file of the font is written."""

    def _bytes(self, place: FontLocation, file: str) -> bytes | None:
        return (place.path / file).read_bytes() if (place.path / file).exists() else None

    def _page_files(self, place: FontLocation) -> Pages:
        return page_files(place.path)

    def add_pages(self, pages: Pages) -> None:
        place = self.places[0]
        with place.staging() as staging:
            for name, text in pages.items():
                staged = stage(staging / name, f"{text}\n".encode(), place.path / "metainfo.plist")
                # Not with `parents`, as an editor may be replacing the font's folder.
                for folder in (place.path / "data", place.path / PAGES):
                    folder.mkdir(exist_ok=True)
                rename(staged, place.path / PAGES / f"{name}.json")


def page_files(ufo: Path) -> Pages:
    with reading(ufo / PAGES):
        files = filter(Path.is_file, (ufo / PAGES).glob("*.json"))
        return {file.stem: file.read_text("utf-8-sig", "replace") for file in files}

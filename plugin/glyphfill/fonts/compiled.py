"""A compiled font as the font to fill. New glyphs are held in memory until it is written out."""

import io
from collections import defaultdict
from collections.abc import Iterator, Mapping

from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.ttLib import TTCollection, TTFont
from ufoLib2.objects import Glyph

from glyphfill.contract.charsets import script_of
from glyphfill.contract.errors import FontError, InputError
from glyphfill.fonts.glyph_order import Reorder
from glyphfill.fonts.location import FontLocation, reading
from glyphfill.fonts.store import Edit, Master, Touched, edited
from glyphfill.state.record import Pages
from glyphfill.state.survey import new_name

_COLLECTION = b"ttcf"
_OTHER_INK = ("COLR", "SVG ", "sbix", "CBDT", "EBDT")  # tables that draw glyphs with no outline


class _CompiledData:
    """A compiled font has no place for a record, and no glyph is removed from one."""

    def __init__(self, em: float) -> None:
        self.em = em

    def ems(self) -> list[float]:
        return [self.em]

    def pages(self) -> Pages:
        return {}

    def add_pages(self, pages: Pages) -> None:
        pass

    def mentions(self) -> list[str]:
        return []


class Compiled(Mapping[str, Glyph]):
    """A store of one master. `face` counts from 0, in a collection."""

    sparse = ()

    def __init__(self, place: FontLocation, face: int | None = None) -> None:
        self.place, self.masters, self.layers = place, [Master(place.source.name)], [self]
        self.filled: dict[str, Glyph] = {}
        self.empty: set[str] = set()  # the names of encoded glyphs that were read, and had no ink
        self.codes: dict[str, list[int]] = defaultdict(list)
        with reading(place.source):
            self.data = place.source.read_bytes()
            self.face = self._chosen(face)
            self.font = self.reopened()
            if "fvar" in self.font:
                raise FontError(
                    f"{place.source} is a variable font. Fill its source, or a static instance."
                )
            self.glyphs = self.font.getGlyphSet()
            self.names = dict.fromkeys(self.font.getGlyphOrder())
            for code, name in sorted((self.font.getBestCmap() or {}).items()):
                self.codes[name].append(code)
            self.codes.pop(".notdef", None)
            # Fonts save room by mapping all that they lack to one blank. Each needs its own.
            for name in [name for name, codes in self.codes.items() if len(codes) > 1]:
                if not self[name].contours:
                    for code in self.codes.pop(name):
                        self.names[own := new_name(chr(code), self.names)] = None
                        self.codes[own] = [code]
        self.changed = set(self.names)
        self.font_data = _CompiledData(self.font["head"].unitsPerEm)

    def _chosen(self, face: int | None) -> int:
        file = io.BytesIO(self.data)
        faces = TTCollection(file).fonts if self.data.startswith(_COLLECTION) else [TTFont(file)]
        if face in range(len(faces)) or (face is None and len(faces) == 1):
            return face or 0
        names = ", ".join(f"{n} ({font['name'].getBestFullName()})" for n, font in enumerate(faces))
        cause = "holds several faces" if face is None else f"has no face {face}"
        raise InputError(f"{self.place.source} {cause}. Choose with --face from {names}.")

    def reopened(self) -> TTFont:
        """The font as it was read, for a caller to change."""
        return TTFont(io.BytesIO(self.data), fontNumber=self.face)

    def placeholders(self) -> str:
        """The Han, Hangul, kana and Thai characters that the font maps to an empty glyph."""
        if any(map(self.font.has_key, _OTHER_INK)):
            return ""
        return "".join(
            chr(code)
            for name in self.empty - self.filled.keys()
            for code in self.codes[name]
            if script_of(chr(code))
        )

    def __getitem__(self, name: str) -> Glyph:
        if name in self.filled:
            return self.filled[name]
        if name not in self.names:
            raise KeyError(name)
        glyph = Glyph(name, unicodes=list(self.codes.get(name, ())))
        if glyph.unicodes and name in self.glyphs:
            with reading(self.place.source / name):
                self.glyphs[name].draw(pen := DecomposingRecordingPen(self.glyphs))
                pen.replay(glyph.getPen())
                glyph.width = self.glyphs[name].width
                if "vmtx" in self.font and (bounds := glyph.getBounds()):
                    glyph.height, bearing = self.font["vmtx"][name]
                    glyph.verticalOrigin = round(bounds.yMax + bearing)
        if glyph.unicodes and not glyph.contours:
            self.empty.add(name)
        return glyph

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def look(self, touched: Touched) -> set[str]:
        changed, self.changed = self.changed, set()
        return changed

    def begin(self) -> None:
        pass

    def edit(self, edits: Mapping[str, Edit]) -> set[str]:
        done = set()
        for name, edit in edits.items():
            if (after := edited([self.get(name)], edit)) and after[0] is not None:
                self.filled[name], self.names[name] = after[0], None
                done.add(name)
        self.changed |= done
        return done

    def order(self) -> list[str]:
        return []

    def reorder(self, change: Reorder) -> None:
        """New glyphs go to the end, because the font's tables know its own by number."""

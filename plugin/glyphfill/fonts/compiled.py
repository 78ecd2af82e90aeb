"""A .ttf or .otf as the font to fill. New glyphs are held in memory until it is written out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.ttLib import TTFont
from ufoLib2.objects import Glyph

from glyphfill.contract.errors import FontError, LimitError
from glyphfill.fonts.location import FontLocation, reading
from glyphfill.fonts.store import Edit, Master, Touched, edited
from glyphfill.state.survey import new_name

_MOST_GLYPHS = 65_535


class Compiled(Mapping[str, Glyph]):
    sparse = ()

    def __init__(self, place: FontLocation) -> None:
        self.place, self.masters, self.layers = place, [Master(place.source.name)], [self]
        self.filled: dict[str, Glyph] = {}
        self.codes: dict[str, list[int]] = defaultdict(list)
        with reading(place.source):
            self.font = TTFont(place.source)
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
        return glyph

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def look(self, touched: Touched) -> set[str]:
        changed, self.changed = self.changed, set()
        return changed

    def begin(self) -> None:
        self.place.sweep()
        with self.place.staging():  # find out now, and not in an hour, that it cannot be written
            pass

    def edit(self, edits: Mapping[str, Edit]) -> set[str]:
        added = sum(name not in self.glyphs for name in self.filled.keys() | edits.keys())
        if len(self.glyphs) + added > _MOST_GLYPHS:
            raise LimitError(
                f"A compiled font holds at most {_MOST_GLYPHS:,} glyphs. Ask for fewer characters."
            )
        done = set()
        for name, edit in edits.items():
            if (after := edited([self.get(name)], edit)) and after[0] is not None:
                self.filled[name], self.names[name] = after[0], None
                done.add(name)
        self.changed |= done
        return done

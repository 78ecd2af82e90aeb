"""Glyphs as the page draws them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from fontTools.pens.areaPen import AreaPen

from glyphfill.commands.page.followed import FollowedFont
from glyphfill.commands.specimen import prose
from glyphfill.commands.specimen.findings import faults_of, pieces_of, sources_of
from glyphfill.commands.specimen.shapes import outlines_of, standard_form, svg_contours
from glyphfill.state import drawing
from glyphfill.state.provenance import Result
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.characters.familiar import familiar_components


def shape(outline: pb.Drawing) -> dict[str, Any]:
    return {"contours": svg_contours(outline), "advance": outline.advance}


def of_result(result: Result) -> dict[str, Any]:
    return {
        "char": result.char,
        "masters": list(map(shape, result.glyph.drawings)),
        "confidence": result.glyph.confidence,
        "sources": "".join(map(chr, result.glyph.sources)),
        "checksums": result.checksums,
    }


class Views:
    """Only the font's one thread may use it."""

    def __init__(self, font: FollowedFont) -> None:
        self.font, self._region = font, ""
        self._order: list[int] = []

    def outlines(self, chars: Iterable[str], master: int) -> dict[str, Any]:
        """The standard form stands in for a glyph that the font lacks."""
        found = {}
        for char in chars:
            outlines = self._outlines(char)
            row = self.font.catalogue.get(char)
            own = outlines[master] if master < len(outlines) else pb.Drawing()
            standard = None if own.contours else self._standard(char)
            found[char] = standard or shape(own)
            found[char] |= {"stamp": row.stamp if row else 0, "standard": bool(standard)}
        return found

    def glyph(self, char: str) -> dict[str, Any]:
        outlines, slot = self._outlines(char), self.font.slot(char)
        record = slot.record if slot and not slot.edited else {}
        self._region, row = record.get("region", self._region), self.font.catalogue.get(char)
        inked = any(each.contours for each in outlines)
        return {
            "char": char,
            "stamp": row.stamp if row else 0,
            "masters": list(map(shape, outlines)) if inked else [],
            "order": self._masters_by_weight(outlines),
            "checksums": slot.checksums if slot else [],
            "standard": self._standard(char),
            "faults": list(map(asdict, faults_of(slot))) if slot else [],
            "pieces": pieces_of(record),
            "sources": sources_of(record),
            "components": familiar_components(char) or char,
            "sentence": prose.sentence_with(char, self._region, self.font),
        }

    def _outlines(self, char: str) -> list[pb.Drawing]:
        slot = self.font.slot(char)
        return outlines_of(self.font.family, slot.name) if slot else []

    def _standard(self, char: str) -> dict[str, Any] | None:
        found = standard_form(char, self._region, self.font.frame)
        return shape(found) if found else None

    def _masters_by_weight(self, outlines: Sequence[pb.Drawing]) -> list[int]:
        """The slider's order. It is measured once, so that it stays the same for every glyph."""
        count = len(self.font.family.full)
        if len(self._order) != count and outlines and all(each.contours for each in outlines):
            self._order = sorted(range(count), key=lambda number: _ink(outlines[number]))
        return self._order if len(self._order) == count else list(range(count))


def _ink(outline: pb.Drawing) -> float:
    drawing.draw(outline, pen := AreaPen())
    return abs(pen.value)

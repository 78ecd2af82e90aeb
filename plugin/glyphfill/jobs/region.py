"""The region that a font remembers.

Generated glyphs carry it wherever the font goes, and the ledger keeps it once they are accepted or
removed. Each choice is numbered, so that the latest wins.
"""

from typing import NamedTuple

from glyphfill.contract.charsets import Region
from glyphfill.contract.options import AUTO_REGION
from glyphfill.state.notes import Notes
from glyphfill.state.survey import Survey


class RegionChoice(NamedTuple):
    """A region that the designer gave, or none."""

    number: int = 0
    region: str = ""

    @classmethod
    def of(cls, asked: str | None, font: Survey, notes: Notes) -> "RegionChoice":
        spelt = {str(slot.record.get("region_given", "")) for slot in font.slots.values()}
        spelt.add(notes.region_given)
        last = max(map(cls._read, spelt), default=cls())
        region = "" if asked == AUTO_REGION else asked or ""
        return cls(last.number + 1, region) if asked and region != last.region else last

    @classmethod
    def _read(cls, spelt: str) -> "RegionChoice":
        number, _, region = spelt.partition(" ")
        return cls(int(number), region) if number.isdecimal() and region in ("", *Region) else cls()

    def __str__(self) -> str:
        return f"{self.number} {self.region}".strip() if self.number else ""

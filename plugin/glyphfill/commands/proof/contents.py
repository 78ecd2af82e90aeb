"""What a proof shows, whatever it is printed on."""

from collections import Counter
from dataclasses import dataclass

from glyphfill.commands.specimen import prose
from glyphfill.commands.specimen.findings import faults_of, sources_of
from glyphfill.commands.specimen.shapes import Frame, outlines_of, standard_form
from glyphfill.contract.faults import Fault
from glyphfill.fonts.family import Family
from glyphfill.jobs.summary import fault_named
from glyphfill.state.provenance import State
from glyphfill.state.survey import Slot, Survey
from glyphfill.v1 import glyphfill_pb2 as pb

SOURCES_SHOWN = 4
TEXT_SIZES_PT = (32, 18, 12, 9)
RING = 0.075  # the radius around a fault, in ems
_MOST_TEXT = 3000


@dataclass(frozen=True)
class Card:
    """One generated glyph, and the references that gave it ink."""

    char: str
    name: str
    confidence: float
    doubt: str  # what is suspected, if it is doubtful
    sources: str
    faults: list[Fault]


@dataclass(frozen=True)
class Contents:
    """All that the proof of one family shows."""

    masters: list[str]
    cards: list[Card]  # the most doubtful first
    paragraphs: list[str]
    outlines: dict[str, list[pb.Drawing]]  # of all the characters above
    standard: set[str]  # those that the font lacks, whose outlines are the standard forms
    em: float
    descent: float

    @classmethod
    def of(cls, family: Family, font: Survey, text: str | None) -> "Contents":
        generated = font.generated()
        cards = [_card(font, char, slot) for char, slot in generated.items()]
        cards.sort(key=lambda card: (not card.doubt, card.confidence))
        regions = Counter(slot.record.get("region", "") for slot in generated.values())
        ((region, _),) = regions.most_common(1)
        inked = {char for char in font.slots if font.state(char) is not State.MISSING}
        lines = (
            text[:_MOST_TEXT].splitlines()
            if text
            else prose.paragraphs_with([card.char for card in cards], region, inked)
        )
        shown = sorted({*generated, *"".join(lines), *"".join(card.sources for card in cards)})
        own = {c: outlines_of(family, font.slots[c].name) for c in shown if c in font.slots}
        own = {char: each for char, each in own.items() if any(one.contours for one in each)}
        frame = Frame.of(each[0] for char, each in own.items() if char in generated)
        standard = {
            char: [form] * font.masters
            for char in shown
            if char not in own and (form := standard_form(char, region, frame))
        }
        outlines = dict(sorted((own | standard).items()))
        paragraphs = ["".join(c if c in outlines else " " for c in line).strip() for line in lines]
        masters = [family.store.masters[number].name for number in family.full]
        return cls(masters, cards, list(filter(None, paragraphs)), outlines, {*standard}, *frame)


def _card(font: Survey, char: str, slot: Slot) -> Card:
    record = slot.record
    sources = [each for each in sources_of(record) if each in font.references][:SOURCES_SHOWN]
    doubt = fault_named(record.get("fault")) if record.get("doubtful") else ""
    confidence = float(record.get("confidence", 0))
    return Card(char, slot.name, confidence, doubt, "".join(sources), faults_of(slot))

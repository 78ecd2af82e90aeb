"""What a proof shows, whatever it is printed on."""

from dataclasses import dataclass
from itertools import cycle, islice
from random import Random
from statistics import median
from typing import Any

from fontTools.misc.arrayTools import calcBounds

from glyphfill.contract.charsets import Script, script_of
from glyphfill.jobs.summary import fault_named
from glyphfill.state.drawing import points_in
from glyphfill.state.survey import Survey
from glyphfill.v1 import glyphfill_pb2 as pb

SOURCES_SHOWN = 4
TEXT_SIZES_PT = (32, 18, 12, 9)
_MOST_TEXT, _SAMPLE, _LINE = 3000, 120, 40
# From Tao Yuanming's "Peach Blossom Spring", in both spellings, and Yun Dong-ju's "Foreword".
_PASSAGES = (
    "晋太元中 武陵人捕鱼为业 缘溪行 忘路之远近 忽逢桃花林 夹岸数百步 中无杂树 芳草鲜美 落英缤纷",
    "晉太元中 武陵人捕魚為業 緣溪行 忘路之遠近 忽逢桃花林 夾岸數百步 中無雜樹 芳草鮮美 落英繽紛",
    "죽는 날까지 하늘을 우러러 한 점 부끄럼이 없기를 잎새에 이는 바람에도 나는 괴로워했다",
)


@dataclass(frozen=True)
class Card:
    """One generated glyph, and the references that gave it ink."""

    char: str
    name: str
    confidence: float
    doubt: str  # what is suspected, if it is doubtful
    sources: str


@dataclass(frozen=True)
class Contents:
    """All that the proof of one family shows."""

    masters: list[str]
    cards: list[Card]  # the doubtful first
    paragraphs: list[str]
    outlines: dict[str, list[pb.Drawing]]  # of all the characters above
    em: float
    descent: float

    @classmethod
    def of(cls, font: Survey, masters: list[str], text: str | None) -> "Contents":
        cards = [_card(font, c, slot.name, slot.record) for c, slot in font.generated().items()]
        cards.sort(key=lambda card: (not card.doubt, card.confidence if card.doubt else 0))
        inked = {
            char: [entry.outline if entry else pb.Drawing() for entry in slot.entries]
            for char, slot in font.slots.items()
            if any(entry and entry.outline.contours for entry in slot.entries)
        }
        generated = [card.char for card in cards]
        lines = text[:_MOST_TEXT].splitlines() if text else _text(list(font.references), generated)
        # Punctuation leaves a space, and so does a missing glyph.
        paragraphs = ["".join(c if c in inked else " " for c in line).strip() for line in lines]
        shown = {*generated, *"".join(paragraphs), *"".join(card.sources for card in cards)}
        outlines = {char: inked[char] for char in sorted(shown - {" "})}
        boxes = [calcBounds(points_in(drawings[0])) for drawings in islice(outlines.values(), 200)]
        low, high = (median(box[side] for box in boxes) for side in (1, 3))
        advance = median(drawings[0].advance for drawings in outlines.values())
        em = max((high - low) * 1.1, advance, 16)
        return cls(
            masters, cards, list(filter(None, paragraphs)), outlines, em, (low + high - em) / 2
        )


def _card(font: Survey, char: str, name: str, record: Any) -> Card:
    used = record.get("sources", [chr(int(str(code), 16)) for code in record.get("references", {})])
    sources = "".join([each for each in used if each in font.references][:SOURCES_SHOWN])
    doubt = fault_named(record.get("fault")) if record.get("doubtful") else ""
    return Card(char, name, float(record.get("confidence", 0)), doubt, sources)


def _text(drawn: list[str], generated: list[str]) -> list[str]:
    """Real prose where the font can set it, and then drawn and generated glyphs in turn."""
    inked, chance = {*drawn, *generated, " "}, Random(0)
    lines = [line for line in _PASSAGES if inked.issuperset(line) and set(line) & set(generated)]
    for script in Script:
        own, new = ([c for c in chars if script_of(c) is script] for chars in (drawn, generated))
        if new:
            pools = [cycle(chance.sample(each, len(each))) for each in (own or new, new)]
            count = max(min(_SAMPLE, 2 * len(new)), _LINE)
            lines.append("".join(next(pools[number % 2]) for number in range(count)))
    return lines

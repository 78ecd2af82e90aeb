"""A proof as one HTML page. Its glyphs are web fonts inside it, which browsers draw quickly."""

import io
from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from string import Template

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.transformPen import TransformPen

from glyphfill.commands.proof.contents import RING, TEXT_SIZES_PT, Card, Contents
from glyphfill.commands.specimen import THEME
from glyphfill.state.drawing import draw

_EM, _ASCENT, _DESCENT = 2000, 1760, -240
_IN_FONT = 2000  # a browser unpacks only the fonts that are in view
_IN_BLOCK = 120  # and lays out only such blocks


def render(title: str, families: Sequence[Contents]) -> bytes:
    styles, body = list[str](), list[str]()
    for index, family in enumerate(families):
        faces = [f"f{index}m{number}" for number in range(len(family.masters))]
        for number, face in enumerate(faces):
            styles += [f".{face}{{font-family:{face}}}", *_fonts(family, number, face)]
        doubtful = [card for card in family.cards if card.doubt]
        body += _section("Doubtful", doubtful, faces, family)
        body += _text(family, faces)
        body += _section("Generated", family.cards[len(doubtful) :], faces, family)
    page = Template(Path(__file__).with_name("page.html").read_text("utf-8"))
    return page.substitute(
        title=escape(title),
        theme=THEME.read_text("utf-8"),
        fonts="\n".join(styles),
        body="\n".join(body),
    ).encode(errors="replace")


def _fonts(family: Contents, master: int, face: str) -> Iterator[str]:
    chars, scale = list(family.outlines), _EM / family.em
    for start in range(0, len(chars), _IN_FONT):
        names = {ord(char): f"u{ord(char):X}" for char in chars[start : start + _IN_FONT]}
        strings = {".notdef": T2CharStringPen(0, None).getCharString()}
        metrics = {".notdef": (0, 0)}
        for code, name in names.items():
            outline = family.outlines[chr(code)][master]
            pen = T2CharStringPen(advance := max(round(outline.advance * scale), 0), None)
            draw(
                outline,
                TransformPen(pen, (scale, 0, 0, scale, 0, _DESCENT - family.descent * scale)),
            )
            strings[name], metrics[name] = pen.getCharString(optimize=False), (advance, 0)
        builder = FontBuilder(_EM, isTTF=False)
        builder.setupGlyphOrder(list(strings))
        builder.setupCharacterMap(names)
        builder.setupCFF(face, {"FontBBox": [-_EM, -_EM, 2 * _EM, 2 * _EM]}, strings, {})
        builder.setupHorizontalMetrics(metrics)
        builder.setupHorizontalHeader(ascent=_ASCENT, descent=_DESCENT)
        builder.setupNameTable({"familyName": face, "styleName": "Regular", "psName": face})
        builder.setupOS2(usWinAscent=_ASCENT, usWinDescent=-_DESCENT, xAvgCharWidth=_EM)
        builder.setupPost()
        builder.font.flavor, builder.font.recalcBBoxes = "woff", False
        builder.save(data := io.BytesIO())
        yield (
            f"@font-face{{font-family:{face};font-display:block;"
            f"unicode-range:U+{min(names):X}-{max(names):X};"
            f"src:url(data:font/woff;base64,{b64encode(data.getvalue()).decode()})}}"
        )


def _text(family: Contents, faces: list[str]) -> Iterator[str]:
    marked = {card.char: f"<u>{card.char}</u>" for card in family.cards}
    marked |= {char: f"<s>{escape(char)}</s>" for char in family.standard}
    lines = ["".join(marked.get(c) or escape(c) for c in line) for line in family.paragraphs]
    for name, face in zip(family.masters, faces, strict=True):
        shown = " open" if face == faces[0] else ""
        yield f"<details class=text{shown}><summary>Running text: {escape(name)}</summary>"
        for size in TEXT_SIZES_PT:
            yield f"<h3>{size} pt</h3>"
            yield from (f'<p class={face} style="font-size:{size}pt">{line}</p>' for line in lines)
        yield "</details>"


def _section(
    heading: str, cards: Sequence[Card], faces: list[str], family: Contents
) -> Iterator[str]:
    if cards:
        yield f"<h2>{heading}: {len(cards):,}</h2>"
    for start in range(0, len(cards), _IN_BLOCK):
        yield f'<section class="{heading.lower()}" style="--masters:{len(faces)}">'
        for card in cards[start : start + _IN_BLOCK]:
            glyphs = "".join(
                f"<b class={face}>{card.char}{_rings(card, master, family)}</b>"
                for master, face in enumerate(faces)
            )
            yield (
                f"<figure>{glyphs}<i class={faces[0]}>{card.sources}</i><figcaption>{card.char} "
                f"{escape(card.name)} · {card.confidence:.2f}<br>"
                f"<span class=doubt>{card.doubt}</span></figcaption></figure>"
            )
        yield "</section>"


def _rings(card: Card, master: int, family: Contents) -> str:
    em, top = family.em, family.descent + family.em
    rings = "".join(
        f'<circle class="ring" cx="{fault.x:g}" cy="{top - fault.y:g}" r="{RING * em:g}"/>'
        for fault in card.faults
        if fault.master == master
    )
    return rings and f'<svg viewBox="0 0 {em:g} {em:g}">{rings}</svg>'

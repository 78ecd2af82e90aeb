"""Compile a font, and set lines of text in it with HarfBuzz."""

import io
from pathlib import Path

import numpy as np
import ufo2ft
import uharfbuzz
from fontTools.misc.transform import Transform
from fontTools.pens.freetypePen import FreeTypePen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont
from PIL import Image
from ufoLib2 import Font


def compiled(source: Path | TTFont) -> uharfbuzz.Font:
    if isinstance(source, Path):
        source = ufo2ft.compileOTF(Font.open(source), optimizeCFF=0)
    source.save(file := io.BytesIO())
    return uharfbuzz.Font(uharfbuzz.Face(file.getvalue()))


def shaped(font: uharfbuzz.Font, text: str) -> list[tuple[int, int, int]]:
    """Each glyph, and where its origin lies."""
    (buffer := uharfbuzz.Buffer()).add_str(text)
    if any("ก" <= char <= "๛" for char in text):
        buffer.script = "Thai"
    buffer.guess_segment_properties()
    uharfbuzz.shape(font, buffer)
    placed, x = [], 0
    for glyph, at in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        placed.append((glyph.codepoint, x + at.x_offset, at.y_offset))
        x += at.x_advance
    return placed


def line(
    font: uharfbuzz.Font, text: str, em_px: int = 80, width_px: int = 1400, room: float = 0.33
) -> np.ndarray:
    """A character that the font lacks leaves a gap. `room` is in ems, below and above."""
    pen, scale = FreeTypePen(None), em_px / font.face.upem
    onto = Transform(scale, 0, 0, scale, 8, room * em_px)
    for glyph, x, y in shaped(font, text):
        if glyph:
            font.draw_glyph_with_pen(glyph, TransformPen(pen, onto.translate(x, y)))
    return pen.array(width_px, round((0.85 + 2 * room) * em_px))


def save(lines: list[np.ndarray], path: Path) -> None:
    Image.fromarray((255 - 255 * np.vstack(lines)).astype(np.uint8)).save(path, optimize=True)

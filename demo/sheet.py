"""Pictures of glyphs."""

import numpy as np
from fontTools.misc.transform import Transform
from fontTools.pens.freetypePen import FreeTypePen
from PIL import Image
from ufoLib2 import Font

BLACK, GREY = (0, 0, 0), (140, 140, 140)


def line(font: Font, text: str, colour: tuple[int, int, int], size_px: int = 120) -> Image.Image:
    glyphs = {chr(code): glyph for glyph in font for code in glyph.unicodes}
    scale = 0.9 * size_px / font.info.unitsPerEm
    place = Transform(scale, 0, 0, scale, 0.05 * size_px, 0.16 * size_px)
    cells = []
    for char in text:
        glyphs[char].draw(pen := FreeTypePen(font))
        cells.append(pen.array(size_px, size_px, place))
    ink = np.hstack(cells)[..., None]
    return Image.fromarray((255 - ink * (255 - np.array(colour))).astype(np.uint8))


def stack(lines: list[Image.Image]) -> Image.Image:
    return Image.fromarray(np.vstack(lines))

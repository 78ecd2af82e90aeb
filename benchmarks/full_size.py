"""Filled and true glyphs as a designer sees them while drawing: a pixel for each unit of 1,000."""

from pathlib import Path

import numpy as np
from fontTools.misc.transform import Transform
from fontTools.pens.freetypePen import FreeTypePen
from fontTools.pens.recordingPen import RecordingPen
from ufoLib2 import Font

from benchmarks import yardstick

EM_PX, SIDE_PX = 1000, 1200
_STRIPS = 3  # FreeType gives up on a long edge that is nearly level


class FullSize:
    """A face's targets, as they were filled and as its designer drew them."""

    def __init__(self, face: yardstick.Face, path: Path) -> None:
        ufo = Font.open(path)
        self.glyphs = yardstick.by_char(ufo)
        self.filled = yardstick.filled_outlines(ufo, face.targets)
        self.true = yardstick.cubic_outlines(face.font, face.targets)
        middle = yardstick.median_box(self.true).reshape(2, 2).mean(0)
        scale = EM_PX / face.em
        self.frame = Transform(scale, 0, 0, scale, SIDE_PX / 2, SIDE_PX / 2).translate(*-middle)

    def confidence(self, char: str) -> float:
        lib = self.glyphs[char].lib if char in self.glyphs else {}
        return lib.get("org.glyphfill.provenance", {}).get("confidence", 0.0)

    def render(self, outline: RecordingPen) -> np.ndarray:
        """Bytes with the top row first, where 255 is ink."""
        image, width = np.zeros((SIDE_PX, SIDE_PX), np.uint8), SIDE_PX // _STRIPS
        outline.replay(pen := FreeTypePen(None))
        for left in range(0, SIDE_PX, width) if outline.value else ():
            onto = Transform().translate(-left, 0).transform(self.frame)
            strip, _ = pen.buffer(width, SIDE_PX, onto)
            image[:, left : left + width] = np.frombuffer(strip, np.uint8).reshape(SIDE_PX, width)
        return image

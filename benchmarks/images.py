"""Score images on the product's canvas, before and after they are fitted with outlines."""

import numpy as np
from fontTools.pens.pointPen import PointToSegmentPen
from fontTools.pens.recordingPen import RecordingPen
from skimage.metrics import structural_similarity

from benchmarks import yardstick
from benchmarks.prepared import Prepared
from glyphfill_daemon.geometry.raster import MODEL_PX, enlarge
from glyphfill_daemon.outlines.trace import trace

PATCHES = 400  # of each glyph. With the yardstick's 30, chance hides what a stage gives.


def recorded(contours) -> RecordingPen:
    points = PointToSegmentPen(pen := RecordingPen(), outputImpliedClosingLine=True)
    for contour in contours:
        points.beginPath()
        for before, point in zip(contour[-1:] + contour, contour, strict=False):
            kind = ("line" if before.on_curve else "curve") if point.on_curve else None
            points.addPoint((point.x, point.y), kind)
        points.endPath()
    return pen


def nodes(outline: RecordingPen) -> int:
    return sum(len(kinds) for kinds, _ in yardstick.contours(outline))


class Scorer:
    """The yardstick's figures for a face's first targets, with the true glyphs' part done once."""

    def __init__(self, case: Prepared, count: int) -> None:
        face, self.canvas = case.face, case.prepared.style.frame
        self.chars = list(face.targets[:count])
        self.true = list(yardstick.cubic_outlines(face.font, self.chars).values())
        self.frame = yardstick.frame_of(face)
        self.truth = self.render(self.true)
        self.read = yardstick.read_back(self.truth) if face.charset == "gb2312" else None
        sample = yardstick.cubic_outlines(face.font, face.references[:80]).values()
        self.known = yardstick.edge_patches(self.render(sample), 800)
        self.strangeness = yardstick.strangeness(self.truth, self.known, PATCHES)

    def render(self, outlines) -> list[np.ndarray]:
        return [yardstick.render(outline, self.frame) for outline in outlines]

    def fitted(self, image: np.ndarray) -> RecordingPen:
        image = enlarge(image) if len(image) == MODEL_PX else image
        return recorded(trace(image, self.canvas.to_canvas.inverse(), self.canvas.slant))

    def of_images(self, images) -> dict[str, float]:
        """`grey` is the ink that is neither black nor white, over the same for the true glyphs."""
        true = [yardstick.render(each, self.canvas.to_canvas) for each in self.true]
        if len(images[0]) == MODEL_PX:
            true = list(map(yardstick.shrink, true))
        ours, theirs = (np.mean([(i * (1 - i)).mean() for i in each]) for each in (images, true))
        grey = {"grey": ours / theirs} if len(images[0]) == len(true[0]) else {}
        return self.of_outlines(list(map(self.fitted, images))) | grey

    def of_outlines(self, outlines: list[RecordingPen]) -> dict[str, float]:
        images = self.render(outlines)
        pairs = list(zip(images, self.truth, strict=True))
        small = [list(map(yardstick.shrink, pair)) for pair in pairs]
        figures = {
            "rmse": yardstick.mean_over(pairs, yardstick.rmse),
            "ssim": np.mean([structural_similarity(*pair, data_range=1) for pair in small]),
            "detail": yardstick.strangeness(images, self.known, PATCHES) / self.strangeness,
            "nodes": sum(map(nodes, outlines)) / sum(map(nodes, self.true)),
        }
        if self.read:
            seen = zip(yardstick.read_back(images), self.read, self.chars, strict=True)
            figures["legible"] = np.mean([a == c for a, b, c in seen if b == c])
        return figures

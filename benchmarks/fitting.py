"""Our curve fitter against potrace, both given true glyphs rendered at 1024 px."""

import csv

import numpy as np
from fontTools.misc.transform import Transform
from fontTools.pens.recordingPen import RecordingPen

from benchmarks import yardstick
from benchmarks.common import show
from benchmarks.images import nodes, recorded
from benchmarks.potrace import potrace
from benchmarks.yardstick import FACES, mean
from glyphfill_daemon.outlines.trace import trace

GLYPHS = 40


def render(outline: RecordingPen, frame: Transform) -> np.ndarray:
    return yardstick.render_at(outline, frame, 4)[::-1].astype(np.float32)


def measure(face: yardstick.Face) -> dict[str, float]:
    true, rows = yardstick.cubic_outlines(face.font, face.targets[:GLYPHS]), []
    frame, quarter = yardstick.centred(true, face.em), Transform().scale(1 / 4)
    for outline in true.values():
        image, row = render(outline, frame), {}
        ours = recorded(trace(image, frame.inverse()))
        for name, made, onto in (("ours", ours, frame), ("potrace", potrace(image), quarter)):
            again = render(made, onto)
            row[f"{name}_iou"] = np.minimum(again, image).sum() / np.maximum(again, image).sum()
            row[f"{name}_nodes"] = nodes(made) / nodes(outline)
        rows.append(row)
    return mean(rows, 4)


if __name__ == "__main__":
    with (FACES / "faces.tsv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            show(row["face"], measure(yardstick.Face.load(row["face"], FACES)))

"""How well characters and merged glyphs are taken apart into strokes.

python -m benchmarks.unmerging strokes /usr/share/unicode/Unihan_IRGSources.txt.bz2
python -m benchmarks.unmerging faces Separate.ttf ...    # faces that keep their overlaps
"""

import bz2
import sys
from pathlib import Path
from random import Random

import cv2
import numpy as np
import pathops
from scipy.sparse.csgraph import connected_components

from glyphfill.contract.charsets import Region, Script, charset
from glyphfill_daemon.characters.skeleton import stroke_count
from glyphfill_daemon.geometry.edge import Segments, selected, shapes_of
from glyphfill_daemon.geometry.polyline import Polyline
from glyphfill_daemon.geometry.raster import ON_CURVE, QUADRATIC, Outline, as_cubics
from glyphfill_daemon.references.frame import Frame
from glyphfill_daemon.references.reference import Reference
from glyphfill_daemon.references.region import detect_region
from glyphfill_daemon.training.faces import Face

SAME = 0.8  # the share of their ink that two shapes must have in common


def merged_outline(outline: Outline) -> Outline:
    """As a font compiler removes overlaps."""
    segments, path = Segments.of(outline), pathops.Path()
    controls = (8 * segments.controls(outline).astype(float)).tolist()
    for contour in range(len(outline.ends)):
        own = segments.of_contour(contour)
        path.moveTo(*controls[own[0]][0])
        for each in own:
            if segments.straight[each]:
                path.lineTo(*controls[each][3])
            else:
                path.cubicTo(*np.ravel(controls[each][1:]))
        path.close()
    path.simplify()
    points, tags, ends = [], [], []
    for contour in path.contours:
        first = len(points)
        for verb, some in contour:
            points += some
            handle = QUADRATIC if verb is pathops.PathVerb.QUAD else 2
            tags += [handle] * (len(some) - 1) + [ON_CURVE] * bool(some)
        if points[-1] == points[first]:
            del points[-1], tags[-1]
        ends.append(len(points) - 1)
    return as_cubics(Outline(np.array(points, "f4") / 8, np.array(tags, "u1"), np.array(ends)))


def recovered(true: Outline, found: Outline) -> np.ndarray:
    """For each of the designer's shapes, whether it came apart from all that it is not flush with.

    Only the ink counts that lies in no other, since a cut end may be buried to any depth.
    """

    def inks(outline):
        shapes = shapes_of(outline)
        return np.array(
            [selected(outline, shapes == n).render().ravel() for n in range(shapes.max() + 1)]
        )

    theirs, ours = inks(true), inks(found)
    theirs = (theirs > 0.5) & (theirs.sum(0) - theirs < 0.1)
    shared = theirs.astype("f4") @ (ours > 0.5).T
    at_corners = connected_components(Polyline.plain(true).flush())[1]
    own = (shared > 0) & ((at_corners[:, None] == at_corners) @ shared > SAME * shared.sum(0))
    return (shared * own).sum(1) >= SAME * theirs.sum(1)


def ink_changed(before: Outline, after: Outline) -> bool:
    """Whether an edge moved by two units anywhere. A pixel of these renders is 1.1 units."""
    differs = (np.abs(after.render(4) - before.render(4)) > 0.9).astype("u1")
    return bool(cv2.erode(differs, np.ones((2, 2), "u1")).any())


def faces(paths: list[str]) -> None:
    for path in paths:
        face = Face(Path(path))
        script = max((Script.HAN, Script.HANGUL), key=lambda each: len(face.chars(each)))
        outlines = face.outlines(Random(0).sample(face.chars(script), 200))
        region = detect_region(outlines, 12) if script is Script.HAN else Region.KR
        frame, found, changed = Frame.measure(outlines, region), [], []
        for char, outline in outlines.items():
            true = outline.moved(frame.to_canvas)
            drawn = merged_outline(true)
            apart = Reference.prepare(
                char, drawn.moved(frame.to_canvas.inverse()), frame, region
            ).contours.apart
            found += recovered(true, apart).tolist()
            changed.append(ink_changed(drawn, apart))
        print(
            f"{Path(path).stem}: recovered={np.mean(found):.3f} ink_changed={np.mean(changed):.3f}"
        )


def strokes(unihan: str) -> None:
    with bz2.open(unihan, "rt") as file:
        rows = [line.split() for line in file if "\tkTotalStrokes" in line and line[0] == "U"]
    counts = {chr(int(row[0][2:], 16)): int(row[2]) for row in rows}
    off = np.array(
        [stroke_count(char, Region.SC) - counts[char] for char in charset("gb2312")[::4]]
    )
    print(f"same={np.mean(off == 0):.3f} within_one={np.mean(np.abs(off) <= 1):.3f}")


if __name__ == "__main__":
    faces(sys.argv[2:]) if sys.argv[1] == "faces" else strokes(sys.argv[2])

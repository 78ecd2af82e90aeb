"""How often a sound reference is left out, and how often a dragged point is caught.

python -m benchmarks.screening CORPUS     # a folder from `glyphfill fetch-corpus`
"""

import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from glyphfill.contract.charsets import Script, charset
from glyphfill_daemon.characters.font_files import open_face
from glyphfill_daemon.geometry.raster import ON_CURVE, Outline, as_cubics
from glyphfill_daemon.references.body import Body
from glyphfill_daemon.references.followable import obstacle_in
from glyphfill_daemon.references.screening import flaws_in
from glyphfill_daemon.training.corpus import SLICES

SETS = {Script.HAN: "jis-1", Script.HANGUL: "ksx1001", Script.KANA: "kana", Script.THAI: "thai"}
DRAGS = (0.3, 0.6), (0.6, 1.0), (1.0, 2.0)  # in glyph sizes
GLYPHS, FEWEST = 120, 40


def some_glyphs(path: Path, script: Script, chance: Random) -> dict[str, Outline]:
    face, chars = open_face(path), charset(SETS[script])
    found = {c: Outline.of_char(face, c) for c in chance.sample(chars, min(GLYPHS, len(chars)))}
    return {c: as_cubics(shape) for c, shape in found.items() if shape and len(shape.tags) > 2}


def dragged(shape: Outline, distance: float, chance: Random) -> Outline:
    points, angle = shape.points.copy(), chance.uniform(0, 2 * np.pi)
    node = chance.choice(np.flatnonzero(shape.tags == ON_CURVE).tolist())
    points[node] += distance * np.array([np.cos(angle), np.sin(angle)])
    return replace(shape, points=points)


def main(corpus: Path) -> None:
    chance, count, left_out, caught = Random(0), 0, 0, defaultdict(list)
    for lineage in sorted(corpus.iterdir()):
        files = [f for f in sorted(lineage.glob("*.*")) if f.suffix != SLICES]
        for path, script in ((path, script) for path in files[:1] for script in SETS):
            if len(glyphs := some_glyphs(path, script, chance)) < FEWEST:
                continue
            flaws, obstacle = flaws_in(glyphs, script, glyphs), obstacle_in(glyphs, script)
            count, left_out = count + len(glyphs), left_out + len(flaws)
            if flaws or obstacle:
                print(path.name, script, obstacle or "", {c: f.name for c, f in flaws.items()})
            for span in DRAGS:
                char = chance.choice(sorted(glyphs))
                distance = chance.uniform(*span) * Body.of(glyphs.values()).size
                spoiled = glyphs | {char: dragged(glyphs[char], distance, chance)}
                caught[span].append(bool(flaws_in(spoiled, script, [char])))
    print(f"Left out {left_out} of {count:,} glyphs.")
    for span, found in caught.items():
        print(f"Dragged by {span[0]} to {span[1]}: caught {sum(found)} of {len(found)}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""The proofreader's examples: a face's glyphs, untouched, spoiled, and taken for look-alikes."""

from functools import cache
from random import Random

import cv2
import numpy as np

from glyphfill.contract.charsets import Region
from glyphfill_daemon.characters import content
from glyphfill_daemon.characters.parts import tree
from glyphfill_daemon.characters.skeleton import stroke_count
from glyphfill_daemon.check.evidence import CELLS, evidence
from glyphfill_daemon.geometry.arrays import Field, Image
from glyphfill_daemon.geometry.raster import Outline, blur
from glyphfill_daemon.models.faults import Fault
from glyphfill_daemon.references.frame import Frame
from glyphfill_daemon.references.reference import Reference
from glyphfill_daemon.references.registration import register
from glyphfill_daemon.training.examples.episodes import Episode
from glyphfill_daemon.training.examples.spoiling import Spoiler

SOUND = -1
_SHARES = (5, 5, 5, 2, 1.5, 1.5)  # of each fault
_LOOKED_AMONG = 400
_UNREADABLE = 0.3


def fault_examples(
    outlines: dict[str, Outline], region: Region, size: int, chance: Random
) -> Episode:
    """About `size` examples: evidence, the fault, and the cells that it lies in."""
    drawn = chance.sample(list(outlines), min(max(size // 3, 2), len(outlines)))
    frame = Frame.measure({char: outlines[char] for char in drawn[:32]}, region)
    glyphs = [Reference.prepare(char, outlines[char], frame, region) for char in drawn]
    # In a running hand no stroke can be found, and so none can be spoiled.
    glyphs = [each for each in glyphs if each.found.misfit.mean() < _UNREADABLE] or glyphs[:1]
    spoiler, examples = Spoiler(glyphs, np.array(frame.stems_px), chance), []

    def add(char: str, image: Image, fault: int, where: Field) -> None:
        cells = cv2.resize(where.astype(np.float32), (CELLS, CELLS), interpolation=cv2.INTER_AREA)
        planes = evidence(image, register(char, region, frame.weight, image))
        examples.append((planes, fault, cells > cells.max() / 4))

    for glyph in glyphs:
        char, image = glyph.parts.char, glyph.image / np.float32(255)
        add(char, image, SOUND, 0 * image)
        for fault in chance.choices(list(Fault), _SHARES, k=2):
            if (spoiled := spoiler.spoil(glyph, fault)) is not None:
                add(char, spoiled, fault, np.abs(spoiled - image))

    pairs = _look_alikes("".join(outlines), region)
    for char, other in chance.sample(pairs, min(len(pairs), size // 14)):
        image = outlines[char].moved(frame.to_canvas).render()
        a, b = (blur(content.outline(each, region).render(), 5) for each in (char, other))
        add(char, image, SOUND, 0 * image)
        add(other, image, Fault.MISDRAWN, (a - b) ** 2)
    planes, faults, cells = map(np.array, zip(*examples, strict=True))
    return {"planes": planes, "faults": faults, "cells": cells}


@cache
def _look_alikes(chars: str, region: Region) -> list[tuple[str, str]]:
    """Simple characters, each with the one that is most like it."""
    simple = sorted(chars, key=lambda char: stroke_count(char, region))[:_LOOKED_AMONG]
    shapes = np.array([tree(char, region).shape for char in simple])
    likeness = shapes @ shapes.T
    likeness[likeness > 0.995] = 0
    best = likeness.max(1).argsort()[-len(simple) // 3 :]
    return [(simple[index], simple[likeness[index].argmax()]) for index in best]

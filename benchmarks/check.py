"""How often the critic doubts a designer's own glyphs, and the stroke check spoiled ones."""

import sys
from random import Random

import numpy as np
from fontTools.misc.transform import Offset
from ufoLib2.objects import Glyph

from benchmarks import yardstick
from benchmarks.common import FOUR, SOURCES, listed, show
from benchmarks.prepared import Prepared
from benchmarks.yardstick import mean
from glyphfill.state import drawing
from glyphfill_daemon.geometry.arrays import Image, Mask
from glyphfill_daemon.geometry.edge import selected
from glyphfill_daemon.models.faults import Fault
from glyphfill_daemon.pipeline.engine import score
from glyphfill_daemon.pipeline.prepared import PreparedFont
from glyphfill_daemon.references.reference import Reference
from glyphfill_daemon.service.fill_service import FillService
from glyphfill_daemon.service.intake import outline_of
from glyphfill_daemon.training.examples.spoiling import Spoiler

FACES = dict.fromkeys((*FOUR, "yen", "klee"), 775) | {"myeongjo": 256, "pilgi": 256} | SOURCES
_SHOWS_PX = 60  # a stroke that is hidden in others changes nothing


def true_glyphs(face: yardstick.Face, prepared: PreparedFont, chars: str) -> list[Reference]:
    found = []
    for char, recording in yardstick.cubic_outlines(face.font, chars).items():
        recording.replay((glyph := Glyph(char)).getPen())
        outline = outline_of(drawing.read(glyph, None), char)
        found.append(Reference.prepare(char, outline, prepared.style.frame, prepared.style.region))
    return found


def contours(glyph: Reference, kept: Mask, shift=(0, 0)) -> Image:
    outline = selected(glyph.contours.outline, kept[glyph.contours.cutting.shapes])
    return outline.moved(Offset(*shift)).render()


def by_contour(glyph: Reference, fault: Fault, others: list[Reference], chance: Random):
    """In a design source a contour is a stroke, so it can be removed or added with no guessing."""
    image = glyph.image / np.float32(255)
    for _ in range(20):
        source = glyph if fault is Fault.MISSING else chance.choice(others)
        count = source.contours.cutting.shapes.max() + 1
        one = np.arange(count) == chance.randrange(count)
        if fault is Fault.EXTRA:
            stroke = contours(source, one, [chance.uniform(-30, 30) for _ in "xy"])
            spoiled, least = np.maximum(image, stroke), stroke.sum() / 2
        else:
            spoiled, least = contours(glyph, ~one) if count > 1 else image, 0
        if np.abs(spoiled - image).sum() > max(least, _SHOWS_PX):
            return spoiled
    return None


def by_the_critic(glyphs: list[Reference], prepared: PreparedFont) -> float:
    to_font = prepared.style.frame.to_canvas.inverse()
    scored = [
        score(prepared, g.parts.char, {0: g.contours.outline.moved(to_font)}, False) for g in glyphs
    ]
    return round(float(np.mean([each.confidence < 0.5 for each in scored])), 3)


def measure(face: yardstick.Face, prepared: PreparedFont) -> dict[str, float]:
    glyphs, chance = true_glyphs(face, prepared, face.targets), Random(0)
    spoiler = Spoiler(glyphs, np.array(prepared.style.frame.stems_px), chance)
    apart = np.mean([glyph.contours.overlapping for glyph in glyphs]) > 0.5
    cases = {"untouched": [glyph.image / np.float32(255) for glyph in glyphs]}
    for fault in Fault:
        if apart and fault <= Fault.EXTRA:
            spoiled = [by_contour(glyph, fault, glyphs, chance) for glyph in glyphs]
        else:
            spoiled = [
                spoiler.spoil(g, fault) for g in glyphs[: 200 if fault <= Fault.EXTRA else 50]
            ]
        cases[fault.name.lower()] = spoiled
    figures = {"by_the_critic": by_the_critic(glyphs, prepared)}
    for name, images in cases.items():
        pairs = [(c, i) for c, i in zip(face.targets, images, strict=False) if i is not None]
        verdicts = prepared.check(*zip(*pairs, strict=True))
        figures[name] = round(float(np.mean([each.doubtful for each in verdicts])), 3)
    return figures


if __name__ == "__main__":
    service, rows = FillService(), []
    for name in filter(listed, sys.argv[1:] or FACES):
        case = Prepared(service, name, FACES.get(name, 775))
        rows.append(measure(case.face, case.prepared))
        show(f"doubted in {name}", rows[-1])
    show("mean", mean(rows))

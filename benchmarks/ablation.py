"""What the model adds: figures with it off, and with another face shown to its style encoder."""

import sys
from unittest.mock import patch

import numpy as np
from fontTools.pens.recordingPen import RecordingPen
from PIL import Image
from ufoLib2 import Font
from ufoLib2.objects import Glyph

from benchmarks import yardstick
from benchmarks.common import FOUR, OUT, cut, mean, show
from glyphfill import drawing
from glyphfill.charsets import Region, Script
from glyphfill.fonts.ufo import UfoFolder
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon import engine
from glyphfill_daemon.models.sampler import Sampling
from glyphfill_daemon.outlines.metrics import Metrics
from glyphfill_daemon.outlines.trace import trace
from glyphfill_daemon.service.intake import receive
from glyphfill_daemon.service.studio import Studio, result


class Case:
    """One face, prepared as the daemon prepares it."""

    def __init__(self, studio: Studio, name: str, count: int) -> None:
        self.studio = studio
        self.face, self.path = cut(name, count, "-ablation")
        requests = [pb.FillRequest(job=pb.Job())] + [
            pb.FillRequest(reference=pb.Reference(code_point=ord(char), drawings=[each]))
            for char, each in UfoFolder(self.path).survey().references.items()
        ]
        references = receive(iter(requests)).references[Script.HAN]
        self.metrics = Metrics.of(references.spacings)

        def prepare():
            self.style, self.tokens = yield from studio.style(references, [], Region.SC)

        list(prepare())

    def without_model(self, chars: list[str]) -> list[engine.Glyph]:
        style, frame = self.style, self.style.frame
        inks = [style.draft(style.planner.plan(style.parts(char))).render()[0] for char in chars]
        traced = [trace(ink, frame.to_canvas.inverse(), frame.slant) for ink in inks]
        return [engine.Glyph(char, each, 0, []) for char, each in zip(chars, traced, strict=True)]

    def in_style_of(self, other: "Case"):
        sampler = self.studio.sampler
        return lambda chars: engine.draw(sampler, self.style, other.tokens, chars, 0, Sampling())

    def score(self, draw) -> dict[str, float]:
        font = Font.open(self.path)
        for glyphs in self.studio.in_batches(draw, list(self.face.targets)):
            for made in glyphs:
                glyph = Glyph(f"uni{ord(made.char):04X}", unicodes=[ord(made.char)])
                drawing.write(result(made, self.metrics).glyph.drawings[0], glyph)
                font[glyph.name] = glyph
        font.save()
        return yardstick.score(self.face, self.path, None)


def two_seeds(studio: Studio) -> None:
    """For each seed, the model's own samples above the finished glyphs; then the true ones."""
    case, samples, finish = Case(studio, "wenkai", 100), [], studio.sampler.finish
    chars, frame, rows = list(case.face.targets[:10]), case.style.frame, []

    def keep(*arguments):
        samples.append(finish(*arguments))
        return samples[-1]

    def render(outline) -> np.ndarray:
        return yardstick.render(outline, frame.to_canvas)

    def recorded(made: engine.Glyph) -> RecordingPen:
        drawing.write(result(made, case.metrics).glyph.drawings[0], glyph := Glyph())
        glyph.draw(pen := RecordingPen())
        return pen

    with patch.object(studio.sampler, "finish", keep):
        for seed in (0, 1):
            made = engine.draw(studio.sampler, case.style, case.tokens, chars, seed, Sampling())
            rows.append([np.kron(sample[::-1], np.ones((4, 4))) for sample in samples[-1]])
            rows.append([render(recorded(glyph)) for glyph in made])
    rows.append(list(map(render, yardstick.cubic_outlines(case.face.font, chars).values())))
    sheet = Image.fromarray((255 - 255 * np.block(rows)).astype(np.uint8))
    sheet.reduce(2).save(OUT / "seeds.png", optimize=True)


if __name__ == "__main__":
    studio = Studio()
    two_seeds(studio)
    for count in map(int, sys.argv[1:] or (775, 10)):
        cases = [Case(studio, name, count) for name in FOUR]
        show(f"model off, {count} references", mean([c.score(c.without_model) for c in cases]))
        # All four share their reference characters, so each can lend its tokens to another.
        swapped = [c.score(c.in_style_of(cases[i - 1])) for i, c in enumerate(cases)]
        show(f"another face's style, {count} references", mean(swapped))

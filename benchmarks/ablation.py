"""Figures with the model off, with another face shown to its style encoder, and with no retry.

`blind FACE...` only fills those faces with the model off, and names the fonts to review.
"""

import sys
from copy import copy
from unittest.mock import patch

import numpy as np
from fontTools.pens.recordingPen import RecordingPen
from PIL import Image
from ufoLib2 import Font
from ufoLib2.objects import Glyph

from benchmarks import yardstick
from benchmarks.common import FOUR, OUT, show
from benchmarks.prepared import Prepared
from benchmarks.yardstick import mean
from glyphfill.contract.options import Effort, Outlines
from glyphfill.state import drawing
from glyphfill_daemon.pipeline import engine
from glyphfill_daemon.pipeline.attempt import DrawOptions
from glyphfill_daemon.pipeline.search import BUDGETS, Budget
from glyphfill_daemon.service.fill_service import FillService
from glyphfill_daemon.service.results import result

ONE_ATTEMPT = patch.dict(BUDGETS, {Effort.NORMAL: Budget(1, 0)})


def the_draft(images: np.ndarray, *_) -> np.ndarray:
    return images[:, 1]


class Case(Prepared):
    def without_model(self) -> dict[str, float]:
        self.fill_without_model()
        return yardstick.score(self.face, self.path, None)

    def fill_without_model(self) -> None:
        """Each network that draws hands its draft back. All the geometry still runs."""
        models = self.prepared.models
        with (
            patch.multiple(models.sampler, lay_out=the_draft, finish=the_draft),
            patch.object(models.cascade, "enlarge", lambda given, *_: [p.plain for p in given]),
        ):
            self.fill(self.prepared)

    def without_retries(self) -> dict[str, float]:
        with ONE_ATTEMPT:
            return self.score(self.prepared)

    def in_style_of(self, other: "Case") -> dict[str, float]:
        prepared = copy(self.prepared)
        prepared.tokens = other.prepared.tokens
        return self.score(prepared)

    def score(self, prepared) -> dict[str, float]:
        self.fill(prepared)
        return yardstick.score(self.face, self.path, None)

    def fill(self, prepared) -> None:
        def draw(chars):
            return engine.draw(prepared, chars, DrawOptions())

        font = Font.open(self.path)
        for glyphs in self.service.workers.in_batches(draw, list(self.face.targets)):
            for made in glyphs:
                glyph = Glyph(f"uni{ord(made.char):04X}", unicodes=[ord(made.char)])
                drawing.write(result(made, self.metrics).glyph.drawings[0], glyph)
                font[glyph.name] = glyph
        font.save()


def two_seeds(service: FillService) -> None:
    """For each seed, the model's own samples above the finished glyphs; then the true ones."""
    case, samples, finish = Case(service, "wenkai", 100), [], service.models.sampler.finish
    chars, frame, rows = list(case.face.targets[:10]), case.prepared.style.frame, []

    def keep(*arguments):
        samples.append(finish(*arguments))
        return samples[-1]

    def render(outline) -> np.ndarray:
        return yardstick.render(outline, frame.to_canvas)

    def recorded(made) -> RecordingPen:
        drawing.write(result(made, case.metrics).glyph.drawings[0], glyph := Glyph())
        glyph.draw(pen := RecordingPen())
        return pen

    with patch.object(service.models.sampler, "finish", keep), ONE_ATTEMPT:
        for seed in (0, 1):
            made = engine.draw(case.prepared, chars, DrawOptions(seed, outlines=Outlines.TRACE))
            rows.append([np.kron(sample[::-1], np.ones((4, 4))) for sample in samples[-1]])
            rows.append([render(recorded(glyph)) for glyph in made])
    rows.append(list(map(render, yardstick.cubic_outlines(case.face.font, chars).values())))
    sheet = Image.fromarray((255 - 255 * np.block(rows)).astype(np.uint8))
    sheet.reduce(2).save(OUT / "seeds.png", optimize=True)


if __name__ == "__main__":
    service = FillService()
    if sys.argv[1:2] == ["blind"]:
        for case in (Case(service, name, 775) for name in sys.argv[2:]):
            case.fill_without_model()
            print(case.path)
        sys.exit()
    two_seeds(service)
    for count in map(int, sys.argv[1:] or [775]):
        cases = [Case(service, name, count) for name in FOUR]
        show(f"model off, {count} references", mean([c.without_model() for c in cases]))
        show(f"one attempt, {count} references", mean([c.without_retries() for c in cases]))
        # All four share their reference characters, so each can lend its tokens to another.
        swapped = [c.in_style_of(cases[i - 1]) for i, c in enumerate(cases)]
        show(f"another face's style, {count} references", mean(swapped))

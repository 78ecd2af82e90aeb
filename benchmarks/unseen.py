"""CCFont's three unseen settings, with a model that was trained to draw only Big5 characters.

    python -m benchmarks.unseen LARGE_EPISODES

LARGE_EPISODES is that folder of a training run. The network's own images are scored, with no
outline fitted, beside the components that it was given.
"""

import math
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from fontTools.pens.recordingPen import replayRecording
from ufoLib2.objects import Glyph

from benchmarks import yardstick
from benchmarks.common import OUT, show
from benchmarks.prepared import Prepared
from benchmarks.yardstick import FACES, mean
from glyphfill.contract.charsets import charset
from glyphfill.state import drawing
from glyphfill_daemon.characters import content
from glyphfill_daemon.compose.component_images import COMPONENTS, component_images
from glyphfill_daemon.models.ccfont import Composer
from glyphfill_daemon.models.hardware import best_device
from glyphfill_daemon.service.fill_service import FillService
from glyphfill_daemon.service.intake import outline_of
from glyphfill_daemon.thai.content import VARIANTS, letter
from glyphfill_daemon.thai.shapes import Shape, moved
from glyphfill_daemon.thai.style import ThaiStyle
from glyphfill_daemon.training.examples.large import unopened
from glyphfill_daemon.training.presets import CCFONT_PRESETS
from glyphfill_daemon.training.trainers.composing import ComposeTrainer, Compositions


def train(episodes: Path) -> Path:
    (run := OUT / "ccfont-big5").mkdir(parents=True, exist_ok=True)
    files = sorted(episodes.glob("*.npz"))
    examples = Compositions(list(map(unopened, files)), set(charset("big5")))
    trainer = ComposeTrainer(replace(CCFONT_PRESETS["small"], steps=2000), run)
    return trainer.train(examples, 60, math.inf) / trainer.STAGE


def true_outlines(face: yardstick.Face, chars: str) -> dict:
    found = {}
    for char, outline in yardstick.cubic_outlines(face.font, chars).items():
        replayRecording(outline.value, (glyph := Glyph()).getPen())
        found[char] = outline_of(drawing.read(glyph, None), char)
    return found


def square(case: Prepared):
    style = case.prepared.style
    for char, true in true_outlines(case.face, case.face.targets[:70]).items():
        plan = style.planner.plan(tree := style.parts(char))
        model = content.outline(char, style.region, style.frame.weight).render()
        parts = component_images(tree, style.draft(plan))
        yield [model, *parts], true.moved(style.frame.to_canvas).render()


def thai(face: yardstick.Face):
    """A Thai letter has no components, so it is given its own draft as one."""
    drawn = {c: (o, face.advance(c)) for c, o in true_outlines(face, face.references).items()}
    style = min(
        (ThaiStyle.of(drawn, variant) for variant in VARIANTS), key=lambda each: each.misfit
    )
    for char, true in true_outlines(face, face.targets).items():
        made, model = Shape(style.draw(char)[0]), Shape(letter(char, style.variant)).image
        truth = moved(true.moved(style.to_font.inverse()), *made.shift).render()
        yield [model, made.image, *[0 * model] * (COMPONENTS - 1)], truth


def score(composer: Composer, examples) -> dict[str, float]:
    rows = []
    for planes, truth in examples:
        given = np.array(planes)
        images = {"content": given[0], "components": given[1:].sum(0).clip(0, 1)}
        images["ccfont"] = composer.compose(given[None], False)[0]
        rows.append({f"{name}_rmse": yardstick.rmse(each, truth) for name, each in images.items()})
    return mean(rows)


if __name__ == "__main__":
    composer, service = Composer(train(Path(sys.argv[1])), best_device()), FillService()
    show("Simplified (wenkai-tc)", score(composer, square(Prepared(service, "wenkai-tc", 775))))
    show("Hangul (myeongjo)", score(composer, square(Prepared(service, "myeongjo", 256))))
    show("Thai (norasi)", score(composer, thai(yardstick.Face.load("norasi", FACES))))

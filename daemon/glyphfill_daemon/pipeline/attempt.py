"""One try at some glyphs in the leading master: plan, draft, lay out, settle, finish, check."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from random import Random

import numpy as np

from glyphfill.contract.options import Engine, Outlines
from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.check.judge import Verdict
from glyphfill_daemon.compose.draft import Draft
from glyphfill_daemon.compose.plan import Step
from glyphfill_daemon.compose.settle import settle
from glyphfill_daemon.geometry.raster import CANVAS_PX
from glyphfill_daemon.models.denoiser import Sampling
from glyphfill_daemon.pipeline.engines import Sketch, drawer
from glyphfill_daemon.pipeline.enlarging import InkToTrace
from glyphfill_daemon.pipeline.prepared import PreparedFont


@dataclass(frozen=True)
class DrawOptions:
    seed: int = 0
    sampling: Sampling = field(default_factory=Sampling)
    outlines: Outlines = Outlines.AUTO
    corrected: Sequence[Part] = ()  # oldest first
    size_px: int = CANVAS_PX  # where the cascade stops
    engine: Engine = Engine.HFH

    def plan(self, prepared: PreparedFont, tree: Part, avoid: Collection[Part] = ()) -> list[Step]:
        return prepared.style.planner.plan(tree, self.outlines, avoid, self.seed, self.corrected)


@dataclass(frozen=True)
class Attempt:
    plan: list[Step]
    draft: Draft
    rough: InkToTrace | None  # the ink that the designer's contours do not cover
    doubt: float  # how poorly the references covered the character, from 0 to 1
    verdict: Verdict
    shown: list[str]

    def suspects(self) -> set[Part]:
        """The reference parts that drew the strokes at fault."""
        blamed = (step for step in self.plan if self.verdict.strokes & {*step.target.members})
        return {step.source for step in blamed if step.source}


def attempt(
    prepared: PreparedFont,
    chars: Sequence[str],
    options: DrawOptions,
    earlier: Sequence[Sequence[Attempt]],
) -> list[Attempt]:
    """Each avoids what was suspect in its earlier attempts, and has a seed of its own."""
    style, chooser, sketches = prepared.style, prepared.style.selector, []
    for tree, tried in zip(map(style.parts, chars), earlier, strict=True):
        chance = Random(f"{options.seed} {tree.char} {len(tried)}")
        avoid = {part for each in tried for part in each.suspects()} - {*options.corrected}
        plan, shown = options.plan(prepared, tree, avoid), chooser.by_component(tree, chance)
        draft = style.draft(plan, options.outlines)
        sketches.append(Sketch(tree, plan, draft, shown, chance.getrandbits(63)))

    engine = drawer(options.engine, prepared, options.sampling, options.size_px)
    layouts = zip(sketches, engine.lay_out(sketches), strict=True)
    sketches = [replace(each, draft=settle(each.draft, goal)) for each, goal in layouts]
    settled = [each.draft.render() for each in sketches]

    images, roughs = [ink for ink, _ in settled], {}
    if rough := [i for i, s in enumerate(sketches) if not all(p.elastic for p in s.draft.pieces)]:
        roughs = dict(zip(rough, engine.finish([sketches[i] for i in rough]), strict=True))
        for i, each in roughs.items():
            images[i] = np.minimum(each.own + each.ink, 1)

    attempts, verdicts = [], prepared.check(chars, images, corrected=options.corrected)
    for i, (made, verdict) in enumerate(zip(sketches, verdicts, strict=True)):
        ink, doubt = (float(image.sum()) for image in settled[i])
        share = doubt / max(ink, 1)
        attempts.append(Attempt(made.plan, made.draft, roughs.get(i), share, verdict, made.shown))
    return attempts

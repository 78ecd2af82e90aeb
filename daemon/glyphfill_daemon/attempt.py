"""One try at some glyphs in the leading master: plan, draft, lay out, settle, finish, check."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from random import Random

import numpy as np

from glyphfill.options import Engine, Outlines
from glyphfill_daemon.check.judge import Verdict
from glyphfill_daemon.engines import Sketch, drawer
from glyphfill_daemon.enlarging import Rough
from glyphfill_daemon.kit import Kit
from glyphfill_daemon.models.denoiser import Sampling
from glyphfill_daemon.structure.draft import Draft
from glyphfill_daemon.structure.parts import Part
from glyphfill_daemon.structure.plan import Step
from glyphfill_daemon.structure.raster import CANVAS_PX
from glyphfill_daemon.structure.settle import settle


@dataclass(frozen=True)
class Manner:
    seed: int = 0
    sampling: Sampling = field(default_factory=Sampling)
    outlines: Outlines = Outlines.AUTO
    corrected: Sequence[Part] = ()  # oldest first
    size_px: int = CANVAS_PX  # where the cascade stops
    engine: Engine = Engine.HFH

    def plan(self, kit: Kit, tree: Part, avoid: Collection[Part] = ()) -> list[Step]:
        return kit.style.planner.plan(tree, self.outlines, avoid, self.seed, self.corrected)


@dataclass(frozen=True)
class Attempt:
    plan: list[Step]
    draft: Draft
    rough: Rough | None  # the ink that the designer's contours do not cover
    doubt: float  # how poorly the references covered the character, from 0 to 1
    verdict: Verdict
    shown: list[str]

    def suspects(self) -> set[Part]:
        """The reference parts that drew the strokes at fault."""
        blamed = (step for step in self.plan if self.verdict.strokes & {*step.target.members})
        return {step.source for step in blamed if step.source}


def attempt(
    kit: Kit, chars: Sequence[str], manner: Manner, earlier: Sequence[Sequence[Attempt]]
) -> list[Attempt]:
    """Each avoids what was suspect in its earlier attempts, and has a seed of its own."""
    style, chooser, sketches = kit.style, kit.style.selector, []
    for tree, tried in zip(map(style.parts, chars), earlier, strict=True):
        chance = Random(f"{manner.seed} {tree.char} {len(tried)}")
        avoid = {part for each in tried for part in each.suspects()} - {*manner.corrected}
        plan, shown = manner.plan(kit, tree, avoid), chooser.by_component(tree, chance)
        draft = style.draft(plan, manner.outlines)
        sketches.append(Sketch(tree, plan, draft, shown, chance.getrandbits(63)))

    engine = drawer(manner.engine, kit, manner.sampling, manner.size_px)
    layouts = zip(sketches, engine.lay_out(sketches), strict=True)
    sketches = [replace(each, draft=settle(each.draft, goal)) for each, goal in layouts]
    settled = [each.draft.render() for each in sketches]

    images, roughs = [ink for ink, _ in settled], {}
    if rough := [i for i, s in enumerate(sketches) if not all(p.elastic for p in s.draft.pieces)]:
        roughs = dict(zip(rough, engine.finish([sketches[i] for i in rough]), strict=True))
        for i, each in roughs.items():
            images[i] = np.minimum(each.own + each.ink, 1)

    attempts, verdicts = [], kit.check(chars, images, corrected=manner.corrected)
    for i, (made, verdict) in enumerate(zip(sketches, verdicts, strict=True)):
        ink, doubt = (float(image.sum()) for image in settled[i])
        share = doubt / max(ink, 1)
        attempts.append(Attempt(made.plan, made.draft, roughs.get(i), share, verdict, made.shown))
    return attempts

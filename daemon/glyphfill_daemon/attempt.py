"""One try at some glyphs in the leading master: plan, draft, lay out, settle, finish, check."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from random import Random

import numpy as np
import torch

from glyphfill.options import Outlines
from glyphfill_daemon.check.judge import Verdict
from glyphfill_daemon.enlarging import Rough, to_canvas
from glyphfill_daemon.kit import Kit
from glyphfill_daemon.models.denoiser import Sampling
from glyphfill_daemon.outlines.repair import repair_beside
from glyphfill_daemon.structure.draft import Draft
from glyphfill_daemon.structure.parts import Part
from glyphfill_daemon.structure.plan import Step
from glyphfill_daemon.structure.raster import CANVAS_PX, MODEL_PX, Array, shrink
from glyphfill_daemon.structure.settle import settle


@dataclass(frozen=True)
class Manner:
    seed: int = 0
    sampling: Sampling = field(default_factory=Sampling)
    outlines: Outlines = Outlines.AUTO
    corrected: Sequence[Part] = ()  # oldest first
    size_px: int = CANVAS_PX  # where the cascade stops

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
    style, sampler = kit.style, kit.models.sampler
    trees, chances, plans, shown = [style.parts(char) for char in chars], [], [], []
    for tree, tried in zip(trees, earlier, strict=True):
        chances.append(Random(f"{manner.seed} {tree.char} {len(tried)}"))
        avoid = {part for each in tried for part in each.suspects()} - {*manner.corrected}
        plans.append(manner.plan(kit, tree, avoid))
        shown.append(style.selector.by_component(tree, chances[-1]))
    seen = torch.stack([kit.seen(each) for each in shown])
    contents = [style.content(char) for char in chars]

    def inputs(drafts: list[tuple[Array, Array]]) -> Array:
        return np.array([[c, *map(shrink, d)] for c, d in zip(contents, drafts, strict=True)])

    placed = [style.draft(plan, manner.outlines) for plan in plans]
    layouts = sampler.lay_out(inputs([draft.render() for draft in placed]), seen)
    drafts = [settle(*each) for each in zip(placed, layouts, strict=True)]
    settled = [draft.render() for draft in drafts]

    images, roughs = [ink for ink, _ in settled], {}
    if rough := [i for i, d in enumerate(drafts) if not all(p.elastic for p in d.pieces)]:
        seeds = [chances[index].getrandbits(63) for index in rough]
        samples = sampler.finish(inputs(settled)[rough], seen[rough], seeds, manner.sampling)
        for i, sample, seed in zip(rough, samples, seeds, strict=True):
            own, rest = drafts[i].own_and_rest()
            roughs[i] = Rough(drafts[i], own, repair_beside(own, rest, sample), shown[i], seed)
        if manner.size_px > MODEL_PX:
            inks = to_canvas(kit, list(roughs.values()), manner.sampling)
            roughs = {i: replace(roughs[i], ink=ink) for i, ink in zip(rough, inks, strict=True)}
        for i, each in roughs.items():
            images[i] = np.minimum(each.own + each.ink, 1)

    attempts = []
    for i, verdict in enumerate(kit.check(chars, images, corrected=manner.corrected)):
        ink, doubt = (float(image.sum()) for image in settled[i])
        attempts.append(
            Attempt(plans[i], drafts[i], roughs.get(i), doubt / max(ink, 1), verdict, shown[i])
        )
    return attempts

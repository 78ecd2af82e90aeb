"""One try at some glyphs in the leading master: draft, lay out, solve, finish and review."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from random import Random

import numpy as np

from glyphfill.contract.options import Effort, Engine, Outlines
from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.check.critic import Review
from glyphfill_daemon.check.judge import Verdict
from glyphfill_daemon.check.reviewing import with_spelling
from glyphfill_daemon.compose.draft import Draft
from glyphfill_daemon.compose.layout import lay_out
from glyphfill_daemon.compose.plan import Step
from glyphfill_daemon.compose.solve import finish
from glyphfill_daemon.geometry.arrays import Image
from glyphfill_daemon.geometry.raster import CANVAS_PX
from glyphfill_daemon.models.denoiser import Sampling
from glyphfill_daemon.pipeline.engines import Sketch, drawer
from glyphfill_daemon.pipeline.enlarging import InkToTrace
from glyphfill_daemon.pipeline.prepared import PreparedFont

VARIANTS = 6  # seeds from 0 to 5 give a glyph's variants, the best first


@dataclass(frozen=True)
class DrawOptions:
    """How a job wants its glyphs drawn."""

    seed: int = 0
    sampling: Sampling = field(default_factory=Sampling)
    outlines: Outlines = Outlines.AUTO
    corrected: Sequence[Part] = ()  # oldest first
    size_px: int = CANVAS_PX  # where the cascade stops
    engine: Engine = Engine.HFH
    effort: Effort = Effort.NORMAL
    avoided: frozenset[str] = frozenset()  # references that nothing is borrowed from

    def plan(
        self,
        prepared: PreparedFont,
        tree: Part,
        avoid: Collection[Part] = (),
        without: Collection[str] = (),
    ) -> list[Step]:
        return prepared.style.planner.plan(
            tree, avoid, self.seed // VARIANTS, self.corrected, self.avoided.union(without)
        )


@dataclass(frozen=True)
class Attempt:
    """A glyph in the leading master, and what the critic makes of it."""

    draft: Draft
    rough: InkToTrace | None  # the ink that the designer's contours do not cover
    review: Review
    shown: list[str]  # the references that the model saw
    verdict: Verdict | None = None  # of the stroke check, once that has read it

    @property
    def judged(self) -> tuple[Review, Verdict]:
        assert self.verdict
        return self.review, self.verdict

    @property
    def image(self) -> Image:
        return (
            np.minimum(self.rough.own + self.rough.ink, 1) if self.rough else self.draft.render()[0]
        )


def attempt(
    prepared: PreparedFont, plans: Sequence[list[Step]], options: DrawOptions
) -> list[Attempt]:
    style, sketches = prepared.style, []
    for plan in plans:
        tree = style.parts(plan[0].target.char)
        chance = Random(f"{options.seed // VARIANTS} {tree.char}")
        shown = style.selector.by_component(tree, chance)
        sketches.append(
            Sketch(tree, style.draft(plan, options.outlines), shown, chance.getrandbits(63))
        )

    engine = drawer(options.engine, prepared, options.sampling, options.size_px)
    placed, device = [each.draft for each in sketches], prepared.models.sampler.device
    drafts = list(map(finish, lay_out(placed, engine.lay_out(sketches), device)))
    sketches = [replace(each, draft=new) for each, new in zip(sketches, drafts, strict=True)]

    traced = [n for n, each in enumerate(sketches) if any(p.traced for p in each.draft.pieces)]
    roughs = dict(
        zip(traced, engine.finish([sketches[n] for n in traced]) if traced else [], strict=True)
    )
    reviews = prepared.critics[prepared.lead].of_drafts(drafts)
    return [
        Attempt(each.draft, roughs.get(n), reviews[n], each.shown)
        for n, each in enumerate(sketches)
    ]


def read(
    prepared: PreparedFont, attempts: Sequence[Attempt], options: DrawOptions
) -> list[Attempt]:
    """With the stroke check's verdict, which is too slow to ask of every attempt."""
    chars, images = [each.draft.char for each in attempts], [each.image for each in attempts]
    customary = [*options.corrected, *prepared.style.planner.hand.written_parts]
    verdicts = prepared.check(chars, images, corrected=customary) if attempts else []
    return [
        replace(each, review=with_spelling(each.review, verdict, each.draft), verdict=verdict)
        for each, verdict in zip(attempts, verdicts, strict=True)
    ]

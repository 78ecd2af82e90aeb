"""Carry out `learn`: adapt the model, and keep it only if it draws unseen references better."""

import time
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from random import Random

import numpy as np
import torch

from glyphfill.charsets import Region
from glyphfill.errors import InputError
from glyphfill.options import Outlines
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon import engine
from glyphfill_daemon.attempt import Manner
from glyphfill_daemon.kit import Kit
from glyphfill_daemon.models.hfh import HFHFont
from glyphfill_daemon.outlines.metrics import Metrics
from glyphfill_daemon.service.crew import InBatches, cores
from glyphfill_daemon.service.intake import References, outline_of
from glyphfill_daemon.service.learned import LearnedStyles
from glyphfill_daemon.service.results import progress, result
from glyphfill_daemon.structure import content
from glyphfill_daemon.structure.raster import shrink
from glyphfill_daemon.training.adapting import Adapter, examples
from glyphfill_daemon.training.episodes import episode

FEWEST = 20
_ASIDE, _LEAST_ASIDE, _MOST_ASIDE = 0.1, 6, 64
_PREPARING = 0.25  # of the time
_PLANS = 4  # for each glyph
_BETTER = 0.995


def held_aside(references: References, region: Region) -> list[str]:
    """None where a script has too few references to learn from."""
    chars = [char for char in sorted(references.usable) if content.glyph_id(char, region)]
    count = min(max(round(_ASIDE * len(chars)), _LEAST_ASIDE), _MOST_ASIDE)
    return Random(0).sample(chars, count) if len(chars) >= FEWEST else []


@dataclass(frozen=True)
class Lesson:
    """One script's references. The kit has none of those that are held aside."""

    kit: Kit
    references: References
    aside: list[str]

    def exam(self, kit: Kit, chars: list[str]) -> list[tuple[float, bool]]:
        """Each finished glyph's error, and whether it is doubtful."""
        metrics = [Metrics.of(spacings) for spacings in self.references.spacings]
        manner = Manner(outlines=Outlines.STROKES if len(metrics) > 1 else Outlines.AUTO)
        to_canvas, marks = kit.style.frame.to_canvas, []
        for glyph in engine.draw(kit, chars, manner):
            made = result(glyph, metrics).glyph
            true = self.references.masters[kit.lead].outlines[glyph.char].moved(to_canvas).render()
            if made.drawings:
                true = true - outline_of(made.drawings[kit.lead], "").moved(to_canvas).render()
            marks.append((float(np.sqrt(np.mean(shrink(true) ** 2))), made.doubtful))
        return marks

    def kit_with(self, model: HFHFont) -> Kit:
        kit, sampler = copy(self.kit), copy(self.kit.models.sampler)
        sampler.model, sampler.student = model, None
        kit.models = replace(kit.models, sampler=sampler)
        kit.tokens = {
            char: sampler.encode(shrink(each.image / np.float32(255))[None])[0]
            for char, each in kit.style.references.items()
        }
        return kit


def learn(
    lessons: Sequence[Lesson], deadline: float, styles: LearnedStyles, in_batches: InBatches
) -> Iterator[pb.FillEvent]:
    if not lessons:
        raise InputError(f"Learning needs {FEWEST} glyphs of one script. Draw some more first.")
    began = time.monotonic()

    def tick() -> pb.FillEvent:
        total = max(round(deadline - began), 1)
        return progress(
            pb.Progress.STAGE_LEARNING, min(round(time.monotonic() - began), total), total
        )

    def examine(kits: Sequence[Kit]) -> tuple[float, int]:
        batches = (
            in_batches(partial(e.exam, k), e.aside) for e, k in zip(lessons, kits, strict=True)
        )
        errors, doubts = zip(*(mark for each in batches for b in each for mark in b), strict=True)
        return float(np.mean(errors)), sum(doubts)

    yield tick()
    before, doubted = examine([lesson.kit for lesson in lessons])
    last_step = deadline - 1.5 * (time.monotonic() - began)  # leaves time for the second exam
    episodes, share = [], _PREPARING * (last_step - began) / len(lessons)
    for lesson in lessons:
        style, made, until = lesson.kit.style, [], time.monotonic() + share
        outlines, chars = (
            lesson.references.masters[lesson.kit.lead].outlines,
            list(style.references),
        )
        Random(0).shuffle(chars)
        plans = (in_batches(partial(examples, style, outlines, n), chars) for n in range(_PLANS))
        for some in (some for each in plans for some in each):
            made += some
            yield tick()
            if time.monotonic() > until:
                break
        episodes.append(episode(style.references.values(), made))

    adapter, threads = Adapter(lessons[0].kit.models.sampler.model), torch.get_num_threads()
    # Threads that must share a core run many times slower, and the designer may need one.
    torch.set_num_threads(min(max(cores() - 1, 1), 8))
    try:
        yield from (tick() for _ in adapter.adapt(episodes, last_step))
    finally:
        torch.set_num_threads(threads)
    model = adapter.model.eval().half().float()  # as it will be stored
    after, doubts = examine([lesson.kit_with(model) for lesson in lessons])
    aside = sum(len(lesson.aside) for lesson in lessons)
    if kept := after < _BETTER * before and doubts <= doubted + aside // 32:
        styles.keep([lesson.references for lesson in lessons], model.half())
    yield pb.FillEvent(
        learned=pb.Learned(
            kept=kept, held_aside=aside, steps=adapter.step, error_before=before, error_after=after
        )
    )

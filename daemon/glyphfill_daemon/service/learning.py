"""Carry out `learn`: adapt the model, and keep it only if it draws unseen references better."""

import time
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any

import numpy as np

from glyphfill.contract.errors import InputError
from glyphfill.contract.options import Engine, Outlines
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.characters import content
from glyphfill_daemon.characters.content import ContentSource
from glyphfill_daemon.geometry.raster import shrink
from glyphfill_daemon.outlines.metrics import Metrics
from glyphfill_daemon.pipeline import engine
from glyphfill_daemon.pipeline.attempt import DrawOptions
from glyphfill_daemon.pipeline.model_set import PARTS
from glyphfill_daemon.pipeline.prepared import PreparedFont
from glyphfill_daemon.service.intake import References, outline_of
from glyphfill_daemon.service.learned import LearnedStyles
from glyphfill_daemon.service.results import learning, result
from glyphfill_daemon.service.workers import InBatches
from glyphfill_daemon.training.adapting import adapt, adapter, examples
from glyphfill_daemon.training.examples.episodes import episode

FEWEST = 20
_ASIDE, _LEAST_ASIDE, _MOST_ASIDE = 0.1, 6, 64
_PREPARING = 0.25  # of the time
_PLANS = 4  # for each glyph
_MOST_LARGE = 600  # examples for CCFont, of 0.6 MB each
_BETTER = 0.995


def held_aside(references: References, region: ContentSource) -> list[str]:
    """None where a script has too few references to learn from."""
    chars = [char for char in sorted(references.usable) if content.glyph_id(char, region)]
    count = min(max(round(_ASIDE * len(chars)), _LEAST_ASIDE), _MOST_ASIDE)
    return Random(0).sample(chars, count) if len(chars) >= FEWEST else []


@dataclass(frozen=True)
class Lesson:
    """One script's references. The kit has none of those that are held aside."""

    prepared: PreparedFont
    references: References
    aside: list[str]
    engine: Engine

    def exam(self, prepared: PreparedFont, chars: list[str]) -> list[tuple[float, bool]]:
        """Each finished glyph's error, and whether it is doubtful."""
        metrics = [Metrics.of(spacings) for spacings in self.references.spacings]
        outlines = Outlines.STROKES if len(metrics) > 1 else Outlines.AUTO
        options = DrawOptions(outlines=outlines, engine=self.engine)
        to_canvas, marks = prepared.style.frame.to_canvas, []
        for glyph in engine.draw(prepared, chars, options):
            made = result(glyph, metrics).glyph
            true = (
                self.references.masters[prepared.lead]
                .outlines[glyph.char]
                .moved(to_canvas)
                .render()
            )
            if made.drawings:
                true = true - outline_of(made.drawings[prepared.lead], "").moved(to_canvas).render()
            marks.append((float(np.sqrt(np.mean(shrink(true) ** 2))), made.doubtful))
        return marks

    def kit_with(self, model: Any) -> PreparedFont:
        prepared, models = copy(self.prepared), self.prepared.models
        sampler, composer = copy(models.sampler), copy(models.composer)
        if self.engine is Engine.CCFONT:
            composer.model, prepared.models = model, replace(prepared.models, composer=composer)
            return prepared
        sampler.model, sampler.student = model, None
        prepared.models = replace(prepared.models, sampler=sampler)
        prepared.tokens = {
            char: sampler.encode(shrink(each.image / np.float32(255))[None])[0]
            for char, each in prepared.style.references.items()
        }
        return prepared


def learn(
    lessons: Sequence[Lesson], deadline: float, styles: LearnedStyles, in_batches: InBatches
) -> Iterator[pb.FillEvent]:
    if not lessons:
        raise InputError(f"Learning needs {FEWEST} glyphs of one script. Draw some more first.")
    began, models = time.monotonic(), lessons[0].prepared.models
    tick, large = partial(learning, began, deadline), lessons[0].engine is Engine.CCFONT

    def examine(prepared_fonts: Sequence[PreparedFont]) -> tuple[float, int]:
        batches = (
            in_batches(partial(e.exam, k), e.aside)
            for e, k in zip(lessons, prepared_fonts, strict=True)
        )
        errors, doubts = zip(*(mark for each in batches for b in each for mark in b), strict=True)
        return float(np.mean(errors)), sum(doubts)

    yield tick()
    before, doubted = examine([lesson.prepared for lesson in lessons])
    last_step = deadline - 1.5 * (time.monotonic() - began)  # leaves time for the second exam
    episodes, share = [], _PREPARING * (last_step - began) / len(lessons)
    for lesson in lessons:
        style, made, until = lesson.prepared.style, [], time.monotonic() + share
        outlines, chars = (
            lesson.references.masters[lesson.prepared.lead].outlines,
            list(style.references),
        )
        Random(0).shuffle(chars)
        plans = (
            in_batches(partial(examples, style, outlines, large, n), chars) for n in range(_PLANS)
        )
        for some in (some for each in plans for some in each):
            made += some
            yield tick()
            if time.monotonic() > until or (large and len(made) > _MOST_LARGE):
                break
        episodes.append(episode(style.references.values(), made))

    trainer, data = adapter((models.composer if large else models.sampler).model, episodes)
    glyphs = sum(len(each["references"]) for each in episodes)
    yield from (tick() for _ in adapt(trainer, data, glyphs, last_step))
    model = trainer.model.eval().half().float()  # as it will be stored
    after, doubts = examine([lesson.kit_with(model) for lesson in lessons])
    aside = sum(len(lesson.aside) for lesson in lessons)
    if kept := after < _BETTER * before and doubts <= doubted + aside // 32:
        font = [lesson.references for lesson in lessons]
        styles.keep(font, model.half(), PARTS[lessons[0].engine])
    yield pb.FillEvent(
        learned=pb.Learned(
            kept=kept, held_aside=aside, steps=trainer.step, error_before=before, error_after=after
        )
    )

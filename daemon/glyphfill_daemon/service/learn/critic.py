"""Adapt the critic to a font whose own glyphs it finds fault with, and keep that if it helps."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np

from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.check.along_edge import risks_along
from glyphfill_daemon.check.closeup import Closeup
from glyphfill_daemon.geometry.raster import Outline
from glyphfill_daemon.models.edge_critic import EdgeCritic
from glyphfill_daemon.pipeline.attempt import DrawOptions, attempt
from glyphfill_daemon.pipeline.model_set import CRITIC
from glyphfill_daemon.pipeline.prepared import PreparedFont
from glyphfill_daemon.references.reference import Reference
from glyphfill_daemon.service.learn.shapes import ScriptToLearn
from glyphfill_daemon.service.learn.styles import LearnedStyles
from glyphfill_daemon.service.workers import InBatches
from glyphfill_daemon.training.pardons import STEPS, pardons_for

_ODD = 1.5  # a neater face gains nothing
_MOST = 160  # characters of each script
_BETTER = 0.8


class Pair(NamedTuple):
    """One character, with nothing about how either glyph was made."""

    own: Closeup
    draft: Closeup


def pairs_of(
    prepared: PreparedFont, outlines: Mapping[str, Outline], chars: list[str]
) -> list[Pair]:
    """The drafts are first attempts, which no search has rid of what the critic dislikes."""
    critic, style, options = prepared.critics[prepared.lead], prepared.style, DrawOptions()
    plans = [options.plan(prepared, style.parts(char)) for char in chars]
    found = []
    for char, made in zip(chars, attempt(prepared, plans, options), strict=True):
        own = critic.as_draft(Reference.prepare(char, outlines[char], style.frame, style.region))
        found.append(Pair(*(critic.examine(each, made=False)[1] for each in (own, made.draft))))
    return found


def false_alarms(pairs: Sequence[Pair], pardons: EdgeCritic | None) -> float:
    """The risk that is found in the designer's glyph, over that in the draft: the typical ratio."""
    own, drafts = (
        np.log([each.sum() for each in risks_along(side, pardons)])
        for side in zip(*pairs, strict=True)
    )
    return float(np.exp(np.mean(own - drafts)))


def learn_critic(
    scripts: Sequence[ScriptToLearn], styles: LearnedStyles, in_batches: InBatches
) -> Iterator[pb.FillEvent]:
    taught: list[Pair] = []
    aside: list[Pair] = []
    for script in scripts:
        prepared = script.prepared
        if prepared.critics[prepared.lead].standard.oddness < _ODD:
            continue
        work = partial(pairs_of, prepared, script.references.masters[prepared.lead].outlines)
        chars = Random(0).sample(list(prepared.studied), min(len(prepared.studied), _MOST))
        taught += [pair for some in in_batches(work, chars) for pair in some]
        aside += [pair for some in in_batches(work, script.aside) for pair in some]
    if not taught:
        return
    pardons = pardons_for([each.own for each in taught], [each.draft for each in taught])
    before, after = false_alarms(aside, None), false_alarms(aside, pardons)
    if kept := after < _BETTER * before:
        styles.keep([script.references for script in scripts], pardons.half(), CRITIC)
    yield pb.FillEvent(
        learned=pb.Learned(
            kept=kept,
            held_aside=len(aside),
            steps=STEPS,
            critic=True,
            error_before=before,
            error_after=after,
        )
    )

"""Adapt the painter, and keep it only if it paints unseen references better."""

import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from glyphfill.contract.errors import InputError
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.models.painter import Painter
from glyphfill_daemon.pipeline.model_set import PAINTER
from glyphfill_daemon.service.colour.painting import ColourReferences
from glyphfill_daemon.service.colour.references import STORED, painter_in
from glyphfill_daemon.service.intake import ReceivedJob
from glyphfill_daemon.service.learn.styles import LearnedStyles
from glyphfill_daemon.service.results import learning
from glyphfill_daemon.training.adapting import adapt
from glyphfill_daemon.training.trainers.painting import FontEffects, PaintAdapter

_FEWEST, _EXAMINED = 5, 30


@dataclass(frozen=True)
class _Learned:
    """A painter, and the pictures that are stored with it."""

    model: Painter
    references: Sequence[pb.Reference]

    def save_pretrained(self, folder: Path) -> None:
        self.model.half().save_pretrained(folder)
        painted = [each for each in self.references if each.picture]
        (folder / STORED).write_bytes(pb.Coloured(references=painted).SerializeToString())


def learn_colour(
    received: ReceivedJob, seconds: float, styles: LearnedStyles
) -> Generator[pb.FillEvent, None, bool]:
    """Returns whether there was anything to learn. Copies of the outline leave nothing."""
    began = time.monotonic()
    coloured, base = ColourReferences.of(received.coloured), painter_in(None)
    if coloured.size and len(coloured.inks) < _FEWEST:
        raise InputError(f"Learning needs pictures of {_FEWEST} drawn glyphs. Paint some more.")
    if not coloured.effects or len(coloured.inks) < _FEWEST:
        return False
    count = max(len(coloured.inks) // 10, 2)
    aside, rest = coloured.some(slice(count)), coloured.some(slice(count, None))

    def error(model: Painter) -> float:
        gaps = [
            effect.paint(ink) - true
            for number, effect in rest.some(slice(_EXAMINED)).fitted(model).items()
            for ink, true in zip(aside.inks, aside.effects[number], strict=True)
        ]
        return float(np.sqrt(np.mean(np.square(gaps))))

    yield learning(began, began + seconds)
    before, trainer = error(base), PaintAdapter(base)
    last_step = began + seconds - (time.monotonic() - began)
    for _ in adapt(
        trainer, FontEffects(rest.inks, list(rest.effects.values())), 4 * len(rest.inks), last_step
    ):
        yield learning(began, began + seconds)
    after = error(model := trainer.model.cpu().eval().half().float())
    kept = _Learned(model if after < before else base, received.coloured)
    styles.keep(received.references.values(), kept, PAINTER)
    yield pb.FillEvent(
        learned=pb.Learned(
            kept=after < before,
            held_aside=count,
            steps=trainer.step,
            colour=True,
            error_before=before,
            error_after=after,
        )
    )
    return True

"""Find a job's coloured references and painter, and learn to paint like them."""

import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from glyphfill.contract import home
from glyphfill.contract.errors import InputError
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.models.loading import load_model
from glyphfill_daemon.models.painter import Painter
from glyphfill_daemon.pipeline.model_set import PAINTER, part_of
from glyphfill_daemon.service.intake import ReceivedJob
from glyphfill_daemon.service.learned import LearnedStyles
from glyphfill_daemon.service.results import learning
from glyphfill_daemon.service.swatches import Colouring, Swatches
from glyphfill_daemon.training.adapting import adapt
from glyphfill_daemon.training.trainers.painting import FontEffects, PaintAdapter

_STORED = "references.pb"  # beside a learned painter: painted references, which no font holds
_FEWEST, _EXAMINED = 5, 30


def _painter(folder: Path | None) -> Painter:
    found = part_of(folder or home.model_folder(), PAINTER)
    return load_model(found, torch.device("cpu"), Painter)[0]


def of_job(order: ReceivedJob, learned: Path | None) -> Colouring:
    references = order.coloured
    if not references and learned and (stored := learned / PAINTER / _STORED).exists():
        references = list(pb.Coloured.FromString(stored.read_bytes()).references)
    if not references:
        raise InputError(
            "The font has no coloured reference. Give some drawn glyphs colour layers, with "
            "ufo2ft's colorPalettes and colorLayerMapping, or name a folder with --pictures."
        )
    return Colouring(Swatches.of(references), _painter(learned))


@dataclass(frozen=True)
class _Learned:
    model: Painter
    references: Sequence[pb.Reference]

    def save_pretrained(self, folder: Path) -> None:
        self.model.half().save_pretrained(folder)
        painted = [each for each in self.references if each.picture]
        (folder / _STORED).write_bytes(pb.Coloured(references=painted).SerializeToString())


def learn(
    order: ReceivedJob, seconds: float, styles: LearnedStyles
) -> Generator[pb.FillEvent, None, bool]:
    """Returns whether there was anything to learn. Copies of the outline leave nothing."""
    began, swatches, base = time.monotonic(), Swatches.of(order.coloured), _painter(None)
    if swatches.size and len(swatches.inks) < _FEWEST:
        raise InputError(f"Learning needs pictures of {_FEWEST} drawn glyphs. Paint some more.")
    if not swatches.effects or len(swatches.inks) < _FEWEST:
        return False
    count = max(len(swatches.inks) // 10, 2)
    aside, rest = swatches.some(slice(count)), swatches.some(slice(count, None))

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
    kept = _Learned(model if after < before else base, order.coloured)
    styles.keep(order.references.values(), kept, PAINTER)
    figures = {"error_before": before, "error_after": after}
    yield pb.FillEvent(
        learned=pb.Learned(
            kept=after < before, held_aside=count, steps=trainer.step, colour=True, **figures
        )
    )
    return True

"""Adapt a trained model to one font, by predicting each of its glyphs from the others."""

import time
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from random import Random
from typing import Any

import torch
from torch import Tensor

from glyphfill.contract.machine import cores
from glyphfill_daemon.compose.style import Style
from glyphfill_daemon.geometry.raster import Outline
from glyphfill_daemon.models.ccfont import CCFont
from glyphfill_daemon.models.hardware import precision
from glyphfill_daemon.models.hfh import HFHFont
from glyphfill_daemon.training.examples.batches import Examples
from glyphfill_daemon.training.examples.episodes import Episode, Example, example
from glyphfill_daemon.training.presets import PRESETS
from glyphfill_daemon.training.trainers.composing import Compositions, l1
from glyphfill_daemon.training.trainers.denoising import DenoiseTrainer
from glyphfill_daemon.training.trainers.trainer import Trainer

_RECIPE = replace(PRESETS["small"], batch=12, rate=2e-3)  # chosen on a corpus face
_LAYOUT = 0.8  # most parts are the designer's own contours, which need only placing
_MOST_EPOCHS = 40


def examples(
    style: Style, outlines: Mapping[str, Outline], large: bool, seed: int, chars: list[str]
) -> list[Example]:
    """A plan never draws on the character itself. Each seed gives other plans."""
    chance = Random(seed)
    return [example(style, char, outlines[char], chance, seed, large) for char in chars]


class DenoiseAdapter(DenoiseTrainer):
    """Trains a copy of the base model on one font."""

    def __init__(self, base: HFHFont) -> None:
        self.base = base
        super().__init__(_RECIPE, None)

    def _build(self) -> HFHFont:
        return deepcopy(self.base).train()


class ComposeAdapter(Trainer[Compositions]):
    """By L1 alone: the discriminator is not shipped, and one font is one style."""

    def __init__(self, base: CCFont) -> None:
        self.base = base
        super().__init__(replace(_RECIPE, batch=8), None)

    def _build(self) -> CCFont:
        return deepcopy(self.base).train()

    def _losses(self, examples: Compositions) -> tuple[Tensor, Tensor]:
        planes, settled, _ = self.processes.share(examples.batch(self.preset.batch, self.step))
        content, components, truth = (planes / 255).tensor_split((1, -1), 1)
        with precision(self.device):
            error = l1(self.model(content, components, settled), truth).mean()
        return 10 * error, error


def adapter(base: HFHFont | CCFont, episodes: Sequence[Episode]) -> tuple[Trainer[Any], Any]:
    """A trainer of a copy of the model, and its examples."""
    if isinstance(base, CCFont):
        return ComposeAdapter(base), Compositions(episodes)
    return DenoiseAdapter(base), Examples(episodes, _LAYOUT)


def adapt(trainer: Trainer[Any], data: Any, glyphs: int, deadline: float) -> Iterator[None]:
    """Yields after each step. The rate falls to nothing as the time runs out."""
    began, threads = time.monotonic(), torch.get_num_threads()
    most = steps = _MOST_EPOCHS * glyphs // trainer.preset.batch
    # Threads that must share a core run many times slower, and the designer may need one.
    torch.set_num_threads(min(max(cores() - 1, 1), 8))
    try:
        while trainer.step < steps:
            trainer.preset = replace(trainer.preset, steps=steps)
            trainer.learn(data)
            yield
            pace = trainer.step / (time.monotonic() - began)
            steps = min(most, trainer.step + int(pace * (deadline - time.monotonic())))
    finally:
        torch.set_num_threads(threads)

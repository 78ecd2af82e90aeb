"""Adapt a trained model to one font, by predicting each of its glyphs from the others."""

import time
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from random import Random

from glyphfill_daemon.models.hfh import HFHFont
from glyphfill_daemon.structure.raster import Array, Outline
from glyphfill_daemon.structure.style import Style
from glyphfill_daemon.training.batches import Examples
from glyphfill_daemon.training.denoising import DenoiseTrainer
from glyphfill_daemon.training.episodes import Example, example
from glyphfill_daemon.training.presets import PRESETS

_RECIPE = replace(PRESETS["small"], batch=12, rate=2e-3)  # chosen on a corpus face
_LAYOUT = 0.8  # most parts are the designer's own contours, which need only placing
_MOST_EPOCHS = 40


def examples(
    style: Style, outlines: Mapping[str, Outline], seed: int, chars: list[str]
) -> list[Example]:
    """A plan never draws on the character itself. Each seed gives other plans."""
    chance = Random(seed)
    return [example(style, char, outlines[char], chance, seed) for char in chars]


class Adapter(DenoiseTrainer):
    def __init__(self, base: HFHFont) -> None:
        self.base = base
        super().__init__(_RECIPE, None)

    def _build(self) -> HFHFont:
        return deepcopy(self.base).train()

    def adapt(self, episodes: Sequence[Mapping[str, Array]], deadline: float) -> Iterator[None]:
        """Yields after each step. The rate falls to nothing as the time runs out."""
        began, data = time.monotonic(), Examples(episodes, _LAYOUT)
        glyphs = sum(len(each["references"]) for each in episodes)
        most = steps = _MOST_EPOCHS * glyphs // _RECIPE.batch
        while self.step < steps:
            self.preset = replace(_RECIPE, steps=steps)
            self.learn(data)
            yield
            pace = self.step / (time.monotonic() - began)
            steps = min(most, self.step + int(pace * (deadline - time.monotonic())))

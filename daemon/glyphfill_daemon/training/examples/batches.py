"""Draw training batches from episode files, with HFH-Font's reference sampling and dropout."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor

from glyphfill_daemon.compose.selection import SHOWN
from glyphfill_daemon.models.schedule import LEVELS
from glyphfill_daemon.training.examples.damage import damaged
from glyphfill_daemon.training.examples.episodes import CONTENT, PLACED, SETTLED, Episode

BY_STROKE = 0.1  # p of section 3.1.2
ONE_SHOT = 0.1  # p-hat of section 4.1.3, used in the last tenth of training
NULL = 0.05  # section 3.1.1: each of content, style, and both
NO_DRAFT = 0.05
DAMAGED = 0.6
LAYOUT = 0.4  # the share that teaches where parts go; the rest teaches finishing


class Batch(NamedTuple):
    """For a denoiser. Images are (examples, planes, rows, columns), from 0 to 1."""

    images: Tensor
    references: Tensor
    truth: Tensor
    job: Tensor
    time: Tensor
    noise: Tensor

    @classmethod
    def of(cls, rows: Sequence[tuple[object, ...]], chance: np.random.Generator) -> "Batch":
        """From rows of images, references and truth as bytes, and a job."""
        images, references, truth, job = (
            torch.from_numpy(np.array(column)) for column in zip(*rows, strict=True)
        )
        time = torch.from_numpy(chance.integers(LEVELS, size=len(rows)))
        noise = torch.from_numpy(chance.standard_normal(truth.shape, np.float32))
        return cls(images / 255, references / 255, truth / 255, job.long(), time, noise)


class Batches(Protocol):
    """Any source of a denoiser's batches."""

    def batch(self, size: int, step: int, progress: float) -> Batch:
        """The same for the same step, so that a resumed run continues as it would have."""


class Examples:
    """Batches for the base model. `layout` is the share that teaches where parts go."""

    def __init__(
        self, episodes: Sequence[Episode], layout: float = LAYOUT, dropping: bool = True
    ) -> None:
        self.episodes, self.layout, self.dropping = episodes, layout, dropping

    @classmethod
    def of(cls, files: Sequence[Path]) -> "Examples":
        names = "planes", "references", "shown"
        return cls([{name: each[name] for name in names} for each in map(np.load, files)])

    def batch(self, size: int, step: int, progress: float) -> Batch:
        chance = np.random.default_rng(step)
        batch = Batch.of([self._draw(chance, progress) for _ in range(size)], chance)
        # Layout is only ever asked for from pure noise.
        return batch._replace(time=batch.time.where(batch.job > 0, LEVELS - 1))

    def _draw(self, chance: np.random.Generator, progress: float) -> tuple[object, ...]:
        episode = self.episodes[int(chance.integers(len(self.episodes)))]
        index = chance.integers(len(episode["planes"]))
        settled = chance.random() > self.layout
        draft = SETTLED if settled else PLACED
        planes = episode["planes"][index, [CONTENT, draft, draft + 1, draft + 2]]

        if settled and chance.random() < DAMAGED:
            # Spoiling the truth itself leaves the damage as the only thing to learn.
            planes[1:3] = damaged(planes[chance.choice([1, 3, 3])], planes[1], planes[2], chance)

        mapping = chance.random()
        shown = episode["shown"][index, int(mapping < BY_STROKE)]
        if progress > 0.9 and mapping > 1 - ONE_SHOT:
            shown = np.repeat(chance.integers(len(episode["references"])), SHOWN)
        references = episode["references"][shown]

        null = int(chance.random() / NULL) if self.dropping else None
        if null in (0, 2):
            planes[:3] = 0  # the draft tells the content too
        if null in (1, 2):
            references[:] = 0
        if self.dropping and chance.random() < NO_DRAFT:
            planes[1:3] = 0
        return planes[:3], references, planes[3:], settled

"""Train the proofreader."""

from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from glyphfill_daemon.models.hardware import precision
from glyphfill_daemon.models.proofreader import Proofreader
from glyphfill_daemon.training.examples.faults import SOUND
from glyphfill_daemon.training.trainers.trainer import Trainer


class FaultExamples:
    """Batches of evidence, each with its fault and the cells that hold it."""

    def __init__(self, files: list[Path]) -> None:
        self.planes, self.faults, self.cells = (
            torch.from_numpy(np.concatenate([np.load(file)[name] for file in files]))
            for name in ("planes", "faults", "cells")
        )

    def batch(self, size: int, step: int) -> tuple[Tensor, Tensor, Tensor]:
        """Mirrored and shifted, as a fault is one whichever way it faces."""
        chance = np.random.default_rng(step)
        rows = torch.from_numpy(chance.integers(len(self.faults), size=size))
        planes, cells = self.planes[rows], self.cells[rows, None].float()
        for axis in (2, 3):
            flipped = torch.from_numpy(chance.random((size, 1, 1, 1)) < 0.5)
            planes, cells = (each.flip(axis).where(flipped, each) for each in (planes, cells))
            planes = planes.roll(int(chance.integers(-2, 3)), axis)
        if chance.random() < 0.3:
            planes, cells = planes.mT, cells.mT
        return planes.contiguous(memory_format=torch.channels_last), self.faults[rows], cells


class CheckTrainer(Trainer[FaultExamples]):
    """Trains the stroke check to find a fault, and to name it."""

    LOSSES = ("finding", "naming")

    def _build(self) -> Proofreader:
        return Proofreader(widths=self.preset.widths, depth=self.preset.depth)

    def _losses(self, examples: FaultExamples) -> tuple[Tensor, Tensor]:
        batch = examples.batch(self.preset.batch, self.step)
        planes, faults, cells = self.processes.share(batch)
        with precision(self.device):
            logits = self.model(planes).float()
        # Strokes slide over to fill a gap, so a fault may show some way from where it was made.
        near, around = (F.max_pool2d(cells, 2 * reach + 1, 1, reach) for reach in (1, 3))
        inside = (logits - 30 * (1 - near)).logsumexp((2, 3))
        outside = (logits - 30 * around).logsumexp((1, 2, 3))
        spoiled = faults != SOUND
        missed = F.softplus(-inside.logsumexp(1)) * spoiled
        finding = (missed + F.softplus(outside) * torch.where(spoiled, 0.5, 2)).mean()
        naming = F.cross_entropy(inside, faults, ignore_index=SOUND, reduction="none").mean()
        return finding + 0.3 * naming, torch.stack([finding, naming])

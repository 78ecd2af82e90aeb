"""Train HFH-Font's denoisers: the base model, and super-resolution from its weights."""

from pathlib import Path

import torch
from torch import Tensor

from glyphfill.contract.errors import InputError
from glyphfill_daemon.models.enlarger import NOISES, Enlarger
from glyphfill_daemon.models.hardware import precision
from glyphfill_daemon.models.hfh import Condition, HFHFont
from glyphfill_daemon.models.latent import LatentHFHFont, like
from glyphfill_daemon.models.loading import load_model
from glyphfill_daemon.models.schedule import scheduler
from glyphfill_daemon.training.examples.batches import Batch, Batches
from glyphfill_daemon.training.trainers.trainer import Trainer

START = "start"  # the folder in a run of the model that it goes on from
NOISE = scheduler()
_AUTOENCODER = 0.3  # of a latent model's steps, which are its cheapest


def earlier_stage(folder: Path, *kinds: type) -> tuple[HFHFont, str]:
    if not (folder / "config.json").exists():
        raise InputError(f"This stage starts from {folder}. Train the stage before it first.")
    return load_model(folder, torch.device("cpu"), *kinds)


def conditioned(model: HFHFont, batch: Batch) -> Condition:
    style = model.encode_style(batch.references.flatten(0, 1))
    return model.condition(batch.images, style.unflatten(0, (len(batch.images), -1)))


class DenoiseTrainer(Trainer[Batches]):
    """Trains the base model to lay out and to finish."""

    LOSSES: tuple[str, ...] = ("layout", "finish")

    def _build(self) -> HFHFont:
        preset = self.preset
        kind = LatentHFHFont if preset.latent else HFHFont
        if self.checkpointed and (self.run / START).exists():
            return earlier_stage(self.run / START, kind)[0]
        return kind(widths=preset.widths, depth=preset.depth, token_width=preset.token_width)

    def _batch(self, examples: Batches) -> Batch:
        batch = examples.batch(self.preset.batch, self.step, self.step / self.preset.steps)
        return Batch(*self.processes.share(batch))

    def _losses(self, examples: Batches) -> tuple[Tensor, Tensor]:
        batch = self._batch(examples)
        if self.preset.latent and self.step < _AUTOENCODER * self.preset.steps:
            with precision(self.device):
                error = self.model.autoencoder.error(batch.truth, batch.noise)
            return error, error.repeat(2)
        errors = self._errors(batch)
        kinds = torch.stack([errors[batch.job == kind].mean() for kind in (0, 1)])
        return (errors * (1 + batch.job)).mean(), kinds

    def _errors(self, batch: Batch) -> Tensor:
        truth = self.model.to_sample(batch.truth)
        noisy = NOISE.add_noise(truth, like(batch.noise, truth), batch.time)
        with precision(self.device):
            output = self.model(noisy, batch.time, batch.job, conditioned(self.model, batch))
        return self.model.errors(output.float(), truth)


class EnlargeTrainer(DenoiseTrainer):
    """Trains both stages of super-resolution in one network."""

    LOSSES = ("256 px", "1024 px")
    STAGE = "enlarger"

    def _build(self) -> Enlarger:
        return Enlarger.starting_from(earlier_stage(self.run / "model", HFHFont)[0])

    def _losses(self, examples: Batches) -> tuple[Tensor, Tensor]:
        errors = self._errors(batch := self._batch(examples))
        stages = [errors[batch.job // len(NOISES) == stage].mean() for stage in (0, 1)]
        return 4 * errors.mean(), torch.stack(stages)

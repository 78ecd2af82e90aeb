"""Score distillation (HFH-Font section 3.2): a student learns to draw in one step."""

from copy import deepcopy
from pathlib import Path

import torch
from torch import Tensor

from glyphfill_daemon.models.denoiser import STUDENT, TAUGHT_BY, Sampling
from glyphfill_daemon.models.enlarger import Enlarger
from glyphfill_daemon.models.hardware import place, precision
from glyphfill_daemon.models.hfh import HFHFont
from glyphfill_daemon.models.latent import LatentHFHFont, like
from glyphfill_daemon.models.schedule import LEVELS
from glyphfill_daemon.training.examples.batches import Batches
from glyphfill_daemon.training.trainers.denoising import (
    NOISE,
    DenoiseTrainer,
    conditioned,
    earlier_stage,
)

_CONDITIONING = ("content_encoder", "style_encoder", "cross_attention", "local", "overall")
_LEAST_LEVEL = 100  # with less noise the teacher only repeats what it is shown
_MOST_WEIGHT = 1.0


class DistilTrainer(DenoiseTrainer):
    """Trains the base model's student. Its conditioning stays the teacher's."""

    LOSSES = ("distance",)
    STAGE = STUDENT

    def _build(self) -> HFHFont:
        folder = (self.run / "model" / self.STAGE).parent
        teacher, self.digest = earlier_stage(folder, HFHFont, LatentHFHFont, Enlarger)
        student, self.teacher = deepcopy(teacher), place(teacher, self.device)
        for name, part in student.named_children():
            part.requires_grad_(name not in (*_CONDITIONING, "autoencoder"))
        return student

    def _checkpoint_name(self) -> str:
        return f"{STUDENT}-{self.digest}"

    def _export(self, folder: Path) -> None:
        super()._export(folder)
        (folder / TAUGHT_BY).write_text(self.digest)

    def _losses(self, examples: Batches) -> tuple[Tensor, Tensor]:
        batch, teacher = self._batch(examples), self.teacher
        with torch.no_grad(), precision(self.device):
            given = conditioned(teacher, batch)
        noise = like(batch.noise, teacher.to_sample(batch.truth))
        last = torch.full_like(batch.time, LEVELS - 1)
        with precision(self.device):
            output = self.model(Sampling.temperature * noise, last, batch.job, given).float()
        made, time = teacher.clean(output.detach()), batch.time.clamp(min=_LEAST_LEVEL)
        with torch.no_grad(), precision(self.device):
            noisy = NOISE.add_noise(made, Sampling.temperature * noise.flip(2, 3), time)
            mended = teacher.clean(teacher(noisy, time, batch.job, given).float())
        # Equation 7, in terms of the image: its gradient is alpha over sigma, times this gap.
        signal = NOISE.alphas_cumprod.to(self.device)[time]
        weight = (signal / (1 - signal)).sqrt().clamp(max=_MOST_WEIGHT)
        loss = (weight * teacher.errors(output, mended)).mean()
        return 4 * loss, (made - mended).square().mean()[None]


class EnlargerDistilTrainer(DistilTrainer):
    """The same for the enlarger."""

    STAGE = f"enlarger/{STUDENT}"

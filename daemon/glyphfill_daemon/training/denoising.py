"""Train HFH-Font."""

import torch
import torch.nn.functional as F
from torch import Tensor

from glyphfill_daemon.models.hardware import precision
from glyphfill_daemon.models.hfh import HFHFont
from glyphfill_daemon.models.schedule import scheduler
from glyphfill_daemon.training.batches import Batch, Examples
from glyphfill_daemon.training.trainer import Trainer

_NOISE = scheduler()


class DenoiseTrainer(Trainer[Examples]):
    LOSSES = ("layout", "finish")

    def _build(self) -> HFHFont:
        preset = self.preset
        return HFHFont(widths=preset.widths, depth=preset.depth, token_width=preset.token_width)

    def _losses(self, examples: Examples) -> tuple[Tensor, Tensor]:
        batch = examples.batch(self.preset.batch, self.step, self.step / self.preset.steps)
        batch = Batch(*self.team.share(batch))
        noisy = _NOISE.add_noise(2 * batch.truth - 1, batch.noise, batch.time)
        with precision(self.device):
            style = self.model.encode_style(batch.references.flatten(0, 1))
            given = self.model.condition(batch.images, style.unflatten(0, (len(noisy), -1)))
            logits = self.model(noisy, batch.time, batch.settled, given)
        # Like the paper's squared error this is least at the mean, and it does not stall on logits.
        errors = F.binary_cross_entropy_with_logits(logits.float(), batch.truth, reduction="none")
        errors = errors.mean((1, 2, 3))
        kinds = torch.stack([errors[batch.settled == kind].mean() for kind in (0, 1)])
        return (errors * (1 + batch.settled)).mean(), kinds

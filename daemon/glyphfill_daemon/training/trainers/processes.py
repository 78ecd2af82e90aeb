"""The processes of one training run, as `accelerate launch` starts them. Alone, it does nothing."""

import os
from collections.abc import Iterable
from datetime import timedelta

import torch
from torch import Tensor

from glyphfill_daemon.models.hardware import best_device


class ProcessGroup:
    """This process's place among them, and what they do together."""

    def __init__(self, launched: bool) -> None:
        self.rank, self.size, self.device = 0, 1, best_device()
        if launched and int(os.environ.get("WORLD_SIZE", 1)) > 1:
            from accelerate import PartialState  # only `accelerate launch` needs it installed

            # One process may wait long for another's episodes.
            state = PartialState(cpu=self.device.type != "cuda", timeout=timedelta(hours=12))
            self.rank, self.size = state.process_index, state.num_processes
            self.device = state.device

    def share(self, batch: Iterable[Tensor]) -> list[Tensor]:
        """Every process draws the same batch, so a run does not depend on how many there are."""
        return [tensor[self.rank :: self.size].to(self.device) for tensor in batch]

    def mean(self, values: Tensor) -> Tensor:
        if self.size == 1:
            return values
        from accelerate.utils import reduce

        return reduce(values.to(self.device), "mean")

    def any(self, fact: bool) -> bool:
        """Clocks differ, and all must stop at one step. Returns once all have come here."""
        return bool(self.mean(torch.tensor([float(fact)])) > 0)

    def pool_gradients(self, model: torch.nn.Module) -> None:
        # Not DistributedDataParallel, which follows only a model's `forward`.
        if self.size > 1:
            gradients = [each.grad for each in model.parameters() if each.grad is not None]
            pooled = self.mean(torch.cat([each.reshape(-1) for each in gradients]))
            means = pooled.split([each.numel() for each in gradients])
            for each, mean in zip(gradients, means, strict=True):
                each.copy_(mean.view(each.shape))

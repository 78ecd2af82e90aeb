"""A small network that reads the evidence on a glyph, and maps where each kind of fault lies."""

import torch.nn.functional as F
from diffusers.configuration_utils import ConfigMixin, register_to_config
from diffusers.models.modeling_utils import ModelMixin
from torch import Tensor, nn

from glyphfill_daemon.models.faults import PLANES, Fault
from glyphfill_daemon.models.hfh import FORMAT


class _Block(nn.Module):
    """A residual block."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.norm = nn.GroupNorm(1, width)
        self.look = nn.Conv2d(width, width, 3, padding=dilation, dilation=dilation)
        # What is a fault in a neat face is usual in a loose one, so each cell sees the whole too.
        self.whole = nn.Conv2d(width, width, 1)
        self.mix = nn.Conv2d(width, width, 1)

    def forward(self, x: Tensor) -> Tensor:
        seen = self.norm(x)
        return x + self.mix(F.silu(self.look(seen) + self.whole(seen.mean((2, 3), keepdim=True))))


class Proofreader(ModelMixin, ConfigMixin):
    """The network of the stroke check. Model folders store this name."""

    @register_to_config
    def __init__(self, widths: tuple[int, ...], depth: int, format_version: int = FORMAT) -> None:
        super().__init__()
        fine, coarse = widths
        self.layers = nn.Sequential(
            nn.Conv2d(PLANES, fine, 4, 2, 1),
            nn.SiLU(),
            _Block(fine, 1),
            nn.Conv2d(fine, coarse, 4, 2, 1),
            *(_Block(coarse, 1 + index % 2) for index in range(depth)),
            nn.Conv2d(coarse, len(Fault), 1),
        )

    def forward(self, planes: Tensor) -> Tensor:
        """From bytes to the log odds of each fault in each cell. Their odds add up."""
        logits: Tensor = self.layers(planes / 100 - 0.3)
        return logits - 7

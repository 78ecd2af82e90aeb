"""A small network that goes along the edge of a glyph, and says what a designer would mend."""

import torch
import torch.nn.functional as F
from diffusers.configuration_utils import ConfigMixin, register_to_config
from diffusers.models.modeling_utils import ModelMixin
from torch import Tensor, nn

from glyphfill_daemon.models.hfh import FORMAT

STRIDES = 1, 2, 5  # in spots
_PAIRS = 0, 1, 3, 2  # which two neighbours each layer sees. Pair 3 is the spots that face it.
_RARE = 10  # an untrained network finds a risk of e to minus this at each spot


class EdgeCritic(ModelMixin, ConfigMixin):
    """Convolutions along the edge, and one across the stroke and the white."""

    @register_to_config
    def __init__(self, inputs: int, width: int, kinds: int, format_version: int = FORMAT) -> None:
        super().__init__()
        self.enter = nn.Linear(inputs, width)
        self.layers = nn.ModuleList(nn.Linear(3 * width, width) for _ in _PAIRS)
        self.leave = nn.Sequential(nn.Linear(width, width), nn.SiLU(), nn.Linear(width, kinds))

    def at_even_odds(self) -> "EdgeCritic":
        """For one that is to tell two equally common kinds of spot apart."""
        nn.init.constant_(self.get_parameter("leave.2.bias"), _RARE)
        return self

    def forward(self, spots: Tensor, neighbours: Tensor) -> Tensor:
        """The risk of each kind of trouble at each spot. Risks add up."""
        x = F.silu(self.enter(spots))
        for layer, pair in zip(self.layers, _PAIRS, strict=True):
            two = x.index_select(0, neighbours[:, 2 * pair : 2 * pair + 2].flatten())
            x = x + F.silu(layer(torch.cat([x, two.view(len(x), -1)], 1)))
        logs: Tensor = self.leave(x)
        return (logs.float() - _RARE).clamp(-25, 3).exp()

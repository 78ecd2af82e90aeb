"""The network for colour. It describes each pixel by its place in and round a glyph's shape.

An effect is a linear map from that description to colour. The map is solved for on the references,
in training too (Bertinetto and others, 2019), so one network serves effects that it never saw.
"""

import torch
import torch.nn.functional as F
from diffusers.configuration_utils import ConfigMixin, register_to_config
from diffusers.models.modeling_utils import ModelMixin
from torch import Tensor, nn

from glyphfill_daemon.geometry.raster import MODEL_PX
from glyphfill_daemon.models.hfh import FORMAT

PLANES = 6  # ink; depth in it, and in its shadow; the way out; and height within the glyph
_STEPS_PX = torch.arange(-18, 12.1, 1.5)  # depths at which an outline or an inline may end
_RIDGE = 3e-5


class Painter(ModelMixin, ConfigMixin):
    """Gives features, not colours: `solve` finds the map from them to an effect."""

    @register_to_config
    def __init__(self, *, widths: tuple[int, int], format_version: int = FORMAT) -> None:
        super().__init__()
        around, own = widths
        self.enter = nn.Conv2d(_inputs(torch.zeros(1, PLANES, 1)).shape[1], around, 3, padding=1)
        self.around = nn.ModuleList(
            nn.Conv2d(around, around, 3, padding=reach, dilation=reach) for reach in (2, 4, 1)
        )
        self.pixel = nn.Sequential(
            nn.Linear(self.enter.in_channels + around + 2, 2 * own),
            nn.SiLU(),
            nn.Linear(2 * own, own),
            nn.Tanh(),
        )

    def forward(self, planes: Tensor, at: Tensor) -> Tensor:
        """Describe some places in each image. They are x and y from -1 to 1."""
        x = self.enter(_inputs(F.adaptive_avg_pool2d(planes, MODEL_PX)))
        for layer in self.around:
            x = x + layer(F.silu(x))
        here, around = sample(planes, at), sample(x, at)
        inputs = _inputs(here.mT).mT
        found = torch.cat([self.pixel(torch.cat([inputs, around, at], -1)), at, at * 0 + 1], -1)
        ink, depth = here[..., :1], here[..., 1:2]
        steps = ((depth - _STEPS_PX.to(depth)) / 1.5).clamp(0, 1)
        return torch.cat([ink * found, (1 - ink) * found, steps, inputs], -1)


def _inputs(planes: Tensor) -> Tensor:
    """The planes as the network takes them, with each depth squashed at three scales."""
    depths = planes[:, 1:3]
    return torch.cat(
        [planes[:, :1], *((depths / px).tanh() for px in (1, 5, 20)), planes[:, 3:]], 1
    )


def sample(images: Tensor, at: Tensor) -> Tensor:
    """(images, places, channels), from (images, channels, rows, columns)."""
    found = F.grid_sample(images, at[:, None], padding_mode="border", align_corners=False)
    return found[:, :, 0].mT


def solve(described: Tensor, colours: Tensor) -> Tensor:
    """The linear map from features to colours, by ridge regression."""
    x, y = described.flatten(0, -2), colours.flatten(0, -2)
    ridge = _RIDGE * len(x) * torch.eye(x.shape[1], device=x.device)
    solved = torch.linalg.solve((x.T @ x + ridge).cpu().double(), (x.T @ y).cpu().double())
    # In two steps, or the backward pass would make float64 on Apple's GPU, which has none.
    return solved.to(x.dtype).to(x.device)

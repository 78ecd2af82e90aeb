"""CCFont (section 5 of its paper): compose a glyph from images of its components."""

from itertools import pairwise
from pathlib import Path

import torch
import torch.nn.functional as F
from diffusers.configuration_utils import ConfigMixin, register_to_config
from diffusers.models.modeling_utils import ModelMixin
from torch import Tensor, nn

from glyphfill_daemon.compose.component_images import COMPONENTS
from glyphfill_daemon.geometry.arrays import Images
from glyphfill_daemon.models.hardware import in_memory, precision
from glyphfill_daemon.models.hfh import FORMAT
from glyphfill_daemon.models.loading import load_model

STYLES = 256  # that the discriminator can tell apart


def _normed(layer: nn.Conv2d, activation: nn.Module) -> nn.Sequential:
    # A group for each channel is instance normalisation, with a faster kernel.
    return nn.Sequential(layer, nn.GroupNorm(layer.out_channels, layer.out_channels), activation)


class Encoder(nn.ModuleList):
    """The paper's first layer keeps every pixel. With a larger patch, a CPU can afford it."""

    def __init__(self, images: int, widths: tuple[int, ...], patch_px: int) -> None:
        first = nn.Conv2d(images, widths[0], *((7, 1, 3) if patch_px == 1 else (patch_px,) * 2))
        rest = [_normed(nn.Conv2d(a, b, 4, 2, 1), nn.LeakyReLU(0.2)) for a, b in pairwise(widths)]
        super().__init__([nn.Sequential(first, nn.LeakyReLU(0.2)), *rest])

    def forward(self, images: Tensor) -> list[Tensor]:
        found = [images.contiguous(memory_format=torch.channels_last)]
        for layer in self:
            found.append(layer(found[-1]))
        return found[1:]


class CCFont(ModelMixin, ConfigMixin):
    """The generator: a U-Net with one encoder for content and one for components."""

    @register_to_config
    def __init__(
        self, *, widths: tuple[int, ...], patch_px: int, format_version: int = FORMAT
    ) -> None:
        super().__init__()
        self.content_encoder = Encoder(1, widths, patch_px)
        self.style_encoder = Encoder(COMPONENTS, widths, patch_px)
        self.jobs = nn.ModuleList(nn.Embedding(2, width) for width in widths)
        kernel = 5 if patch_px == 1 else 3
        self.merges = nn.ModuleList(nn.Conv2d(2 * width, width, 1) for width in widths)
        self.ups = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in pairwise(widths))
        self.decoder = nn.ModuleList(
            _normed(nn.Conv2d(width, width, kernel, padding="same"), nn.ReLU()) for width in widths
        )
        self.leave = nn.Conv2d(widths[0], 2 * patch_px**2, 3, padding=1)

    def forward(self, content: Tensor, components: Tensor, settled: Tensor) -> Tensor:
        """Ink from 0 to 1. `settled` says that the components already lie where they are wanted."""
        skips = zip(self.content_encoder(content), self.style_encoder(components), strict=True)
        x = None
        for level, skip in reversed(list(enumerate(skips))):
            merged = self.merges[level](torch.cat(skip, 1))
            merged = merged + self.jobs[level](settled)[..., None, None]
            if x is not None:
                merged = merged + F.interpolate(self.ups[level](x), scale_factor=2)
            x = merged + self.decoder[level](F.leaky_relu(merged, 0.2))
        own, gate = F.pixel_shuffle(self.leave(x), self.config["patch_px"]).split(1, 1)
        # The gate lets a small network pass the designer's edges straight through.
        given = components.sum(1, keepdim=True).clamp(max=1)
        return (own + (1 + gate) * (6 * given - 3)).float().sigmoid()


class Discriminator(nn.Module):
    """Used only in training."""

    def __init__(self, widths: tuple[int, ...], patch_px: int) -> None:
        super().__init__()
        self.encoder = Encoder(2, widths, patch_px)
        self.real, self.style = nn.Conv2d(widths[-1], 1, 1), nn.Linear(sum(widths), STYLES)

    def forward(self, content: Tensor, glyph: Tensor) -> tuple[Tensor, Tensor]:
        """Logits that each place is real, and of each style."""
        found = self.encoder(torch.cat([content, glyph], 1))
        means = torch.cat([each.mean((2, 3)) for each in found], 1)
        return self.real(found[-1]).float(), self.style(means).float()


class Composer:
    """Runs a trained CCFont."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        (self.model, self.digest), self.device = load_model(folder, device, CCFont), device

    @torch.inference_mode()
    def compose(self, images: Images, settled: bool) -> Images:
        """Each row is a content glyph, and then its components."""

        def some(rows: slice) -> Tensor:
            given = torch.as_tensor(images[rows], dtype=torch.float32, device=self.device)
            job = torch.full((len(given),), int(settled), device=self.device)
            with precision(self.device):
                return self.model(given[:, :1], given[:, 1:], job)

        return in_memory(some, len(images))[:, 0].cpu().numpy()

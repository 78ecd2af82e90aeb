"""Run the base model: lay a glyph out, and sample its finished image."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from glyphfill_daemon.geometry.raster import Array
from glyphfill_daemon.models.denoiser import Denoiser, Sampling
from glyphfill_daemon.models.hfh import HFHFont
from glyphfill_daemon.models.latent import LatentHFHFont


class Sampler(Denoiser):
    def __init__(self, folder: Path, device: torch.device) -> None:
        super().__init__(folder, device, HFHFont, LatentHFHFont)

    def lay_out(self, images: Array, style: Tensor) -> Array:
        """Blurred, but the best guess at place."""
        return self.mean(images, style, 0)

    def finish(self, images: Array, style: Tensor, seeds: Sequence[int], how: Sampling) -> Array:
        """A sharp sample, given settled drafts."""
        return self.sample(images, style, seeds, how, 1)

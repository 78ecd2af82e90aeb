"""Run the base model: lay a glyph out, and sample its finished image."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from glyphfill_daemon.geometry.arrays import Images
from glyphfill_daemon.models.denoiser import Denoiser, Sampling
from glyphfill_daemon.models.hfh import HFHFont

# No shipped model is of this kind, so it is imported only when a folder holds one.
_LATENT = "glyphfill_daemon.models.latent.LatentHFHFont"


class Sampler(Denoiser):
    """The base model's two jobs."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        super().__init__(folder, device, HFHFont, _LATENT)

    def lay_out(self, images: Images, style: Tensor) -> Images:
        """Blurred, but the best guess at place."""
        return self.mean(images, style, 0)

    def finish(self, images: Images, style: Tensor, seeds: Sequence[int], how: Sampling) -> Images:
        """A sharp sample, given settled drafts."""
        return self.sample(images, style, seeds, how, 1)

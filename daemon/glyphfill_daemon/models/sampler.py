"""Run a trained model: lay a glyph out, and sample its finished image."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from diffusers.utils.torch_utils import randn_tensor
from torch import Tensor

from glyphfill_daemon.models.hardware import precision
from glyphfill_daemon.models.hfh import Condition, HFHFont
from glyphfill_daemon.models.loading import load_model
from glyphfill_daemon.models.schedule import LEVELS, scheduler
from glyphfill_daemon.structure.raster import Array


@dataclass(frozen=True)
class Sampling:
    steps: int = 4
    temperature: float = 0.6  # at full noise a small model wanders off the strokes
    # 1 is unguided. On corpus faces, 1.5 and the paper's 2 both gave worse detail.
    content_scale: float = 1.0  # s_c of equation 4
    style_scale: float = 1.0  # s_s


class Sampler:
    def __init__(self, folder: Path, device: torch.device) -> None:
        self.model, digest = load_model(HFHFont, folder, device)
        self.version, self.device = f"hfh-{digest}", device

    @torch.inference_mode()
    def encode(self, references: Array) -> Tensor:
        with precision(self.device):
            return self.model.encode_style(self._tensor(references))

    @torch.inference_mode()
    def lay_out(self, images: Array, style: Tensor) -> Array:
        """The mean of all that the model might draw: blurred, but the best guess at place."""
        given = self._tensor(images)
        with precision(self.device):
            condition = self.model.condition(given, style)
        # At the last level nothing of the sample is left but noise, so any noise will do.
        noise = torch.randn(given.shape[2:], generator=torch.Generator().manual_seed(0))
        noisy = noise.to(self.device).expand(len(given), 1, -1, -1)
        return self._predict(noisy, LEVELS - 1, 0, condition).sigmoid()[:, 0].cpu().numpy()

    @torch.inference_mode()
    def finish(self, images: Array, style: Tensor, seeds: Sequence[int], how: Sampling) -> Array:
        """A sharp sample, given settled drafts. Each has its own noise, whatever its batch."""
        given = self._tensor(images)
        # Equation 4, gathered by term. A term whose weight is nothing need not be computed.
        null = self.encode(np.zeros_like(images[:1, 0])).expand_as(style)
        terms = (
            (1 - how.content_scale, torch.zeros_like(given), null),
            (how.content_scale - how.style_scale, given, null),
            (how.style_scale, given, style),
        )
        with precision(self.device):
            mix = [(w, self.model.condition(shown, tokens)) for w, shown, tokens in terms if w]
        chances = [torch.Generator().manual_seed(seed) for seed in seeds]
        shape = (len(given), 1, *given.shape[2:])
        noisy = how.temperature * randn_tensor(shape, chances, self.device)
        noise = scheduler()
        noise.set_timesteps(how.steps)
        for level in noise.timesteps:
            inks = (w * self._predict(noisy, int(level), 1, each).sigmoid() for w, each in mix)
            clean = (2 * torch.stack(list(inks)).sum(0) - 1).clamp(-1, 1)
            fresh = how.temperature * randn_tensor(shape, chances, self.device)
            noisy = noise.step(clean, level, noisy, eta=1, variance_noise=fresh).prev_sample
        return ((clean[:, 0] + 1) / 2).cpu().numpy()

    def _predict(self, noisy: Tensor, level: int, settled: int, given: Condition) -> Tensor:
        time, kind = (torch.full((len(noisy),), n, device=self.device) for n in (level, settled))
        with precision(self.device):
            return self.model(noisy, time, kind, given).float()

    def _tensor(self, array: Array) -> Tensor:
        return torch.as_tensor(array, dtype=torch.float32, device=self.device)

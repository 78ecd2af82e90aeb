"""Sample from a denoiser in several steps, or in one from its distilled student."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from diffusers.utils.torch_utils import randn_tensor
from torch import Tensor

from glyphfill_daemon.geometry.arrays import Images
from glyphfill_daemon.models.hardware import in_memory, precision
from glyphfill_daemon.models.hfh import Condition, HFHFont
from glyphfill_daemon.models.loading import load_model
from glyphfill_daemon.models.schedule import LEVELS, scheduler

STUDENT = "student"  # a subfolder of its teacher
TAUGHT_BY = "teacher.txt"  # the teacher's hash: a student is of no use once that is trained further
_TEACHER_STEPS = 4


@dataclass(frozen=True)
class Sampling:
    """How a denoiser is sampled."""

    steps: int = 0  # by default one, if there is a student
    temperature: float = 0.6  # at full noise a small model wanders off the strokes
    # 1 is unguided. On corpus faces, 1.5 and the paper's 2 both gave worse detail.
    content_scale: float = 1.0  # s_c of equation 4
    style_scale: float = 1.0  # s_s


class Denoiser:
    """A trained network, and its student if it has one.

    `images` are (glyphs, 3, rows, columns): content, draft and doubt. `style` is (glyphs,
    references, tokens, width), from `encode`.
    """

    def __init__(self, folder: Path, device: torch.device, *kinds: type | str) -> None:
        self.model, self.digest = load_model(folder, device, *kinds)
        self.student: HFHFont | None = None
        self.device, taught_by = device, folder / STUDENT / TAUGHT_BY
        if taught_by.exists() and taught_by.read_text() == self.digest:
            self.student, digest = load_model(folder / STUDENT, device, *kinds)
            self.digest += digest

    @torch.inference_mode()
    def encode(self, references: Images) -> Tensor:
        """A student has its teacher's encoders."""

        def some(rows: slice) -> Tensor:
            with precision(self.device):
                return self.model.encode_style(self._tensor(references[rows]))

        return in_memory(some, len(references))

    @torch.inference_mode()
    def mean(self, images: Images, style: Tensor, job: int) -> Images:
        """Of all that the model might draw."""

        def some(rows: slice) -> Tensor:
            given = self._tensor(images[rows])
            shape = self.model.to_sample(given[:1, :1]).shape[1:]
            # At the last level nothing of the sample is left but noise, so any noise will do.
            noise = torch.randn(shape, generator=torch.Generator().manual_seed(0))
            noisy = noise.to(self.device).expand(len(given), -1, -1, -1)
            with precision(self.device):
                condition = self.model.condition(given, style[rows])
            return self.model.to_ink(self._clean(self.model, noisy, LEVELS - 1, job, condition))

        return in_memory(some, len(images))[:, 0].cpu().numpy()

    @torch.inference_mode()
    def sample(
        self, images: Images, style: Tensor, seeds: Sequence[int], how: Sampling, job: int
    ) -> Images:
        """Each has its own noise, whatever its batch."""

        def some(rows: slice) -> Tensor:
            return self._sample(self._tensor(images[rows]), style[rows], seeds[rows], how, job)

        return in_memory(some, len(images))[:, 0].cpu().numpy()

    def _sample(
        self, given: Tensor, style: Tensor, seeds: Sequence[int], how: Sampling, job: int
    ) -> Tensor:
        steps = how.steps or (1 if self.student else _TEACHER_STEPS)
        model = self.student if self.student and steps == 1 else self.model
        mix = self._guided(given, style, how)
        chances = [torch.Generator().manual_seed(seed) for seed in seeds]
        shape = len(given), *model.to_sample(given[:1, :1]).shape[1:]
        noisy = how.temperature * randn_tensor(shape, chances, self.device)
        noise = scheduler()
        noise.set_timesteps(steps)
        for step, level in enumerate(noise.timesteps, 1):
            terms = [w * self._clean(model, noisy, int(level), job, each) for w, each in mix]
            clean = torch.stack(terms).sum(0).clamp(-1, 1)
            if step < steps:
                fresh = how.temperature * randn_tensor(shape, chances, self.device)
                noisy = noise.step(clean, level, noisy, eta=1, variance_noise=fresh).prev_sample
        return model.to_ink(clean)

    def _guided(self, given: Tensor, style: Tensor, how: Sampling) -> list[tuple[float, Condition]]:
        """Equation 4, gathered by term. A term whose weight is nothing need not be computed."""
        null = self.encode(np.zeros((1, *given.shape[2:]))).expand_as(style)
        terms = (
            (1 - how.content_scale, torch.zeros_like(given), null),
            (how.content_scale - how.style_scale, given, null),
            (how.style_scale, given, style),
        )
        with precision(self.device):
            return [(w, self.model.condition(shown, tokens)) for w, shown, tokens in terms if w]

    def _clean(
        self, model: HFHFont, noisy: Tensor, level: int, job: int, given: Condition
    ) -> Tensor:
        time, kind = (torch.full((len(noisy),), n, device=self.device) for n in (level, job))
        with precision(self.device):
            return model.clean(model(noisy, time, kind, given).float())

    def _tensor(self, array: Images) -> Tensor:
        return torch.as_tensor(array, dtype=torch.float32, device=self.device)

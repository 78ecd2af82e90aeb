"""Train CCFont: L1, adversarial and style-class losses (its section 5.2)."""

from collections.abc import Container, Sequence
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphfill_daemon.geometry.arrays import ByteImage
from glyphfill_daemon.geometry.raster import blur
from glyphfill_daemon.models.ccfont import STYLES, CCFont, Discriminator
from glyphfill_daemon.models.hardware import precision
from glyphfill_daemon.training.examples.episodes import Episode
from glyphfill_daemon.training.examples.large import unopened
from glyphfill_daemon.training.trainers.denoising import START, earlier_stage
from glyphfill_daemon.training.trainers.trainer import Trainer

SETTLED = 0.35
ADVERSARIAL, STYLE = 0.003, 0.001  # against L1


class Compositions:
    """Batches for CCFont. `only` limits the characters."""

    def __init__(self, episodes: Sequence[Episode], only: Container[str] | None = None) -> None:
        self.episodes = episodes
        self.rows = [
            (number, index)
            for number, episode in enumerate(episodes)
            for index, char in enumerate(episode["chars"].tolist())
            if only is None or char in only
        ]

    @classmethod
    def of(cls, files: Sequence[Path]) -> "Compositions":
        return cls(list(map(unopened, files)))

    def batch(self, size: int, step: int) -> list[Tensor]:
        """Content glyph, components and truth; whether they are settled; and the style."""
        chance = np.random.default_rng(step)
        rows = [self._draw(chance) for _ in range(size)]
        return [torch.from_numpy(np.array(column)) for column in zip(*rows, strict=True)]

    def _draw(self, chance: np.random.Generator) -> tuple[ByteImage, int, int]:
        number, index = self.rows[chance.integers(len(self.rows))]
        planes = self.episodes[number][f"components-{index}"].copy()
        if settled := chance.random() < SETTLED:
            # Settling moves a component only a little, so its ink is that nearest to where it was.
            ink, _, planes[-1] = self.episodes[number][f"closeup-{index}"]
            near = np.array([blur(each[::4, ::4].astype(np.float32), 2) for each in planes[1:-1]])
            owner = near.argmax(0).repeat(4, 0).repeat(4, 1)
            planes[1:-1] = ink * (owner == np.arange(len(near))[:, None, None])
        return planes, int(settled), number % STYLES


def l1(made: Tensor, truth: Tensor) -> Tensor:
    """Also at coarser sizes: at full size alone, a stroke of uncertain place is best left out."""
    gap = made - truth
    sizes = [F.avg_pool2d(gap, size).abs().mean((1, 2, 3)) for size in (1, 8, 16)]
    return torch.stack(sizes).mean(0)


class GeneratorAndDiscriminator(nn.Module):
    """One module, so that they share a checkpoint and its optimisers."""

    def __init__(self, generator: CCFont) -> None:
        super().__init__()
        widths, patch_px = generator.config["widths"], generator.config["patch_px"]
        self.generator = generator
        self.discriminator = Discriminator(widths[: len(widths) // 2 + 1], patch_px)


class ComposeTrainer(Trainer[Compositions]):
    """Trains both in each step, and exports the generator."""

    LOSSES = ("layout", "finish", "discriminator")
    STAGE = "ccfont"

    def _build(self) -> nn.Module:
        if (self.run / START / self.STAGE).exists():
            return GeneratorAndDiscriminator(
                earlier_stage(self.run / START / self.STAGE, CCFont)[0]
            )
        return GeneratorAndDiscriminator(
            CCFont(widths=self.preset.widths, patch_px=self.preset.patch_px)
        )

    def _exported(self) -> nn.Module:
        return self.model.generator

    def _losses(self, examples: Compositions) -> tuple[Tensor, Tensor]:
        planes, settled, styles = self.processes.share(examples.batch(self.preset.batch, self.step))
        content, components, truth = (planes / 255).tensor_split((1, -1), 1)
        judge = self.model.discriminator
        with precision(self.device):
            made = self.model.generator(content, components, settled)
            real, style = judge(content.repeat(2, 1, 1, 1), torch.cat([truth, made.detach()]))
            judge.requires_grad_(False)
            fooled, styled = judge(content, made)
            judge.requires_grad_(True)
        (real, fake), errors = real.chunk(2), l1(made, truth)
        judging = F.softplus(-real).mean() + F.softplus(fake).mean()
        naming = F.cross_entropy(style[: len(made)], styles)
        fooling = ADVERSARIAL * F.softplus(-fooled).mean() + STYLE * F.cross_entropy(styled, styles)
        figures = torch.stack([*(errors[settled == job].mean() for job in (0, 1)), judging])
        return 10 * (errors.mean() + fooling) + 0.2 * (judging + naming), figures

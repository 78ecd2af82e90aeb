"""Train the network with which `import` restores a sharp shape from a picture.

glyphfill fetch-corpus corpus
python -m tools.restorer corpus    # needs the extra `bench`
"""

import argparse
import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from glyphfill.commands.handwriting.restoring import WEIGHTS, planes_of
from glyphfill.contract.charsets import Script
from glyphfill_daemon.geometry.raster import Outline
from glyphfill_daemon.training.corpus import entries
from glyphfill_daemon.training.faces import Face, lineages
from tools.spoiling import Chance, example_of

# To choose the constants of tracing on, and a pixel face.
LEFT_OUT = frozenset({"arphic-kai", "seto", "tw-sung", "dotgothic"})
_GLYPHS = {Script.HAN: 200, Script.HANGUL: 30}  # of each lineage
_TIMES = {"kai": 16, "hand": 4, "brush": 2}  # more of the genres that look written
_MOST_POINTS = 450  # a glyph with more has rough edges, or was itself traced
_BATCH = 6
_WIDTHS = (32, 48, 64)  # at a half, a quarter and an eighth of the picture's size
_WEIGHTS = (1.0, 8.0, 1.0)  # of the three errors


class Block(nn.Module):
    """Two convolutions, added to what they were given."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = (nn.Conv2d(width, width, 3, padding=1) for _ in range(2))
        nn.init.zeros_(self.second.weight)

    def forward(self, planes: Tensor) -> Tensor:
        return planes + self.second(functional.silu(self.first(planes)))


class Restorer(nn.Module):
    """A small U-Net. It gives logits of coverage, twice as fine as the picture, and of corners."""

    def __init__(self) -> None:
        super().__init__()
        fine, middle, coarse = _WIDTHS
        self.to_fine = nn.Sequential(nn.Conv2d(2, fine, 6, 2, 2), Block(fine))
        self.to_middle = nn.Sequential(nn.Conv2d(fine, middle, 2, 2), Block(middle))
        self.to_coarse = nn.Sequential(
            nn.Conv2d(middle, coarse, 2, 2), Block(coarse), Block(coarse)
        )
        self.from_coarse = nn.ConvTranspose2d(coarse, middle, 2, 2)
        self.from_middle = nn.Sequential(Block(middle), nn.ConvTranspose2d(middle, fine, 2, 2))
        self.from_fine = Block(fine)
        self.coverage, self.corners = nn.Conv2d(fine, 16, 3, padding=1), nn.Conv2d(fine, 4, 1)

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        fine = self.to_fine(4 * planes - 1)
        middle = self.to_middle(fine)
        middle = middle + self.from_coarse(self.to_coarse(middle))
        fine = self.from_fine(fine + self.from_middle(middle))
        coverage, corners = 4 * self.coverage(fine), 4 * self.corners(fine) - 4
        return functional.pixel_shuffle(coverage, 4), functional.pixel_shuffle(corners, 2)


def glyphs_in(corpus: Path, chance: Chance) -> list[Outline]:
    found, genres = list[Outline](), {each.lineage: each.genre for each in entries()}
    for lineage in lineages(corpus, LEFT_OUT):
        count = _GLYPHS[lineage.script] * _TIMES.get(genres.get(lineage.name, ""), 1)
        for face in map(Face, paths := lineage.faces[:3]):
            chars = chance.choice(face.chars(lineage.script), count // len(paths))
            found += face.outlines(chars.tolist()).values()
    return [each for each in found if len(each.tags) <= _MOST_POINTS]


def batches(glyphs: list[Outline], chance: Chance) -> Iterator[list[Tensor]]:
    """Each is what the network is given, the true coverage, and the true corners."""
    while True:
        examples = [example_of(glyphs[n], chance) for n in chance.choice(len(glyphs), _BATCH)]
        rows = [(planes_of(e.darkness, e.level), [e.coverage], [e.corners]) for e in examples]
        yield [torch.from_numpy(np.array(each, np.float32)) for each in zip(*rows, strict=True)]


def errors_of(coverage: Tensor, corners: Tensor, true: Tensor, true_corners: Tensor) -> Tensor:
    """Of the coverage, of the direction of its edges, and of the corners.

    A wobble moves little ink, so only the second error shows it.
    """
    (up, across), (true_up, true_across) = (
        torch.gradient(functional.avg_pool2d(each, 2), dim=(2, 3))
        for each in (coverage.sigmoid(), true)
    )
    askew = (up * true_across - across * true_up).abs().mean()
    entropy = functional.binary_cross_entropy_with_logits
    return torch.stack([entropy(coverage, true), askew, entropy(corners, true_corners)])


def train(model: Restorer, data: Iterator[list[Tensor]], steps: int) -> None:
    """With Muon, which needs far fewer steps than Adam. It takes each kernel as a matrix."""
    inner = [c for block in model.modules() if isinstance(block, Block) for c in block.children()]
    kernels = [each.get_parameter("weight") for each in inner]
    matrices = [each.detach().flatten(1) for each in kernels]  # they share the kernels' memory
    others = [each for each in model.parameters() if not any(each is k for k in kernels)]
    optimisers = [
        torch.optim.Muon(matrices, 1.2e-3, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
        torch.optim.Adam(others, 1e-3, betas=(0.9, 0.99)),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda n: min(n / 50, 1, 1.3 * (1 - n / steps)))
        for each in optimisers
    ]
    losses = []
    for step, (planes, *truths) in zip(range(1, steps + 1), data, strict=False):
        with torch.autocast("cpu", torch.bfloat16):
            answers = model(planes.contiguous(memory_format=torch.channels_last))
        errors = errors_of(*(each.float() for each in answers), *truths)
        model.zero_grad()
        (errors @ torch.tensor(_WEIGHTS)).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 0.5)
        for matrix, kernel in zip(matrices, kernels, strict=True):
            matrix.grad = kernel.grad.flatten(1)
        for each in (*optimisers, *schedules):
            each.step()
        losses.append(errors.tolist())
        if step % (steps // 10) == 0:
            print(step, np.mean(losses[-steps // 10 :], axis=0).round(5), flush=True)


def exported(model: Restorer) -> bytes:
    """As ONNX, which OpenCV runs without torch."""
    names = {"input_names": ["planes"], "output_names": ["coverage", "corners"]}
    sizes = {"planes": {2: "rows", 3: "columns"}}
    example = (torch.zeros(1, 2, 64, 64),)
    torch.onnx.export(
        model, example, data := io.BytesIO(), dynamo=False, dynamic_axes=sizes, **names
    )
    return data.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--steps", type=int, default=7000)
    given = parser.parse_args()
    torch.manual_seed(0)
    chance, model = np.random.default_rng(0), Restorer()
    train(model, batches(glyphs_in(given.corpus, chance), chance), given.steps)
    WEIGHTS.write_bytes(exported(model))


if __name__ == "__main__":
    main()

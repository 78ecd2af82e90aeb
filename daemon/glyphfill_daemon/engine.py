"""Draw glyphs: plan, draft, lay out, settle, finish, trace."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from torch import Tensor

from glyphfill_daemon.models.sampler import Sampler, Sampling
from glyphfill_daemon.outlines.grid import Point
from glyphfill_daemon.outlines.repair import repair
from glyphfill_daemon.outlines.trace import trace
from glyphfill_daemon.structure.raster import Array, shrink
from glyphfill_daemon.structure.settle import settle
from glyphfill_daemon.structure.style import Style

DOUBTFUL_BELOW = 0.5  # on corpus faces, half the glyphs from ten references and few from 775

Tokens = Callable[[Sequence[str]], Tensor]


@dataclass(frozen=True)
class Glyph:
    char: str
    contours: list[list[Point]]
    confidence: float
    references: list[str]


def encode(sampler: Sampler, style: Style) -> Tokens:
    """Encode every reference once, and return the look-up."""
    images = np.array([shrink(reference.image) for reference in style.references.values()]) / 255
    tokens = torch.cat([sampler.encode(images[i : i + 128]) for i in range(0, len(images), 128)])
    rows = {char: row for row, char in enumerate(style.references)}
    return lambda chars: tokens[[rows[char] for char in chars]]


def draw(
    sampler: Sampler, style: Style, tokens: Tokens, chars: Sequence[str], seed: int, how: Sampling
) -> list[Glyph]:
    chances = [Random(f"{seed} {char}") for char in chars]
    trees = [style.parts(char) for char in chars]
    plans = [style.planner.plan(tree) for tree in trees]
    shown = [style.selector.by_component(*each) for each in zip(trees, chances, strict=True)]
    seen = torch.stack([tokens(each) for each in shown])
    contents = [style.content(char) for char in chars]

    def inputs(drafts: list[tuple[Array, Array]]) -> Array:
        return np.array([[c, *map(shrink, d)] for c, d in zip(contents, drafts, strict=True)])

    placed = [style.draft(plan) for plan in plans]
    layouts = sampler.lay_out(inputs([draft.render() for draft in placed]), seen)
    settled = [settle(*each).render() for each in zip(placed, layouts, strict=True)]
    samples = sampler.finish(inputs(settled), seen, [c.getrandbits(63) for c in chances], how)

    glyphs = []
    for index, (ink, doubt) in enumerate(settled):
        image, changed = repair(ink, samples[index])
        contours = trace(image, style.frame.to_canvas.inverse(), style.frame.slant)
        confidence = _confidence(float(doubt.sum() / max(ink.sum(), 1)), changed)
        sources = [step.source.char for step in plans[index] if step.source]
        glyphs.append(Glyph(chars[index], contours, confidence, sorted({*sources, *shown[index]})))
    return glyphs


def _confidence(doubt: float, changed: float) -> float:
    """High when the references had the parts, and the model found little to mend."""
    return max(1 - doubt, 0) * max(1 - 2 * changed, 0)

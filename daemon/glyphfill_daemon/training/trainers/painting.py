"""Train the painter: solve for an effect on some glyphs, and be right about others."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from glyphfill_daemon.colour.effect import spots
from glyphfill_daemon.colour.planes import planes, shadow_of
from glyphfill_daemon.geometry.arrays import ColourImage, Image, Vector
from glyphfill_daemon.models.painter import Painter, sample, solve
from glyphfill_daemon.training.examples.effects import random_effect
from glyphfill_daemon.training.presets import PRESETS
from glyphfill_daemon.training.trainers.trainer import Trainer

_GLYPHS, _SHOWN, _SPOTS = 6, 4, 3000

# Some glyphs' ink, their colours under one effect, and the shift of its shadow.
Painted = tuple[list[Image], list[ColourImage], Vector]


class Effects(Protocol):
    """Any source of painted glyphs."""

    def draw(self, chance: np.random.Generator) -> Painted: ...


class RandomEffects:
    """Random effects on corpus glyphs, for pretraining."""

    def __init__(self, files: Sequence[Path]) -> None:
        self.faces = [np.load(file)["large-references"][:24].copy() for file in files]

    def draw(self, chance: np.random.Generator) -> Painted:
        face = self.faces[chance.integers(len(self.faces))]
        paint, shadow_px = random_effect(chance)
        inks = list(chance.choice(face, _GLYPHS) / np.float32(255))
        return inks, list(map(paint, inks)), shadow_px


class FontEffects:
    """The effects of one font's coloured references."""

    def __init__(self, inks: Sequence[Image], effects: Sequence[Sequence[ColourImage]]) -> None:
        self.inks, self.effects = inks, [(each, shadow_of(inks, each)) for each in effects]

    def draw(self, chance: np.random.Generator) -> Painted:
        colours, shadow_px = self.effects[int(chance.integers(len(self.effects)))]
        rows = np.resize(chance.permutation(len(self.inks)), _GLYPHS).tolist()
        return [self.inks[row] for row in rows], [colours[row] for row in rows], shadow_px


class PaintTrainer(Trainer[Effects]):
    """Trains the painter from nothing."""

    LOSSES = ("colour",)
    STAGE = "painter"

    def _build(self) -> Painter:
        return Painter(widths=(24, 48))

    def _losses(self, examples: Effects) -> tuple[Tensor, Tensor]:
        seed = self.step * self.processes.size + self.processes.rank
        inks, colours, shadow_px = examples.draw(np.random.default_rng(seed))
        given = torch.from_numpy(np.array([planes(ink, shadow_px) for ink in inks]))
        at = spots(_GLYPHS, _SPOTS, seed)
        true = sample(torch.from_numpy(np.array(colours)), at).to(self.device)
        described = self.model(given.to(self.device), at.to(self.device))
        made = described[_SHOWN:] @ solve(described[:_SHOWN], true[:_SHOWN])
        error = (made - true[_SHOWN:]).square().mean().add(1e-6).sqrt()
        return 10 * error, error[None]


class PaintAdapter(PaintTrainer):
    """Trains a copy of the painter on one font."""

    def __init__(self, base: Painter) -> None:
        self.base = base
        super().__init__(replace(PRESETS["small"], batch=_GLYPHS), None)

    def _build(self) -> Painter:
        return deepcopy(self.base).train()

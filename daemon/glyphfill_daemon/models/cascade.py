"""Run a stage of super-resolution, on only those tiles that are wanted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from glyphfill_daemon.geometry.arrays import ByteImage, Field, Image, Mask
from glyphfill_daemon.geometry.raster import CANVAS_PX, enlarge
from glyphfill_daemon.models.denoiser import Denoiser, Sampling
from glyphfill_daemon.models.enlarger import TILE_PX, Enlarger, job

_LEVEL = 3  # of noise, assumed of the low-resolution image: the draft then has the last word
_RIM_PX = 6  # a tile sees too little there
_CORE_PX = TILE_PX - 2 * _RIM_PX
_RAMP = np.minimum(np.arange(TILE_PX), np.arange(TILE_PX)[::-1]).clip(0.1, 2 * _RIM_PX) ** 2
_FEATHER = np.outer(_RAMP, _RAMP).astype(np.float32)

Window = tuple[slice, slice]


@dataclass(frozen=True)
class Picture:
    """One glyph, as a stage of super-resolution is given it."""

    low: Image  # a quarter of the size of the others
    draft: Image
    doubt: Image
    plain: Image  # the result without the model
    wanted: Field  # from 0 where that will do, to 1
    references: ByteImage  # bytes, on the canvas
    seed: int


class Cascade(Denoiser):
    """Runs the enlarger tile by tile, and blends the tiles."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        super().__init__(folder, device, Enlarger)
        self.batch = 16 if device.type == "cpu" else 512

    def enlarge(self, pictures: Sequence[Picture], stage: int, how: Sampling) -> list[Image]:
        # Without its low-resolution image a tile is nothing, so only style can guide.
        how, kind = replace(how, content_scale=1), job(stage, _LEVEL)
        planes = [np.array([enlarge(each.low), each.draft, each.doubt]) for each in pictures]
        tiles = [(n, at) for n, each in enumerate(pictures) for at in _cover(each.wanted > 0.02)]
        inks, weights = ([np.zeros_like(each.draft) for each in pictures] for _ in range(2))
        for start in range(0, len(tiles), self.batch):
            some = tiles[start : start + self.batch]
            images = np.array([planes[n][:, *at] for n, at in some])
            shown = np.concatenate([_shown(pictures[n], at) for n, at in some])
            style = self.encode(shown / np.float32(255)).unflatten(0, (len(some), -1))
            seeds = [pictures[n].seed ^ (y.start << 12 | x.start) for n, (y, x) in some]
            made = self.sample(images, style, seeds, how, kind)
            for (n, at), tile in zip(some, made, strict=True):
                inks[n][at] += tile * _FEATHER
                weights[n][at] += _FEATHER
        return [
            each.plain + (weight > 0) * each.wanted * (ink / weight.clip(1e-9) - each.plain)
            for each, ink, weight in zip(pictures, inks, weights, strict=True)
        ]


def _cover(wanted: Mask) -> list[Window]:
    """Few tiles whose cores cover a mask: bands across it, and tiles along each band."""
    windows = []
    for top in _runs(wanted.max(1)):
        band = wanted[top : top + _CORE_PX]
        windows += [_window(top, left, len(wanted)) for left in _runs(band.max(0))]
    return list({(y.start, x.start): (y, x) for y, x in windows}.values())


def _runs(marked: Mask) -> list[int]:
    """Where to start tiles, so that their cores cover all that is marked."""
    starts: list[int] = []
    for index in np.flatnonzero(marked).tolist():
        if not starts or index >= starts[-1] + _CORE_PX:
            starts.append(index)
    return starts


def _window(top: int, left: int, size_px: int) -> Window:
    y, x = (min(max(start - _RIM_PX, 0), size_px - TILE_PX) for start in (top, left))
    return slice(y, y + TILE_PX), slice(x, x + TILE_PX)


def _shown(picture: Picture, at: Window) -> ByteImage:
    """The references round the same place, which is where they have the same component."""
    zoom = len(picture.draft) // CANVAS_PX
    y, x = ((each.start + TILE_PX // 2) // zoom - _CORE_PX // 2 for each in at)
    return picture.references[:, *_window(y, x, CANVAS_PX)]

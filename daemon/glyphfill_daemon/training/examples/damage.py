"""Spoil a draft as bad cuts do. Real faults are too rare for a short run to learn from."""

import numpy as np

from glyphfill_daemon.geometry.arrays import ByteImage, Indices
from glyphfill_daemon.geometry.raster import MODEL_PX, blur


def damaged(
    ink: ByteImage, draft: ByteImage, doubt: ByteImage, chance: np.random.Generator
) -> ByteImage:
    """`ink` with bits missing and stray bits added, and the draft's doubt laid on that."""
    spoilt, spots = ink.copy(), np.argwhere(ink > 160)
    for _ in range(chance.integers(1, 4) if len(spots) else 0):
        size = chance.permutation([chance.integers(2, 7), chance.integers(3, 14)])
        corner = (spots[chance.integers(len(spots))] - size // 2).clip(0, MODEL_PX - size)
        if chance.random() < 0.5:
            spoilt[_window(corner, size)] = 0
        else:
            elsewhere = _window(
                (corner + chance.integers(-9, 10, 2)).clip(0, MODEL_PX - size), size
            )
            spoilt[elsewhere] = np.maximum(spoilt[elsewhere], ink[_window(corner, size)])
    level = blur(doubt.astype(np.float32), 3) / (blur(draft.astype(np.float32), 3) + 1)
    return np.array([spoilt, spoilt * level.clip(0, 1)], np.uint8)


def _window(corner: Indices, size: Indices) -> tuple[slice, ...]:
    return tuple(map(slice, corner, corner + size))

"""Training batches for super-resolution: tiles of a glyph, its draft, and a spoilt small image."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from glyphfill_daemon.geometry.arrays import ByteImage, Image
from glyphfill_daemon.geometry.raster import CANVAS_PX, ZOOM, blur, enlarge, shrink, to_bytes
from glyphfill_daemon.models.enlarger import NOISES, TILE_PX, job
from glyphfill_daemon.training.examples.batches import NULL, Batch
from glyphfill_daemon.training.examples.large import FINE_TILE_PX, unopened

FINE = 0.15  # the share of the second stage, which has less to learn
AT_SEAM = 0.5
FAITHFUL = 0.2  # the share whose draft is the truth itself, but for some bad cuts
_MARGIN = (FINE_TILE_PX - TILE_PX) // 2
_OVERLOOKED = 0.2  # the base model mends a fault of this strength, and passes on a weaker


class Tiles:
    """Batches for the enlarger."""

    def __init__(self, files: Sequence[Path]) -> None:
        self.episodes = list(map(unopened, files))
        self.references = [each["large-references"] for each in self.episodes]
        self.shown = [each["shown"][:, 0] for each in self.episodes]

    def batch(self, size: int, step: int, progress: float) -> Batch:
        chance = np.random.default_rng(step)
        return Batch.of([self._draw(chance) for _ in range(size)], chance)

    def _draw(self, chance: np.random.Generator) -> tuple[object, ...]:
        number = int(chance.integers(len(self.episodes)))
        arrays, shown = self.episodes[number], self.shown[number]
        fine = [name for name in arrays if name.startswith("fine-")]
        if stage := int(bool(fine) and chance.random() < FINE):
            name = str(chance.choice(fine))
            index, planes = int(name.removeprefix("fine-")), chance.choice(arrays[name])
            y, x = chance.integers(TILE_PX // 2, CANVAS_PX - 3 * TILE_PX // 2, 2)
        else:
            index = int(chance.integers(len(shown)))
            planes, y, x = _window(arrays[f"closeup-{index}"], chance)
        references = self.references[number][shown[index], y : y + TILE_PX, x : x + TILE_PX]

        ink, doubt, truth = planes / np.float32(255)
        if chance.random() < FAITHFUL * (1 + 2 * stage):
            ink, doubt = _badly_cut(truth, 0 if stage else int(chance.integers(4)), chance)
        level = int(chance.choice(len(NOISES), p=(0.15, 0.3, 0.4, 0.15)))
        tiles = np.array([_low(ink, truth, level, chance), ink, doubt, truth])
        tiles = to_bytes(tiles[:, _MARGIN:-_MARGIN, _MARGIN:-_MARGIN].clip(0, 1))
        return tiles[:3], references * (chance.random() > NULL), tiles[3:], job(stage, level)


def _window(planes: ByteImage, chance: np.random.Generator) -> tuple[ByteImage, int, int]:
    """A tile with its margin, round a seam or any ink, and the tile's corner."""
    seams, ink = np.argwhere(planes[1, ::2, ::2] > 200), np.argwhere(planes[2, ::2, ::2] > 127)
    spots = seams if len(seams) and chance.random() < AT_SEAM else ink
    spot = 2 * chance.choice(spots) if len(spots) else 0
    y, x = (spot - chance.integers(8, TILE_PX - 8, 2)).clip(0, CANVAS_PX - TILE_PX).tolist()
    padded = np.pad(planes, ((0, 0), (_MARGIN, _MARGIN), (_MARGIN, _MARGIN)))
    return padded[:, y : y + FINE_TILE_PX, x : x + FINE_TILE_PX], y, x


def _low(ink: Image, truth: Image, level: int, chance: np.random.Generator) -> Image:
    """Noise conditioning augmentation. Its noise includes the draft's small faults."""
    true, drafted = (shrink(image, FINE_TILE_PX // ZOOM) for image in (truth, ink))
    weak = (2 - blur(np.abs(drafted - true), 1) / _OVERLOOKED).clip(0, 1)
    passed_on = min(level / 2, 1) * min(chance.uniform(0, 1.6), 1) * weak * (drafted - true)
    # As in the base model's samples, the noise is on the edges.
    edges = (4 * blur(true, 0.5) * (1 - blur(true, 0.5))).clip(0, 1)
    noise = NOISES[level] * edges * chance.standard_normal(true.shape, np.float32)
    return enlarge((true + passed_on + noise).clip(0, 1).astype(np.float32))


def _badly_cut(truth: Image, cuts: int, chance: np.random.Generator) -> tuple[Image, Image]:
    """Stubs and nicks, such as a crossing stroke leaves behind, and the seams that mark them."""
    ink, seams = truth.copy(), np.zeros_like(truth)
    edge = np.argwhere((truth > 0.2) & (truth < 0.8))
    for _ in range(cuts if len(edge) else 0):
        box = chance.choice(edge)[::-1].tolist(), chance.uniform(4, 16, 2), chance.uniform(0, 180)
        spot = cv2.fillConvexPoly(np.zeros_like(truth), cv2.boxPoints(box).astype(np.int32), 1.0)
        change = cv2.dilate if chance.random() < 0.7 else cv2.erode
        changed = change(truth, np.ones((3, 3), np.uint8), iterations=int(chance.integers(1, 4)))
        ink += blur(spot, 0.5) * (changed - ink)
        seams = np.maximum(seams, cv2.dilate(spot, np.ones((5, 5), np.uint8)))
    return ink, ink * np.maximum(seams, chance.uniform(0, 0.2))

"""Which of a wanted character's strokes a piece's contours draw. No move changes that."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from glyphfill_daemon.characters.skeleton import FREE, LINE_POINTS
from glyphfill_daemon.compose.lifted import Lifted
from glyphfill_daemon.compose.plan import Step
from glyphfill_daemon.geometry.arrays import Indices, Mask
from glyphfill_daemon.geometry.edge import length_of

KEPT = 256  # pieces: those of the glyphs that are being searched for


@dataclass(frozen=True, eq=False)
class Pairing:
    """A step, and the contours that were lifted for it."""

    step: Step
    lifted: Lifted

    @cached_property
    def pairs(self) -> Indices:
        """The step's, with the source's strokes counted as `lifted` counts them."""
        pairs = self.step.pairs.copy()
        pairs[:, 1] = np.searchsorted(self.lifted.strokes, pairs[:, 1])
        return pairs

    @cached_property
    def strokes(self) -> Indices:
        """For each point of the edge: the stroke of the wanted character, or else FREE."""
        strokes = np.full(len(self.lifted.lines), FREE)
        strokes[self.pairs[:, 1]] = self.pairs[:, 0]
        return strokes[self.lifted.line]

    @cached_property
    def roles(self) -> Indices:
        """For each point of the edge: the Kind of its stroke, and how far along that it lies."""
        lifted, (stroke, line, reverse) = self.lifted, self.pairs.T
        kinds, reversed_ = np.zeros((2, len(lifted.lines)), int)
        kinds[line], reversed_[line] = self.step.target.skeleton.kinds[stroke], reverse
        along = np.where(reversed_[lifted.line], LINE_POINTS - 1 - lifted.along, lifted.along)
        return np.stack([kinds[lifted.line], np.rint(along).astype(int)], 1)

    @cached_property
    def draws(self) -> Mask:
        """For each shape, and each stroke of the wanted character."""
        target, source, lifted = self.step.target, self.step.source, self.lifted
        same = np.zeros((len(lifted.strokes), len(target.skeleton.lines)), bool)
        same[self.pairs[:, 1], self.pairs[:, 0]] = True
        if source and len(self.pairs) < max(len(same), len(target.strokes)):
            # A stroke that only one of the two has goes with the nearest of the other's.
            middles = source.laid_over(target, source.skeleton.lines[lifted.strokes].mean(1))
            gaps = length_of(middles[:, None] - target.skeleton.lines[target.strokes].mean(1))
            same[range(len(same)), target.strokes[gaps.argmin(1)]] |= ~same.any(1)
            same[gaps.argmin(0), target.strokes] |= ~same[:, target.strokes].any(0)
        return lifted.draws @ same


pairing_of = lru_cache(KEPT)(Pairing)

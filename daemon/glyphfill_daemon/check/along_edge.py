"""Signs of trouble that the critic's network finds along the edge of a glyph's ink."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor

from glyphfill_daemon.check.closeup import Closeup
from glyphfill_daemon.check.critic import WEIGHTS
from glyphfill_daemon.check.signs import KINDS, Sign
from glyphfill_daemon.geometry.arrays import Matrix
from glyphfill_daemon.models.edge_critic import EdgeCritic
from glyphfill_daemon.models.hardware import CPU, best_device, in_memory
from glyphfill_daemon.models.loading import load_model

_ONE_SPOT_PX = 12
_MOST_SPOTS = 5
_SHARE = 0.15  # of the risk at a spot: a piece with less has no part in it


@cache
def _network(device: torch.device) -> EdgeCritic:
    network: EdgeCritic = load_model(WEIGHTS, device, EdgeCritic)[0]
    return network


def joined(
    spots: Sequence[Matrix], closeups: Sequence[Closeup], device: torch.device = CPU
) -> list[Tensor]:
    """A network sees only a spot's neighbours, so glyphs can follow each other as one."""
    firsts = accumulate(map(len, spots), initial=0)
    neighbours = [each.neighbours + first for each, first in zip(closeups, firsts, strict=False)]
    return [torch.from_numpy(np.concatenate(each)).to(device) for each in (spots, neighbours)]


@torch.inference_mode()
def risks_along(closeups: Sequence[Closeup], pardons: EdgeCritic | None = None) -> list[Matrix]:
    """For each glyph: the risk at each spot, of each kind. `pardons` knows a designer's habits."""
    device = best_device()

    def some(rows: slice) -> Tensor:
        spots = [np.hstack([each.seen, each.made]) for each in closeups[rows]]
        risks: Tensor = _network(device)(*joined(spots, closeups[rows], device)).cpu()
        if pardons:
            odds = pardons(*joined([each.seen for each in closeups[rows]], closeups[rows]))
            risks *= odds / (1 + odds)
        return risks

    risks = in_memory(some, len(closeups)).split([len(each.points) for each in closeups])
    return [each.numpy() for each in risks]


def along_edge(closeup: Closeup, risks: Matrix) -> Iterator[Sign]:
    """The worst few spots, and then what is left in each piece."""
    left, (xs, ys) = risks @ np.ones(len(KINDS), np.float32), closeup.points.T.copy()
    for _ in range(_MOST_SPOTS):
        at = closeup.points[left.argmax()]
        near = np.flatnonzero(
            ((xs - at[0]) ** 2 + (ys - at[1]) ** 2 < _ONE_SPOT_PX**2) & (left > 0)
        )
        of_pieces = np.bincount(closeup.pieces[near], left[near] + 0.1 * left.max())
        blamed = tuple(np.flatnonzero(of_pieces > _SHARE * of_pieces.sum()).tolist())
        yield Sign(KINDS[risks[near].sum(0).argmax()], float(left[near].sum()), at, blamed)
        left[near] = 0
    for piece, amount in enumerate(np.bincount(closeup.pieces, left).tolist()):
        yield Sign("elsewhere", amount, np.zeros(2), (piece,))

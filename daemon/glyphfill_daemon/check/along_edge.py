"""Signs of trouble that the critic's network finds along the edge of a glyph's ink."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

import numpy as np
import torch

from glyphfill_daemon.check.closeup import Closeup
from glyphfill_daemon.check.critic import WEIGHTS
from glyphfill_daemon.check.signs import KINDS, Sign
from glyphfill_daemon.geometry.arrays import Matrix
from glyphfill_daemon.models.edge_critic import EdgeCritic
from glyphfill_daemon.models.hardware import best_device, in_memory
from glyphfill_daemon.models.loading import load_model

_ONE_SPOT_PX = 12
_MOST_SPOTS = 5
_SHARE = 0.15  # of the risk at a spot: a piece with less has no part in it


@cache
def _network(device: torch.device) -> EdgeCritic:
    network: EdgeCritic = load_model(WEIGHTS, device, EdgeCritic)[0]
    return network


@torch.inference_mode()
def along_edge(closeups: Sequence[Closeup], scale: float = 1) -> list[list[Sign]]:
    """For each glyph: the worst few spots, and then what is left in each piece."""
    device = best_device()

    def some(rows: slice) -> torch.Tensor:
        """The network sees only a spot's neighbours, so glyphs can follow each other as one."""
        firsts = accumulate((len(each.points) for each in closeups[rows]), initial=0)
        given = (
            [np.hstack([each.seen, each.made]) for each in closeups[rows]],
            [each.neighbours + first for each, first in zip(closeups[rows], firsts, strict=False)],
        )
        return _network(device)(*(torch.from_numpy(np.concatenate(e)).to(device) for e in given))

    risks = (scale * in_memory(some, len(closeups))).cpu().split([len(e.points) for e in closeups])
    return [list(_signs(each, own.numpy())) for each, own in zip(closeups, risks, strict=True)]


def _signs(closeup: Closeup, risks: Matrix) -> Iterator[Sign]:
    """Given the risk for each spot and kind."""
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

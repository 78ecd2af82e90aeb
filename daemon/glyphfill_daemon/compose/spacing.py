"""Parallel strokes that are evenly spaced stay so, as the bars of 目 or the stems of 皿."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from glyphfill_daemon.characters.skeleton import Skeleton
from glyphfill_daemon.compose.demands import Demands, System
from glyphfill_daemon.geometry.arrays import Indices
from glyphfill_daemon.geometry.edge import AXES

EVEN = 2.0  # the weight
_ALIKE = 1.3  # one gap over the next, at most
_FURTHEST_PX, _SHORTEST_PX = 64, 18
_SHARED = 0.7  # of the shorter one's length, what two neighbours must have side by side
_ASLANT, _SQUARELY = 0.06, 0.95


class _Limb(NamedTuple):
    """A level or upright stretch of a stroke."""

    at: float  # across it
    low: float  # along it
    high: float
    stroke: int
    first: int  # of the points of its centre line
    last: int


def evenly(system: System) -> Iterator[Demands]:
    pieces, edge = system.draft.pieces, system.edge
    if not (trios := _trios(system.draft.skeleton)):
        return
    strokes = np.concatenate([piece.pairing.strokes for piece in pieces])
    along = np.concatenate([piece.roles[:, 1] for piece in pieces])
    drawn = np.concatenate([piece.lifted.edge.points for piece in pieces])
    piece_of = system.piece_of[edge.shape]

    @cache
    def sides(limb: _Limb, axis: int) -> list[Indices]:
        own = np.flatnonzero(
            (strokes == limb.stroke) & (limb.first <= along) & (along <= limb.last)
        )
        facing = edge.normals[own, axis]
        return [own[facing > _SQUARELY], own[facing < -_SQUARELY]]

    for axis, trio in trios:
        both = [side for limb in trio for side in sides(limb, axis)]
        if not all(map(len, both)):
            continue
        points = np.array([side[len(side) // 2] for side in both])
        places = [limb.at for limb in trio]
        if len({*piece_of[points].tolist()}) == 1:  # the designer's own spacing wins
            places = ((drawn[points[::2], axis] + drawn[points[1::2], axis]) / 2).tolist()
        if _are_even(*places):
            # The middle one keeps its share of the way from the first to the last.
            share = (places[1] - places[0]) / (places[2] - places[0])
            terms = np.array([[share - 1, 1, -share]]).repeat(2, 1) / 2
            miss = terms @ edge.points[points, axis]
            yield system.together(points[None], terms, AXES[[axis]], -miss, EVEN)


def _are_even(first: float, second: float, third: float) -> bool:
    narrow, wide = sorted((second - first, third - second))
    return bool(0 < wide < _ALIKE * narrow and wide < _FURTHEST_PX)


@lru_cache(64)
def _trios(known: Skeleton) -> list[tuple[int, tuple[_Limb, _Limb, _Limb]]]:
    """Three neighbours in a row, each time, with the axis along which they follow each other."""
    found = []
    for axis in (0, 1):
        limbs = sorted(_limbs(known, axis))
        following = {
            limb: next((other for other in limbs[n + 1 :] if _beside(limb, other)), None)
            for n, limb in enumerate(limbs)
        }
        for first, second in following.items():
            if second and (third := following[second]) and _are_even(first.at, second.at, third.at):
                found.append((axis, (first, second, third)))
    return found


def _beside(limb: _Limb, other: _Limb) -> bool:
    shared = min(limb.high, other.high) - max(limb.low, other.low)
    return shared > _SHARED * min(limb.high - limb.low, other.high - other.low)


def _limbs(known: Skeleton, axis: int) -> Iterator[_Limb]:
    steps = np.abs(np.diff(known.lines, axis=1))
    square = steps[..., axis] < _ASLANT * steps[..., 1 - axis]
    changes = np.argwhere(np.diff(square, prepend=False, append=False)).tolist()
    for (stroke, first), (_, last) in zip(changes[::2], changes[1::2], strict=True):
        points = known.lines[stroke, first : last + 1]
        low, high = sorted(points[[0, -1], 1 - axis].tolist())
        if high - low > _SHORTEST_PX:
            yield _Limb(float(points[:, axis].mean()), low, high, stroke, first, last)

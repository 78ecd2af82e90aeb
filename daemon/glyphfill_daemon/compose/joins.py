"""Strokes that join stay joined, and those from different references are made to."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from glyphfill_daemon.compose.demands import Demands, System
from glyphfill_daemon.compose.tips import Tip, feet
from glyphfill_daemon.geometry.arrays import Matrix, Vectors
from glyphfill_daemon.geometry.edge import unit
from glyphfill_daemon.geometry.polyline import Polyline

HELD, FLUSH, SLIDING = 6.0, 200.0, 0.15  # weights
BURIED, DEPTH = 8.0, 0.7  # the weight, and the share of its host's width that a tip goes into
_FLUSH_PX = 0.4


def held(system: System, gaps: Matrix | None = None) -> Iterator[Demands]:
    """Within a piece, a node keeps its depth in the shape that it lay in."""
    for piece, first in zip(system.draft.pieces, system.firsts, strict=False):
        was = piece.lifted.held
        near = replace(
            was, point=was.point + first, before=was.before + first, after=was.after + first
        )
        if gaps is not None:  # shapes that are to part are let go
            near = near[
                np.isnan(gaps[system.edge.shape[near.point], system.edge.shape[near.before]])
            ]
        # The edge may have turned with the piece.
        normal = near.normal / piece.scale
        near = replace(near, normal=normal / np.hypot(*normal.T)[:, None])
        height = (near.relative(system.edge.points) * near.normal).sum(1)
        wanted, flush = near.height * (near.normal**2 @ piece.stems), near.height > -_FLUSH_PX
        yield system.part(near, wanted - height, np.where(flush, FLUSH, HELD))
        sideways = replace(near, normal=near.normal[:, ::-1] * (1, -1))
        yield system.part(sideways, 0 * height, np.where(flush, HELD, SLIDING))


def buried(system: System, ends: list[Tip]) -> Iterator[Demands]:
    for tip in ends:
        if not tip.open and (found := feet(system, tip)):
            near, width = found
            deepest = near[near.height.argsort()[:1]]
            yield system.part(deepest, -DEPTH * width - deepest.height, BURIED)


def squared_off(system: System, ends: list[Tip]) -> Vectors:
    """Moves for the corners of hidden ends, which were cut to suit another host than this one."""
    edge, moves = system.edge, np.zeros_like(system.edge.points)
    before, reach = edge.following.argsort(), 2.5 * system.draft.stem_px
    for tip in (tip for tip in ends if tip.hidden and not tip.open):
        if not (corners := _cap(edge, tip, reach)) or not (found := feet(system, tip)):
            continue
        near, width = found
        for corner in corners:
            # It slides along its own side of the stroke.
            sides = unit(np.array([edge.steps[before[corner]], -edge.steps[corner]]))
            way = sides[(sides @ tip.way).argmax()]
            height = (
                near.height[0] + (edge.points[corner] - edge.points[near.point[0]]) @ near.normal[0]
            )
            if (inward := -way @ near.normal[0]) > 0.5:
                moves[corner] = way * np.clip((height + DEPTH * width) / inward, -reach, reach)
    return moves


def _cap(edge: Polyline, tip: Tip, widest: float) -> list[int]:
    """The two corners of an end that is one segment across, or else none."""
    nodes = np.flatnonzero((edge.shape == edge.shape[tip.points[0]]) & (edge.t == 0))
    first = int(np.hypot(*(edge.points[nodes] - edge.points[tip.points[0]]).T).argmin())
    around = nodes[(first + np.arange(-2, 3)) % len(nodes)]
    lengths = np.hypot(*np.diff(edge.points[around], axis=0).T)
    cap = 1 if lengths[1] < lengths[2] else 2
    sides = unit(edge.points[around[[cap, cap + 1]]] - edge.points[around[[cap - 1, cap + 2]]])
    return (
        around[cap : cap + 2].tolist()
        if lengths[cap] < widest and (sides @ tip.way).min() > 0.8
        else []
    )

"""Strokes that join stay joined, and those from different references are made to."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from glyphfill.contract.charsets import Script, script_of
from glyphfill_daemon.characters.skeleton import FREE
from glyphfill_daemon.compose.demands import Assembly, Demands, System
from glyphfill_daemon.compose.draft import Piece
from glyphfill_daemon.geometry.arrays import Indices, Matrix, Vector, Vectors
from glyphfill_daemon.geometry.edge import unit
from glyphfill_daemon.geometry.polyline import Contacts, Polyline
from glyphfill_daemon.references.measures import outward, tip_of

HELD, FLUSH, SLIDING = 6.0, 200.0, 0.15  # weights
BURIED, DEPTH = 8.0, 0.7  # the weight, and the share of its host's width that a tip goes into
_FLUSH_PX = 0.4
_SQUARE, _SHARED_PX, _DOT_PX = 0.97, 8, 36
_FURTHEST_PX = 40  # a tip that is further from its host was never meant for it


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


@dataclass(frozen=True, eq=False)
class Tip:
    """The end of a stroke that should lie in a stroke of another piece."""

    stroke: int
    host: int
    points: Indices
    way: Vector  # in which the stroke runs out
    open: bool  # the designer leaves such a join open
    hidden: bool  # it lay in other ink in its own glyph too, so it has no terminal


def tips(system: Assembly) -> list[Tip]:
    found, known = [], system.draft.skeleton
    for piece, first in zip(system.draft.pieces, system.firsts, strict=False):
        lifted = piece.lifted
        for stroke, line, reverse in piece.pairs.tolist():
            for end, host in enumerate(known.hosts[stroke].tolist()):
                their_end = end ^ reverse
                if host == FREE and not lifted.free[line, their_end]:
                    host = known.neighbours[stroke, end]  # this designer lets such jamo touch
                if host == FREE or host in piece.step.target.strokes:
                    continue
                own = np.flatnonzero(lifted.draws[lifted.edge.shape, line])
                tip = own[
                    tip_of(
                        lifted.edge.points[own],
                        lifted.lines[line],
                        their_end,
                        system.draft.stem_px,
                        0.9,
                    )
                ]
                way = outward(lifted.lines[line] * piece.scale, their_end)
                leans = lifted.free[line, their_end] and _only_leans(piece, stroke, end)
                left_open = lifted.open[line, their_end] or leans or _is_shared(piece, stroke, end)
                found.append(
                    Tip(stroke, host, tip + first, way, left_open, not lifted.free[line, their_end])
                )
    return found


def _only_leans(piece: Piece, stroke: int, end: int) -> bool:
    """Whether a component's terminal just happens to touch its neighbour in the content font.

    A stem or a bar that runs squarely into the middle of a stroke is part of the spelling.
    """
    known = piece.step.target.skeleton
    if not piece.step.is_component:
        return False
    if script_of(piece.step.target.char) is Script.HANGUL:
        return True
    square = np.abs(outward(known.lines[stroke], end)).max() > _SQUARE
    host_ends = known.lines[known.hosts[stroke, end], [0, -1]]
    in_middle = np.hypot(*(host_ends - known.lines[stroke, -end]).T).min() > 2 * _SHARED_PX
    return len(piece.pairs) > 1 and not (square and in_middle and known.lengths[stroke] > _DOT_PX)


def _is_shared(piece: Piece, stroke: int, end: int) -> bool:
    """Whether another stroke of the piece ends there too, as at the top of 人."""
    known, own = piece.step.target.skeleton, piece.step.target.strokes
    others = known.lines[own[own != stroke]][:, [0, -1]].reshape(-1, 2)
    shared = (np.hypot(*(others - known.lines[stroke, -end]).T) < _SHARED_PX).any()
    return bool(shared and piece.step.is_component)


def feet(system: Assembly, tip: Tip) -> tuple[Contacts, float] | None:
    """The tip's points against the near side of its host, and the host's width there."""
    edge = system.edge
    host = np.flatnonzero(system.draws[edge.shape, tip.host] & (edge.normals @ tip.way < -0.15))
    if not len(host):
        return None
    offsets = edge.points[tip.points[0]] - edge.points[host]
    along = ((offsets * edge.steps[host]).sum(1) / (edge.lengths[host] ** 2 + 1e-9)).clip(0, 1)
    gaps = np.hypot(*(offsets - along[:, None] * edge.steps[host]).T)
    if gaps[nearest := gaps.argmin()] > _FURTHEST_PX:
        return None
    foot, count = host[nearest], len(tip.points)
    normal, middle = edge.normals[foot], edge.points[foot] + edge.steps[foot] / 2
    width = edge.depths(middle[None], -normal[None], edge.shape[[foot]])[0]
    heights = (edge.points[tip.points] - middle) @ normal
    feet, along = np.full(count, foot), np.full(count, along[nearest])
    near = Contacts(
        tip.points, feet, edge.following[feet], along, heights, np.tile(normal, (count, 1))
    )
    return near, float(min(width, 1.2 * system.draft.stem_px))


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

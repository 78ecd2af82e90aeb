"""Strokes that join stay joined, and those from different references are made to."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from glyphfill_daemon.compose.demands import Demands, System
from glyphfill_daemon.compose.tips import Tip, feet
from glyphfill_daemon.geometry.arrays import Indices, Matrix, Values, Vector, Vectors
from glyphfill_daemon.geometry.edge import dot, to_right, unit
from glyphfill_daemon.geometry.polyline import Contacts, Polyline

HELD, FLUSH, SLIDING = 6.0, 200.0, 0.15  # weights
BURIED, DEPTH = 8.0, 0.7  # the weight, and the share of its host's width that a tip goes into
LEANING = 0.55  # the same share, for a corner
_POKING_PX = 4.0  # a corner that lies further beyond a stroke is meant to show
_FLUSH_PX, _SQUARELY, _SIDE_PX = 0.4, 0.62, 1.0


class Holds(NamedTuple):
    """Nodes that lay in another shape of their own piece."""

    near: Contacts
    due: Values  # their heights


def holds(system: System, gaps: Matrix | None = None) -> Holds:
    """Given the white that is wanted between each two shapes, those that are to part are let go."""
    pieces = system.draft.pieces
    near = Contacts.joined([piece.lifted.held for piece in pieces], system.firsts[:-1])
    shape = system.edge.shape
    if gaps is not None:
        near = near[np.isnan(gaps[shape[near.point], shape[near.before]])]
    own = system.piece_of[shape[near.point]]
    scale, stems = np.array([(piece.scale, piece.stems) for piece in pieces])[own].swapaxes(0, 1)
    normal = unit(near.normal / scale)  # the edge may have turned with the piece
    return Holds(replace(near, normal=normal), near.height * dot(normal**2, stems))


def held(system: System, holds: Holds) -> Iterator[Demands]:
    """Within a piece, a node keeps its depth in the shape that it lay in."""
    near, due = holds
    height, flush = dot(near.relative(system.edge.points), near.normal), near.height > -_FLUSH_PX
    yield system.part(near, due - height, np.where(flush, FLUSH, HELD))
    sideways = replace(near, normal=to_right(near.normal))
    yield system.part(sideways, 0 * height, np.where(flush, HELD, SLIDING))


def buried(system: System, ends: list[Tip]) -> Iterator[Demands]:
    for tip in ends:
        if not tip.open and (found := feet(system, tip)):
            near, width = found
            if tip.outermost:
                shorter = _shorter_side(system.edge, near, tip.way)
                yield system.part(shorter, -width - shorter.height, FLUSH)
                continue
            deepest = near[near.height.argsort()[:1]]
            depth = LEANING if tip.corner else DEPTH
            yield system.part(deepest, -depth * width - deepest.height, BURIED)


def _shorter_side(edge: Polyline, near: Contacts, way: Vector) -> Contacts:
    """Of a tip: the end of the side that stops first. A slanted terminal juts out past that."""
    across = edge.points[near.point] @ (way[::-1] * (1, -1))
    ends = [
        np.where(np.abs(across - side) < _SIDE_PX, near.height, np.inf).argmin()
        for side in (across.min(), across.max())
    ]
    is_even = np.ptp(near.height[ends]) < _SIDE_PX
    return near[np.array([near.height.argmin() if is_even else ends[near.height[ends].argmax()]])]


def squared_off(system: System, ends: list[Tip]) -> Vectors:
    """Moves for the corners of hidden ends, which were cut to suit another host than this one."""
    edge, moves = system.edge, np.zeros_like(system.edge.points)
    reach = 2.5 * system.draft.stem_px
    for tip in (tip for tip in ends if tip.hidden and not tip.open):
        if not (corners := _cap(edge, tip, reach)) or not (found := feet(system, tip)):
            continue
        near, width = found
        for corner in corners:
            height = (
                near.height[0] + (edge.points[corner] - edge.points[near.point[0]]) @ near.normal[0]
            )
            # It slides along its own side of the stroke.
            (sides,) = _sides(edge, np.array([corner]))
            way = sides[(sides @ tip.way).argmax()]
            if (inward := -way @ near.normal[0]) > _SQUARELY:
                depth = width * (1 if tip.outermost else DEPTH)
                moves[corner] = way * np.clip((height + depth) / inward, -reach, reach)
    return moves


def tucked_in(system: System, holds: Holds) -> Vectors:
    """The same within each piece: a hidden corner goes back to the depth that it had."""
    edge, moves, (near, due) = system.edge, np.zeros_like(system.edge.points), holds
    sides = _sides(edge, near.point)
    inward = -dot(sides, near.normal[:, None])
    side, rows = inward.argmax(1), np.arange(len(near))
    most, least = inward[rows, side], inward[rows, 1 - side]
    off = dot(near.relative(edge.points), near.normal) - due
    # Its other side runs along the host, so it is the cap, and is hidden too.
    hidden = (due < -1) & (most > _SQUARELY) & (np.abs(least) < _SQUARELY)
    hidden &= np.bincount(near.point)[near.point] == 1
    slides = sides[rows, side] * (off / most.clip(_SQUARELY)).clip(-5, 5)[:, None]
    moves[near.point[hidden]] = slides[hidden]
    return moves


def drawn_back(system: System, ends: list[Tip], moves: Vectors) -> Vectors:
    """With more moves, for corners that should be hidden and have come out beyond a thin host."""
    edge = system.edge.at(system.edge.points + moves)
    hidden = np.concatenate([piece.lifted.covered for piece in system.draft.pieces])
    hidden |= hidden[edge.preceding]
    for tip in (tip for tip in ends if not tip.open and not tip.outermost):
        hidden[tip.points] = True
    near = edge.contacts(_POKING_PX)
    hidden[near.point[near.height < -_FLUSH_PX]] = False  # and so it is
    near = near[hidden[near.point] & (edge.t[near.point] == 0)]
    sides = _sides(edge, near.point)
    outward = (sides * near.normal[:, None]).sum(2)
    side, rows = outward.argmax(1), np.arange(len(near))
    is_corner = (sides[:, 0] * sides[:, 1]).sum(1) > -_SQUARELY
    pokes = is_corner & (outward.max(1) > _SQUARELY) & (near.height > _FLUSH_PX / 4)
    slides = sides[rows, side] * ((near.height + 1) / outward.max(1).clip(_SQUARELY))[:, None]
    # It slides along the stroke's long side. The other side must be the stroke's short end.
    lengths = np.bincount(edge.segment, edge.lengths)
    beside = lengths[edge.segment[[edge.preceding[near.point], near.point]]].T
    side_px, end_px = beside[rows, side], beside[rows, 1 - side]
    pokes &= (side_px > end_px + 2 * _POKING_PX) & (end_px < 1.5 * system.draft.stem_px)
    moves = moves.copy()
    moves[near.point[pokes]] -= slides[pokes]
    return moves


def _sides(edge: Polyline, corners: Indices) -> Vectors:
    """(corners, 2, 2): the ways in which its two sides run into each."""
    return unit(np.stack([edge.steps[edge.preceding[corners]], -edge.steps[corners]], 1))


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

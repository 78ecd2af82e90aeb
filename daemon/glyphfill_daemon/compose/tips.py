"""The ends of strokes that should lie in a stroke of another piece."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from glyphfill.contract.charsets import Script, script_of
from glyphfill_daemon.characters.skeleton import FREE
from glyphfill_daemon.compose.demands import Assembly
from glyphfill_daemon.compose.draft import Piece
from glyphfill_daemon.geometry.arrays import Indices, Vector
from glyphfill_daemon.geometry.polyline import Contacts
from glyphfill_daemon.references.measures import outward, tip_of

_SQUARE, _SHARED_PX, _DOT_PX = 0.97, 8, 36
_FURTHEST_PX = 40  # a tip that is further from its host was never meant for it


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
    pieces = zip(system.draft.pieces, system.firsts, strict=False)
    return [tip for piece, first in pieces for tip in _tips(piece, first, system.draft.stem_px)]


def _tips(piece: Piece, first_point: int, stem_px: float) -> Iterator[Tip]:
    lifted, target = piece.lifted, piece.step.target
    for (stroke, line, reverse), end in product(piece.pairs.tolist(), (0, 1)):
        host, their_end = target.skeleton.hosts[stroke, end], end ^ reverse
        free = lifted.free[line, their_end]
        if host == FREE and not free:
            host = target.skeleton.neighbours[stroke, end]  # this designer lets such jamo touch
        if host == FREE or host in target.strokes:
            continue
        own = np.flatnonzero(lifted.draws[lifted.edge.shape, line])
        points = own[tip_of(lifted.edge.points[own], lifted.lines[line], their_end, stem_px, 0.9)]
        way = outward(lifted.lines[line] * piece.scale, their_end)
        leans = free and _only_leans(piece, stroke, end)
        left_open = lifted.open[line, their_end] or leans or _is_shared(piece, stroke, end)
        yield Tip(stroke, host, points + first_point, way, left_open, not free)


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

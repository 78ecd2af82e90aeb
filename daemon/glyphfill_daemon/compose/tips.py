"""The ends of strokes that should lie in a stroke of another piece."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from glyphfill.contract.charsets import Script, script_of
from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.characters.skeleton import FREE, Join, Kind
from glyphfill_daemon.compose.demands import Assembly
from glyphfill_daemon.compose.pairing import KEPT, Pairing
from glyphfill_daemon.geometry.arrays import Indices, Vector
from glyphfill_daemon.geometry.polyline import Contacts
from glyphfill_daemon.references.measures import outward, tip_of

_SQUARE, _SHARED_PX, _CORNER_PX, _DOT_PX = 0.97, 8, 16, 36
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
    corner: bool  # it is where two strokes meet, as 口 leans on the sweep of 石
    end_to_end: bool  # its host ends there too

    @property
    def outermost(self) -> bool:
        """The upright of a corner covers the level stroke's end."""
        return self.end_to_end and abs(self.way[1]) > abs(self.way[0])


class HostedEnd(NamedTuple):
    """An end of one of a piece's strokes, and the stroke of another piece that it lies on."""

    stroke: int
    end: int
    line: int  # the same stroke and end, as the piece's source has them
    line_end: int
    host: int
    open: bool
    corner: Vector | None  # the way in which it points, if another stroke ends there too


def tips(system: Assembly) -> list[Tip]:
    return [
        replace(tip, points=tip.points + first)
        for piece, first in zip(system.draft.pieces, system.firsts, strict=False)
        for tip in _tips_of(piece.pairing, tuple(piece.scale.tolist()), system.draft.stem_px)
    ]


@lru_cache(KEPT)
def _tips_of(piece: Pairing, scale: tuple[float, float], stem_px: float) -> list[Tip]:
    lifted, known, found = piece.lifted, piece.step.target.skeleton, []
    for stroke, _, line, end, host, left_open, corner in hosted_ends(piece):
        own = np.flatnonzero(lifted.draws[lifted.edge.shape, line])
        if corner is None:
            points = own[tip_of(lifted.edge.points[own], lifted.lines[line], end, stem_px, 0.9)]
            way, hidden = outward(lifted.lines[line] * scale, end), not lifted.free[line, end]
        else:
            offsets = lifted.edge.points - lifted.lines[line, -end]
            gaps = np.hypot(*offsets.T)
            near = np.flatnonzero(gaps < gaps.min() + 1.5 * stem_px)
            points, way, hidden = near[np.argsort(offsets[near] @ -corner)], corner, False
        end_to_end = known.joins[stroke, host] == Join.CORNER
        found.append(
            Tip(stroke, host, points, way, left_open, hidden, corner is not None, end_to_end)
        )
    return found


@lru_cache(KEPT)
def hosted_ends(piece: Pairing) -> list[HostedEnd]:
    return list(_hosted_ends(piece))


def _hosted_ends(piece: Pairing) -> Iterator[HostedEnd]:
    lifted, target, known = piece.lifted, piece.step.target, piece.step.target.skeleton
    own = target.strokes.tolist()
    for (stroke, line, reverse), end in product(piece.pairs.tolist(), (0, 1)):
        host, their_end = int(known.hosts[stroke, end]), end ^ reverse
        free, bare = lifted.free[line, their_end], lifted.bare[line, their_end]
        if host == FREE and not free:
            host = int(known.neighbours[stroke, end])  # this designer lets such jamo touch
        if host in own:
            if leaning := _leaning(target, stroke, end):
                yield HostedEnd(stroke, end, line, their_end, leaning[0], False, leaning[1])
        elif host != FREE:
            leans = free and _only_leans(piece, stroke, end)
            shared = not bare and _is_shared(piece, stroke, end)
            as_drawn = lifted.open[line, their_end] and not _must_reach(piece, stroke)
            left_open = bool(as_drawn or leans or shared)
            left_open &= not known.is_corner(stroke, end)
            yield HostedEnd(stroke, end, line, their_end, host, left_open, None)


def _leaning(target: Part, stroke: int, end: int) -> tuple[int, Vector] | None:
    """If a corner of the part lies on another's stroke: that stroke, and the way towards it."""
    known, at = target.skeleton, target.skeleton.lines[stroke, -end]
    other, carriers = known.hosts[stroke, end], known.joins[stroke] == Join.ENDS_ON.value
    carriers[target.strokes] = False
    if not carriers.any() or np.hypot(*(known.lines[other, [0, -1]] - at).T).min() > _CORNER_PX:
        return None
    near = np.flatnonzero(carriers[known.spot_strokes])
    gaps = np.hypot(*(known.spots[near, :2] - at).T)
    if not len(near) or gaps.min() > _CORNER_PX:
        return None
    foot = near[gaps.argmin()]
    across = known.spots[foot, :1:-1] * (1, -1)
    inward = (known.lines[[stroke, other]].mean((0, 1)) - at) @ across
    return int(known.spot_strokes[foot]), -np.sign(inward) * across


def _only_leans(piece: Pairing, stroke: int, end: int) -> bool:
    """Whether a component's terminal just happens to touch its neighbour in the content font.

    A stem or a bar that runs squarely into the middle of a stroke is part of the spelling.
    So is a sweep that hangs from a bar, as in 文.
    """
    known = piece.step.target.skeleton
    if not piece.step.is_component:
        return False
    if script_of(piece.step.target.char) is Script.HANGUL:
        return True
    square = np.abs(outward(known.lines[stroke], end)).max() > _SQUARE
    host_ends = known.lines[known.hosts[stroke, end], [0, -1]]
    in_middle = np.hypot(*(host_ends - known.lines[stroke, -end]).T).min() > 2 * _SHARED_PX
    hangs = known.kinds[[stroke, known.hosts[stroke, end]]].tolist() == [Kind.SWEEP, Kind.LEVEL]
    spells = (square or (hangs and not end)) and in_middle and known.lengths[stroke] > _DOT_PX
    return len(piece.pairs) > 1 and not spells


def _must_reach(piece: Pairing, stroke: int) -> bool:
    """A bar may stop short in the 月 that it came from. As a loose stroke of 非, it may not."""
    target = piece.step.target
    is_loose = not piece.step.is_component or len(piece.pairs) == 1
    is_straight = target.skeleton.kinds[stroke] in (Kind.LEVEL, Kind.UPRIGHT)
    return is_loose and is_straight and script_of(target.char) is Script.HAN


def _is_shared(piece: Pairing, stroke: int, end: int) -> bool:
    """Whether another stroke of the piece ends there too, as at the top of 人."""
    known, own = piece.step.target.skeleton, piece.step.target.strokes
    others = known.lines[own[own != stroke]][:, [0, -1]].reshape(-1, 2)
    shared = (np.hypot(*(others - known.lines[stroke, -end]).T) < _SHARED_PX).any()
    return bool(shared and piece.step.is_component)


def feet(system: Assembly, tip: Tip) -> tuple[Contacts, float] | None:
    """The tip's points against the near side of its host, and the host's width there."""
    edge = system.edge
    # At a host's end, only its shaft counts, and not its terminal.
    facing = edge.normals @ tip.way < (-0.9 if tip.end_to_end else -0.15)
    host = np.flatnonzero(system.draws[edge.shape, tip.host] & facing)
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

"""Strokes that are apart stay apart, by as much white as the designer keeps."""

from collections.abc import Iterator

import numpy as np

from glyphfill_daemon.characters.skeleton import Join
from glyphfill_daemon.compose.demands import Assembly, Demands, System
from glyphfill_daemon.compose.tips import Tip
from glyphfill_daemon.geometry.arrays import Indices, Mask, Matrix, Point, Vector
from glyphfill_daemon.geometry.edge import AXES, unit
from glyphfill_daemon.geometry.polyline import Contacts
from glyphfill_daemon.references.measures import REACH_PX

APART, INSIDE_FACE = 3.0, 2.0  # weights
OWN_GAP = 0.8  # what a gap within a piece keeps of its width
CONTENT_GAP = 0.5  # and one between pieces, of the content glyph's
OPEN_JOIN_PX = 3.0
MOSTLY, NO_ROOM = 0.5, 0.75
SLIGHT, CRAMPED_PX = 0.25, 3.0  # in stems; and the white where there is little room
GRAZE, HAIR_PX = 2.2, 2.5  # in stems of edge that overlap; and a gap that is too fine to see
PARTED = 0.7  # of the clearance
_AROUND_PX = 26  # of a collision: what must get past what
_LANE_PX = 3.0
_TOUCHING_PX, _NEARLY_PX = 0.2, 3  # what is nearly too close may become so, as the draft moves
_WAYS = np.exp(2j * np.pi * np.arange(16) / 16).view(float).reshape(-1, 2)
_AGAINST_PX = 7  # what it costs to part two strokes at right angles to the content glyph's way


def due_gaps(system: Assembly, ends: list[Tip]) -> Matrix:
    """For each two shapes, the white that their strokes call for, or -1 where they join.

    It is 0 where they are apart, but may touch.
    """
    draft, draws = system.draft, system.draws
    clearance, known = draft.habits.clearance_px, draft.skeleton
    white = np.clip(CONTENT_GAP * (known.gaps - draft.stem_px), clearance, 0.8 * REACH_PX)
    white[(known.joins != Join.APART) | (known.element[:, None] == known.element)] = -1
    if draft.habits.touching > MOSTLY:
        # At a weight where there is no room for white, this designer does without.
        white[(known.gaps < NO_ROOM * draft.stem_px) & (white > 0)] = 0
    for tip in ends:
        white[tip.stroke, tip.host] = white[tip.host, tip.stroke] = OPEN_JOIN_PX if tip.open else -1
    return _between_shapes(draws, white)


def wanted_gaps(system: Assembly, ends: list[Tip]) -> Matrix:
    """The same, but within a piece much as the designer had it. It is nan where they may touch."""
    draft, draws, between = system.draft, system.draws, due_gaps(system, ends)
    clearance, known = draft.habits.clearance_px, draft.skeleton
    one_piece = system.piece_of[:, None] == system.piece_of
    drawn, overlaps = np.zeros((2, *one_piece.shape))
    drawn[one_piece] = np.concatenate([piece.lifted.gaps.ravel() for piece in draft.pieces])
    overlaps[one_piece] = np.concatenate([piece.lifted.overlaps.ravel() for piece in draft.pieces])
    within = np.where(drawn > 0.2, np.minimum(OWN_GAP * drawn, np.maximum(between, clearance)), -1)
    # Strokes that only graze each other in the reference look like a collision in a new glyph.
    room = _between_shapes(draws, known.gaps) - draft.stem_px
    grazes = (drawn < HAIR_PX) & (overlaps < GRAZE * draft.stem_px) & (between > 0) & (room > 0)
    within[grazes] = np.minimum(room + 2, PARTED * clearance)[grazes]
    gaps = np.where(one_piece, within, between)
    gaps[gaps < 0] = np.nan
    if (cramped := gaps == 0).any():
        # A slight touch looks like a mistake, and is soon parted. A deep one is made less deep.
        near = system.edge.contacts(np.where(cramped | cramped.T, 0, np.nan))
        slight = system.edge.gaps(near, REACH_PX) > -SLIGHT * draft.stem_px
        gaps[cramped] = np.where(slight, CRAMPED_PX, -SLIGHT * draft.stem_px)[cramped]
    return gaps


def _between_shapes(draws: Mask, between_strokes: Matrix) -> Matrix:
    """The least of a value over the strokes that each two shapes draw."""
    to_stroke = np.where(draws[:, :, None], between_strokes, np.inf).min(1)
    return np.where(draws, to_stroke[:, None], np.inf).min(2)


def apart(system: System, gaps: Matrix) -> Iterator[Demands]:
    edge = system.edge
    near = edge.contacts((gaps + _NEARLY_PX).clip(_TOUCHING_PX, REACH_PX))
    shapes = edge.shape[near.point], edge.shape[near.before]
    wanted, pair = gaps[shapes], np.minimum(*shapes) * len(gaps) + np.maximum(*shapes)
    touching, close = near.height < _TOUCHING_PX, near.height < wanted + _NEARLY_PX
    for each in sorted({*pair[touching].tolist()}):
        first, second = divmod(each, len(gaps))
        spot = edge.points[near.point[(pair == each) & touching]].mean(0)
        yield _parted(system, first, second, spot, gaps[first, second])
        close &= pair != each

    # A long stretch of edge counts for more than a tip, but not in proportion.
    share = np.bincount(pair[close], minlength=gaps.size)[pair[close]] ** -0.6
    yield system.part(near[close], wanted[close] - near.height[close], APART * share, at_least=True)


def _parted(system: System, first: int, second: int, spot: Point, gap: float) -> Demands:
    """Two shapes that overlap go apart by the shortest way, unless the content glyph objects."""
    edge = system.edge
    distance = np.hypot(*(edge.points - spot).T)
    ours, theirs = (
        np.flatnonzero(
            (edge.shape == shape) & (distance < distance[edge.shape == shape].min() + _AROUND_PX)
        )
        for shape in (first, second)
    )
    offsets = (edge.points[ours, None] - edge.points[theirs]).reshape(-1, 2)
    heights, aside = offsets @ _WAYS.T, offsets @ (_WAYS[:, ::-1] * (1, -1)).T
    heights[np.abs(aside) > _LANE_PX] = np.inf
    against = _AGAINST_PX * (1 - _WAYS @ _content_way(system, first, second))
    way = int(np.argmin(against - heights.min(0).clip(None, 0)))

    table = heights[:, way].reshape(len(ours), len(theirs))
    lowest: Indices = table.argmin(1)
    height = table.min(1)
    low = np.isfinite(height)
    low &= height < min(height.min() + 4, gap)
    feet, count = theirs[lowest[low]], int(low.sum())
    near = Contacts(
        ours[low], feet, feet, np.zeros(count), height[low], np.tile(_WAYS[way], (count, 1))
    )
    return system.part(near, gap - near.height, APART * max(count, 1) ** -0.6, at_least=True)


def _content_way(system: System, first: int, second: int) -> Vector:
    """From the second shape's strokes to the first's, where the content glyph has them nearest."""
    known = system.draft.skeleton
    ours, theirs = (
        known.spots_of(np.flatnonzero(system.draws[each]))[:, :2] for each in (first, second)
    )
    offsets = (ours[:, None] - theirs).reshape(-1, 2)
    gaps = np.hypot(*offsets.T)
    return unit(np.exp((gaps.min() - gaps) / 4) @ unit(offsets))


def inside_face(system: System) -> Iterator[Demands]:
    nodes = np.flatnonzero(system.edge.t == 0)
    inward = np.array([1, -1])[:, None]  # from the lower sides, and from the upper
    beyond = inward * (system.draft.habits.face - system.edge.points[nodes, None])
    node, side, axis = close = np.nonzero(beyond > -_NEARLY_PX)
    yield system.move(
        nodes[node], inward[side] * AXES[axis], beyond[close], INSIDE_FACE, at_least=True
    )

"""Take out of a reshaped outline the dents that its drawing did not have.

Nodes are moved one by one, so a curve with close nodes comes out a little lumpy. A curve turns
where its control polygon does. So each point goes sideways, as little as it can, until the polygon
turns there as it did in the drawing, or as plain scaling would make it turn, or in between.
"""

from dataclasses import replace

import numpy as np

from glyphfill_daemon.geometry.arrays import Vector
from glyphfill_daemon.geometry.edge import turn, unit
from glyphfill_daemon.geometry.raster import ON_CURVE, Outline
from glyphfill_daemon.geometry.springs import balance

DENT_PX = 14.0  # a change of course over a longer way than this is meant, and stays
_CORNER = 0.3  # in radians
_LEVEL, _EXACT_PX, _NO_LENGTH_PX = 0.02, 0.02, 0.2
_FIRM = 1e4


def without_dents(outline: Outline, drawn: Outline, scale: Vector) -> Outline:
    """Corners stay where they are, and what is level, upright or smooth stays so."""
    after = np.arange(len(outline.tags)) + 1
    after[outline.ends] = np.append(0, outline.ends[:-1] + 1)
    before, points, is_node = after.argsort(), outline.points.astype(float), drawn.tags == ON_CURVE
    legs, drawn_legs = points[after] - points, drawn.points[after] - drawn.points
    lengths, drawn_lengths = np.hypot(*legs.T) + 1e-6, np.hypot(*drawn_legs.T)
    turns, as_drawn, as_scaled = (
        turn(each[before], each) for each in (legs, drawn_legs, drawn_legs * scale)
    )
    due = turns.clip(np.minimum(as_drawn, as_scaled), np.maximum(as_drawn, as_scaled))

    no_length = np.minimum(lengths, drawn_lengths) < _NO_LENGTH_PX
    aslant = np.abs(drawn_legs).min(1)
    level = (aslant < _EXACT_PX) & ~no_length
    corner = (is_node & (np.abs(as_drawn) > _CORNER)) | no_length | no_length[before]
    stem = level | ((aslant < _LEVEL * drawn_lengths) & (drawn_lengths > DENT_PX))
    stem &= is_node & is_node[after]
    smooth = is_node & ~(is_node[before] & is_node[after])
    span = (lengths + lengths[before]) / 2  # of the edge that each point stands for

    # How far each leg swings round, for one pixel of sideways move of its first and its last point.
    ways = unit(legs)
    ahead = unit(ways + ways[before])
    by_first, by_last = (
        sign * (ways * each).sum(1) / lengths for sign, each in ((-1, ahead), (1, ahead[after]))
    )
    trios = np.stack([before, np.arange(len(after)), after], 1)
    to_turn = np.stack([-by_first[before], by_first - by_last[before], by_last], 1)
    to_swing = np.stack([0 * by_first, by_first, by_last], 1)
    stiffness = np.where(corner, 0, np.where(smooth, _FIRM, 1 / span))
    sideways = balance(
        np.concatenate([trios, trios]),
        np.concatenate([to_turn, to_swing]),
        np.concatenate([stiffness, _FIRM * level]),
        np.concatenate([np.where(smooth, 0, due - turns), turn(legs, drawn_legs)]),
        np.where(corner | stem | stem[before], _FIRM**2, span / DENT_PX**4),
    )
    moved = points + sideways[:, None] * ahead[:, ::-1] * (-1, 1)
    return replace(outline, points=moved.astype(np.float32))

"""An outline's nodes and handles as one polygon. A curve turns where that does, and as much."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from glyphfill_daemon.geometry.arrays import Indices, Mask, Matrix, Points, Values, Vector
from glyphfill_daemon.geometry.edge import dot, length_of, to_right, turn, unit
from glyphfill_daemon.geometry.raster import ON_CURVE, Outline
from glyphfill_daemon.geometry.springs import balance

DENT_PX = 14.0  # a change of course over a longer way than this is meant, and stays
MOST_PX = 1.1  # that a point may move: more would show in the weight
REACH_PX = 18.0  # a side's turning is evened out over about this length
_LONG_PX = 6  # of handles: between such, a kink is a slip
_TIGHT_PX = 15  # a curve with a smaller radius is no side
_CORNER = 0.3  # in radians
_LEVEL, _EXACT_PX, _NO_LENGTH_PX = 0.02, 0.02, 0.2
_FIRM = 1e4


class ControlPolygon:
    """Every array has a row for each point, or for the leg that begins there."""

    def __init__(self, outline: Outline) -> None:
        self.outline, self.points = outline, outline.points.astype(float)
        self.firsts = np.concatenate([[0], outline.ends[:-1] + 1])  # of each contour
        self.contour = outline.ends.searchsorted(own := np.arange(len(outline.tags)))
        self.after, self.before = after, before = own + 1, own - 1
        after[outline.ends], before[self.firsts] = self.firsts, outline.ends
        self.legs = self.points.take(after, 0) - self.points
        self.lengths = length_of(self.legs) + 1e-6
        self.turns = turn(self.legs.take(before, 0), self.legs)
        self.spans = (self.lengths + self.lengths[before]) / 2  # of edge, that each stands for
        self.ways = self.legs / self.lengths[:, None]
        self.ahead = unit(self.ways + self.ways.take(before, 0))

    @cached_property
    def corner(self) -> Mask:
        no_length = self.lengths < _NO_LENGTH_PX
        sharp = (self.outline.tags == ON_CURVE) & (np.abs(self.turns) > _CORNER)
        return sharp | no_length | no_length[self.before]

    @cached_property
    def smooth(self) -> Mask:
        node = self.outline.tags == ON_CURVE
        return node & ~(node[self.before] & node[self.after]) & ~self.corner

    @cached_property
    def level(self) -> Mask:
        """Or upright."""
        return (np.abs(self.legs).min(1) < _EXACT_PX) & (self.lengths >= _NO_LENGTH_PX)

    @cached_property
    def fixed(self) -> Mask:
        """Corners, and the ends of stems."""
        node, nearly = (
            self.outline.tags == ON_CURVE,
            np.abs(self.legs).min(1) < _LEVEL * self.lengths,
        )
        stem = (self.level | (nearly & (self.lengths > DENT_PX))) & node & node[self.after]
        return self.corner | stem | stem[self.before]

    @property
    def gentle(self) -> Mask:
        """The points of a stroke's sides, as against its terminals and its corners."""
        return (np.abs(self.turns) * _TIGHT_PX < self.spans) & ~self.corner & ~self.smooth

    def nearness(self, some: Indices, others: Indices) -> Matrix:
        """From 1 to 0, for each two points. It is 0 unless they lie on one side of a stroke."""
        one_side = self.ahead[some] @ self.ahead[others].T > 0.6
        one_side &= self.contour[some, None] == self.contour[others]
        squares = cdist(self.points[some], self.points[others], "sqeuclidean")
        return one_side * np.exp(-squares / REACH_PX**2)

    def spread(self, turns: Values, some: Indices, share: Values | float) -> Values:
        """The turns, with a share of what is uneven among some points spread along their side."""
        near, spans, turns = self.nearness(some, some), self.spans[some], turns.copy()
        turns[some] += share * (spans * (near @ turns[some]) / (near @ spans + 1e-9) - turns[some])
        return turns

    def turning(self, due: Values, drawn: "ControlPolygon") -> Outline:
        """With points moved sideways, as little as they can, so that it turns as is due.

        The corners and stems of `drawn` stay put. What is level or smooth there stays so.
        """
        before, after = self.before, self.after
        # How far each leg swings round, if its first or its last point moves one pixel.
        by_first = -dot(self.ways, self.ahead) / self.lengths
        by_last = dot(self.ways, self.ahead.take(after, 0)) / self.lengths
        trios = np.array([before, np.arange(len(after)), after]).T
        to_turn = np.array([-by_first[before], by_first - by_last[before], by_last]).T
        to_swing = np.array([0 * by_first, by_first, by_last]).T
        stiffness = np.where(drawn.corner, 0, np.where(drawn.smooth, _FIRM, 1 / self.spans))
        sideways = balance(
            np.concatenate([trios, trios]),
            np.concatenate([to_turn, to_swing]),
            np.concatenate([stiffness, _FIRM * drawn.level]),
            np.concatenate([due - self.turns, turn(self.legs, drawn.legs)]),
            np.where(drawn.fixed, _FIRM**2, self.spans / DENT_PX**4),
        )
        furthest = np.maximum.reduceat(np.abs(sideways), self.firsts)
        sideways /= np.maximum(furthest / MOST_PX, 1)[self.contour]
        moved: Points = self.points - sideways[:, None] * to_right(self.ahead)
        return replace(self.outline, points=moved.astype(np.float32))


def without_dents(outline: Outline, was: ControlPolygon, scale: Vector) -> Outline:
    """Nodes are moved one by one, so a reshaped curve with close nodes is a little lumpy.

    It should turn as it did in the drawing, or as plain scaling would make it, or in between.
    A long side also loses a slight kink, which stretching would bring out.
    """
    now, legs = ControlPolygon(outline), was.legs * scale
    scaled = turn(legs.take(was.before, 0), legs)
    due = now.turns.clip(np.minimum(was.turns, scaled), np.maximum(was.turns, scaled))
    due[was.smooth] = now.turns[was.smooth] * (was.spans[was.smooth] < _LONG_PX)
    return now.turning(due, was)

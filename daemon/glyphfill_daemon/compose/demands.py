"""A draft's strokes as one system, and demands on how its points should move."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.linalg.lapack import dposv

from glyphfill_daemon.compose.draft import Draft
from glyphfill_daemon.compose.freedom import OF_PIECE, OF_SHAPE, ways
from glyphfill_daemon.geometry.arrays import Indices, Mask, Matrix, Values, Vectors
from glyphfill_daemon.geometry.polyline import Contacts, Polyline

_ROUNDS = 6  # to find which of the one-sided demands are in force


class Demands(NamedTuple):
    """Each asks that some points' moves along a way, each times its share, add up to a goal."""

    points: Indices  # (demands, points)
    shares: Matrix
    way: Vectors
    goals: Values
    weights: Values  # 1 over the square of the miss that is as bad as one unit of strain
    at_least: bool  # a move past the goal is no miss


class _Freedom(NamedTuple):
    """How a system's amounts move its points."""

    ways: Vectors  # see `freedom.ways`
    shape: Indices  # of each point
    amounts: Indices  # for each shape, the number of each of its points' ways


class Assembly:
    """A draft's pieces as one edge, with their points and shapes numbered through."""

    def __init__(self, draft: Draft) -> None:
        self.draft, pieces = draft, draft.pieces
        self.edge = Polyline.joined([piece.edge for piece in pieces])
        self.firsts = list(accumulate((len(piece.edge.t) for piece in pieces), initial=0))
        draws = [piece.pairing.draws for piece in pieces]
        self.piece_of: Indices = np.arange(len(pieces)).repeat(list(map(len, draws)))
        self.draws: Mask = np.concatenate(draws)  # shapes by strokes


class System(Assembly):
    """An assembly that moves, by an amount of each of its ways."""

    def __init__(
        self, draft: Draft, of_pieces: float = 1, of_strokes: float = 1, may_thin: bool = False
    ) -> None:
        super().__init__(draft)
        self.start, pieces, shapes = self.edge, len(draft.pieces), len(self.draws)
        of_piece = np.arange(pieces * OF_PIECE).reshape(pieces, -1)
        of_shape = np.arange(shapes * OF_SHAPE).reshape(shapes, -1) + of_piece.size
        self._freedom = _Freedom(
            np.concatenate(
                [ways(piece, of_pieces, of_strokes, may_thin) for piece in draft.pieces]
            ),
            self.edge.shape,
            np.concatenate([of_piece[self.piece_of], of_shape], 1),
        )
        self._owners = np.concatenate(
            [np.arange(pieces).repeat(OF_PIECE), self.piece_of.repeat(OF_SHAPE)]
        )
        self._amounts, self._moves = np.zeros(len(self._owners)), np.zeros(self.edge.points.shape)
        # The normal equations of the strain, and of what is required. Only the upper half is kept.
        self._stiffness, self._pull = np.eye(len(self._owners)), np.zeros(len(self._owners))

    def move(
        self,
        points: Indices,
        way: Vectors,
        by: Values,
        weights: Values | float,
        at_least: bool = False,
    ) -> Demands:
        """That points move so far in these directions from where they now are."""
        return self.together(points[:, None], np.ones((len(points), 1)), way, by, weights, at_least)

    def part(
        self, near: Contacts, by: Values, weights: Values | float, at_least: bool = False
    ) -> Demands:
        """That points rise so much further above their feet, along the contacts' normals."""
        points = np.array([near.point, near.before, near.after]).T
        shares = np.array([np.ones(len(near)), near.along - 1, -near.along]).T
        return self.together(points, shares, near.normal, by, weights, at_least)

    def together(
        self,
        points: Indices,
        shares: Matrix,
        way: Vectors,
        by: Values,
        weights: Values | float,
        at_least: bool = False,
    ) -> Demands:
        """That the further moves of each row of points, times their shares, add up to so much."""
        points, shares, way = map(np.ascontiguousarray, (points, shares, way))
        goals = by + _reached(points, shares, way, self._moves)
        return Demands(points, shares, way, goals, np.full(len(goals), weights, float), at_least)

    def require(self, demands: Iterable[Demands]) -> None:
        """In every `meet` from now on. None may be one-sided."""
        for each in demands:
            _add(self._stiffness, self._pull, self._freedom, each, each.weights)

    def meet(self, demands: Iterable[Demands] = ()) -> None:
        """Move by the least strain that meets the demands, as far as they can be met."""
        stiffness, pull, one_sided = self._stiffness.copy(), self._pull.copy(), []
        for each in demands:
            if each.at_least:
                one_sided.append((each, np.zeros(len(each.goals))))
            else:
                _add(stiffness, pull, self._freedom, each, each.weights)
        for number in range(_ROUNDS):
            changed = not number
            for each, in_force in one_sided:
                unmet = _reached(each.points, each.shares, each.way, self._moves) < each.goals
                if (change := unmet * each.weights - in_force).any():
                    _add(stiffness, pull, self._freedom, each, change)
                    in_force += change
                    changed = True
            if not changed:
                break
            self._amounts = dposv(stiffness.T, pull, lower=True)[1]
            self._moves = _moves(self._freedom, self._amounts)
        self.edge = self.start.at(self.start.points + self._moves)

    def result(self, more: Vectors | float = 0, finished: bool = False) -> Draft:
        strains = np.bincount(self._owners, np.square(self._amounts)).tolist()
        moves, pieces = self._moves + more, []
        for n, piece in enumerate(self.draft.pieces):
            own = moves[self.firsts[n] : self.firsts[n + 1]]
            pieces.append(piece.moved(own[piece.edge.t == 0], strains[n], finished))
        return replace(self.draft, pieces=pieces)


@njit(cache=True, nogil=True)
def _reached(points: Indices, shares: Matrix, way: Vectors, moves: Vectors) -> Values:
    found = np.zeros(len(points))
    for n in range(len(points)):
        for term in range(points.shape[1]):
            for axis in range(2):
                found[n] += shares[n, term] * way[n, axis] * moves[points[n, term], axis]
    return found


@njit(cache=True, nogil=True)
def _moves(freedom: _Freedom, amounts: Values) -> Vectors:
    ways, shape, numbers = freedom
    found = np.empty((len(ways), 2))
    for point in range(len(ways)):
        x = y = 0.0
        for way in range(ways.shape[1]):
            amount = amounts[numbers[shape[point], way]]
            x, y = x + amount * ways[point, way, 0], y + amount * ways[point, way, 1]
        found[point, 0], found[point, 1] = x, y
    return found


@njit(cache=True, nogil=True)
def _add(
    stiffness: Matrix, pull: Values, freedom: _Freedom, demands: Demands, weights: Values
) -> None:
    """To the normal equations. Of all the amounts, a demand bears on only a few shapes' own."""
    ways, shape, numbers = freedom
    points, shares, way, goals = demands.points, demands.shares, demands.way, demands.goals
    row, used = np.zeros(len(pull)), np.empty(len(pull), np.int64)
    for n in range(len(points)):
        if not weights[n]:
            continue
        for term in range(points.shape[1]):
            point = points[n, term]
            for each in range(ways.shape[1]):
                along = way[n, 0] * ways[point, each, 0] + way[n, 1] * ways[point, each, 1]
                row[numbers[shape[point], each]] += shares[n, term] * along
        count = 0
        for number in range(len(row)):
            used[count] = number
            count += row[number] != 0
        for i in range(count):
            weighted = weights[n] * row[used[i]]
            pull[used[i]] += weighted * goals[n]
            for j in range(i, count):
                stiffness[used[i], used[j]] += weighted * row[used[j]]
            row[used[i]] = 0

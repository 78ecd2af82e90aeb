"""A draft's strokes as one system, and demands on how its points should move."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from glyphfill_daemon.compose.draft import Draft
from glyphfill_daemon.compose.freedom import ways
from glyphfill_daemon.geometry.arrays import Indices, Mask, Matrix, Values, Vectors
from glyphfill_daemon.geometry.polyline import Contacts, Polyline

_ROUNDS = 6  # to find which of the one-sided demands are in force


class Demands(NamedTuple):
    """Each asks that `row @ amounts` comes to its goal, or at least to that."""

    rows: Matrix
    goals: Values
    weights: Values  # 1 over the square of the miss that is as bad as one unit of strain
    at_least: Mask


class Assembly:
    """A draft's pieces as one edge, with their points and shapes numbered through."""

    def __init__(self, draft: Draft) -> None:
        self.draft, pieces = draft, draft.pieces
        self.edge = Polyline.joined([piece.edge for piece in pieces])
        self.firsts: Indices = np.cumsum([0, *(len(piece.edge.points) for piece in pieces)])
        self.piece_of: Indices = np.repeat(range(len(pieces)), [len(p.draws) for p in pieces])
        self.draws: Mask = np.concatenate([piece.draws for piece in pieces])  # shapes by strokes


class System(Assembly):
    """An assembly that moves, by an amount of each of its ways."""

    def __init__(self, draft: Draft, of_pieces: float = 1, of_strokes: float = 1) -> None:
        super().__init__(draft)
        self.start, pieces = self.edge, draft.pieces
        each_way = [ways(piece, of_pieces, of_strokes) for piece in pieces]
        self.way_firsts: Indices = np.cumsum([0, *(each.shape[2] for each in each_way)])
        self.ways = np.zeros((self.firsts[-1], 2, self.way_firsts[-1]), np.float32)
        for n, some in enumerate(each_way):
            points, columns = slice(*self.firsts[n : n + 2]), slice(*self.way_firsts[n : n + 2])
            self.ways[points, :, columns] = some
        self.amounts: Values = np.zeros(self.way_firsts[-1], np.float32)

    def move(
        self,
        points: Indices,
        way: Vectors,
        by: Values,
        weights: Values | float,
        at_least: bool = False,
    ) -> Demands:
        """That points move so far in these directions from where they now are."""
        return self._demands(np.einsum("na,naw->nw", way, self.ways[points]), by, weights, at_least)

    def move_together(
        self, points: Indices, axis: int, terms: Values, by: float, weight: float
    ) -> Demands:
        """That the points' moves along an axis, each times its term, add up to so much."""
        row = terms.astype(np.float32) @ self.ways[points, axis]
        return self._demands(row[None], np.array([by]), weight, False)

    def part(
        self, near: Contacts, by: Values, weights: Values | float, at_least: bool = False
    ) -> Demands:
        """That points rise so much further above their feet, along the contacts' normals."""
        along = near.along[:, None, None].astype(np.float32)
        ways = (
            self.ways[near.point]
            - (1 - along) * self.ways[near.before]
            - along * self.ways[near.after]
        )
        return self._demands(
            np.einsum("na,naw->nw", near.normal.astype(np.float32), ways), by, weights, at_least
        )

    def _demands(
        self, rows: Matrix, by: Values, weights: Values | float, at_least: bool
    ) -> Demands:
        goals = by + rows @ self.amounts
        return Demands(
            rows, goals, np.broadcast_to(weights, len(rows)), np.full(len(rows), at_least)
        )

    def meet(self, demands: Sequence[Demands]) -> None:
        """Move by the least strain that meets the demands, as far as they can be met."""
        if not demands:
            return
        rows, goals, weights, at_least = map(np.concatenate, zip(*demands, strict=True))
        rows, goals = rows * np.sqrt(weights)[:, None], goals * np.sqrt(weights)
        always = rows[~at_least]
        stiffness, pull = np.eye(len(self.amounts)) + always.T @ always, always.T @ goals[~at_least]
        rows, goals, amounts = rows[at_least], goals[at_least], self.amounts
        in_force = rows @ amounts < goals
        for _ in range(_ROUNDS):
            some = rows[in_force]
            factor = cho_factor(stiffness + some.T @ some, check_finite=False)
            amounts = cho_solve(factor, pull + some.T @ goals[in_force], check_finite=False)
            unmet = rows @ amounts < goals
            if (unmet == in_force).all():
                break
            in_force = unmet
        self.amounts = amounts.astype(np.float32)
        moves = self.ways.reshape(-1, len(amounts)) @ self.amounts
        self.edge = replace(self.start, points=self.start.points + moves.reshape(-1, 2))

    def result(self, more: Vectors | float = 0) -> Draft:
        strains = np.add.reduceat(np.square(self.amounts), self.way_firsts[:-1]).tolist()
        moves = np.split(self.edge.points + more - self.start.points, self.firsts[1:-1])
        pieces = [
            replace(piece, moves=piece.moves + some[piece.lifted.edge.t == 0], strain=strain)
            for piece, some, strain in zip(self.draft.pieces, moves, strains, strict=True)
        ]
        return replace(self.draft, pieces=pieces)

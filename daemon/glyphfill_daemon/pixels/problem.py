"""Turn a plan into the arrays that the search works on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.geometry.arrays import Indices, Points, Values
from glyphfill_daemon.pixels import demands
from glyphfill_daemon.pixels.drawings import PER_SIZE, Choice, Drawing, Standard
from glyphfill_daemon.pixels.energy import Costs, Problem
from glyphfill_daemon.pixels.face import PixelFace
from glyphfill_daemon.pixels.plan import Piece

COSTS = Costs()


class Choices(NamedTuple):
    """The drawings that one stroke may have. The arrays are its share of a Problem's."""

    drawings: list[Drawing]
    table: Indices
    rows: Indices
    sizes: Indices
    lines: Points
    costs: Values


class Problems:
    """Of one character. Its plans share most of their pieces, and so their strokes' choices."""

    def __init__(self, face: PixelFace, target: Part) -> None:
        self.face, self.target = face, target
        self.plain, self.goals = face.planner.layout.lines(target), face.planner.goals(target)
        self.standard = Standard.of(target.skeleton, self.plain)
        self.known: dict[tuple[int, Piece | None], Choices] = {}

    def of(self, pieces: Sequence[Piece]) -> tuple[Problem, Indices, list[Drawing]]:
        """With the placing to start from, and the drawings by their numbers."""
        face, target, goals = self.face, self.target, self.goals.copy()
        for piece in pieces:
            goals[piece.target.strokes] = piece.lines
        # A wide pen needs room beside its line, or no drawing of a long stroke would fit.
        inset = face.pen / 2 - 1
        goals = goals.clip(face.corner + inset, face.corner + face.room - 1 - inset)
        piece_of = {stroke: piece for piece in pieces for stroke in piece.target.strokes.tolist()}
        choices = [self._choices(n, goal, piece_of.get(n)) for n, goal in enumerate(goals)]
        firsts = np.cumsum([0, *(len(each.costs) for each in choices)])[:-1]
        table = np.array([each.table for each in choices])
        table = np.where(table < 0, -1, table + firsts[:, None, None, None])
        _, _, rows, sizes, lines, costs = zip(*choices, strict=True)
        contacts, allowed, strictness = demands.contacts(
            target, self.plain, pieces, face.size, int(face.pen.max())
        )
        problem = Problem(
            table,
            np.concatenate(rows),
            np.concatenate(sizes),
            np.concatenate(lines),
            np.concatenate(costs),
            goals - face.corner,
            contacts,
            allowed,
            strictness,
            *demands.links(target, self.plain, goals, pieces, face.size),
            demands.groups(target, contacts),
            face.oddness,
            face.room,
            COSTS,
        )
        cheapest = firsts + [each.costs.argmin() for each in choices]
        corners = np.floor((problem.goals - problem.lines[cheapest]).mean(1) + 0.501).astype(int)
        start = np.column_stack(
            [corners.clip(0, face.room - 1 - problem.sizes[cheapest]), cheapest]
        )
        return problem, start, [drawing for each in choices for drawing in each.drawings]

    def _choices(self, stroke: int, goal: Points, piece: Piece | None) -> Choices:
        if (stroke, piece) in self.known:
            return self.known[stroke, piece]
        room, own = self.face.room, piece.drawing(stroke) if piece else None
        table, found = np.full((*room, PER_SIZE), -1), list[Choice]()
        for size, some in self.face.library.choices(self.standard, stroke, goal, own).items():
            if size[0] < room[0] and size[1] < room[1]:
                table[size] = len(found) + np.arange(PER_SIZE) % len(some)
                found += some
        drawings = [each for _, each in found]
        rows = np.zeros((len(drawings), room[1]), np.int64)
        for row, each in zip(rows, drawings, strict=True):
            row[: len(each.rows)] = each.rows
        sizes, lines = np.array([d.size for d in drawings]), np.array([d.line for d in drawings])
        costs = np.array([cost for cost, _ in found])
        self.known[stroke, piece] = Choices(drawings, table, rows, sizes, lines, costs)
        return self.known[stroke, piece]

"""What the designer does to a content letter, learned from the references and done to the rest.

Each reference's content letter is bent onto it. A Gaussian process then says how a point moves,
from its height, the way it faces and the ink round it: the loop of ถ moves as that of ล did.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.spatial.distance import cdist

from glyphfill_daemon.geometry.arrays import Matrix, Points, Values, Vectors
from glyphfill_daemon.geometry.edge import Segments
from glyphfill_daemon.geometry.handles import with_nodes
from glyphfill_daemon.geometry.raster import Outline, edge_points
from glyphfill_daemon.references.registration import drift
from glyphfill_daemon.thai.content import BASELINE_PX, BODY_PX
from glyphfill_daemon.thai.shapes import Shape

_REACHES_PX = ((14, 12, 10, 8, 7, 6, 5, 4), (3, 2.5, 2, 1.6, 1.3))
_MOST_POINTS = 2400
_TELL_PITCH = 5  # letters
# Variances in square pixels, chosen on corpus faces.
HEIGHT, FACING, NEAR, FAR, NOISE = 3.0, 3.0, 1.0, 2.0, 0.5
NEAR_ALIKE, FAR_ALIKE = 0.02, 0.01  # mean squared difference of the ink round two points
SIDE_ALIKE, SIDE, OWN = 0.08, 3.0, 0.6
STIFF = 8.0


def _bell(a: Matrix, b: Matrix, spread: float) -> Matrix:
    """A Gaussian kernel between each row of `a` and each of `b`, with variance `spread`."""
    squares = (a * a).sum(1)[:, None] + (b * b).sum(1) - 2 * a @ b.T
    return np.exp(np.maximum(squares / (-2 * spread), -20))


def _coherence(points: Points, normals: Vectors) -> Matrix:
    """How much each two points of a letter move together: those near, or on one side."""
    sides = _bell(points, points, 12**2) * _bell(normals, normals, 0.4)
    return 30 * _bell(points, points, 50**2) + 12 * _bell(points, points, 20**2) + STIFF * sides


@dataclass(frozen=True)
class Match:
    """A content letter, bent onto the designer's drawing of it."""

    content: Shape
    drawn: Shape
    moves: Vectors  # of each point that is seen, beyond the change of width
    misses: Values  # how far each still is from the drawing

    @classmethod
    def of(cls, content: Shape, drawn: Shape) -> "Match":
        points, normals = content.edge.points[content.seen], content.edge.normals[content.seen]
        start = content.widened(points, np.ptp(drawn.span))
        goals, facing = edge_points(drawn.image, 1)
        goals = goals - drawn.shift - (drawn.span[0], 0)
        # Ascenders, descenders and marks may lie too far off to be found.
        ends = [[y.min(), y.max()] for y in (start[:, 1], goals[:, 1])]
        body = [y for y in BASELINE_PX + np.array([0, BODY_PX]) if _between(y, ends)]
        own, theirs = (sorted([*each, *body]) for each in ends)
        near = np.stack([start[:, 0], np.interp(start[:, 1], own, theirs)], 1)
        prior = _coherence(start, normals)
        pull, squares = drift(near, normals, prior, goals, facing, _REACHES_PX, 4 / 3)
        return cls(content, drawn, near + prior @ pull - start, np.sqrt(squares.min(0)))

    @property
    def misfit(self) -> float:
        return float(self.misses.clip(0, 6).mean() + 0.3 * self.moves.std(0).sum())


def _between(y: float, ends: list[list[float]]) -> bool:
    return all(low + 10 < y < high - 10 for low, high in ends)


def _traits(shape: Shape, points: Points, normals: Vectors) -> list[Matrix]:
    """Of each point: its height, the way it faces, and the ink near it and farther off."""
    return [points[:, 1:], normals, shape.around(points, 4) / 7, shape.around(points, 11) / 7]


def _likeness(a: Sequence[Matrix], b: Sequence[Matrix]) -> Matrix:
    """The Gaussian process's kernel, between the traits of two sets of points."""
    height, facing = _bell(a[0], b[0], 30**2), _bell(a[1], b[1], 0.5)
    near, far = _bell(a[2], b[2], NEAR_ALIKE), _bell(a[3], b[3], FAR_ALIKE)
    return (
        HEIGHT * height
        + FACING * facing * (1 + height) / 2
        + NEAR * near * facing
        + FAR * far * height
    )


def _sides_alike(shapes: Sequence[Shape], right: int) -> Matrix:
    sides = np.array([each.side(right) for each in shapes])
    return _bell(sides, sides, SIDE_ALIKE * sides.shape[1])


class Analogy:
    """Predicts, from the matches, how another letter's edge and spacing change."""

    def __init__(self, matches: Sequence[Match]) -> None:
        self.letters = [each for each in matches if each.content.letter.advance]
        edges = [(m.content, m.content.edge, m.content.seen) for m in matches]
        traits = [_traits(shape, e.points[seen], e.normals[seen]) for shape, e, seen in edges]
        step = sum(len(each.moves) for each in matches) // _MOST_POINTS + 1
        self.traits = [np.concatenate(each)[::step] for each in zip(*traits, strict=True)]
        moves = np.concatenate([each.moves for each in matches])[::step]
        misses = np.concatenate([each.misses for each in matches])[::step]
        noisy = _likeness(self.traits, self.traits) + np.diag(NOISE * (1 + misses**2))
        self.pull = cho_solve(cho_factor(noisy), moves)

    def spacing(self, shape: Shape) -> Values:
        """A letter's bearings and width change as do those of references with like sides."""
        if not self.letters:
            return shape.spacing()
        shapes = [each.content for each in self.letters] + [shape]
        left, right = _sides_alike(shapes, 0), _sides_alike(shapes, 1)
        widths = np.array([np.ptp(each.span) for each in shapes]) / BODY_PX
        # One Gaussian process each for the left bearing, the width and the right bearing.
        kernels = (
            9 + SIDE * left,
            1 + 9 * np.outer(widths, widths) + SIDE * (left + right),
            9 + SIDE * right,
        )
        changes = np.array([m.drawn.spacing() - m.content.spacing() for m in self.letters])
        own = OWN * np.eye(len(changes))
        found = [
            k[-1, :-1] @ np.linalg.solve(k[:-1, :-1] + own, c)
            for k, c in zip(kernels, changes.T, strict=True)
        ]
        left_px, width_px, right_px = shape.spacing() + found
        return self._in_pitch(np.array([left_px, max(width_px, np.ptp(shape.span) / 3), right_px]))

    def _in_pitch(self, spacing: Values) -> Values:
        """Where the references all have one advance, so has a new letter."""
        drawn = np.array([each.drawn.spacing() for each in self.letters])
        if len(drawn) < _TELL_PITCH or np.ptp(drawn.sum(1)) > 0.01:
            return spacing
        width_px = min(spacing[1], drawn[:, 1].max())
        spare = (drawn[0].sum() - width_px - spacing[0] - spacing[2]) / 2
        return np.array([spacing[0] + spare, width_px, spacing[2] + spare])

    def moves(self, shape: Shape) -> Vectors:
        """Of each point of the edge."""
        traits = _traits(shape, shape.edge.points, shape.edge.normals)
        return _likeness(traits, self.traits) @ self.pull

    def known(self, shape: Shape) -> float:
        """From 0 to 1: how much of a letter lies in surroundings that some reference has."""
        far = _traits(shape, shape.edge.points, shape.edge.normals)[3]
        return float(_bell(far, self.traits[3], FAR_ALIKE).max(1).mean())


def bent(shape: Shape, width_px: float, moves: Vectors) -> Outline:
    """The content letter's own nodes, moved with its edge. The body's left edge is at x = 0."""
    outline, edge = shape.letter.outline, shape.edge
    segments = Segments.of(outline)
    controls = segments.controls(outline)
    # A corner follows each of its two sides across that side.
    nodes, normals = controls[:, 0], edge.normals
    beside = np.exp(-cdist(nodes, edge.points, "sqeuclidean") / (2 * 4**2))
    leaving = edge.segment == np.arange(len(nodes))[:, None]
    arriving = edge.segment == segments.preceding[:, None]
    weights = (beside + 1e-6) * (leaving | arriving)
    across = np.einsum("pi,pj->pij", normals, normals) + 0.1 * np.eye(2)
    shifts = np.linalg.solve(
        np.einsum("np,pij->nij", weights, across),
        np.einsum("np,pij,pj->ni", weights, across, moves)[..., None],
    )[..., 0]
    return with_nodes(outline, segments, shape.widened(nodes, width_px) + shifts)

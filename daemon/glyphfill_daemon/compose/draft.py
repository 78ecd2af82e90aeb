"""The draft: pieces of the designer's contours, moved into the places of a wanted character."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

import cv2
import numpy as np
from fontTools.misc.transform import Identity, Transform
from numba import njit

from glyphfill_daemon.characters.skeleton import Skeleton
from glyphfill_daemon.compose.lifted import Lifted
from glyphfill_daemon.compose.pairing import Pairing, pairing_of
from glyphfill_daemon.compose.plan import Step
from glyphfill_daemon.compose.terminals import End
from glyphfill_daemon.geometry.arrays import (
    Box,
    ByteImage,
    Image,
    Images,
    Indices,
    Matrix,
    Point,
    Points,
    Vector,
    Vectors,
)
from glyphfill_daemon.geometry.blemishes import merged
from glyphfill_daemon.geometry.control_polygon import without_dents
from glyphfill_daemon.geometry.handles import with_nodes
from glyphfill_daemon.geometry.ink_edge import InkEdge
from glyphfill_daemon.geometry.polyline import Polyline
from glyphfill_daemon.geometry.raster import CANVAS_PX, Outline, enlarge, from_bytes, shrink
from glyphfill_daemon.references.habits import Habits

BEND_TERMS = 3
THINNING = 0.04  # the power of its squeeze by which a piece gets lighter
_SAME_WEIGHT = 0.02
_CLOSEUP_DOUBT = 0.4  # the enlarger takes a doubt of 1 for a bad cut


@njit(cache=True, nogil=True)
def _stretch_and_crowd(at_px: float, low: float, high: float) -> tuple[float, float]:
    half = (high - low) / 2
    # Ink only one stroke wide moves whole: stretching it would change its weight.
    wide = min(max(half / 20 - 0.6, 0.0), 1.0)
    u = min(max((at_px - (low + high) / 2) / max(half, 40.0), -1.5), 1.5)
    return wide * u, wide * (u * u - 0.4)


@njit(cache=True, nogil=True)
def _bend_terms(points: Points, span: Box) -> Matrix:
    terms = np.empty((2, len(points), BEND_TERMS))
    for axis in range(2):
        for n in range(len(points)):
            stretch, crowd = _stretch_and_crowd(points[n, axis], span[0, axis], span[1, axis])
            terms[axis, n, 0], terms[axis, n, 1], terms[axis, n, 2] = 1, stretch, crowd
    return terms


@njit(cache=True, nogil=True)
def _bent(points: Points, span: Box, bend: Matrix) -> Points:
    """In place."""
    for axis in range(2):
        for n in range(len(points)):
            plain = points[n, axis]
            for _ in range(2):  # a bend is measured where the ink lands
                stretch, crowd = _stretch_and_crowd(points[n, axis], span[0, axis], span[1, axis])
                move = bend[axis, 0] + stretch * bend[axis, 1] + crowd * bend[axis, 2]
                points[n, axis] = plain + move
    return points


@dataclass(frozen=True, eq=False)
class Piece:
    """Contours, and where they go. Each axis maps alone, so level and upright edges stay so."""

    step: Step
    lifted: Lifted
    anchor: Point  # which lands on `centre`
    centre: Point
    scale: Vector
    weight: Vector  # the stems' width on each axis, as a multiple of what they had
    of_shapes: Matrix | None = None  # a further multiple for each shape
    trimmed: tuple[End, ...] = ()  # ends whose terminals were cut off
    tilt: Transform = Identity  # which it was given when it was lifted
    traced: bool = False  # its ink goes to the model, and is then traced
    bend: Matrix = field(default_factory=lambda: np.zeros((2, BEND_TERMS)))
    moves: Vectors | float = 0.0  # of each node, stroke by stroke, after all that
    strain: float = 0.0  # of the latest of those moves; see `freedom`
    finished: bool = False  # only then are its curves worth smoothing

    def bend_terms(self, points: Points) -> Matrix:
        """(2, points, terms): how far each term of `bend` moves ink: shift, stretch and crowd."""
        return _bend_terms(np.ascontiguousarray(points, float), self._scaled(self.lifted.bounds))

    def _scaled(self, points: Points) -> Points:
        return self.centre + self.scale * (points - self.anchor)

    def place(self, points: Points) -> Points:
        """Where points of the piece go, before its strokes move one by one."""
        plain = self._scaled(points)
        return (
            _bent(plain, self._scaled(self.lifted.bounds), self.bend) if self.bend.any() else plain
        )

    @cached_property
    def stems(self) -> Vector:
        """`weight`, allowing for the squeeze."""
        weight = self.weight * np.minimum(self.scale / self.weight, 1) ** THINNING
        # A hair's difference would only spoil the designer's even stems.
        return np.where(np.abs(weight - 1) < _SAME_WEIGHT, 1, weight)

    @cached_property
    def nodes(self) -> Points:
        stems = self.stems
        if self.of_shapes is not None:
            stems = stems * self.of_shapes.take(self.lifted.node_shapes, 0)
        return self.lifted.elastic.nodes(self.place, stems) + self.moves

    def moved(self, more: Vectors, strain: float, finished: bool) -> "Piece":
        """With these further moves of its nodes."""
        new = replace(self, moves=self.moves + more, strain=strain, finished=finished)
        vars(new).update(stems=self.stems, nodes=self.nodes + more)  # as their cached values
        return new

    @cached_property
    def outline(self) -> Outline:
        elastic = self.lifted.elastic
        outline = with_nodes(elastic.outline, elastic.segments, self.nodes)
        return without_dents(outline, elastic.polygon, self.scale) if self.finished else outline

    @cached_property
    def edge(self) -> Polyline:
        return self.lifted.edge.on(self.lifted.elastic.segments.controls(self.outline))

    @cached_property
    def coverage(self) -> ByteImage:
        return self.outline.coverage()

    @property
    def image(self) -> Image:
        return from_bytes(self.coverage)

    @property
    def pairing(self) -> Pairing:
        return pairing_of(self.step, self.lifted)

    @property
    def pairs(self) -> Indices:
        return self.pairing.pairs

    @property
    def roles(self) -> Indices:
        return self.pairing.roles

    @property
    def lines(self) -> Points:
        """Where its strokes' centre lines now are, in the order and direction of the target's."""
        _, line, reverse = self.pairs[self.pairs[:, 0].argsort()].T
        lines = self.lifted.lines[line]
        moves = np.full(self.nodes.shape, self.moves)[self.lifted.line_nodes[line]]
        lines = self.place(lines.reshape(-1, 2)).reshape(lines.shape) + moves
        return np.where(reverse[:, None, None], lines[:, ::-1], lines)


@dataclass(frozen=True, eq=False)
class Draft:
    """A wanted character in one master."""

    pieces: list[Piece]
    stem_px: float
    habits: Habits

    @property
    def skeleton(self) -> Skeleton:
        return self.pieces[0].step.target.skeleton

    @property
    def char(self) -> str:
        return self.pieces[0].step.target.char

    @property
    def plan(self) -> list[Step]:
        return [piece.step for piece in self.pieces]

    @cached_property
    def ink_edge(self) -> InkEdge:
        """Of all its pieces, merged."""
        return InkEdge.of(merged(Polyline.joined([piece.edge for piece in self.pieces])))

    def bent(self, bends: Sequence[Matrix]) -> "Draft":
        pieces = [replace(piece, bend=bend) for piece, bend in zip(self.pieces, bends, strict=True)]
        return replace(self, pieces=pieces)

    def own_and_rest(self) -> tuple[Image, Image]:
        """The ink that stays contours, and the ink that will be traced."""
        inks = np.zeros((2, CANVAS_PX, CANVAS_PX), np.float32)
        for piece in self.pieces:
            inks[int(piece.traced)] += piece.image
        return inks[0].clip(0, 1), inks[1].clip(0, 1)

    def closeup(self, zoom: int = 1) -> tuple[Image, Image]:
        """What super-resolution is given: `render` at the canvas's size, or `ZOOM` times that."""
        ink, doubt = self.render()
        if zoom == 1:
            return ink, _CLOSEUP_DOUBT * doubt
        fine = sum((piece.outline.render(zoom) for piece in self.pieces), 0 * enlarge(ink))
        return fine.clip(0, 1), enlarge(_CLOSEUP_DOUBT * doubt)

    def render(self) -> tuple[Image, Image]:
        """The ink, and the ink weighted by how doubtful its piece is."""
        ink, doubt = map(from_bytes, self._rendered)
        return ink, doubt

    def small(self) -> Images:
        """The same at the model's size."""
        return from_bytes(np.array([shrink(each) for each in self._rendered]))

    @cached_property
    def _rendered(self) -> tuple[ByteImage, ByteImage]:
        doubts = (cv2.convertScaleAbs(p.coverage, alpha=p.step.doubt) for p in self.pieces)
        return reduce(cv2.add, (piece.coverage for piece in self.pieces)), reduce(cv2.max, doubts)

"""The draft: pieces of the designer's contours, moved into the places of a wanted character."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from fontTools.misc.transform import Identity, Transform
from numba import njit
from scipy.spatial.distance import cdist

from glyphfill_daemon.characters.skeleton import FREE, LINE_POINTS, Skeleton
from glyphfill_daemon.compose.lifted import Lifted
from glyphfill_daemon.compose.plan import Step
from glyphfill_daemon.compose.terminals import End
from glyphfill_daemon.geometry.arrays import (
    Image,
    Indices,
    Mask,
    Matrix,
    Point,
    Points,
    Values,
    Vector,
    Vectors,
)
from glyphfill_daemon.geometry.blemishes import merged
from glyphfill_daemon.geometry.control_polygon import without_dents
from glyphfill_daemon.geometry.handles import with_nodes
from glyphfill_daemon.geometry.ink_edge import InkEdge
from glyphfill_daemon.geometry.polyline import Polyline
from glyphfill_daemon.geometry.raster import CANVAS_PX, Outline, enlarge
from glyphfill_daemon.references.habits import Habits

BEND_TERMS = 3
THINNING = 0.04  # the power of its squeeze by which a piece gets lighter
_SAME_WEIGHT = 0.02
_CLOSEUP_DOUBT = 0.4  # the enlarger takes a doubt of 1 for a bad cut


@njit(cache=True, nogil=True)
def _bend_terms(at_px: Values, low: float, high: float) -> Matrix:
    half, terms = (high - low) / 2, np.ones((len(at_px), BEND_TERMS))
    # Ink only one stroke wide moves whole: stretching it would change its weight.
    wide = min(max(half / 20 - 0.6, 0), 1)
    for n, at in enumerate(at_px):
        u = min(max((at - (low + high) / 2) / max(half, 40), -1.5), 1.5)
        terms[n, 1], terms[n, 2] = wide * u, wide * (u * u - 0.4)
    return terms


@njit(cache=True, nogil=True)
def _bent(plain: Points, span: Points, bend: Matrix) -> Points:
    moved = plain.copy()
    for axis in (0, 1, 0, 1):  # twice each, as a bend is measured where the ink lands
        terms = _bend_terms(moved[:, axis], span[0, axis], span[1, axis])
        moved[:, axis] = plain[:, axis] + (terms * bend[axis]).sum(1)
    return moved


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

    def bend_terms(self, axis: int, at_px: Values) -> Matrix:
        """How far each term of `bend` moves the ink at these places: shift, stretch and crowd."""
        return _bend_terms(np.asarray(at_px, float).reshape(-1), *self._span[:, axis])

    @cached_property
    def _span(self) -> Points:
        points = self.lifted.edge.points
        return self.centre + self.scale * (np.array([points.min(0), points.max(0)]) - self.anchor)

    def place(self, points: Points) -> Points:
        """Where points of the piece go, before its strokes move one by one."""
        plain = self.centre + self.scale * (points - self.anchor)
        return _bent(plain, self._span, self.bend.astype(float)) if self.bend.any() else plain

    @cached_property
    def stems(self) -> Vector:
        """`weight`, allowing for the squeeze."""
        weight = self.weight * np.minimum(self.scale / self.weight, 1) ** THINNING
        # A hair's difference would only spoil the designer's even stems.
        return np.where(np.abs(weight - 1) < _SAME_WEIGHT, 1, weight)

    @cached_property
    def nodes(self) -> Points:
        edge, stems = self.lifted.edge, self.stems
        if self.of_shapes is not None:
            stems = stems * self.of_shapes[edge.shape[edge.t == 0]]
        return self.lifted.elastic.nodes(self.place, stems) + self.moves

    @cached_property
    def outline(self) -> Outline:
        elastic = self.lifted.elastic
        outline = with_nodes(elastic.outline, elastic.segments, self.nodes)
        return without_dents(outline, elastic.outline, self.scale) if self.finished else outline

    @cached_property
    def edge(self) -> Polyline:
        return self.lifted.edge.on(self.lifted.elastic.segments.controls(self.outline))

    @cached_property
    def image(self) -> Image:
        return self.outline.render()

    @cached_property
    def pairs(self) -> Indices:
        """The step's, with the source's strokes counted as `lifted` counts them."""
        pairs = self.step.pairs.copy()
        pairs[:, 1] = np.searchsorted(self.lifted.strokes, pairs[:, 1])
        return pairs

    @property
    def lines(self) -> Points:
        """Where its strokes' centre lines now are, in the order and direction of the target's."""
        _, line, reverse = self.pairs[self.pairs[:, 0].argsort()].T
        lines, edge = self.lifted.lines[line], self.lifted.edge
        nearest = edge.segment[cdist(lines.reshape(-1, 2), edge.points).argmin(1)]
        moves = np.broadcast_to(self.moves, self.nodes.shape)[nearest]
        lines = (self.place(lines.reshape(-1, 2)) + moves).reshape(lines.shape)
        return np.where(reverse[:, None, None], lines[:, ::-1], lines)

    @cached_property
    def strokes(self) -> Indices:
        """For each point of its edge: the stroke of the wanted character, or else FREE."""
        strokes = np.full(len(self.lifted.lines), FREE)
        strokes[self.pairs[:, 1]] = self.pairs[:, 0]
        return strokes[self.lifted.line]

    @cached_property
    def roles(self) -> Indices:
        """For each point of its edge: the Kind of its stroke, and how far along that it lies."""
        lifted, (stroke, line, reverse) = self.lifted, self.pairs.T
        kinds, reversed_ = np.zeros((2, len(lifted.lines)), int)
        kinds[line], reversed_[line] = self.step.target.skeleton.kinds[stroke], reverse
        along = np.where(reversed_[lifted.line], LINE_POINTS - 1 - lifted.along, lifted.along)
        return np.stack([kinds[lifted.line], np.rint(along).astype(int)], 1)

    @cached_property
    def draws(self) -> Mask:
        """For each shape, and each stroke of the wanted character."""
        target, lifted = self.step.target, self.lifted
        same = np.zeros((len(lifted.strokes), len(target.skeleton.lines)), bool)
        same[self.pairs[:, 1], self.pairs[:, 0]] = True
        if source := self.step.source:
            # A stroke that only one of the two has goes with the nearest of the other's.
            middles = source.laid_over(target, source.skeleton.lines[lifted.strokes].mean(1))
            gaps = np.linalg.norm(
                middles[:, None] - target.skeleton.lines[target.strokes].mean(1), axis=2
            )
            same[range(len(same)), target.strokes[gaps.argmin(1)]] |= ~same.any(1)
            same[gaps.argmin(0), target.strokes] |= ~same[:, target.strokes].any(0)
        return lifted.draws @ same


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

    def bent(self, bends: Matrix) -> "Draft":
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
        return self._rendered

    @cached_property
    def _rendered(self) -> tuple[Image, Image]:
        ink, doubt = np.zeros((2, CANVAS_PX, CANVAS_PX), np.float32)
        for piece in self.pieces:
            ink += piece.image
            np.maximum(doubt, piece.image * np.float32(piece.step.doubt), out=doubt)
        return ink.clip(0, 1), doubt

"""A part's contours, lifted out of their glyph and ready to be reshaped."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit
from scipy.spatial.distance import cdist

from glyphfill_daemon.characters.parts import Part, box
from glyphfill_daemon.characters.skeleton import FREE
from glyphfill_daemon.geometry.arrays import (
    Box,
    Image,
    Indices,
    Mask,
    Matrix,
    Point,
    Points,
    Values,
    Vector,
)
from glyphfill_daemon.geometry.edge import length_of
from glyphfill_daemon.geometry.elastic import Elastic, passes_through
from glyphfill_daemon.geometry.polyline import Contacts, Polyline
from glyphfill_daemon.geometry.raster import Outline, pixels_at
from glyphfill_daemon.references.measures import REACH_PX

_STEP_PX, _ON_EDGE_PX = 3, 0.3
_LIMB_PX = 70  # of edge: a shape with this much of a bent stroke draws one of its limbs
_FINER = 4  # points for each step of a centre line


@dataclass(frozen=True, eq=False)
class Lifted:
    """Contours in one master, with how they lay among themselves."""

    elastic: Elastic
    edge: Polyline
    covered: Mask  # points of the edge that lay in other ink in their own glyph
    held: Contacts  # nodes that lie in another of its shapes, or on that one's edge
    gaps: Matrix  # between each two shapes. It is 0 where they overlap.
    overlaps: Matrix  # for each two shapes, the length of their edges that is inside the other
    strokes: Indices  # their numbers in the glyph that it came from
    lines: Points  # their centre lines, as drawn
    free: Mask  # (strokes, 2): ends that lay in no other ink
    open: Mask  # those of them that the content glyph joins to a stroke
    bare: Mask  # ends that lay in ink that is not part of this, and so have no terminal
    draws: Mask  # for each shape and stroke
    line: Indices  # for each point of the edge: which of the strokes it belongs to,
    along: Values  # and how far along its centre line, counted in that line's points
    aside: Values  # and how far from it
    lacking: Values  # for each stroke: the furthest that its centre line is from any edge

    @classmethod
    def of(
        cls,
        outline: Outline,
        stems_px: tuple[float, float],
        part: Part,
        lines: Points,
        cover: Indices,
        ink: Image | None = None,
    ) -> "Lifted":
        """`cover` is the element that hid each end of each stroke, or FREE.

        `ink` is that of the whole glyph, if this is only a part of one.
        """
        free = cover == FREE
        elastic = Elastic.of(outline, stems_px)
        edge = Polyline.of(outline, elastic.segments, elastic.shapes, _STEP_PX)
        near, count = edge.contacts(REACH_PX), edge.shape.max() + 1
        gaps = edge.gaps(near, REACH_PX).clip(0)
        inside, overlaps = near[near.height < 0], np.zeros_like(gaps)
        np.add.at(
            overlaps,
            (edge.shape[inside.point], edge.shape[inside.before]),
            edge.lengths[inside.point],
        )
        held = near[(edge.t[near.point] == 0) & (near.height < _ON_EDGE_PX)]
        held = held[
            ~passes_through(outline, elastic.segments, edge.segment[held.point], held.normal)
        ]

        nearest, places, lacking = _beside(edge.points, np.ascontiguousarray(lines, float))
        votes = np.zeros((count, len(lines)))
        np.add.at(votes, (edge.shape, nearest.argmin(1)), edge.lengths)
        lengths = length_of(lines[:, 1:] - lines[:, :-1]).sum(1)
        draws = votes > np.minimum(0.7 * lengths + 10, _LIMB_PX)
        draws[np.arange(count), votes.argmax(1)] = True
        draws[votes.argmax(0), np.arange(len(lines))] = True
        line = np.where(draws[edge.shape], nearest, np.inf).argmin(1)
        on_own_line = np.arange(len(line)), line
        left_open = free & (part.skeleton.hosts[part.strokes] != FREE)
        return cls(
            elastic,
            edge,
            np.zeros(len(edge.points), bool) if ink is None else _covered(edge, ink),
            held,
            gaps,
            overlaps + overlaps.T,
            part.strokes,
            lines,
            free,
            left_open,
            ~free & (cover[..., None] != part.members).all(2),
            draws,
            line,
            places[on_own_line],
            nearest[on_own_line],
            lacking,
        )

    @cached_property
    def bounds(self) -> Box:
        return np.array([self.edge.points.min(0), self.edge.points.max(0)])

    @cached_property
    def node_shapes(self) -> Indices:
        return self.edge.shape[self.edge.t == 0]

    @cached_property
    def shape_points(self) -> list[Indices]:
        return [np.flatnonzero(self.edge.shape == shape) for shape in range(len(self.draws))]

    @cached_property
    def box(self) -> tuple[Point, Vector]:
        """That of its centre lines. They may have strayed onto other ink than its own."""
        return box(self.lines.clip(*self.bounds))

    @cached_property
    def line_nodes(self) -> Indices:
        """For each point of each centre line, the node that it moves with."""
        nearest = cdist(self.lines.reshape(-1, 2), self.edge.points, "sqeuclidean").argmin(1)
        return self.edge.segment[nearest].reshape(self.lines.shape[:2])


@njit(cache=True, nogil=True)
def _beside(points: Points, lines: Points) -> tuple[Matrix, Matrix, Values]:
    """For each point and line: how far apart they are, and where along the line.

    And for each line: the furthest that it is from any point.
    """
    nearest, along = np.empty((len(points), len(lines))), np.empty((len(points), len(lines)))
    lacking = np.zeros(len(lines))
    for line in range(len(lines)):
        for place in range(_FINER * (lines.shape[1] - 1) + 1):
            step = min(place // _FINER, lines.shape[1] - 2)
            share, least = place / _FINER - step, np.inf
            x = (1 - share) * lines[line, step, 0] + share * lines[line, step + 1, 0]
            y = (1 - share) * lines[line, step, 1] + share * lines[line, step + 1, 1]
            for n in range(len(points)):
                off_x, off_y = points[n, 0] - x, points[n, 1] - y
                square = off_x * off_x + off_y * off_y
                least = min(least, square)
                if not place or square < nearest[n, line]:
                    nearest[n, line], along[n, line] = square, place / _FINER
            lacking[line] = max(lacking[line], np.sqrt(least))
        for n in range(len(points)):
            nearest[n, line] = np.sqrt(nearest[n, line])
    return nearest, along, lacking


def _covered(edge: Polyline, ink: Image) -> Mask:
    return pixels_at(ink, edge.points + edge.steps / 2 + 1.2 * edge.normals) > 0.8

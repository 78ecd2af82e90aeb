"""A part's contours, lifted out of their glyph and ready to be reshaped."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from glyphfill_daemon.characters.parts import Part, box
from glyphfill_daemon.characters.skeleton import FREE
from glyphfill_daemon.geometry.arrays import (
    Image,
    Indices,
    Mask,
    Matrix,
    Point,
    Points,
    Values,
    Vector,
)
from glyphfill_daemon.geometry.elastic import Elastic, passes_through
from glyphfill_daemon.geometry.polyline import Contacts, Polyline
from glyphfill_daemon.geometry.raster import Outline, pixels_at
from glyphfill_daemon.references.measures import REACH_PX

_ON_EDGE_PX = 0.3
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
        edge = Polyline.plain(outline)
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

        places = np.linspace(0, lines.shape[1] - 1, _FINER * (lines.shape[1] - 1) + 1)
        fine = np.array([np.interp(places, range(len(line)), line @ (1, 1j)) for line in lines])
        distances = cdist(edge.points, fine.view(float).reshape(-1, 2)).reshape(-1, *fine.shape)
        nearest = distances.min(2)
        votes = np.zeros((count, len(lines)))
        np.add.at(votes, (edge.shape, nearest.argmin(1)), edge.lengths)
        draws = votes > np.minimum(0.7 * np.abs(np.diff(fine)).sum(1) + 10, _LIMB_PX)
        draws[range(count), votes.argmax(1)] = draws[votes.argmax(0), range(len(lines))] = True
        line = np.where(draws[edge.shape], nearest, np.inf).argmin(1)
        along = places[distances[range(len(line)), line].argmin(1)]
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
            ~free & ~np.isin(cover, part.members),
            draws,
            line,
            along,
            nearest[range(len(line)), line],
            distances.min(0).max(1),
        )

    @property
    def box(self) -> tuple[Point, Vector]:
        """That of its centre lines. They may have strayed onto other ink than its own."""
        points = self.edge.points
        return box(self.lines.clip(points.min(0), points.max(0)))


def _covered(edge: Polyline, ink: Image) -> Mask:
    return pixels_at(ink, edge.points + edge.steps / 2 + 1.2 * edge.normals) > 0.8

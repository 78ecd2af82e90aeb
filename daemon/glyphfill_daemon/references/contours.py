"""A reference taken apart into shapes, and which shapes draw which elements of the character.

Designers cut strokes into contours each in their own way, so a part owns the shapes whose visible
edge lies mostly along its elements.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from glyphfill_daemon.characters.elements import Elements
from glyphfill_daemon.geometry.arrays import Image, Indices, Mask, Matrix
from glyphfill_daemon.geometry.cutting import Cutting, Run, applied
from glyphfill_daemon.geometry.edge import (
    Edge,
    Segments,
    polygons,
    reordered,
    shapes_of,
    wound_outward,
)
from glyphfill_daemon.geometry.raster import Outline, area, perimeter
from glyphfill_daemon.geometry.unmerge import unmerge

_TURN_PX = 9  # an edge that faces 60 degrees away counts as this far off
_HIDDEN = 0.05  # the say of an edge that lies in other ink
_LEAK = 0.4  # of an element's edge, what may lie on a shape that is not said to draw it
_TELLING_PX, _LIMB_PX = 12, 40  # of edge: less is noise, and more always counts
_COMPLETE = 0.8
_DOUBT_PX = 4  # an element that is this much further off has 1/e of an edge's vote
_STRAY_PX = 1  # in area: a slip of the pen


@dataclass(frozen=True, eq=False)
class Contours:
    """One reference's contours as drawn, and taken apart."""

    outline: Outline  # on the canvas, wound outward
    order: Indices  # of its points in the drawing
    cutting: Cutting  # takes it apart
    apart: Outline
    shapes: Indices  # of each contour of `apart`
    drawn_in: Indices  # for each of those shapes, the shape of `outline` that it was in
    votes: Matrix  # per segment of `apart` and element: how much of its edge follows that
    totals: Matrix  # the votes of each shape
    draws: Mask  # for each shape and element
    overlapping: bool  # whether the designer left strokes unmerged

    @classmethod
    def of(cls, drawn: Outline, image: Image, known: Elements, stem_px: float) -> "Contours":
        outline = reordered(drawn, order := wound_outward(drawn))
        edge = Edge.of(outline, 4)
        hidden = edge.reads(image, 1.5) > 0.9
        votes, chances = _votes(edge, edge.lengths * np.where(hidden, _HIDDEN, 1), known)
        roots = np.sqrt(chances)
        cutting = unmerge(outline, shapes_of(outline), stem_px, lambda a, b: roots[a] @ roots[b].T)

        apart, became = cutting.traced(outline)
        shapes, contour = shapes_of(apart), Segments.of(apart).contour
        drawn_votes, votes = votes, np.zeros((len(contour), len(known)), np.float32)
        np.add.at(votes, became[became >= 0], drawn_votes[became >= 0])
        totals = np.zeros((shapes.max() + 1, len(known)), np.float32)
        np.add.at(totals, shapes[contour], votes)
        drawn_in = np.zeros(len(totals), int)
        drawn_in[shapes] = [
            cutting.shapes[cutting.segments.contour[ring[0].segments[0]]]
            for ring in cutting.contours
        ]
        draws = _draws(totals, known)
        overlapping = bool(edge.lengths @ hidden > 0.02 * edge.lengths.sum())
        return cls(
            outline, order, cutting, apart, shapes, drawn_in, votes, totals, draws, overlapping
        )

    def owned(self, members: tuple[int, ...]) -> Mask:
        """The shapes that are mostly these elements'."""
        return self.totals[:, list(members)].sum(1) > self.totals.sum(1) / 2

    def of_part(self, members: tuple[int, ...]) -> Outline | None:
        recipe = self.recipe(members)
        return applied(recipe, self.outline) if recipe else None

    def recipe(self, members: tuple[int, ...], as_drawn: bool = False) -> list[Cutting]:
        """Cuttings that leave just these elements, applied in turn; none if nothing is left.

        With `as_drawn`, a shape that is theirs alone keeps the contours that the designer gave it.
        """
        inside, draws = np.isin(np.arange(self.totals.shape[1]), members), self.draws
        taken, shared = self.owned(members), (draws @ inside) & (draws @ ~inside)
        if shared.any():
            # Strokes that could not be told apart are cut at whatever nodes they have.
            shape = self.shapes[Segments.of(self.apart).contour]
            own = self.votes @ inside > self.votes.sum(1) / 2
            own = np.where(self.votes.any(1), own, taken[shape])
            cut = Cutting.keeping(
                self.apart, self.shapes, np.where(shared[shape], own, taken[shape])
            )
            return [self.cutting, cut] if cut.contours else []

        whole = (np.bincount(self.drawn_in, ~taken) == 0) & as_drawn
        segments, wanted = self.cutting.segments, (taken & ~whole[self.drawn_in])[self.shapes]
        rings = [ring for ring, want in zip(self.cutting.contours, wanted, strict=True) if want]
        rings += [
            [Run(segments.of_contour(c))]
            for c in np.flatnonzero(whole[self.cutting.shapes]).tolist()
        ]
        real = [abs(area(ring)) > _STRAY_PX for ring in polygons(self.outline)]
        rings = [ring for ring in rings if real[segments.contour[ring[0].segments[0]]]]
        return [replace(self.cutting, contours=rings)] if rings else []


def _draws(totals: Matrix, known: Elements) -> Mask:
    mostly = totals == totals.max(1, keepdims=True)
    also = totals > np.clip(_LEAK * totals.sum(0), _TELLING_PX, _LIMB_PX)
    # An element that has all its edge already is only near the others.
    edges = np.bincount(known.owners, [perimeter(ring) for ring in known.contours])
    return mostly | (also & ((totals * mostly).sum(0) < _COMPLETE * edges))


def _votes(edge: Edge, say: Matrix, known: Elements) -> tuple[Matrix, Matrix]:
    """For each segment: how much of it is nearest to each element, and the chance of each."""
    index = KDTree(np.hstack([known.points, _TURN_PX * known.normals]))
    gaps, nearest = index.query(np.hstack([edge.points, _TURN_PX * edge.normals]), 4)
    votes, chances = np.zeros((2, edge.segment.max() + 1, len(known)), np.float32)
    np.add.at(votes, (edge.segment, known.labels[nearest[:, 0]]), say)
    np.add.at(
        chances,
        (edge.segment[:, None], known.labels[nearest]),
        np.exp((gaps[:, :1] - gaps) / _DOUBT_PX),
    )
    return votes, chances / chances.sum(1, keepdims=True)

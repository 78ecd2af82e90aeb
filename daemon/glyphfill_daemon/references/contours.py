"""Which of a reference's contours draw which strokes of the content glyph.

Designers cut strokes into contours each in their own way, so only groups are matched: a part owns
the shapes whose visible edge lies mostly along its strokes.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from glyphfill_daemon.characters.content import Strokes
from glyphfill_daemon.geometry.edge import Edge, Segments, reordered, shapes, wound_outward
from glyphfill_daemon.geometry.raster import Array, Outline
from glyphfill_daemon.references.cutting import Cutting

_TURN_PX = 9  # an edge that faces 60 degrees away counts as this far off
_HIDDEN = 0.05  # the say of an edge that lies in other ink
_LEAK = 0.4  # of a stroke's edge, what may lie on the wrong side of a clean parting
_TELLING_PX, _LIMB_PX = 12, 36  # of edge: less is noise, and more is always a leak


@dataclass(frozen=True, eq=False)
class Contours:
    outline: Outline  # on the canvas, wound outward
    order: Array  # of its points in the drawing
    votes: Array  # per segment and stroke: how much of the one's edge follows the other
    shape: Array  # per segment
    totals: Array  # the votes of each shape
    overlapping: bool

    @classmethod
    def of(cls, drawn: Outline, image: Array, strokes: Strokes) -> "Contours":
        outline = reordered(drawn, order := wound_outward(drawn))
        segments, edge = Segments.of(outline), Edge.of(outline, 4)
        known = KDTree(np.hstack([strokes.points, _TURN_PX * strokes.normals]))
        nearest = known.query(np.hstack([edge.points, _TURN_PX * edge.normals]))[1]
        hidden = edge.reads(image, 1.5) > 0.9
        votes = np.zeros((len(segments), len(strokes)), np.float32)
        say = edge.lengths * np.where(hidden, _HIDDEN, 1)
        np.add.at(votes, (edge.segment, strokes.labels[nearest]), say)
        shape = np.unique(shapes(edge), return_inverse=True)[1][segments.contour]
        totals = np.zeros((shape.max() + 1, len(strokes)), np.float32)
        np.add.at(totals, shape, votes)
        overlapping = bool(edge.lengths @ hidden > 0.02 * edge.lengths.sum())
        return cls(outline, order, votes, shape, totals, overlapping)

    def whole(self, members: tuple[int, ...]) -> tuple[Array, bool]:
        """The shapes that these strokes own, and whether they are just these strokes."""
        taken, leaking = self._parting(members)
        return taken, bool(taken.any() and not leaking.any())

    def cutting(self, members: tuple[int, ...]) -> Cutting:
        """Whole shapes where they will do. A shape that is shared is cut at its nodes."""
        taken, leaking = self._parting(members)
        strays = np.isin(np.arange(len(leaking)), members) != taken[:, None]
        shared = (self.totals * strays * leaking).sum(1) > _TELLING_PX / 2
        own = self.votes[:, list(members)].sum(1) > self.votes.sum(1) / 2
        return Cutting.of(self.outline, np.where(shared[self.shape], own, taken[self.shape]))

    def _parting(self, members: tuple[int, ...]) -> tuple[Array, Array]:
        inside = np.zeros(self.totals.shape[1], bool)
        inside[list(members)] = True
        taken = self.totals @ inside > self.totals.sum(1) / 2
        edges, on_taken = self.totals.sum(0), taken @ self.totals
        astray = np.where(inside, edges - on_taken, on_taken)
        return taken, astray > np.clip(_LEAK * edges, _TELLING_PX, _LIMB_PX)

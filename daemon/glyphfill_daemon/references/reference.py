"""One of the designer's glyphs, prepared so that any of its parts can be cut out."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from glyphfill.contract.charsets import Region
from glyphfill_daemon.characters.content import ContentSource, Strokes, glyph_id
from glyphfill_daemon.characters.parts import Part, box, tree
from glyphfill_daemon.characters.regional import foreign
from glyphfill_daemon.geometry.raster import CANVAS_PX, Array, Outline, fill_polygons, to_bytes
from glyphfill_daemon.references.contours import Contours
from glyphfill_daemon.references.frame import Frame
from glyphfill_daemon.references.region import standard_set
from glyphfill_daemon.references.registration import Registration, register

_ONE_OWNER = 0.9  # a blot of ink that is this much one part's is all that part's
_LIES_ON = 0.3
_CRUMB_PX = 40
_CLEARLY = 0.3  # in misfit


@dataclass(frozen=True, eq=False)
class Reference:
    parts: Part
    image: Array  # bytes
    found: Registration
    joins: Array  # per pair of strokes: whether their ink meets
    contours: Contours
    region: ContentSource  # whose form it has
    foreign: frozenset[Part]  # its parts that have another form in the region that is wanted

    @classmethod
    def prepare(
        cls,
        char: str,
        outline: Outline,
        frame: Frame,
        region: ContentSource,
        drawn_for: Region | None = None,
    ) -> "Reference":
        """In a font that is `drawn_for` another region, a glyph may have either's form."""
        outline = outline.moved(frame.to_canvas)
        image = outline.render()
        found, own, barred = register(char, region, frame.weight, image), region, frozenset[Part]()
        parts = tree(char, region)
        if drawn_for and glyph_id(char, drawn_for) not in (0, glyph_id(char, region)):
            usual = register(char, drawn_for, frame.weight, image)
            # A character that the font's region has no use for was drawn for the new one.
            lead = _CLEARLY if char in standard_set(drawn_for) else 0
            if usual.misfit.sum() < found.misfit.sum() + lead:
                found, own, wanted, parts = usual, drawn_for, parts, tree(char, drawn_for)
                barred = foreign(parts, wanted)
        joins, contours = _joins(image, found.bent), Contours.of(outline, image, found.bent)
        return cls(parts, to_bytes(image), found, joins, contours, own, barred)

    @property
    def strokes(self) -> Strokes:
        """The content glyph's, lying on the image."""
        return self.found.bent

    def box(self, part: Part) -> tuple[Array, Array]:
        """Where the designer drew the part."""
        return box(self.strokes.points[self._inside(part)[self.strokes.labels]])

    @cached_property
    def all_flaws(self) -> Array:
        return np.array(list(map(self.flaws, self.parts.walk())), np.float32)

    @cached_property
    def contour_counts(self) -> list[tuple[int, bool]]:
        """For each part, how many shapes it owns, and whether they are just its strokes."""
        found = (self.contours.whole(part.members) for part in self.parts.walk())
        return [(int(taken.sum()), clean) for taken, clean in found]

    def flaws(self, part: Part) -> tuple[float, int]:
        """How badly the part's strokes were found, and how many joins cutting it out severs."""
        inside = self._inside(part)
        misfit = self.found.misfit[inside]
        return float(misfit.mean() + misfit.max()) / 2, int(self.joins[inside][:, ~inside].sum())

    def _inside(self, part: Part) -> Array:
        inside = np.zeros(len(self.found.misfit), bool)
        inside[list(part.members)] = True
        return inside

    def cut(self, part: Part) -> Array:
        """The part's ink alone, as bytes."""
        if part is self.parts:
            return self.image
        polygons = [each for stroke in part.members for each in self.strokes.polygons(stroke)]
        own, other = np.zeros((2, CANVAS_PX, CANVAS_PX), np.uint8)
        for stroke in range(len(self.strokes)):
            fill_polygons(self.strokes.polygons(stroke), own if stroke in part.members else other)
        to_own, to_other = (cv2.distanceTransform(1 - m, cv2.DIST_L2, 3) for m in (own, other))
        ink = self.image > 127
        count, blots = cv2.connectedComponents(ink.astype(np.uint8), connectivity=4)
        nearer = to_own <= to_other
        share = np.bincount(blots[ink], nearer[ink], count) / np.bincount(blots.ravel()).clip(1)
        # Where strokes cross, keep to the stroke's own width, or stubs of the other come along.
        crossing = (to_other <= 2) & (share < _ONE_OWNER)[blots] & ink
        width = Outline.of_polygons(polygons).render()
        keep = ink & np.where(crossing, width > 0, nearer)
        keep = (keep | (share >= _ONE_OWNER)[blots]) & ink
        # Of a blot that is mostly another part's, take a slice only if a stroke really lies on it.
        claimed = share > 0.5
        for stroke in part.members:
            fill_polygons(self.strokes.polygons(stroke), mask := np.zeros_like(own))
            under = np.bincount(blots[ink & (mask > 0)], minlength=count)
            claimed |= under > _LIES_ON * under.sum()
        keep &= claimed[blots]
        _, pieces, stats, _ = cv2.connectedComponentsWithStats(keep.astype(np.uint8))
        keep &= (stats[:, cv2.CC_STAT_AREA] >= _CRUMB_PX)[pieces]
        fringe = cv2.dilate(keep.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
        cut = self.image * (keep | (fringe & ~ink))
        return np.where(crossing, np.minimum(cut, to_bytes(width)), cut)


def _joins(image: Array, strokes: Strokes) -> Array:
    """Strokes that lie close together on one blot of ink."""
    _, blots = cv2.connectedComponents((image > 0.5).astype(np.uint8), connectivity=4)
    x, y = np.clip(strokes.points - 2 * strokes.normals, 0, CANVAS_PX - 1).astype(int).T
    blot, spot = blots[y, x], x + 1j * y
    a, b = np.nonzero((blot[:, None] == blot) & (blot > 0))
    near = np.abs(spot[a] - spot[b]) < 12
    joins = np.zeros((len(strokes), len(strokes)), bool)
    joins[strokes.labels[a[near]], strokes.labels[b[near]]] = True
    return joins

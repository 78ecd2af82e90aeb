"""Anchors that most references carry go into new glyphs, and move with their parts."""

from collections import Counter

import numpy as np

from glyphfill_daemon.compose.draft import Draft, Piece
from glyphfill_daemon.compose.masters import Anchors, Master
from glyphfill_daemon.geometry.arrays import Mask, Point
from glyphfill_daemon.geometry.raster import transform

_CUSTOMARY = 0.5  # the share of references that makes a thing the font's custom


class Anchoring:
    """The anchors that one master's references usually have, and where."""

    def __init__(self, master: Master, names: list[str]) -> None:
        self.master, self.anchors = master, master.drawings.anchors
        # By name: the median place, and whether x and y are each the same in most references.
        self.usual: dict[str, tuple[Point, Mask]] = {}
        for name in names:
            places = np.array([each[name] for each in self.anchors.values() if name in each])
            median = np.quantile(places, 0.5, axis=0, method="lower")
            self.usual[name] = median, (places == median).mean(0) > _CUSTOMARY

    @classmethod
    def of(cls, masters: list[Master]) -> list["Anchoring"]:
        """Every master gets the same anchors, or they would not interpolate."""
        chars = list(masters[0].lead.references)
        counts = Counter(
            name
            for char in chars
            for name in masters[0].drawings.anchors[char]
            if all(name in master.drawings.anchors[char] for master in masters)
        )
        names = [name for name, count in counts.items() if count > _CUSTOMARY * len(chars)]
        return [cls(master, names) for master in masters]

    def place(self, draft: Draft) -> Anchors:
        placed = {}
        for name, (median, fixed) in self.usual.items():
            offers = [offer for piece in draft.pieces if (offer := self._carried(piece, name))]
            _, place = min(offers, key=lambda offer: offer[0], default=(0, median))
            placed[name] = np.where(fixed, median, place)
        return placed

    def _carried(self, piece: Piece, name: str) -> tuple[float, Point] | None:
        """How much nearer the anchor was to other ink than to this piece, and where it goes."""
        source = piece.step.source
        if not source or name not in self.anchors[source.char]:
            return None
        to_canvas = self.master.frame.to_canvas
        anchor = transform(self.anchors[source.char][name], to_canvas)
        to_any = np.hypot(*(self.master.outline(source.char).points - anchor).T).min()
        gaps = np.hypot(*(piece.lifted.edge.points - anchor).T)
        move = (piece.edge.points - piece.lifted.edge.points)[gaps.argmin()]
        return max(gaps.min() - to_any, 0), transform(anchor + move, to_canvas.inverse())

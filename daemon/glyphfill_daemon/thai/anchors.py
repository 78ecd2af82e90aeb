"""Where Thai marks attach. A mark also lies right with no anchor, after a letter of usual shape."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from glyphfill_daemon.compose.masters import Anchors
from glyphfill_daemon.geometry.arrays import Point, Vector
from glyphfill_daemon.thai.content import BASELINE_PX, BODY_PX
from glyphfill_daemon.thai.shapes import Shape

_BELOW = "\u0e38\u0e39\u0e3a"
_TOP_PX = BASELINE_PX + BODY_PX
_TALL = "ปฝฟฬ"
_CLEAR_PX = 7.0


def is_mark(char: str) -> bool:
    return unicodedata.category(char) == "Mn"


def is_base(char: str) -> bool:
    return "ก" <= char <= "ฮ"


@dataclass(frozen=True)
class Attachment:
    """On the canvas. Places are from the advance of a usual letter, which is a mark's origin."""

    bearing: float  # its right one
    places: Anchors

    @classmethod
    def of(cls, bearing: float, drawn: Mapping[str, Point]) -> "Attachment":
        """Marks must fit the anchors of the designer's letters, if those have any."""
        usual = {"top": np.array([-bearing, _TOP_PX]), "bottom": np.array([-bearing, BASELINE_PX])}
        return cls(bearing, usual | {name: drawn[name] for name in drawn.keys() & usual.keys()})

    def shift(self, char: str, mark: Shape, content: Shape, content_bearing: float) -> Vector:
        """Puts a mark over the right stem, and as clear of the body as the content font's is."""
        x = content.span[1] + content_bearing - self.bearing - mark.span[1]
        pick = np.max if char in _BELOW else np.min
        return np.array([x, pick(content.edge.points[:, 1]) - pick(mark.edge.points[:, 1])])

    def anchors(self, char: str, shape: Shape) -> Anchors:
        (x, y), top, bottom = shape.edge.points.T, self.places["top"], self.places["bottom"]
        if char in _BELOW:
            return {"_bottom": bottom}
        if is_mark(char):
            # The next mark is lifted by this one's height, and keeps its gap.
            return {"_top": top, "top": np.add(top, (0, y.max() - _TOP_PX - _CLEAR_PX / 2))}
        if not is_base(char):
            return {}
        right = shape.span[1] + self.bearing
        above = x[y > _TOP_PX + 2 * _CLEAR_PX]
        aside = above.min() - _CLEAR_PX - shape.span[1] if char in _TALL and len(above) else 0
        up = y.max() - _TOP_PX if char == "ฬ" else 0
        down = min(y.min() - BASELINE_PX + _CLEAR_PX / 2, 0)
        shifts = {"top": (right + aside * (not up), up), "bottom": (right, down)}
        return {name: np.add(self.places[name], by) for name, by in shifts.items()}

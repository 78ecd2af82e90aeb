"""Put limbs together into strokes, as a writer counts them. One ends when the pen is lifted."""

import numpy as np
from scipy.spatial.distance import cdist

from glyphfill_daemon.characters.centre_lines import SPACING_PX, Limb
from glyphfill_daemon.geometry.arrays import Mask, Point, Vector

FOOT_PX = 20  # how far the sides of a box may go on below its floor
_LONGEST_HOOK_PX = 42

End = tuple[int, int]  # a limb's number, and 0 for its first point or 1 for its last


class Writing:
    """A glyph's limbs, and the rules for where a pen goes on from one to the next."""

    def __init__(self, limbs: list[Limb], touching: Mask, flush: Mask, stem_px: float) -> None:
        """The masks say of each two shapes whether they overlap, and whether they are flush."""
        self.limbs, self.touching, self.stem_px = limbs, touching, stem_px
        self.flush = flush
        self.reach_px = 1.1 * stem_px + 1
        ends = [(number, which) for number in range(len(limbs)) for which in (0, 1)]
        self.at = {end: limbs[end[0]].end(end[1]) for end in ends}
        self.arm = {end: limbs[end[0]].arm(end[1]) for end in ends}

    def strokes(self) -> list[list[Limb]]:
        """The limbs of each, in the order and the direction of writing."""
        partner, strokes, used = self._partners(), [], set()
        # A stroke begins at its upper end or, if it is nearly level, at its left one.
        for start in sorted(self.at, key=lambda end: (end in partner, self.at[end] @ (0.2, -1))):
            stroke: list[Limb] = []
            end: End | None = start
            while end and end[0] not in used:
                used.add(end[0])
                limb = self.limbs[end[0]]
                stroke.append(Limb(limb.points[:: 1 - 2 * end[1]], limb.shape))
                end = partner.get(_far(end))
            if stroke:
                strokes.append(stroke)
        return strokes

    def _partners(self) -> dict[End, End]:
        ends, places = list(self.at), np.array(list(self.at.values()))
        gaps = cdist(places, places)
        partner: dict[End, End] = {}
        near = np.argwhere(np.triu(gaps < 2 * self.reach_px, 1))
        for gap, a, b in sorted((gaps[a, b], ends[a], ends[b]) for a, b in near):
            if a[0] != b[0] and a not in partner and b not in partner and self._goes_on(a, b, gap):
                partner[a], partner[b] = b, a
        return partner

    def _goes_on(self, a: End, b: End, gap: float) -> bool:
        first, second = self.limbs[a[0]].shape, self.limbs[b[0]].shape
        turns = self._is_shoulder(a, b) or self._is_heel(a, b)
        if first != second:
            if self._on_another((self.at[a] + self.at[b]) / 2, a, b):
                bridged = (self.touching[first] & self.touching[second]).any()
                return bool(bridged) and self._in_line(a, b)
            # The contours of a corner are not always flush, if it is sharp or its stem leans.
            loose = turns or self.arm[a] @ self.arm[b] > 0.3
            meet = (self.touching if loose else self.flush)[first, second]
            if not meet or both_fall(self.arm[a], self.arm[b]):
                return False
        if gap > self.reach_px:
            return False
        left, right = sorted((a, b), key=lambda end: self.arm[end][0])
        if abs(_degrees(self.arm[left])) > 160 and 60 < _degrees(self.arm[right]) < 120:
            return first == second and self._is_hook(left)
        both_begin = _forward(self.arm[a]) and _forward(self.arm[b])
        return (turns or not both_begin) and not self._is_floor(left, right)

    def _is_shoulder(self, a: End, b: End) -> bool:
        """Whether it is an upper right corner. Its bar may rise, as in 也."""
        bar, stem = sorted((self.arm[a], self.arm[b]), key=lambda arm: arm[0])
        return bool(bar[0] < -0.88 and bar[1] < 0.1 and stem[1] < -0.95)

    def _is_heel(self, a: End, b: End) -> bool:
        """Whether it is a lower left corner with a leaning stem, as in 马 or 糸."""
        stem, bar = sorted((self.arm[a], self.arm[b]), key=lambda arm: arm[0])
        return bool(bar[0] > 0.97 and stem[0] > 0.03 and stem[1] > bar[1] + 0.2)

    def _on_another(self, spot: Point, *own: End, margin: int = 4) -> bool:
        """Whether it lies on a limb but these, away from that limb's ends."""
        numbers = [end[0] for end in own]
        others = (each.points for n, each in enumerate(self.limbs) if n not in numbers)
        middles = np.concatenate(
            [[(0, 0)], *(each[margin : len(each) - margin] for each in others)]
        )
        return bool(np.hypot(*(middles - spot).T).min() < 0.7 * self.stem_px)

    def _in_line(self, a: End, b: End) -> bool:
        aside = (self.at[a] - self.at[b]) @ (self.arm[a][::-1] * (1, -1))
        return bool(self.arm[a] @ self.arm[b] < -0.97 and abs(aside) < 1.2)

    def _is_hook(self, end: End) -> bool:
        short = len(self.limbs[end[0]].points) * SPACING_PX < _LONGEST_HOOK_PX
        return short and not self._on_another(self.at[_far(end)], end, margin=0)

    def _is_floor(self, side: End, floor: End) -> bool:
        """Whether a corner is the lower left one of a box, where the pen is lifted."""
        if self.arm[side][1] < 0.9 or self.arm[floor][0] < 0.95:
            return False

        def leaves(spot: Point, within_px: float, way: tuple[int, int]) -> bool:
            others = (end for end in self.at if end[0] not in (side[0], floor[0]))
            near = (end for end in others if np.hypot(*(self.at[end] - spot)) < within_px)
            return any(self.arm[end] @ way > 0.9 for end in near)

        has_roof = leaves(self.at[_far(side)], self.reach_px, (1, 0))
        right = self.at[_far(floor)]
        has_side = leaves(right, FOOT_PX, (0, 1)) or self._on_another(right, floor)
        return has_roof and has_side and not leaves(right, self.reach_px, (0, -1))  # as in 鸟


def both_fall(first: Vector, second: Vector) -> bool:
    """Whether two strokes with these arms come down to one spot, which they do only by chance."""
    return bool(min(first[1], second[1]) > 0.8)


def _far(end: End) -> End:
    return end[0], 1 - end[1]


def _degrees(arm: Vector) -> float:
    return float(np.degrees(np.arctan2(arm[1], arm[0])))


def _forward(arm: Vector) -> bool:
    """Whether a pen would go that way: to the right, or downward."""
    return -165 < _degrees(arm) < 35

"""Split a character into a tree of named parts, down to its elements."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial

import numpy as np
from numba import njit
from scipy.spatial.distance import cdist

from glyphfill.contract.charsets import Region, Script, script_of
from glyphfill_daemon.characters import content, shipped
from glyphfill_daemon.characters.chance_joins import Halves, without_chance_joins
from glyphfill_daemon.characters.components import Rule, rule
from glyphfill_daemon.characters.content import ContentSource
from glyphfill_daemon.characters.familiar import is_whole
from glyphfill_daemon.characters.skeleton import Join, Skeleton, connected, skeleton
from glyphfill_daemon.geometry.arrays import Indices, Matrix, Point, Points, Values, Vector, Vectors

MIN_SIDE_PX = 32  # no box is thinner, so a lone stroke is never stretched across its width
_STEM_PX = 14  # what a box has beyond its centre lines
_CELLS, _DIRECTIONS = 11, 4
_SPREAD = np.exp(-(np.subtract.outer(*[np.arange(_CELLS, dtype="f4")] * 2) ** 2) / (2 * 0.75**2))
_CLOSED_SIDES = {"s": "lrtb", "st": "lrt", "sb": "lrb", "sl": "ltb", "sr": "rtb"}
_TURN_PX = 14  # a stroke that runs 30 degrees askew counts as this far off
_CUTS_TRIED = 5  # by least cost, before the dearer comparison of shapes
# Costs of a cut, against the likeness of its halves to their components.
_OVERLAP, _MISCOUNTED, _SEVERED = 2.0, 0.2, 0.06
_SURE = 0.6  # in likeness


@dataclass(unsafe_hash=True)
class Part:
    """Some elements of a character."""

    char: str
    members: tuple[int, ...]
    skeleton: Skeleton = field(compare=False)  # of the whole character
    strokes: Indices = field(compare=False)
    centre: Point = field(compare=False)
    size: Vector = field(compare=False)
    shape: Values = field(compare=False)  # a unit vector: the dot product of two is their likeness
    length: float = field(compare=False)  # of its centre lines
    name: str = field(compare=False, default="")
    sure: bool = field(compare=False, default=True)  # that it has the strokes of its name
    children: list["Part"] = field(compare=False, default_factory=list)

    @classmethod
    def of(cls, char: str, whole: Skeleton, members: Indices | tuple[int, ...]) -> "Part":
        elements = tuple(sorted(map(int, members)))
        return cls._of_strokes(char, whole, elements, whole.strokes(elements))

    @classmethod
    def _of_strokes(
        cls, char: str, whole: Skeleton, elements: tuple[int, ...], strokes: Indices
    ) -> "Part":
        centre, size = box(whole.lines[strokes])
        shape = _shape(whole.spots_of(strokes), centre, size)
        return cls(
            char, elements, whole, strokes, centre, size, shape, whole.lengths[strokes].sum()
        )

    def only(self, strokes: Sequence[int]) -> "Part":
        """Just these strokes, though they may not be whole elements."""
        return self._of_strokes(self.char, self.skeleton, self.members, np.array(strokes))

    def walk(self) -> list["Part"]:
        found = [self]
        for child in self.children:
            found += child.walk() if child.children else (child,)
        return found

    def laid_over(self, other: "Part", points: Points) -> Points:
        """Where points go when this part's box is put on the other's."""
        return (points - self.centre) * (other.size / self.size) + other.centre


def box(lines: Points) -> tuple[Point, Vector]:
    """The centre and size of some centre lines."""
    return _box(np.ascontiguousarray(lines, float).reshape(-1, 2))


@njit(cache=True, nogil=True)
def _box(points: Points) -> tuple[Point, Vector]:
    centre, size = np.empty(2), np.empty(2)
    for axis in range(2):
        low, high = np.inf, -np.inf
        for i in range(len(points)):
            low, high = min(low, points[i, axis]), max(high, points[i, axis])
        centre[axis], size[axis] = (low + high) / 2, max(high - low + _STEM_PX, MIN_SIDE_PX)
    return centre, size


@njit(cache=True, nogil=True)
def _count(spots: Points, centre: Point, size: Vector, counts: Matrix) -> None:
    """Add each spot to its plane, row and column."""
    for i in range(len(spots)):
        column = int((spots[i, 0] - centre[0]) * (0.92 * _CELLS / size[0]) + _CELLS / 2)
        row = int((spots[i, 1] - centre[1]) * (0.92 * _CELLS / size[1]) + _CELLS / 2)
        plane = round(np.arctan2(spots[i, 2], spots[i, 3]) / np.pi * _DIRECTIONS) % _DIRECTIONS
        counts[plane, min(max(row, 0), _CELLS - 1), min(max(column, 0), _CELLS - 1)] += 1


def _shape(spots: Points, centre: Point, size: Vector) -> Values:
    """A blurred picture of the strokes in their box, with a plane for each direction."""
    counts = np.zeros((_DIRECTIONS, _CELLS, _CELLS), np.float32)
    _count(spots, centre, size, counts)
    shape = np.sqrt(_SPREAD @ counts @ _SPREAD).ravel()
    shape -= shape.sum() / len(shape)
    return shape / np.sqrt(shape @ shape)


def with_directions(points: Points, ways: Vectors, turn_px: float) -> Points:
    """Rows that are near only for strokes that run alike: 30 degrees count as `turn_px`."""
    doubled = (ways @ (1, 1j)) ** 2 * turn_px  # the same for either direction
    return np.column_stack([points, doubled.real, doubled.imag])


def stray_px(source: Part, target: Part) -> float:
    """With one laid over the other, how far the worst stretch of stroke is from a like one.

    Likeness is an average, and overlooks the one short stroke that tells 央 from 夬.
    """

    def spots(part: Part) -> Points:
        along = part.skeleton.spots_of(part.strokes)
        return with_directions(part.laid_over(target, along[:, :2]), along[:, 2:], _TURN_PX)

    gaps = cdist(spots(source), spots(target))
    return float(max(np.sort(gaps.min(axis))[-3:].mean() for axis in (0, 1)))


@lru_cache(1024)  # of 60 kB each
def tree(char: str, region: ContentSource) -> Part:
    whole = _whole(char, region)
    row = shipped.row("cuts", shipped.key_of(char, whole.skeleton.thin))
    if row and isinstance(region, Region) and len(cuts := row[list(Region).index(region)]):
        return _parted(_grown(whole, char, partial(_as_packed, iter(cuts.tolist()))))
    return _parted(find_tree(char, region))


def _parted(whole: Part) -> Part:
    """With a skeleton in which its components do not touch by chance."""
    if script_of(whole.char) is not Script.HAN:
        return whole
    known = without_chance_joins(whole.skeleton, _components_in_pairs(whole, outermost=True))
    for part in whole.walk():
        part.skeleton = known
    return whole


def _components_in_pairs(part: Part, outermost: bool = False) -> Iterator[Halves]:
    """Only the outermost cut is trusted to part left from right: inner ones often cut a stroke."""
    how = rule(part.name)
    if not (how and part.children and part.children[0].name) or is_whole(part.name):
        return
    first, second = part.children
    if min(len(first.strokes), len(second.strokes)) > 1:
        yield Halves(first.strokes, second.strokes, outermost and how.layout == "a" and first.sure)
    for child in part.children:
        yield from _components_in_pairs(child)


def find_tree(char: str, region: ContentSource) -> Part:
    return _grown(_whole(char, region), char, _Splitter(char, region).split)


def _grown(node: Part, name: str, split: Callable[[Part, Rule], list[Part]]) -> Part:
    node.name = name
    if len(node.members) == 1:
        return node
    if (how := rule(name)) and (halves := split(node, how)):
        node.children = [_grown(*pair, split) for pair in zip(halves, how[1:], strict=True)]
    else:
        node.children = [Part.of(node.char, node.skeleton, (each,)) for each in node.members]
    return node


def packed_cuts(whole: Part) -> list[int]:
    """For each part that has a rule, 0 if it is not cut. Otherwise 1, or 2 if the cut is sure,
    and then 1 for each element of the first half and 0 for each of the second.
    """
    found = []
    for node in whole.walk():
        if node.children and rule(node.name):
            first = node.children[0]
            in_first = (each in first.members for each in node.members)
            found += [1 + first.sure, *in_first] if first.name else [0]
    return found


def _as_packed(cuts: Iterator[int], node: Part, _: Rule) -> list[Part]:
    if not (kind := next(cuts)):
        return []
    sides = {each: next(cuts) for each in node.members}
    members = (tuple(each for each in sides if sides[each] == side) for side in (1, 0))
    halves = [Part.of(node.char, node.skeleton, each) for each in members]
    for half in halves:
        half.sure = kind == 2
    return halves


def _whole(char: str, region: ContentSource) -> Part:
    known = skeleton(char, region)
    return Part.of(char, known, tuple(range(known.element.max() + 1)))


@lru_cache(8192)
def _model(name: str, region: ContentSource) -> tuple[Values | None, int]:
    """A component's shape where the content font draws it alone, and its strokes, or 0."""
    if len(name) == 1 and content.glyph_id(name, region):
        alone = _whole(name, region)
        return alone.shape, len(alone.strokes)
    counts = [_model(half, region)[1] for half in how[1:]] if (how := rule(name)) else [0]
    return None, sum(counts) * all(counts)


class _Splitter:
    """Cuts one character's parts in two, as the rules of its components say."""

    def __init__(self, char: str, region: ContentSource) -> None:
        self.char, self.region = char, region
        self.skeleton = known = skeleton(char, region)
        owns = known.element == np.arange(known.element.max() + 1)[:, None]
        self.counts = owns.sum(1)
        self.joined = owns @ (known.joins != Join.APART) @ owns.T
        self.low = np.array([known.lines[strokes].min((0, 1)) for strokes in owns])
        self.high = np.array([known.lines[strokes].max((0, 1)) for strokes in owns])
        # Elements that touch, directly or through others, are one blot.
        self.blot = connected(self.joined)

    def part(self, members: Indices) -> Part:
        return Part.of(self.char, self.skeleton, members)

    def split(self, node: Part, how: Rule) -> list[Part]:
        """The two halves that look most like the named components and overlap least."""
        shapes, counts = zip(*(_model(name, self.region) for name in how[1:]), strict=True)
        cuts = self.cuts(np.array(node.members), how.layout)

        def miscounted(cut: tuple[Indices, Indices]) -> list[int]:
            return [
                abs(self.counts[half].sum() - n) * (n > 0)
                for half, n in zip(cut, counts, strict=True)
            ]

        costs = np.array([_MISCOUNTED * sum(miscounted(cut)) for cut in cuts])
        costs += [_SEVERED * self.joined[first][:, second].sum() for first, second in cuts]
        if how.layout in ("a", "d"):
            axis = "ad".index(how.layout)
            costs += [_OVERLAP * self.overlap(*cut, axis) / node.size[axis] for cut in cuts]
        tried = costs.argsort(kind="stable")[: _CUTS_TRIED * (1 if how.layout in "ad" else 2)]
        best, halves, likeness = -np.inf, [], np.zeros(2)
        for number in tried:
            if sum(shape is not None for shape in shapes) - costs[number] < best:
                break  # not even a perfect likeness would make up for the cost
            parts = [self.part(half) for half in cuts[number]]
            pairs = zip(parts, shapes, strict=True)
            alike = np.array([0 if shape is None else half.shape @ shape for half, shape in pairs])
            if (score := alike.sum() - costs[number]) > best:
                best, cut, halves, likeness = score, cuts[number], parts, alike
        # Nothing but likeness vouches for a cut between interlocked components.
        if how.layout == "w" and likeness.max() < 0.6:
            return []
        first, second = cut
        counted = (np.array(miscounted(cut)) == 0) & (np.array(counts) > 0)
        vouched = counted & ((likeness > _SURE) | (not self.joined[first][:, second].any()))
        for half in halves:
            half.sure = node.sure and bool(vouched.any())
        return halves

    def overlap(self, first: Indices, second: Indices, axis: int) -> float:
        if axis == 1:
            first, second = second, first
        return max(float(self.high[first, axis].max() - self.low[second, axis].min()), 0)

    def cuts(self, members: Indices, layout: str) -> list[tuple[Indices, Indices]]:
        low, high = self.low[members], self.high[members]
        (left, bottom), (right, top) = (low - low.min(0)).T, (high.max(0) - high).T
        reach = (high - low).max(1)
        if layout == "a":
            orders = [left - right, left, -right]
        elif layout == "d":
            orders = [top - bottom, top, -bottom]
        elif layout == "w":
            orders = [-reach, np.min([left, right, top, bottom], axis=0), top, bottom]
        else:
            sides = {"l": left, "r": right, "t": top, "b": bottom}
            depth = np.min([sides[s] for s in _CLOSED_SIDES.get(layout, layout[1:])], axis=0)
            orders = [depth, depth - 0.4 * reach]
        # The same orders again, with every blot kept in one piece.
        blot = self.blot[members]
        sizes = np.bincount(blot, reach + 1)[blot]
        orders += [np.bincount(blot, order * (reach + 1))[blot] / sizes for order in orders[:2]]
        ranked = [members[order.argsort(kind="stable")] for order in orders]
        found = {
            frozenset(each[:k].tolist()): (each[:k], each[k:])
            for each in ranked
            for k in range(1, len(members))
        }
        return list(found.values())

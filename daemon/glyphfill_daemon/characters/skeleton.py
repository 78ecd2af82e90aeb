"""A character's strokes, and how they join, however the content font cuts its contours."""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np
from numba import njit

from glyphfill.contract.charsets import Script, script_of
from glyphfill_daemon.characters import content, shipped
from glyphfill_daemon.characters.centre_lines import each_in_proportion, limbs_of, steps_along
from glyphfill_daemon.characters.content import ContentSource
from glyphfill_daemon.characters.kept import STUDIES
from glyphfill_daemon.characters.stroke_data import StrokeData
from glyphfill_daemon.characters.writing import FOOT_PX, Writing, both_fall
from glyphfill_daemon.geometry.arrays import Indices, Mask, Matrix, Points, Values
from glyphfill_daemon.geometry.cutting import Cutting
from glyphfill_daemon.geometry.edge import Segments, polygons, same_points, shapes_of, unit
from glyphfill_daemon.geometry.polyline import Polyline
from glyphfill_daemon.geometry.raster import Outline, area, perimeter
from glyphfill_daemon.geometry.unmerge import unmerge

THIN = 100  # at this weight only those strokes touch that are meant to
LINE_POINTS = 9
FREE = -1
_NEARLY_PX = 26
_STEEPEST_BAR, _LONGEST_RISING_PX = 0.36, 105
_STRAIGHT = 0.008  # a stroke that sags less, for its length, is straight


class Join(IntEnum):
    """How one stroke meets another."""

    APART = 0
    CROSSES = 1
    ENDS_ON = 2
    CARRIES = 3  # the other ends on it
    CORNER = 4  # end to end


class Kind(IntEnum):
    """What a writer would call a stroke. Strokes of two kinds have different terminals."""

    LEVEL = 0
    UPRIGHT = 1
    RISING = 2
    SWEEP = 3  # to the left
    DOT = 4
    PRESS = 5  # the sweep to the right
    BENT = 6
    HOOKED = 7  # to the left, at the foot of a stem
    HOOKED_UP = 8


SLANTING = np.isin(list(Kind), (Kind.DOT, Kind.SWEEP, Kind.PRESS, Kind.RISING))  # for each Kind


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Strokes are as a writer counts them. Those that meet at corners make one element."""

    lines: Points  # (strokes, LINE_POINTS, 2): centre lines, in the direction of writing
    kinds: Indices  # a Kind each
    lengths: Values
    spots: Points  # (n, 4): points all along the lines, each with its direction
    spot_strokes: Indices
    element: Indices  # of each stroke
    hosts: Indices  # (strokes, 2): the stroke that each end lies on, or FREE
    neighbours: Indices  # the same for a jamo's free end, and the stroke that it nearly reaches
    joins: Matrix  # a Join for each two strokes
    gaps: Matrix  # between each two centre lines
    thin: Outline
    cutting: Cutting  # takes the content glyph apart
    owners: Indices  # the element of each contour that this gives

    def strokes(self, elements: tuple[int, ...]) -> Indices:
        inside = np.zeros(len(self.element), bool)
        inside[list(elements)] = True
        return np.flatnonzero(inside[self.element])

    def is_corner(self, stroke: int, end: int) -> bool:
        host = self.hosts[stroke, end]
        return bool(host != FREE and self.joins[stroke, host] == Join.CORNER)

    def is_upright(self, stroke: int, end: int) -> bool:
        """Whether a stroke is nearer upright than level at one end."""
        across, down = np.abs(self.lines[stroke, -end] - self.lines[stroke, 1 - 3 * end])
        return bool(down > across)

    def spots_of(self, strokes: Indices) -> Points:
        inside = np.zeros(len(self.element), bool)
        inside[strokes] = True
        return self.spots[inside[self.spot_strokes]]


@lru_cache(2048)  # of 25 kB each
def skeleton(char: str, region: ContentSource) -> Skeleton:
    first = content.first_with_form(char, region)
    if first != region:
        return skeleton(char, first)
    thin = thinnest(char, region)
    row = shipped.row("strokes", shipped.key_of(char, thin))
    return _completed(char, thin, StrokeData.unpacked(row, thin) if row else _kept_strokes(thin))


def thinnest(char: str, region: ContentSource) -> Outline:
    """With the points of the other weights. FreeType leaves out a segment that has no length."""
    regular = content.outline(char, region)
    for weight in range(THIN, THIN + 40, 10):
        if len((found := content.outline(char, region, weight)).tags) >= len(regular.tags):
            return found
    return content.outline(char, region, THIN)


def find_strokes(thin: Outline) -> StrokeData:
    rings = polygons(thin)
    edge = sum(map(perimeter, rings))
    stem_px = max(2.15 * sum(map(area, rings)) / edge, 3)
    cutting = unmerge(thin, shapes := shapes_of(thin), stem_px)
    apart = cutting.apply(thin)
    if not same_points(apart, thin) or (apart.points != thin.points).any():
        rings, shapes = polygons(apart), shapes_of(apart)
    limbs = []
    for shape in range(shapes.max() + 1):
        own = sorted((rings[i] for i in np.flatnonzero(shapes == shape)), key=area, reverse=True)
        limbs += limbs_of(own, shape, stem_px)

    outline = Polyline.of(apart, Segments.of(apart), shapes, 3)
    # Two components may touch by chance, but only the contours of one corner are made flush.
    touching, flush = outline.touching(0.6), outline.flush()
    strokes = Writing(limbs, touching, flush, stem_px).strokes()
    lines = [np.concatenate([limb.points for limb in stroke]) for stroke in strokes]
    draws = np.zeros((len(strokes), shapes.max() + 1), bool)
    for number, stroke in enumerate(strokes):
        draws[number, [limb.shape for limb in stroke]] = True
    hosts, joins = _joins(lines, draws @ touching @ draws.T, draws @ flush @ draws.T, stem_px)
    # Strokes are one element if they meet at a corner, or share a shape.
    element = connected((joins == Join.CORNER) | (draws @ draws.T))
    points, sizes = np.concatenate(lines), np.array(list(map(len, lines)))
    kinds = _with_bars(np.array(list(map(kind_of, lines))), _ends(points, sizes), joins)
    owners = element[draws.argmax(0)][shapes]
    return StrokeData(points, sizes, kinds, element, hosts, joins, cutting, owners)


_kept_strokes = STUDIES.keeping(find_strokes)


def _completed(char: str, thin: Outline, found: StrokeData) -> Skeleton:
    points, sizes = found.points, found.sizes
    few, along = each_in_proportion(points, sizes, LINE_POINTS), _spots(points, sizes)
    is_hangul = script_of(char) is Script.HANGUL
    return Skeleton(
        few,
        found.kinds,
        np.add.reduceat(steps_along(points, sizes), sizes.cumsum() - sizes) + 1,
        *along,
        found.element,
        found.hosts,
        _neighbours(few, *along) if is_hangul else np.full_like(found.hosts, FREE),
        found.joins,
        _distances(points, sizes)[1],
        thin,
        found.cutting,
        found.owners,
    )


def _ends(values: Points, sizes: Indices) -> Points:
    """Given a row for each point: each line's first and last."""
    lasts = sizes.cumsum() - 1
    return values[np.stack([lasts - sizes + 1, lasts], 1)]


def _spots(points: Points, sizes: Indices) -> tuple[Points, Indices]:
    """Every other point, with the way from the one before it to the one after; and its stroke."""
    stroke, numbers = np.arange(len(sizes)).repeat(sizes), np.arange(len(points))
    first, last = _ends(numbers, sizes)[stroke].T
    ways = points[np.minimum(numbers + 1, last)] - points[np.maximum(numbers - 1, first)]
    is_spot = (numbers - first) % 2 == 0
    return np.concatenate([points, unit(ways)], 1, dtype="f4")[is_spot], stroke[is_spot]


def connected(linked: Mask) -> Indices:
    """A number for each group of things that are linked, directly or through others.

    For so few, scipy's `connected_components` takes longer to check its input.
    """
    reaches = linked | linked.T | np.eye(len(linked), dtype=bool)
    while ((further := reaches @ reaches) != reaches).any():
        reaches = further
    first = reaches.argmax(1)
    return (np.bincount(first) > 0).cumsum(dtype=np.int32)[first] - 1


def stroke_count(char: str, region: ContentSource) -> int:
    if not content.glyph_id(char, region):
        return 0
    row = shipped.row("counts", shipped.key_of(char, thinnest(char, region)))
    return int(row[0][0]) if row else len(skeleton(char, region).lines)


def _neighbours(lines: Points, spots: Points, strokes: Indices) -> Indices:
    """Whether two jamo touch is a matter of style, where in Han it is spelling."""
    tips, ways = lines[:, [0, -1]], unit(lines[:, [0, -1]] - lines[:, [1, -2]])
    offsets = spots[:, :2] - tips[:, :, None]
    gaps = np.linalg.norm(offsets, axis=-1)
    ahead = (offsets * ways[:, :, None]).sum(-1) > 0.7 * gaps
    gaps[~ahead | (strokes == np.arange(len(lines))[:, None, None])] = np.inf
    return np.where(gaps.min(-1) < _NEARLY_PX, strokes[gaps.argmin(-1)], FREE)


def kind_of(line: Points) -> Kind:
    first, last = (line[0], line[-1]) if line[0, 0] < line[-1, 0] else (line[-1], line[0])
    way, length = unit(last - first), np.hypot(*(last - first)) + 1e-6
    aside = (line - first) @ (way[::-1] * (-1, 1)) / length  # above the chord, in its lengths
    bow, degrees = (
        aside[len(line) // 4 : -len(line) // 4].mean() if len(line) > 3 else 0,
        np.degrees(np.arcsin(way[1])),
    )
    steps = unit(line[3::3] - line[:-3:3])
    if len(steps) > 2 and (steps @ steps.T).min() < 0.25:
        return _bent_kind(line)
    if abs(degrees) < 2.5 and abs(bow) < 0.02:
        return Kind.LEVEL
    if abs(degrees) > 87 and abs(bow) < 0.015:
        return Kind.UPRIGHT
    if degrees > 0:
        return Kind.SWEEP if bow < -_STRAIGHT else Kind.RISING
    return Kind.PRESS if bow < -_STRAIGHT else Kind.DOT


def _with_bars(kinds: Indices, ends: Points, joins: Matrix) -> Indices:
    """The bar of 七 or 斗 rises too, but has a level stroke's terminals.

    Its length, or what it crosses, tells it from a rising stroke.
    """
    across, up = np.abs(ends[:, 1] - ends[:, 0]).T
    rises = np.isin(kinds, (Kind.RISING, Kind.SWEEP)) & (up < _STEEPEST_BAR * across)
    turns_right = np.isin(kinds, (Kind.PRESS, Kind.HOOKED_UP, Kind.BENT))
    turns_right &= ends[:, 1, 0] > ends[:, 0, 0]
    crosses = joins == Join.CROSSES
    is_bar = (crosses @ turns_right) | (
        (crosses @ (kinds == Kind.UPRIGHT)) & (across > _LONGEST_RISING_PX)
    )
    return np.where(rises & is_bar, Kind.LEVEL, kinds)


def _bent_kind(line: Points) -> Kind:
    last, before = unit(line[-1] - line[-3]), unit(np.diff(line[-44::2], axis=0))
    if last[0] < -0.8 and (before[:, 1] < -0.9).any():
        return Kind.HOOKED
    return Kind.HOOKED_UP if last[1] > 0.85 else Kind.BENT


@njit(cache=True, nogil=True)
def _passes(line: Points, at: int, other: Points, there: int) -> bool:
    """Whether a line goes on to the far side of the other. A bend may only brush a stroke."""
    ahead, behind = other[min(there + 2, len(other) - 1)], other[max(there - 2, 0)]
    sides = 1.0
    for spot in (line[max(at - 4, 0)], line[min(at + 4, len(line) - 1)]):
        x, y = spot[0] - other[there, 0], spot[1] - other[there, 1]
        sides *= x * (ahead[1] - behind[1]) - y * (ahead[0] - behind[0])
    return sides < 0


@njit(cache=True, nogil=True)
def _to_lines(xs: Values, ys: Values, line: Indices) -> Matrix:
    """Given the line of each point: from each line to each point, the least squared distance."""
    squares = np.full((line[-1] + 1, len(xs)), np.inf)
    for j in range(len(xs)):
        x, y, least = xs[j], ys[j], squares[line[j]]
        for i in range(len(xs)):
            least[i] = min(least[i], (xs[i] - x) ** 2 + (ys[i] - y) ** 2)
    return squares


def _distances(points: Points, sizes: Indices) -> tuple[Matrix, Matrix]:
    """From each point to each line, and between each two lines."""
    xs, ys = points.T.copy()
    to_line = np.sqrt(_to_lines(xs, ys, np.arange(len(sizes)).repeat(sizes)).T)
    return to_line, np.minimum.reduceat(to_line, sizes.cumsum() - sizes, axis=0)


def _joins(
    lines: list[Points], overlap: Mask, flush: Mask, stem_px: float
) -> tuple[Indices, Matrix]:
    sizes = np.array([len(line) for line in lines])
    firsts, (to_line, gaps) = sizes.cumsum() - sizes, _distances(np.concatenate(lines), sizes)
    others = overlap & ~np.eye(len(lines), dtype=bool)
    from_tip = np.where(others[:, None], _ends(to_line, sizes), np.inf)  # (stroke, end, other)
    touching = from_tip < stem_px + 1

    joins = np.zeros(gaps.shape, np.int8)
    for a, b in np.argwhere(others & (gaps < stem_px / 2)).tolist():
        i = int(to_line[firsts[a] : firsts[a] + sizes[a], b].argmin())
        j = int(np.square(lines[b] - lines[a][i]).sum(1).argmin())
        if _passes(lines[a], i, lines[b], j) and _passes(lines[b], j, lines[a], i):
            joins[a, b] = Join.CROSSES
    ends_on = touching.any(1)
    joins[ends_on.T], joins[ends_on] = Join.CARRIES, Join.ENDS_ON
    # Two strokes that end on a third, as the sweeps of 木 do, make no corner.
    for stroke, end, other in np.argwhere(touching & (touching.sum(2, keepdims=True) == 1)):
        own, line = lines[stroke][:: 1 - 2 * end], lines[other]
        to_ends = np.hypot(*(line[[0, -1]] - own[0]).T)
        arm, other_arm = (
            unit(each[:8][-1] - each[0]) for each in (own, line[:: 1 - 2 * to_ends.argmin()])
        )
        on_foot = (
            to_ends[1] < max(FOOT_PX, 0.16 * np.ptp(line[:, 1]))
            and abs(arm[0]) > 0.98
            and other_arm[1] > 0.95
            and not touching[other, 1].any()
        )
        at_end = to_ends.min() < 1.1 * stem_px + 1 and flush[stroke, other]
        if on_foot or (at_end and not both_fall(arm, other_arm)):
            joins[stroke, other] = joins[other, stroke] = Join.CORNER
    return np.where(touching.any(2), from_tip.argmin(2), FREE), joins

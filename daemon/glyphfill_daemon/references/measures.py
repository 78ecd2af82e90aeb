"""What one reference shows of how its designer joins strokes, spaces them and weighs them."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.characters.skeleton import FREE, Join
from glyphfill_daemon.geometry.arrays import Box, Indices, Mask, Matrix, Point, Points, Values
from glyphfill_daemon.geometry.edge import Segments, length_of, unit
from glyphfill_daemon.geometry.polyline import Contacts, Polyline
from glyphfill_daemon.geometry.raster import Outline
from glyphfill_daemon.references.contours import Contours
from glyphfill_daemon.references.courses import departures

REACH_PX = 12.0  # a wider gap is no neighbour's
_ASTRAY_PX = 5
_SQUARE = 0.93  # cosine: an edge that faces this nearly along an axis is a stem's side
_LEAST_STEM_PX = 24  # of edge


@dataclass(frozen=True, eq=False)
class Measures:
    """Of one reference in one master."""

    hidden: Matrix  # (strokes, 2): how much of each end lies in other ink, from 0 to 1
    cover: Indices  # (strokes, 2): the element that hides it, or FREE
    touches: Mask  # for each two elements
    astray: Values  # for each element: how much its shapes have too much or too little, in stems
    stems: Matrix  # (elements, 2): the width of upright and of level strokes, or nan
    gap: float  # the least white between the character's halves, or nan if they should join
    bounds: Box
    departures: Matrix  # see `courses`

    @classmethod
    def of(
        cls, parts: Part, contours: Contours, apart: Outline, lines: Points, stem_px: float
    ) -> "Measures":
        edge = Polyline.of(apart, Segments.of(apart), contours.shapes, 3)
        near, draws = edge.contacts(REACH_PX), contours.draws
        element = contours.totals.argmax(1)[edge.shape]
        overlap = np.zeros((len(draws),) * 2, bool)
        inside = near[near.height < 0.1]
        overlap[edge.shape[inside.point], edge.shape[inside.before]] = True

        hiders = np.full(len(edge.points), FREE)
        hiders[inside.point] = element[inside.before]
        hidden, cover = np.zeros((len(lines), 2)), np.full((len(lines), 2), FREE)
        for stroke, own in enumerate(parts.skeleton.element.tolist()):
            mine = draws[:, own].take(edge.shape).nonzero()[0]
            points, over = edge.points.take(mine, 0), hiders[mine]
            for end in (0, 1) if (over != FREE).any() else ():
                tip = over[tip_of(points, lines[stroke], end, stem_px)]
                if len(covered := tip[tip != FREE]):
                    hidden[stroke, end] = len(covered) / len(tip)
                    cover[stroke, end] = np.bincount(covered).argmax()

        astray = _astray(parts, edge, draws, lines, stem_px)
        stems = stems_of(edge, element, draws.shape[1], stem_px)
        bounds = np.array([edge.points.min(0), edge.points.max(0)])
        touches = draws.T @ (overlap | overlap.T) @ draws
        gap, departed = _gap(parts, element, near), departures(parts.skeleton, edge, element)
        return cls(hidden, cover, touches, astray, stems, gap, bounds, departed)


def outward(line: Points, end: int) -> Point:
    """The direction in which a stroke runs out at one end."""
    return unit(line[-1] - line[-2] if end else line[0] - line[1])


def tip_of(points: Points, line: Points, end: int, stem_px: float, stems: float = 0.3) -> Indices:
    """Which points of a stroke's edge lie within so many stems of one end, the furthest first."""
    from_end = np.ascontiguousarray(line[:: 1 - 2 * end], float)
    behind = _behind_tip(np.ascontiguousarray(points, float), from_end, 1.2 * stem_px + 4)
    order = behind.argsort()
    if behind[order[0]] == np.inf:
        return np.array([length_of(points - from_end[0]).argmin()])
    return order[: np.count_nonzero(behind < behind[order[0]] + stems * stem_px)]


@njit(cache=True, nogil=True)
def _behind_tip(points: Points, line: Points, widest: float) -> Values:
    """How far back from the line's start each point lies, or infinity if it is not at that end."""
    way_x, way_y = line[1, 0] - line[0, 0], line[1, 1] - line[0, 1]
    length = np.sqrt(way_x * way_x + way_y * way_y) + 1e-9
    behind = np.empty(len(points))
    for i in range(len(points)):
        # A bent stroke may reach further in that direction somewhere else.
        beside, least = 0, np.inf
        for j in range(len(line)):
            x, y = points[i, 0] - line[j, 0], points[i, 1] - line[j, 1]
            if x * x + y * y < least:
                beside, least = j, x * x + y * y
        x, y = points[i, 0] - line[0, 0], points[i, 1] - line[0, 1]
        is_own = beside <= 2 and abs(x * way_y - y * way_x) < widest * length
        behind[i] = (x * way_x + y * way_y) / length if is_own else np.inf
    return behind


def _astray(parts: Part, edge: Polyline, draws: Mask, lines: Points, stem_px: float) -> Values:
    """Edge that is far from its element's centre lines, and centre line far from any edge."""
    fine = np.concatenate([lines, (lines[:, 1:] + lines[:, :-1]) / 2], 1)
    element, lengths = parts.skeleton.element, parts.skeleton.lengths / fine.shape[1]
    own = draws.take(element, 1).take(edge.shape, 0)
    far, bare = _beyond(edge.points, fine, own, 0.3 * lengths, 0.6 * stem_px + _ASTRAY_PX)
    extra = np.bincount(draws.argmax(1)[edge.shape], far * edge.lengths / 2, draws.shape[1])
    return (extra + np.bincount(element, bare.sum(1) * lengths)) / stem_px


@njit(cache=True, nogil=True)
def _beyond(
    points: Points, lines: Points, own: Mask, slack: Values, reach: float
) -> tuple[Mask, Mask]:
    """Which points are out of reach of their `own` lines, given each line's slack; and which
    spots of the lines are out of reach of their own points.
    """
    far, bare = np.ones(len(points), np.bool_), np.ones(lines.shape[:2], np.bool_)
    for i in range(len(points)):
        for line in range(len(lines)):
            for spot in range(lines.shape[1] if own[i, line] else 0):
                x, y = points[i, 0] - lines[line, spot, 0], points[i, 1] - lines[line, spot, 1]
                gap = np.sqrt(x * x + y * y)
                far[i] &= gap - slack[line] > reach
                bare[line, spot] &= gap > reach
    return far, bare


def stems_of(edge: Polyline, element: Indices, count: int, stem_px: float) -> Matrix:
    """(elements, 2): the widths of upright and of level stems, given each point's element."""
    across, up = np.abs(edge.normals.T)
    sides = np.flatnonzero(np.maximum(across, up) > _SQUARE)[::2]
    middles = edge.points[sides] + edge.steps[sides] / 2
    widths: Values = edge.depths(middles, -edge.normals[sides], edge.shape[sides])
    axis, stems = (up > across)[sides], np.full((count, 2), np.nan)
    slot = np.where((widths > 0.5) & (widths < 1.6 * stem_px), 2 * element[sides] + axis, 2 * count)
    enough = np.bincount(slot, 2 * edge.lengths[sides], 2 * count + 1)[:-1] > 2 * _LEAST_STEM_PX
    # The median of each slot.
    ranked, sizes = widths[np.lexsort((widths, slot))], np.bincount(slot, None, 2 * count + 1)[:-1]
    firsts, sizes = (sizes.cumsum() - sizes)[enough], sizes[enough]
    stems.ravel()[enough] = (ranked[firsts + (sizes - 1) // 2] + ranked[firsts + sizes // 2]) / 2
    return stems


def _gap(parts: Part, element: Indices, near: Contacts) -> float:
    if len(parts.children) != 2:
        return np.nan
    first, second = parts.children
    if (parts.skeleton.joins[first.strokes][:, second.strokes] != Join.APART).any():
        return np.nan
    in_first = np.isin(element, first.members)
    return float(near.height[in_first[near.point] != in_first[near.before]].min(initial=REACH_PX))

"""What one reference shows of how its designer joins strokes, spaces them and weighs them."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.characters.skeleton import FREE, Join
from glyphfill_daemon.geometry.arrays import Box, Indices, Mask, Matrix, Point, Points, Values
from glyphfill_daemon.geometry.edge import Segments, unit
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
        for stroke, own in enumerate(parts.skeleton.element):
            mine = np.flatnonzero(draws[edge.shape, own])
            for end in (0, 1) if len(mine) else ():
                tip = mine[tip_of(edge.points[mine], lines[stroke], end, stem_px)]
                covered = tip[hiders[tip] != FREE]
                if len(covered):
                    hidden[stroke, end] = len(covered) / len(tip)
                    cover[stroke, end] = np.bincount(hiders[covered]).argmax()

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
    way, offsets = outward(line, end), points - line[-end]
    along, aside = offsets @ way, np.abs(offsets @ (way[::-1] * (1, -1)))
    # A bent stroke may reach further in that direction somewhere else.
    beside = cdist(points, line).argmin(1)
    own = (np.abs(beside - end * (len(line) - 1)) <= 2) & (aside < 1.2 * stem_px + 4)
    if not own.any():
        return np.hypot(*offsets.T).argmin(keepdims=True)
    tip = np.flatnonzero(own & (along > along[own].max() - stems * stem_px))
    return tip[np.argsort(-along[tip])]


def _astray(parts: Part, edge: Polyline, draws: Mask, lines: Points, stem_px: float) -> Values:
    """Edge that is far from its element's centre lines, and centre line far from any edge."""
    fine = np.concatenate([lines, (lines[:, 1:] + lines[:, :-1]) / 2], 1)
    element, lengths = (
        each.repeat(fine.shape[1]) for each in (parts.skeleton.element, parts.skeleton.lengths)
    )
    lengths = lengths / fine.shape[1]
    gaps = cdist(edge.points, fine.reshape(-1, 2))
    gaps[~draws[edge.shape][:, element]] = np.inf
    reach = 0.6 * stem_px + _ASTRAY_PX
    far = (gaps - 0.3 * lengths).min(1) > reach
    extra = np.bincount(draws.argmax(1)[edge.shape], far * edge.lengths / 2, draws.shape[1])
    return (extra + np.bincount(element, (gaps.min(0) > reach) * lengths)) / stem_px


def stems_of(edge: Polyline, element: Indices, count: int, stem_px: float) -> Matrix:
    """(elements, 2): the widths of upright and of level stems, given each point's element."""
    sides = np.flatnonzero(np.abs(edge.normals).max(1) > _SQUARE)[::2]
    middles = edge.points[sides] + edge.steps[sides] / 2
    widths: Values = edge.depths(middles, -edge.normals[sides], edge.shape[sides])
    axis, stems = np.abs(edge.normals[sides]).argmax(1), np.full((count, 2), np.nan)
    slot = np.where((widths > 0.5) & (widths < 1.6 * stem_px), 2 * element[sides] + axis, 2 * count)
    enough = np.bincount(slot, 2 * edge.lengths[sides], 2 * count + 1)[:-1] > 2 * _LEAST_STEM_PX
    for each in np.flatnonzero(enough):
        stems.flat[each] = np.median(widths[slot == each])
    return stems


def _gap(parts: Part, element: Indices, near: Contacts) -> float:
    if len(parts.children) != 2:
        return np.nan
    first, second = parts.children
    if (parts.skeleton.joins[first.strokes][:, second.strokes] != Join.APART).any():
        return np.nan
    in_first = np.isin(element, first.members)
    return float(near.height[in_first[near.point] != in_first[near.before]].min(initial=REACH_PX))

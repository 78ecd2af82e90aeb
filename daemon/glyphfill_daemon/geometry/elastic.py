"""Reshape the designer's contours as a designer would: strokes get longer, but no heavier.

Each node is split into bone and flesh. Bone goes wherever the part is mapped, while flesh (half a
stem, a terminal, a serif) is carried along at its own size. The split is the least flesh that
satisfies springs across each stem, along short segments, and between strokes that overlap.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit
from scipy.spatial.distance import cdist

from glyphfill_daemon.geometry.arrays import Indices, Mask, Matrix, Points, Values, Vectors
from glyphfill_daemon.geometry.control_polygon import ControlPolygon
from glyphfill_daemon.geometry.edge import Edge, Segments, directions, numbered, shapes, turn
from glyphfill_daemon.geometry.handles import with_nodes
from glyphfill_daemon.geometry.loops import span
from glyphfill_daemon.geometry.raster import Outline
from glyphfill_daemon.geometry.springs import balance

_SPACING_PX = 5.0
_MOST_PAIRED = 500
_NEIGHBOURS = 24  # the points round a node, among which another stroke may hold it
_SAME_PX, _UNIT_PX = 0.05, 0.3
_LEVEL = 0.02  # the slope within which a line counts as level, or as upright
# Stiffness, against 1 for each pixel of edge that a node stands for.
_STEM, _FEATURE, _SIDE, _JOINT, _FLUSH, _RIGID = 140.0, 5e4, 6e3, 60.0, 2e4, 1e7
FEATURE_PX = 32  # a longer segment stretches with its stroke
_TIGHT, _KINK = 2.0, 0.25  # a gentle curve has a radius of so many stems, and no sharper node
_CORNER, _ACROSS = 0.5, 0.35  # a turn in radians, and the sine at which two edges cross
_ROOM_PX = 8  # of bone: a part with twice this is no lone stroke, however heavy
_OPEN = 0.72  # of its scaled width, what a narrow counter must keep
_PARALLEL = 0.97  # the cosine between the sides of a counter

Map = Callable[[Points], Points]
Springs = tuple[
    Indices, Indices, Matrix, Matrix
]  # from, to, share of their span that is flesh, weight


@dataclass(frozen=True, eq=False)
class Elastic:
    """An outline whose nodes are split into bone and flesh, ready to be reshaped."""

    outline: Outline
    segments: Segments
    flesh: Vectors  # per node
    crowding: Values  # per axis: flesh over white, in the narrow counters
    shapes: Indices  # of each contour

    @classmethod
    def of(cls, outline: Outline, stems_px: tuple[float, float]) -> "Elastic":
        segments, edge = Segments.of(outline), Edge.of(outline, _SPACING_PX)
        nodes, count = outline.points[segments.points[:, 0]].astype(float), len(segments)
        stem = max(*stems_px, 4)
        shape = numbered(shapes(edge))
        across, gaps = _opposite(edge, shape[edge.contour], stem)
        # Springs join spots: the nodes, and after them the edge's points.
        spots = np.concatenate([nodes, edge.points])
        squarely = np.abs(edge.normals[across].prod(0))
        features = _features(outline, segments, stem)
        groups = [
            (*(across + count), 1 + 0 * squarely, _STEM * edge.lengths[across[0], None] * squarely),
            features,
            *_in_line(nodes, segments, stem),
            *_joints(
                outline,
                nodes,
                shape[segments.contour],
                edge,
                shape[edge.contour],
                stem,
                features[2].max(1) > 0.5,
                segments,
            ),
        ]
        first, second, share, weight = map(np.concatenate, zip(*groups, strict=True))
        spans = share * (spots[second] - spots[first])
        reach = np.bincount(edge.segment, edge.lengths, count).clip(0.2, 8)
        slack = (reach + reach[segments.preceding]) / 2

        # The wedge at a fork is narrow too, but is no reason to thin a whole part.
        gaps = gaps[:, edge.normals[gaps].prod(0).sum(1) < -_PARALLEL]
        flesh, crowding = np.zeros((count, 2)), np.zeros(2)
        for axis in (0, 1):
            led, by = _blend(nodes[:, axis], segments, edge, axis)
            pulled, rows = np.hstack([led[second], led[first]]), np.hstack([by[second], -by[first]])
            flesh[:, axis] = balance(pulled, rows, weight[:, axis], spans[:, axis], slack)
            a, b = gaps[:, np.abs(edge.normals[gaps[0], axis]) > 0.7] + count
            white = spots[b, axis] - spots[a, axis]
            at_spots = (flesh[led, axis] * by).sum(1)
            closing = (at_spots[a] - at_spots[b]) * np.sign(white)
            if len(white) > 3:
                shares = np.sort(closing / np.maximum(np.abs(white), 2))
                most = np.interp(0.8 * (len(shares) - 1), np.arange(len(shares)), shares)
                crowding[axis] = max(most, 0)
        return cls(outline, segments, flesh, crowding, shape)

    def reshaped(self, place: Map, weight: Values) -> Outline:
        """Mapped by `place`, which maps each axis alone, with flesh `weight` times its size."""
        return with_nodes(self.outline, self.segments, self.nodes(place, weight))

    def nodes(self, place: Map, weight: Values) -> Points:
        """`weight` is given for each axis, or for each node too."""
        drawn, weights = self._nodes_and_bone, np.full(self.flesh.shape, weight, float)
        placed = place(drawn.reshape(-1, 2)).reshape(drawn.shape)
        return _with_flesh(drawn, placed, self.flesh, weights, self.crowding)

    @cached_property
    def _nodes_and_bone(self) -> Points:
        nodes = self.outline.points[self.segments.points[:, 0]].astype(float)
        return np.array([nodes, nodes - self.flesh])

    @cached_property
    def polygon(self) -> ControlPolygon:
        return ControlPolygon(self.outline)


@njit(cache=True, nogil=True)
def _with_flesh(
    drawn: Points, placed: Points, flesh: Vectors, weights: Vectors, crowding: Values
) -> Points:
    """New nodes. `drawn` has the nodes and their bone, and `placed` where the map takes them."""
    new = np.empty(flesh.shape)
    for axis in range(2):
        (low, high), (bone_low, bone_high) = span(drawn[0], axis), span(drawn[1], axis)
        extent, bone = high - low + 1e-6, bone_high - bone_low
        # 1 for a part, 0 across a lone stroke, which has no room to give.
        room = min(max(max(3 * bone / extent, bone / _ROOM_PX) - 1, 0.0), 1.0)
        low, high = span(placed[0], axis)
        scale = (high - low) / extent if room else 1.0
        # How heavy stems can be, and leave the counters open.
        bearable = scale * (1 + (1 - _OPEN) / max(crowding[axis], 1e-3))
        for n in range(len(new)):
            new[n, axis] = placed[1, n, axis] + min(weights[n, axis], bearable) * flesh[n, axis]
        # Flesh that kept its size now reaches past the part's box, or falls short of it.
        new_low, new_high = span(new, axis)
        below, above = low - new_low, high - new_high
        for n in range(len(new)):
            along = (drawn[1, n, axis] - bone_low) / (bone + 1e-6)
            new[n, axis] += room * (below + along * (above - below))
    return new


def _opposite(edge: Edge, shape: Indices, stem: float) -> list[Indices]:
    """Pairs of edge points that face each other: across a stem, and across a counter."""
    step = -(-len(shape) // _MOST_PAIRED)
    facing = _nearest_facing(edge.points, edge.normals, shape, step, 1.8 * stem + 4)
    return [np.array([own := np.flatnonzero(each), each[own] - 1]) for each in facing]


@njit(cache=True, nogil=True)
def _nearest_facing(
    points: Points, normals: Vectors, shape: Indices, step: int, reach: float
) -> Indices:
    """(2, points): the one behind each, and the one ahead of it, counted from 1; or else 0."""
    found = np.zeros((2, len(points)), np.int64)
    for i in range(0, len(points), step):
        way_x, way_y, behind, in_front = normals[i, 0], normals[i, 1], reach, reach
        for j in range(0, len(points), step):
            x, y = points[j, 0] - points[i, 0], points[j, 1] - points[i, 1]
            if abs(way_x * y - way_y * x) >= 0.6 * step * _SPACING_PX:
                continue
            if way_x * normals[j, 0] + way_y * normals[j, 1] < -0.6:
                ahead = way_x * x + way_y * y
                if 0.5 < -ahead < behind and shape[i] == shape[j]:
                    found[0, i], behind = j + 1, -ahead
                elif 0.5 < ahead < in_front:
                    found[1, i], in_front = j + 1, ahead
    return found


def _features(outline: Outline, segments: Segments, stem: float) -> Springs:
    """A short side is part of a terminal or a serif. A level or upright segment stays so."""
    controls = segments.controls(outline).astype(float)
    signed = controls[:, 3] - controls[:, 0]
    chord, length = np.abs(signed), np.hypot(*signed.T)
    entering, leaving = directions(controls)
    at_start = turn(leaving[segments.preceding], entering)
    # A side is a run of gentle segments. It is one thing, however many nodes it has.
    gentle = np.abs(turn(entering, leaving)) * _TIGHT * stem < length + 1
    goes_on = gentle & gentle[segments.preceding] & (np.abs(at_start) < _KINK)
    side = segments.chains(goes_on[segments.following])
    side_length = np.bincount(side, length)[side]
    share = 1 / (1 + (side_length / max(FEATURE_PX, 1.5 * stem)) ** 6)
    # Between two inner corners lies the side of a counter, however short.
    share[(at_start < -1) & (at_start[segments.following] < -1)] = 0
    # Along a long side, flesh changes only slowly, or the side would wave.
    stiffness = _FEATURE * share + _SIDE * (np.bincount(side)[side] > 1) * (1 - share)
    level = chord <= (_LEVEL * length * segments.straight)[:, None] + 0.01
    weight = np.where(level, _RIGID, (stiffness / (length + 1))[:, None])
    return np.arange(len(length)), segments.following, np.where(level, 0, share[:, None]), weight


def _in_line(nodes: Points, segments: Segments, stem: float) -> Iterator[Springs]:
    """Level or upright edges in one line stay so.

    They may overlap, as where one contour closes a box, or be one side of a stroke that is crossed.
    """
    spans = nodes[segments.following] - nodes
    for axis, other in ((0, 1), (1, 0)):
        lines = np.flatnonzero(segments.straight & (np.abs(spans[:, axis]) < _SAME_PX))
        at, runs = nodes[lines, axis], spans[lines, other]
        low, high = np.sort([nodes[lines, other], nodes[lines, other] + runs], 0)
        aside, gaps = np.abs(at[:, None] - at), np.maximum(low[:, None] - high, low - high[:, None])
        one_side = (runs[:, None] * runs > 0) & (
            segments.contour[lines, None] == segments.contour[lines]
        )
        crossed = one_side & (aside < _UNIT_PX) & (gaps < 1.8 * stem)
        flush = crossed | ((aside < _SAME_PX) & (gaps < 0))
        first, second = lines[np.array(np.nonzero(np.triu(flush, 1)))]
        weight = np.tile(_RIGID * np.eye(2)[axis], (len(first), 1))
        yield first, second, 0 * weight, weight


def passes_through(outline: Outline, segments: Segments, nodes: Indices, normals: Vectors) -> Mask:
    """Whether a stroke runs on through each node, and so across an edge there with this normal.

    Such a node is left from a crossing. It need not keep its place on the other stroke.
    """
    entering, leaving = directions(segments.controls(outline))
    before, after = leaving[segments.preceding[nodes]], entering[nodes]
    return (np.abs(turn(before, after)) < _CORNER) & (np.abs((after * normals).sum(1)) > _ACROSS)


def _joints(
    outline: Outline,
    nodes: Points,
    own: Indices,
    edge: Edge,
    shape: Indices,
    stem: float,
    in_terminal: Mask,
    segments: Segments,
) -> list[Springs]:
    """A node hidden in another stroke stays hidden, and one flush with its edge stays flush."""
    nearest = _nearest_of_others(nodes, own, edge.points, shape)
    node = np.flatnonzero(nearest >= 0)
    if not len(node):
        return []
    spot = nearest[node]
    offset, normal = nodes[node] - edge.points[spot], edge.normals[spot]
    height = (offset * normal).sum(1)[:, None]
    held = (height < 1) & (np.hypot(*offset.T)[:, None] < stem)
    held &= ~passes_through(outline, segments, node, normal)[:, None]
    weight = held * (_JOINT + _FLUSH * np.exp(-np.abs(height) / 0.3)) * normal**2
    # Near the other stroke's end, it may not slide along that edge either.
    node_gaps = cdist(nodes[node], nodes)
    is_end = in_terminal | in_terminal[segments.preceding]
    node_gaps[(own != shape[spot, None]) | ~is_end] = np.inf
    tied = held[:, 0] & (node_gaps.min(1, initial=np.inf) < 1.2 * stem)
    both = np.ones((tied.sum(), 2))
    return [
        (node, len(nodes) + spot, np.ones_like(weight), weight),
        (node[tied], node_gaps[tied].argmin(1), both, _JOINT * both),
    ]


@njit(cache=True, nogil=True)
def _nearest_of_others(nodes: Points, own: Indices, points: Points, shape: Indices) -> Indices:
    """For each node, the nearest point of another shape; or -1, if many of its own are nearer."""
    found, squares = np.empty(len(nodes), np.int64), np.empty(len(points))
    for n in range(len(nodes)):
        least, nearest, nearer = np.inf, -1, 0
        for j in range(len(points)):
            x, y = points[j, 0] - nodes[n, 0], points[j, 1] - nodes[n, 1]
            squares[j] = x * x + y * y
            if squares[j] < least and shape[j] != own[n]:
                least, nearest = squares[j], j
        for j in range(len(points)):
            nearer += squares[j] < least
        found[n] = nearest if nearer < _NEIGHBOURS else -1
    return found


def _blend(nodes: Values, segments: Segments, edge: Edge, axis: int) -> tuple[Indices, Matrix]:
    """The two nodes that each spot follows along one axis, and by how much."""
    start, end = edge.segment, segments.following[edge.segment]
    chord = nodes[end] - nodes[start]
    u = (((edge.points[:, axis] - nodes[start]) * chord + edge.t) / (chord**2 + 1)).clip(0, 1)
    own, u = np.arange(len(nodes)), np.concatenate([np.zeros(len(nodes)), u])
    return np.hstack([[own, own], [start, end]]).T, np.array([1 - u, u]).T

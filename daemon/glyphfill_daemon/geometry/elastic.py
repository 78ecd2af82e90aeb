"""Reshape the designer's contours as a designer would: strokes get longer, but no heavier.

Each node is split into bone and flesh. Bone goes wherever the part is mapped, while flesh (half a
stem, a terminal, a serif) is carried along at its own size. The split is the least flesh that
satisfies springs across each stem, along short segments, and between strokes that overlap.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from glyphfill_daemon.geometry.arrays import Indices, Mask, Matrix, Points, Values, Vectors
from glyphfill_daemon.geometry.edge import Edge, Segments, directions, shapes, turn
from glyphfill_daemon.geometry.handles import with_nodes
from glyphfill_daemon.geometry.raster import Outline
from glyphfill_daemon.geometry.springs import balance

_SPACING_PX = 5.0
_MOST_PAIRED = 500
_SAME_PX, _UNIT_PX = 0.05, 0.3
_LEVEL = 0.02  # the slope within which a line counts as level, or as upright
# Stiffness, against 1 for each pixel of edge that a node stands for.
_STEM, _FEATURE, _SIDE, _JOINT, _FLUSH, _RIGID = 35.0, 5e4, 6e3, 60.0, 2e4, 1e7
FEATURE_PX = 32  # a longer segment stretches with its stroke
_TIGHT, _KINK = 2.0, 0.25  # a gentle curve has a radius of so many stems, and no sharper node
_CORNER, _ACROSS = 0.5, 0.35  # a turn in radians, and the sine at which two edges cross
_ROOM_PX = 8  # of bone: a part with twice this is no lone stroke, however heavy
_OPEN = 0.72  # of its scaled width, what a narrow counter must keep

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

    @classmethod
    def of(cls, outline: Outline, stems_px: tuple[float, float]) -> "Elastic":
        segments, edge = Segments.of(outline), Edge.of(outline, _SPACING_PX)
        nodes, count = outline.points[segments.points[:, 0]].astype(float), len(segments)
        stem = max(*stems_px, 4)
        shape = shapes(edge)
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
                crowding[axis] = max(np.quantile(closing / np.abs(white).clip(2), 0.8), 0)
        return cls(outline, segments, flesh, crowding)

    def reshaped(self, place: Map, weight: Values) -> Outline:
        """Mapped by `place`, which maps each axis alone, with flesh `weight` times its size."""
        return with_nodes(self.outline, self.segments, self.nodes(place, weight))

    def nodes(self, place: Map, weight: Values) -> Points:
        nodes = self.outline.points[self.segments.points[:, 0]].astype(float)
        bone = nodes - self.flesh
        plain, moved = place(np.concatenate([nodes, bone])).reshape(2, -1, 2)
        weights = weight + 0 * bone
        # How much heavier than plain scaling stems can be, and leave the counters open.
        bearable = 1 + (1 - _OPEN) / np.maximum(self.crowding, 1e-3)
        on_axes = map(_with_flesh, bone.T, self.flesh.T, plain.T, moved.T, weights.T, bearable)
        return np.array(list(on_axes)).T


@njit(cache=True, nogil=True)
def _with_flesh(
    bone: Values, flesh: Values, plain: Values, moved: Values, weight: Values, bearable: float
) -> Values:
    """The nodes on one axis, given where the map takes them (`plain`) and their bone (`moved`)."""
    extent = np.ptp(bone + flesh) + 1e-6
    # 1 for a part, 0 across a lone stroke, which has no room to give.
    room = min(max(3 * np.ptp(bone) / extent - 1, np.ptp(bone) / _ROOM_PX - 1, 0), 1)
    scale = np.ptp(plain) / extent if room else 1.0
    new = moved + np.minimum(weight, scale * bearable) * flesh
    # Flesh that kept its size now reaches past the part's box, or falls short of it.
    along = (bone - bone.min()) / (np.ptp(bone) + 1e-6)
    below, above = plain.min() - new.min(), plain.max() - new.max()
    return new + room * (below + along * (above - below))


def _opposite(edge: Edge, shape: Indices, stem: float) -> list[Indices]:
    """Pairs of edge points that face each other: across a stem, and across a counter."""
    step = -(-len(shape) // _MOST_PAIRED)
    points, normals = (each[::step].astype(np.float32) for each in (edge.points, edge.normals))
    tangents = normals[:, ::-1] * np.array([-1, 1], np.float32)
    ahead, aside = (way @ points.T - (way * points).sum(1)[:, None] for way in (normals, tangents))
    facing = (normals @ normals.T < -0.6) & (np.abs(aside) < 0.6 * step * _SPACING_PX)
    found = []
    for distance, allowed in ((-ahead, shape[::step, None] == shape[::step]), (ahead, True)):
        distance = np.where(facing & allowed & (distance > 0.5), distance, np.inf)
        near = np.flatnonzero(distance.min(1) < 1.8 * stem + 4)
        found.append(step * np.stack([near, distance[near].argmin(1)]))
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
    goes_on = np.flatnonzero(gentle & gentle[segments.preceding] & (np.abs(at_start) < _KINK))
    links = sparse.csr_array(
        (np.ones(len(goes_on)), (goes_on, segments.preceding[goes_on])), (len(length),) * 2
    )
    side = connected_components(links, directed=False)[1]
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
    _, near = KDTree(edge.points).query(nodes, range(1, min(24, len(shape)) + 1))
    others = shape[near] != own[:, None]
    node = np.flatnonzero(others.any(1))
    spot = near[node, others[node].argmax(1)]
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


def _blend(nodes: Values, segments: Segments, edge: Edge, axis: int) -> tuple[Indices, Matrix]:
    """The two nodes that each spot follows along one axis, and by how much."""
    start, end = edge.segment, segments.following[edge.segment]
    chord = nodes[end] - nodes[start]
    u = (((edge.points[:, axis] - nodes[start]) * chord + edge.t) / (chord**2 + 1)).clip(0, 1)
    own, u = np.arange(len(nodes)), np.concatenate([np.zeros(len(nodes)), u])
    return np.hstack([[own, own], [start, end]]).T, np.array([1 - u, u]).T

"""Split a content glyph into a tree of named parts, down to single strokes."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from scipy.spatial.distance import cdist

from glyphfill_daemon.characters import content
from glyphfill_daemon.characters.components import Rule, rule
from glyphfill_daemon.characters.content import ContentSource
from glyphfill_daemon.geometry.raster import Array

MIN_SIDE_PX = 32  # no box is thinner, so a lone stroke is never stretched across its width
_WEIGHT = 300  # light, so that boxes follow the skeleton
_CELLS, _DIRECTIONS = 11, 4
_SPREAD = np.exp(-(np.subtract.outer(*[np.arange(_CELLS, dtype="f4")] * 2) ** 2) / (2 * 0.75**2))
_CLOSED_SIDES = {"s": "lrtb", "st": "lrt", "sb": "lrb", "sl": "ltb", "sr": "rtb"}
_TURN_PX = 14  # an edge that faces 60 degrees away counts as this far off
_CUTS_TRIED = 5  # by least overlap, before the dearer comparison of shapes


@dataclass(eq=False)
class Part:
    """Some strokes of a content glyph."""

    char: str
    members: tuple[int, ...]
    centre: Array
    size: Array
    shape: Array  # a unit vector: the dot product of two is their likeness
    length: int  # of its outline, in points
    counters: int  # the content font draws 口, 日 and 目 as one stroke each
    edges: list[Array]  # for each stroke, some of its points with their normals
    buried: Array  # whether its left, bottom, right and top tip each end in another part
    name: str = ""
    children: list["Part"] = field(default_factory=list)

    def walk(self) -> list["Part"]:
        return [self, *(part for child in self.children for part in child.walk())]


def stray_px(source: Part, target: Part) -> float:
    """With one laid over the other, how far the worst stretch of edge is from a like edge.

    Likeness is an average, and overlooks the one short stroke that tells 央 from 夬.
    """
    a, b = np.concatenate(source.edges), np.concatenate(target.edges)
    a[:, :2] = (a[:, :2] - source.centre) * (target.size / source.size) + target.centre
    weights = np.array([1, 1, _TURN_PX, _TURN_PX])
    gaps = cdist(a * weights, b * weights)
    return float(max(np.sort(gaps.min(axis))[-4:].mean() for axis in (0, 1)))


@lru_cache(1024)  # of 60 kB each
def tree(char: str, region: ContentSource) -> Part:
    splitter = _Splitter(char, region)
    return splitter.grow(splitter.whole(), char)


def box(points: Array) -> tuple[Array, Array]:
    """Centre and size."""
    low, high = points.min(0), points.max(0)
    return (low + high) / 2, np.maximum(high - low, MIN_SIDE_PX)


@lru_cache(8192)
def _model(name: str, region: ContentSource) -> Part | None:
    """A component as the content font draws it alone."""
    if len(name) != 1 or not content.glyph_id(name, region):
        return None
    return _Splitter(name, region).whole()


def _hosts(strokes: content.Strokes) -> Array:
    """For each stroke's four tips, the stroke that it ends in, or -1."""
    own = strokes.labels == np.arange(len(strokes))[:, None]
    reach = np.where(own[..., None], np.hstack([-strokes.points, strokes.points]), -np.inf)
    tips = strokes.points[reach.argmax(1)].reshape(-1, 2)
    gaps = np.where(own.repeat(4, 0), np.inf, cdist(tips, strokes.points))
    nearest = gaps.argmin(1)
    height = ((tips - strokes.points[nearest]) * strokes.normals[nearest]).sum(1)
    return np.where((height < 1.5) & (gaps.min(1) < 8), strokes.labels[nearest], -1).reshape(-1, 4)


class _Splitter:
    def __init__(self, char: str, region: ContentSource) -> None:
        self.char, self.region = char, region
        strokes = content.strokes(char, region, _WEIGHT)
        turn = np.arctan2(*strokes.normals.T) / np.pi * _DIRECTIONS
        planes = np.rint(turn).astype(int) % _DIRECTIONS * _CELLS**2
        self.points = [strokes.points[strokes.labels == i] for i in range(len(strokes))]
        self.planes = [planes[strokes.labels == i] for i in range(len(strokes))]
        edges = np.hstack([strokes.points, strokes.normals])
        self.edges = [edges[strokes.labels == i][::2].copy() for i in range(len(strokes))]
        self.counters = np.bincount(strokes.owners) - 1
        self.low = np.array([points.min(0) for points in self.points])
        self.high = np.array([points.max(0) for points in self.points])
        self.hosts = np.where(np.tile(self.high - self.low > MIN_SIDE_PX, 2), _hosts(strokes), -1)

    def whole(self) -> Part:
        return self.part(np.arange(len(self.points)))

    def part(self, members: Array) -> Part:
        points = np.concatenate([self.points[i] for i in members])
        centre, size = box(np.concatenate([self.low[members], self.high[members]]))
        cells = ((points - centre) * (0.92 * _CELLS / size) + _CELLS / 2).astype(int)
        index = (
            cells[:, 0] + _CELLS * cells[:, 1] + np.concatenate([self.planes[i] for i in members])
        )
        counts = np.bincount(index, minlength=_DIRECTIONS * _CELLS**2).astype(np.float32)
        shape = np.sqrt(_SPREAD @ counts.reshape(-1, _CELLS, _CELLS) @ _SPREAD).ravel()
        shape -= shape.sum() / len(shape)
        shape /= np.sqrt(shape @ shape)
        strokes, counters = tuple(sorted(members.tolist())), int(self.counters[members].sum())
        edges = [self.edges[i] for i in strokes]
        tips = members[np.concatenate([self.low[members].argmin(0), self.high[members].argmax(0)])]
        buried = np.array([host not in (-1, *strokes) for host in self.hosts[tips, range(4)]])
        return Part(self.char, strokes, centre, size, shape, len(points), counters, edges, buried)

    def grow(self, node: Part, name: str) -> Part:
        node.name = name
        if len(node.members) == 1:
            return node
        if (how := rule(name)) and (halves := self.split(node, how)):
            node.children = [self.grow(*pair) for pair in zip(halves, how[1:], strict=True)]
        else:
            node.children = [self.part(np.array([i])) for i in node.members]
        return node

    def split(self, node: Part, how: Rule) -> list[Part]:
        """The two halves that look most like the named components and overlap least."""
        members = np.array(node.members)
        models = [_model(name, self.region) for name in how[1:]]
        cuts = self.cuts(members, how.layout)
        if how.layout in ("a", "d"):
            axis = "ad".index(how.layout)
            penalties = [3 * self.overlap(*cut, axis) / node.size[axis] for cut in cuts]
        else:
            penalties = [0.0] * len(cuts)
        counts = [
            sum(0.1 * abs(len(h) - len(m.members)) for h, m in zip(cut, models, strict=True) if m)
            for cut in cuts
        ]
        costs = np.add(penalties, counts)
        tried = costs.argsort(kind="stable")[: _CUTS_TRIED * (1 if how.layout in "ad" else 2)]
        options = [[self.part(half) for half in cuts[i]] for i in tried]
        likeness = [
            [float(half.shape @ m.shape) for half, m in zip(halves, models, strict=True) if m]
            for halves in options
        ]
        best = int(np.argmax([sum(each) for each in likeness] - costs[tried]))
        # Nothing but likeness vouches for a cut between interlocked components.
        if how.layout == "w" and max(likeness[best], default=0) < 0.6:
            return []
        return options[best]

    def overlap(self, first: Array, second: Array, axis: int) -> float:
        if axis == 1:
            first, second = second, first
        return max(float(self.high[first, axis].max() - self.low[second, axis].min()), 0)

    def cuts(self, members: Array, layout: str) -> list[tuple[Array, Array]]:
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
        ranked = [members[order.argsort(kind="stable")] for order in orders]
        found = {
            frozenset(each[:k].tolist()): (each[:k], each[k:])
            for each in ranked
            for k in range(1, len(members))
        }
        return list(found.values())

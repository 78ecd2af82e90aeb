"""Contours from points and headings. A point is x + iy, and a heading is in degrees."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from fontTools.misc.bezierTools import calcCubicArcLengthC, splitCubicAtTC

from glyphfill_daemon.geometry.cubic import Segment, unit
from glyphfill_daemon.geometry.raster import CUBIC, ON_CURVE, Outline

_CORNER = math.radians(20)
_SHORTEST = 1.5  # a side that rounding leaves shorter than this is dropped


class Node(NamedTuple):
    """A side is a curve if it has a heading at both ends, and else a line."""

    at: complex
    arrives: float | None = None
    leaves: float | None = None


class Rib(NamedTuple):
    """A place on a stroke's centre line."""

    at: complex
    heading: float
    width: float


@dataclass(frozen=True)
class Path:
    """A closed contour, with its ink on the left."""

    segments: Sequence[Segment]
    softest: float = 0  # the largest radius that its corners may take

    def moved(self, by: complex, turn: complex = 1) -> "Path":
        return replace(self, segments=[tuple(p * turn + by for p in s) for s in self.segments])

    def reversed(self) -> "Path":
        return replace(self, segments=[each[::-1] for each in self.segments[::-1]])


def smooth(at: complex, heading: float) -> Node:
    return Node(at, heading, heading)


def towards(heading: float) -> complex:
    return cmath.rect(1, math.radians(heading))


def through(nodes: Sequence[Node | complex], softest: float = 0) -> Path:
    ring = [each if isinstance(each, Node) else Node(each) for each in (*nodes, nodes[0])]
    return Path([_side(start, end) for start, end in pairwise(ring)], softest)


def disc(diameter: float, at: complex = 0) -> Path:
    return through([smooth(at + diameter / 2 * towards(a), a + 90) for a in (270, 0, 90, 180)])


def stroke(*ribs: Rib) -> Path:
    """A curved stroke, cut square at both ends."""
    softest = max(ribs[0].width, ribs[-1].width) / 2
    back = [rib._replace(heading=rib.heading + 180) for rib in ribs[::-1]]
    return through([*_right_side(ribs), *_right_side(back)], softest)


def bent(points: Sequence[complex], width: float) -> Path:
    """A stroke of straight parts, mitred where they meet."""

    def right_side(line: Sequence[complex]) -> list[complex]:
        normals = [-1j * unit(end - start) for start, end in pairwise(line)]
        both = zip(line, [normals[0], *normals], [*normals, normals[-1]], strict=True)
        return [at + width / (a + b).conjugate() for at, a, b in both]

    return through([*right_side(points), *right_side(points[::-1])], 0.8 * width)


def _right_side(ribs: Sequence[Rib]) -> list[Node]:
    def flare(a: Rib, b: Rib) -> float:
        """The angle by which the side leaves the centre line at an end, as the stroke widens."""
        return math.degrees(math.atan((b.width - a.width) / abs(b.at - a.at))) * 0.8

    nodes = [smooth(r.at - 0.5j * r.width * towards(r.heading), r.heading) for r in ribs]
    nodes[0] = Node(nodes[0].at, leaves=ribs[0].heading - flare(*ribs[:2]))
    nodes[-1] = Node(nodes[-1].at, arrives=ribs[-1].heading - flare(*ribs[-2:]))
    return nodes


def _side(start: Node, end: Node) -> Segment:
    """Hobby's spline, as in METAFONT: the handles that give the most even curve."""
    if start.leaves is None or end.arrives is None:
        return start.at, end.at
    chord, leaving, arriving = end.at - start.at, towards(start.leaves), towards(end.arrives)
    theta, phi = cmath.phase(leaving / chord), cmath.phase(chord / arriving)
    first, second = (abs(chord) * _velocity(*each) for each in ((theta, phi), (phi, theta)))
    return start.at, start.at + first * leaving, end.at - second * arriving, end.at


def _velocity(theta: float, phi: float) -> float:
    (sin_t, sin_p), (cos_t, cos_p) = (map(f, (theta, phi)) for f in (math.sin, math.cos))
    bulge = 2 + 2**0.5 * (sin_t - sin_p / 16) * (sin_p - sin_t / 16) * (cos_t - cos_p)
    return bulge / (3 + 1.5 * (5**0.5 - 1) * cos_t + 1.5 * (3 - 5**0.5) * cos_p)


def softened(masters: Sequence[Path], roundness: Sequence[float]) -> list[Path]:
    """One contour in each master, with its outward corners rounded. They keep the same points."""
    first = masters[0]
    if not first.softest:
        return list(masters)
    corners = [
        _turn(first.segments[n - 1], each) > _CORNER for n, each in enumerate(first.segments)
    ]
    rounded = [_rounded(*each, corners) for each in zip(masters, roundness, strict=True)]
    sides = [side for side in zip(*rounded, strict=True) if max(map(_length, side)) >= _SHORTEST]
    return [Path(each) for each in zip(*sides, strict=True)]


def _rounded(path: Path, roundness: float, corners: Sequence[bool]) -> list[Segment]:
    """`corners` says whether each side starts at one."""
    sides, lengths = path.segments, list(map(_length, path.segments))
    cuts = [
        max(roundness, 0.15) * min(path.softest, lengths[n - 1] / 2, lengths[n] / 2) * corner
        for n, corner in enumerate(corners)
    ]
    kept = [
        _part(side, start / length, 1 - end / length + 1e-6)
        for side, length, start, end in zip(sides, lengths, cuts, [*cuts[1:], cuts[0]], strict=True)
    ]
    found = []
    for n, side in enumerate(kept):
        if corners[n]:
            before = kept[n - 1]
            leaves, arrives = _heading(*before[-2:]), _heading(*side[:2])
            found.append(_side(Node(before[-1], leaves=leaves), Node(side[0], arrives)))
        found.append(side)
    return found


def _part(side: Segment, start: float, end: float) -> Segment:
    if len(side) == 2:
        return tuple(side[0] + t * (side[1] - side[0]) for t in (start, end))
    return list(splitCubicAtTC(*side, start, end))[1]


def _length(side: Segment) -> float:
    return abs(side[1] - side[0]) if len(side) == 2 else calcCubicArcLengthC(*side)


def _turn(before: Segment, after: Segment) -> float:
    return cmath.phase((after[1] - after[0]) / (before[-1] - before[-2]))


def _heading(start: complex, end: complex) -> float:
    return math.degrees(cmath.phase(end - start))


def as_outline(paths: Sequence[Path]) -> Outline:
    rings = [[(p, n) for side in path.segments for n, p in enumerate(side[:-1])] for path in paths]
    points = np.array([(p.real, p.imag) for ring in rings for p, _ in ring], np.float32)
    tags = np.array([CUBIC if n else ON_CURVE for ring in rings for _, n in ring], np.uint8)
    return Outline(points, tags, np.cumsum(list(map(len, rings))) - 1)

"""Whether two outlines are one, whatever an editor did to the order of their points."""

from collections.abc import Iterator
from dataclasses import dataclass

import pathops
from fontTools.misc.bezierTools import segmentPointAtT
from fontTools.pens.areaPen import AreaPen
from fontTools.pens.recordingPen import RecordingPen

from glyphfill.state import drawing
from glyphfill.state.written import Ring
from glyphfill.v1 import glyphfill_pb2 as pb

EXACT_UNITS = 0.011  # editors keep two or three decimals
ROUNDED_UNITS = 0.511  # and round to whole units after scaling
_DOT = 3  # nodes
_PROBES = (0.5, 0.3, 0.7, 0.15, 0.85)

_Points = list[tuple[float, float, float]]


@dataclass(frozen=True)
class Move:
    """A change that can be made to every glyph of a font alike."""

    scale: float = 1
    dx: float = 0
    dy: float = 0
    widening: float = 0

    @property
    def tolerance(self) -> float:
        return EXACT_UNITS if self.scale == 1 else ROUNDED_UNITS

    def point(self, x: float, y: float) -> drawing.Point:
        return x * self.scale + self.dx, y * self.scale + self.dy

    def undone(self, outline: pb.Drawing) -> pb.Drawing:
        """Scaled points go back to whole units, which is exact if the scale is above 1."""

        def back(value: float, shift: float) -> float:
            return value - shift if self.scale == 1 else round((value - shift) / self.scale)

        before = pb.Drawing(advance=back(outline.advance, self.widening))
        for contour in outline.contours:
            shifts = [self.dx, self.dy] * len(contour.types)
            coordinates = map(back, contour.coordinates, shifts)
            before.contours.add(coordinates=coordinates, types=contour.types)
        return before


def same_outline(then: list[Ring], now: list[Ring], move: Move) -> bool:
    """The contours may come in any order, start anywhere, and all be reversed together."""
    if len(then) != len(now):
        return False
    if then == now and move.scale == 1 and not (move.dx or move.dy):
        return True
    moved = [[(*move.point(x, y), handle) for x, y, handle in _points(ring)] for ring in then]
    found = list(map(_points, now))
    if _same_rings(moved, found, move.tolerance):
        return True
    # FontForge rounds the length of each handle, and not its place.
    return move.scale != 1 and _same_rings(
        list(map(_with_relative_handles, moved)),
        list(map(_with_relative_handles, found)),
        move.tolerance,
    )


def _with_relative_handles(ring: _Points) -> _Points:
    relative = []
    for index, (x, y, handle) in enumerate(ring):
        before, after = ring[index - 1], ring[(index + 1) % len(ring)]
        node = after if before[2] else before
        relative.append((x - node[0], y - node[1], handle) if handle else (x, y, handle))
    return relative


def _same_rings(expected: list[_Points], found: list[_Points], tolerance: float) -> bool:
    return any(_pair_off([ring[::way] for ring in expected], found, tolerance) for way in (1, -1))


def _points(ring: Ring) -> _Points:
    return list(zip(ring[0::3], ring[1::3], ring[2::3], strict=True))


def _pair_off(expected: list[_Points], found: list[_Points], tolerance: float) -> bool:
    left = list(found)
    for ring in expected:
        partner = next((each for each in left if _same_ring(ring, each, tolerance)), None)
        if partner is None:
            return False
        left.remove(partner)
    return True


def _same_ring(first: _Points, second: _Points, tolerance: float) -> bool:
    def near(a: tuple[float, ...], b: tuple[float, ...]) -> bool:
        return abs(a[0] - b[0]) <= tolerance and abs(a[1] - b[1]) <= tolerance and a[2] == b[2]

    return len(first) == len(second) and any(
        near(first[0], point) and all(map(near, first, second[start:] + second[:start]))
        for start, point in enumerate(second)
    )


def is_wound_as_written(outline: pb.Drawing) -> bool:
    """For records that hold only a hash, which is blind to direction.

    A fill runs outer contours one way, and counters the other. So a counter must lie in the ink of
    the other contours, and an outer contour must reach out of it.
    """
    paths, areas, probes = [], [], []
    for contour in outline.contours:
        drawing.draw(pb.Drawing(contours=[contour]), pen := RecordingPen())
        pen.replay((path := pathops.Path()).getPen())
        paths.append(path)
        pen.replay(area := AreaPen())
        areas.append(area.value)
        probes.append(pen.value)
    outward = max(areas, key=abs, default=0)
    signs = [1 if area * outward >= 0 else -1 for area in areas]
    for number, verbs in enumerate(probes):
        # Release 0.1 turned some dots inside out, so the direction of a dot tells nothing.
        if sum(kind != pb.POINT_TYPE_HANDLE for kind in outline.contours[number].types) <= _DOT:
            continue
        others = [(signs[n], path) for n, path in enumerate(paths) if n != number]
        in_ink = (
            sum(sign for sign, path in others if path.contains(probe)) > 0
            for probe in _along(verbs)
        )
        if all(in_ink) != (signs[number] < 0):
            return False
    return True


def _along(verbs: list[tuple[str, tuple[drawing.Point, ...]]]) -> Iterator[drawing.Point]:
    """Points on each segment. A bar's corners and middle may all lie inside stems."""
    segments = [points for _, points in verbs if points]
    ends = [points[-1] for points in segments]
    starts = [ends[-1], *ends[:-1]]
    whole = [(start, *rest) for start, rest in zip(starts, segments, strict=True)]
    return (segmentPointAtT(segment, t) for t in _PROBES for segment in whole)

"""Between glyphs and the contract's drawings."""

import hashlib
from array import array
from itertools import chain
from typing import Any
from zlib import crc32

from fontTools.pens.basePen import BasePen, MissingComponentError
from fontTools.qu2cu import quadratic_to_curves

from glyphfill.contract import limits
from glyphfill.v1 import glyphfill_pb2 as pb

VERTICAL_ORIGIN = "public.verticalOrigin"
BASES = "org.glyphfill.bases"  # of a glyph that its host has flattened for us; never stored
_TIDY_UNITS = 0.8
_DEEPEST = 32  # components within components

Point = tuple[float, float]


class _CubicPen(BasePen):
    """Collects closed contours as cubics, with components taken apart."""

    skipMissingComponents = False

    def __init__(self, name: str, layer: Any, tidy: bool) -> None:
        super().__init__(layer)
        self.reverseFlipped = True
        self.name, self.tidy, self.count, self.depth = name, tidy, 0, 0
        self.contours: list[pb.Contour] = []
        self.points: list[Point] = []
        self.types: list[pb.PointType.ValueType] = []

    def addComponent(self, base: str, transformation: Any) -> None:
        if base not in self.glyphSet or self.depth > _DEEPEST:
            raise MissingComponentError(base)
        before = len(self.contours)
        self.depth += 1
        super().addComponent(base, transformation)
        self.depth -= 1
        if len(self.contours) == before:
            raise MissingComponentError(base)

    def qCurveTo(self, *points: Point | None) -> None:
        if not self.tidy or points[-1] is None or len(points) < 3:
            super().qCurveTo(*points)
            return
        spline = [self.points[-1], *points]
        for _, *curve in quadratic_to_curves([spline], _TIDY_UNITS, all_cubic=True):
            self.curveTo(*curve)

    def _moveTo(self, point: Point) -> None:
        self.points, self.types = [point], [pb.POINT_TYPE_CORNER]

    def _lineTo(self, point: Point) -> None:
        self.points.append(point)
        self.types.append(pb.POINT_TYPE_CORNER)

    def _curveToOne(self, first: Point, second: Point, end: Point) -> None:
        self.points += first, second, end
        self.types += pb.POINT_TYPE_HANDLE, pb.POINT_TYPE_HANDLE, pb.POINT_TYPE_CORNER

    def _closePath(self) -> None:
        if len(self.points) > 1 and self.points[-1] == self.points[0]:
            del self.points[-1], self.types[-1]
        self.count += len(self.points)
        limits.check_glyph(self.name, self.count)
        coordinates = [value for point in self.points for value in point]
        self.contours.append(pb.Contour(coordinates=coordinates, types=self.types))


def read(glyph: Any, layer: Any, tidy: bool = False) -> pb.Drawing | None:
    """A glyph's closed contours. None if it is unfinished: a component's base is not drawn.

    `tidy` gives a quadratic spline as few cubics as will do, which may differ between masters.
    """
    pen = _CubicPen(glyph.name, layer, tidy)
    try:
        glyph.draw(pen)
    except MissingComponentError:
        return None
    return pb.Drawing(
        contours=pen.contours,
        advance=glyph.width,
        vertical_advance=glyph.height,
        vertical_origin=glyph.lib.get(VERTICAL_ORIGIN),
        anchors=[pb.Anchor(name=a.name, x=a.x, y=a.y) for a in glyph.anchors if a.name],
    )


def bases(glyph: Any) -> list[str]:
    return [*(each.baseGlyph for each in glyph.components), *glyph.lib.get(BASES, ())]


def is_plain(glyph: Any) -> bool:
    """Whether `read` gives the glyph point for point."""
    kinds = {point.type for contour in glyph for point in contour.points}
    return not glyph.components and not kinds & {"move", "qcurve"}


def structure(drawing: pb.Drawing) -> int:
    """A hash of the kinds of points. It is never stored."""
    return hash(tuple(tuple(each.types) for each in drawing.contours))


def write(drawing: pb.Drawing, glyph: Any) -> None:
    """Add the outline to an empty glyph, and set its metrics."""
    pen = glyph.getPointPen()
    for contour in drawing.contours:
        pen.beginPath()
        for index, (x, y) in enumerate(_points(contour)):
            kind, curved = contour.types[index], contour.types[index - 1] == pb.POINT_TYPE_HANDLE
            segment = None if kind == pb.POINT_TYPE_HANDLE else "curve" if curved else "line"
            pen.addPoint((round(x), round(y)), segment, kind == pb.POINT_TYPE_SMOOTH)
        pen.endPath()
    glyph.width = _plain(drawing.advance)
    if drawing.vertical_advance:
        glyph.height = _plain(drawing.vertical_advance)
    if drawing.HasField("vertical_origin"):
        glyph.lib[VERTICAL_ORIGIN] = _plain(drawing.vertical_origin)


def draw(outline: pb.Drawing, pen: Any) -> None:
    """With a segment pen."""
    for contour in outline.contours:
        points = _points(contour)
        pen.moveTo(points[0])
        handles = []
        for point, kind in zip(points[1:], contour.types[1:], strict=True):
            if kind == pb.POINT_TYPE_HANDLE:
                handles.append(point)
            else:
                (pen.curveTo if handles else pen.lineTo)(*handles, point)
                handles = []
        if handles:
            pen.curveTo(*handles, points[0])
        pen.closePath()


def _plain(number: float) -> float:
    return int(number) if number.is_integer() else number


def _points(contour: pb.Contour) -> list[Point]:
    return list(zip(contour.coordinates[::2], contour.coordinates[1::2], strict=True))


def points_in(drawing: pb.Drawing) -> list[Point]:
    return [point for contour in drawing.contours for point in _points(contour)]


def count_points(drawing: pb.Drawing) -> int:
    return sum(len(contour.types) for contour in drawing.contours)


def checksums(drawing: pb.Drawing) -> str:
    """Of each contour's points, in any order. Ledgers store them."""
    rings = (array("f", chain(*sorted(_points(contour)))) for contour in drawing.contours)
    return " ".join(f"{crc32(ring) & 0xFFFFFF:06x}" for ring in rings)


def fingerprint(drawing: pb.Drawing) -> str:
    """A hash of outline and advance that ignores winding, start points and contour order.

    Fonts store it, so it must never change within a provenance format.
    """
    rings = []
    for contour in drawing.contours:
        ring = [
            (round(x * 100), round(y * 100), kind == pb.POINT_TYPE_HANDLE)
            for (x, y), kind in zip(_points(contour), contour.types, strict=True)
        ]
        least = min(ring)
        ways = (ring, ring[::-1])
        rings.append(min(w[i:] + w[:i] for w in ways for i, p in enumerate(w) if p == least))
    text = repr((round(drawing.advance * 100), sorted(rings)))
    return hashlib.sha256(text.encode()).hexdigest()[:20]

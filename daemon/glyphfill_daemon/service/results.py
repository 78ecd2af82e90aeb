"""The events of a fill."""

from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.engine import DOUBTFUL_BELOW, Drawn, Glyph
from glyphfill_daemon.outlines.grid import Point
from glyphfill_daemon.outlines.metrics import Metrics


def skip(char: str, reason: str) -> pb.FillEvent:
    return pb.FillEvent(skip=pb.Skip(code_point=ord(char), reason=reason))


def progress(stage: pb.Progress.Stage.ValueType, done: int, total: int) -> pb.FillEvent:
    return pb.FillEvent(progress=pb.Progress(stage=stage, done=done, total=total))


def result(glyph: Glyph, metrics: list[Metrics]) -> pb.FillEvent:
    if not any(drawn.contours for drawn in glyph.masters.values()):
        return skip(glyph.char, "nothing usable came of these references")
    return pb.FillEvent(
        glyph=pb.Glyph(
            code_point=ord(glyph.char),
            drawings=[_drawing(glyph.masters.get(n), each) for n, each in enumerate(metrics)],
            confidence=glyph.confidence,
            doubtful=glyph.confidence < DOUBTFUL_BELOW,
            references=map(ord, glyph.references),
            sources=map(ord, glyph.sources),
            fault="" if glyph.fault is None else glyph.fault.name.lower(),
        )
    )


def _drawing(drawn: Drawn | None, metrics: Metrics) -> pb.Drawing:
    if drawn is None:
        return pb.Drawing()
    drawing = metrics.around([_contour(points) for points in drawn.contours])
    drawing.anchors.extend(pb.Anchor(name=n, x=at[0], y=at[1]) for n, at in drawn.anchors.items())
    return drawing


def _contour(points: list[Point]) -> pb.Contour:
    on_curve = (pb.POINT_TYPE_CORNER, pb.POINT_TYPE_SMOOTH)
    return pb.Contour(
        coordinates=[value for point in points for value in (point.x, point.y)],
        types=[on_curve[p.smooth] if p.on_curve else pb.POINT_TYPE_HANDLE for p in points],
    )

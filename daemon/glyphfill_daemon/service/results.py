"""The events of a fill."""

import time

from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.outlines.glyph import DOUBTFUL_BELOW, Drawn, Glyph
from glyphfill_daemon.outlines.grid import Point
from glyphfill_daemon.outlines.metrics import Metrics


def skip(char: str, reason: str) -> pb.FillEvent:
    return pb.FillEvent(skip=pb.Skip(code_point=ord(char), reason=reason))


def progress(stage: pb.Progress.Stage.ValueType, done: int, total: int) -> pb.FillEvent:
    return pb.FillEvent(progress=pb.Progress(stage=stage, done=done, total=total))


def learning(began: float, deadline: float) -> pb.FillEvent:
    total = max(round(deadline - began), 1)
    return progress(pb.Progress.STAGE_LEARNING, min(round(time.monotonic() - began), total), total)


def result(glyph: Glyph, metrics: list[Metrics], seed: int = 0) -> pb.FillEvent:
    if not any(drawn.contours for drawn in glyph.masters.values()):
        return skip(glyph.char, "nothing usable came of these references")
    made = score_of(glyph, metrics)
    made.drawings.extend(_drawing(glyph.masters.get(n), each) for n, each in enumerate(metrics))
    made.seed = seed + glyph.rank
    for source, name, contours in glyph.origins:
        made.pieces.add(source=ord(source), component=_code_point(name), contours=contours)
    return pb.FillEvent(glyph=made)


def score_of(glyph: Glyph, metrics: list[Metrics]) -> pb.Glyph:
    """All but its drawings."""
    return pb.Glyph(
        code_point=ord(glyph.char),
        confidence=glyph.confidence,
        doubtful=glyph.confidence < DOUBTFUL_BELOW,
        references=map(ord, glyph.references),
        sources=map(ord, glyph.sources),
        fault=glyph.fault,
        faults=[
            pb.FaultAt(kind=kind, x=x + metrics[n].shift, y=y, master=n)
            for kind, x, y, n in glyph.faults
        ],
    )


def _code_point(component: str) -> int:
    return ord(component) if len(component) == 1 else 0


def _drawing(drawn: Drawn | None, metrics: Metrics) -> pb.Drawing:
    if drawn is None:
        return pb.Drawing()
    contours = [contour(points, metrics.shift) for points in drawn.contours]
    right = max(max(each.coordinates[::2]) for each in contours)
    drawing = pb.Drawing(
        contours=contours,
        advance=metrics.advance_for(right) if drawn.advance is None else drawn.advance,
        vertical_advance=metrics.vertical_advance,
        vertical_origin=metrics.vertical_origin,
    )
    for name, (x, y) in drawn.anchors.items():
        drawing.anchors.add(name=name, x=x + metrics.shift, y=y)
    return drawing


def contour(points: list[Point], shift: int = 0) -> pb.Contour:
    on_curve = (pb.POINT_TYPE_CORNER, pb.POINT_TYPE_SMOOTH)
    return pb.Contour(
        coordinates=[value for point in points for value in (point.x + shift, point.y)],
        types=[on_curve[p.smooth] if p.on_curve else pb.POINT_TYPE_HANDLE for p in points],
    )

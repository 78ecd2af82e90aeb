"""Hide some of a designer's glyphs, fill them, and compare. Nothing is written to the font."""

from contextlib import closing
from dataclasses import astuple
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np
from fontTools.misc.transform import Transform
from fontTools.pens.freetypePen import FreeTypePen

from glyphfill.contract.errors import InputError
from glyphfill.fonts.opening import Source
from glyphfill.fonts.outputs import Output
from glyphfill.jobs import client
from glyphfill.jobs.job import OnProgress, progress_of, references_of
from glyphfill.jobs.report import Evaluation, Score
from glyphfill.jobs.request import Request
from glyphfill.state import drawing
from glyphfill.v1 import glyphfill_pb2 as pb

_CANVAS_PX, _SCORED_PX, _SHOWN_PX, _ACROSS = 256, 64, 128, 10
_FACE = 0.73  # of the canvas: what a usual glyph spans, when its em spans the papers' 0.8


def evaluate(
    source: Source,
    request: Request,
    hide: int,
    keep: int | None,
    sheet: Path | None,
    progress: OnProgress,
    force: bool = False,
) -> Evaluation:
    """Of a family, the default master is scored."""
    if sheet and sheet.suffix.lower() != ".png":
        raise InputError(f"The output must be a .png, not {sheet}.")
    target = Output(sheet, force, source.place.is_private()) if sheet else None
    if target:
        target.check()
    (family := source.families[0]).look()
    family.check_masters(font := family.survey())
    whole = [char for char, each in font.references.items() if all(d.contours for d in each)]
    chars = Random(0).sample(sorted(whole), len(whole))
    hidden = {char: font.references[char][0] for char in chars[: min(hide, len(chars) // 2)]}
    font.references = {char: font.references[char] for char in chars[len(hidden) :][:keep]}
    # A learned model has seen the hidden glyphs.
    job = request.job(code_points=map(ord, hidden), unlearned=True)
    made, region = {}, ""
    with client.connect() as daemon, closing(daemon.fill(job, references_of(font))) as events:
        for event in events:
            region = event.started.region or region
            if event.HasField("glyph"):
                made[chr(event.glyph.code_point)] = event.glyph
            elif progress and event.HasField("progress"):
                progress(progress_of(event.progress))
    if not made:
        raise InputError("Too few glyphs are drawn to hide any and fill them. Draw some more.")

    frame = _frame(list(hidden.values()))
    images = {c: [_render(d, frame) for d in (made[c].drawings[0], hidden[c])] for c in made}
    scores = {char: _score(made[char], hidden[char], *images[char]) for char in made}
    scores = dict(sorted(scores.items(), key=lambda item: -item[1].rmse))
    if target:
        target.write(_sheet([images[char] for char in scores]))
    mean = np.mean(list(map(astuple, scores.values())), axis=0).round(3).tolist()
    return Evaluation(region, len(font.references), Score(*mean), scores)


def _frame(outlines: list[pb.Drawing]) -> Transform:
    points = [np.array(drawing.points_in(each)) for each in outlines]
    low, high = np.median([[each.min(0), each.max(0)] for each in points], axis=0)
    scale = _FACE * _CANVAS_PX / max(*(high - low), 1)
    return Transform(scale, 0, 0, scale, *(_CANVAS_PX / 2 - scale * (low + high) / 2))


def _render(outline: pb.Drawing, frame: Transform) -> Any:
    drawing.draw(outline, pen := FreeTypePen(None))
    return pen.array(_CANVAS_PX, _CANVAS_PX, frame)


def _shrunk(image: Any, size: int) -> Any:
    return cv2.resize(image, (size, size), interpolation=cv2.INTER_AREA)


def _score(glyph: pb.Glyph, true: pb.Drawing, ours: Any, theirs: Any) -> Score:
    a, b = _shrunk(ours, _SCORED_PX), _shrunk(theirs, _SCORED_PX)
    figures = (
        np.sqrt(np.mean((a - b) ** 2)),
        _ssim(a, b),
        np.minimum(ours, theirs).sum() / max(np.maximum(ours, theirs).sum(), 1),
        drawing.count_points(glyph.drawings[0]) / drawing.count_points(true),
        glyph.doubtful,
    )
    return Score(*(round(float(each), 3) for each in figures))


def _ssim(a: Any, b: Any) -> float:
    """Wang and others (2004), over 7 px squares."""
    ma, mb, aa, bb, ab = (cv2.blur(x, (7, 7))[3:-3, 3:-3] for x in (a, b, a * a, b * b, a * b))
    light = (2 * ma * mb + 0.01**2) / (ma * ma + mb * mb + 0.01**2)
    shape = (2 * (ab - ma * mb) + 0.03**2) / (aa - ma * ma + bb - mb * mb + 0.03**2)
    return float(np.mean(light * shape))


def _sheet(pairs: list[list[Any]]) -> bytes:
    """Each generated glyph in black, above the designer's in grey."""
    cells = [np.vstack([_shrunk(a, _SHOWN_PX), 0.5 * _shrunk(b, _SHOWN_PX)]) for a, b in pairs]
    cells += [0 * cells[0]] * (-len(cells) % _ACROSS)
    ink = np.block([cells[start : start + _ACROSS] for start in range(0, len(cells), _ACROSS)])
    return cv2.imencode(".png", (255 - 255 * ink).astype(np.uint8))[1].tobytes()

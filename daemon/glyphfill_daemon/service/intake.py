"""Check a fill request as it arrives, and hold it in the daemon's own types."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from glyphfill import limits
from glyphfill.charsets import Region, Script, region_named, script_of
from glyphfill.errors import InputError
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.outlines.metrics import Spacing
from glyphfill_daemon.structure import content
from glyphfill_daemon.structure.raster import CUBIC, ON_CURVE, Outline, area

_CONTOUR = re.compile("(p(hh)?)+")  # points, each with or without a pair of handles after it


@dataclass
class References:
    """Those of one script."""

    outlines: dict[str, Outline] = field(default_factory=dict)
    spacings: list[Spacing] = field(default_factory=list)

    def digest(self, chars: list[str]) -> bytes:
        found = hashlib.sha256()
        for char in chars:
            shape = self.outlines[char]
            found.update(
                b"".join([char.encode(), shape.points.data, shape.tags.data, shape.ends.data])
            )
        return found.digest()


@dataclass(frozen=True)
class Order:
    job: pb.Job
    wanted: list[str]
    region: Region | None
    references: dict[Script, References]


def receive(requests: Iterator[pb.FillRequest]) -> Order:
    first = next(requests, None)
    if first is None or not first.HasField("job"):
        raise InputError("The first message of a fill must be its job.")
    job = first.job
    limits.check_characters(len(job.code_points))
    limits.check(job.steps, limits.STEPS, "steps", "Ask for fewer.")
    wanted = list(dict.fromkeys(map(_char, job.code_points)))
    region = region_named(job.region) if job.region else None

    references: dict[Script, References] = defaultdict(References)
    points = 0
    for count, request in enumerate(requests, 1):
        if len(request.reference.drawings) != 1:
            raise InputError("After the job, send references with one drawing each.")
        char, drawing = _char(request.reference.code_point), request.reference.drawings[0]
        shape = _outline(drawing, f"U+{ord(char):04X}")
        points += len(shape.tags)
        limits.check_font(count, points)
        # A reference is of use only where the content font says which strokes it has.
        script = script_of(char)
        if script and content.glyph_id(char, Region.SC) and _has_ink(shape):
            references[script].outlines[char] = shape
            references[script].spacings.append(Spacing.of(drawing))
    if not references:
        raise InputError(
            "None of the font's Han or Hangul glyphs can serve as a reference: they enclose no "
            "ink, or are too rare for the content font. Draw a few common characters."
        )
    return Order(job, wanted, region, dict(references))


def _char(code: int) -> str:
    if code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        raise InputError(f"U+{code:04X} is not a Unicode character. Correct that code point.")
    return chr(code)


def _outline(drawing: pb.Drawing, name: str) -> Outline:
    sizes = [len(contour.types) for contour in drawing.contours]
    limits.check_glyph(name, sum(sizes))
    points = np.array([v for contour in drawing.contours for v in contour.coordinates], np.float32)
    handles = [kind == pb.POINT_TYPE_HANDLE for c in drawing.contours for kind in c.types]
    metrics = [drawing.advance, drawing.vertical_advance, drawing.vertical_origin]
    if not np.all(np.abs(np.append(points, metrics)) <= limits.COORDINATE):
        raise InputError(
            f"The glyph for {name} has a coordinate or width that is not a number, or is beyond "
            f"{limits.COORDINATE:,}. Correct it in your editor."
        )
    for contour in drawing.contours:
        kinds = "".join("h" if kind == pb.POINT_TYPE_HANDLE else "p" for kind in contour.types)
        if len(contour.coordinates) != 2 * len(kinds) or not _CONTOUR.fullmatch(kinds):
            raise InputError(f"A contour of {name} is not made of lines and cubic curves.")
    tags = np.where(handles, CUBIC, ON_CURVE).astype(np.uint8)
    return Outline(points.reshape(-1, 2), tags, np.cumsum(sizes, dtype=int) - 1)


def _has_ink(shape: Outline) -> bool:
    rings = np.split(shape.points.astype(float), shape.ends[:-1] + 1)
    return any(len(ring) > 2 and abs(area(ring)) > 1 for ring in rings)

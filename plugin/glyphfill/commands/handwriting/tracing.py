"""From ink to a glyph's drawing."""

import unicodedata
from collections.abc import Sequence

import contourpy
import numpy as np
from scipy.ndimage import map_coordinates
from scipy.special import ndtr

from glyphfill.commands.handwriting.corners import corners_of, meeting, sides_of
from glyphfill.commands.handwriting.evening import Body, Place
from glyphfill.commands.handwriting.fitting import fitted_ring, fitted_side
from glyphfill.commands.handwriting.ink import Ink, smooth
from glyphfill.commands.handwriting.restoring import EDGE_PX, FINE
from glyphfill.commands.handwriting.steadying import steadied_ring, steadied_sides, stiffness_for
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.geometry.arrays import ComplexPoints, Values
from glyphfill_daemon.geometry.cubic import Segment
from glyphfill_daemon.geometry.raster import area, resample
from glyphfill_daemon.outlines.grid import to_grid
from glyphfill_daemon.service.results import contour

_SHAVED_PX = 0.15  # restored pixels: ink that the restorer doubts is more often a blot
_SPECK_PX = 12  # in area
_WIDE = "“”‘’…—·"  # CJK text sets these as wide as an ideograph
_BEARING = 0.05  # of the em, beside a Latin letter
_MARK_X = -0.25  # of the em: the middle of a mark that has no advance


def drawing_of(char: str, ink: Ink, place: Place, body: Body, by_pen: bool) -> pb.Drawing:
    size = np.ptp(ink.box, axis=0) * place.units_per_px
    units_per_px = body.units_per_px
    (x, y), advance, kind = place.middle, body.advance, unicodedata.category(char)
    if kind == "Mn":
        x, advance = _MARK_X * body.em, 0
    elif unicodedata.east_asian_width(char) not in "WF" and char not in _WIDE:
        advance = round(size[0] + 2 * _BEARING * body.em)
        x, y = advance / 2, place.bottom + size[1] / 2 if kind[0] in "LN" else y
    rings, chances = _edges(ink, place.units_per_px / units_per_px, place.bolder)
    contours = []
    for ring, segments in zip(rings, fitted(rings, chances, by_pen), strict=True):
        placed = [tuple(complex(x, y) + units_per_px * p for p in each) for each in segments]
        # A few pixels of ink can collapse, or turn inside out, on a coarse grid.
        points, traced = to_grid(placed, units_per_px), np.c_[ring.real, ring.imag]
        if points and area(np.array(points)[:, :2]) / area(traced) > 0.5 * units_per_px**2:
            contours.append(points)
    return pb.Drawing(contours=map(contour, contours), advance=advance)


def fitted(
    rings: Sequence[ComplexPoints], chances: Sequence[Values], by_pen: bool
) -> list[list[Segment]]:
    """The edges of one glyph as contours. Each point has a chance of being a corner."""
    if not rings:
        return []
    cut = list(map(sides_of, rings, corners_of(rings, chances, by_pen)))
    stiffness = stiffness_for(rings)
    steady = iter(steadied_sides([side for sides in cut for side in sides], stiffness))
    return [
        [each for side in meeting([next(steady) for _ in sides]) for each in fitted_side(side)]
        or fitted_ring(steadied_ring(ring, stiffness))
        for ring, sides in zip(rings, cut, strict=True)
    ]


def _edges(ink: Ink, scale: float, bolder: float) -> tuple[list[ComplexPoints], list[Values]]:
    """In pixels of a model, from the middle of the ink. With the chances of corners."""
    grow_px = bolder * ink.width_px * FINE / 2 - _SHAVED_PX
    # Across a blurred edge, each grey lies at a known distance.
    blur_px = max(1.2 * abs(grow_px), 0.3)
    image, level = smooth(ink.fine, blur_px), ndtr(-grow_px / np.hypot(blur_px, EDGE_PX))
    lines = contourpy.contour_generator(z=np.pad(image, 1), line_type="Separate").lines(level)
    found = [(np.asarray(line)[:-1] - 0.5) / FINE for line in lines]
    large = (each for each in found if abs(area(each)) * scale**2 > _SPECK_PX)
    rings, spots = [resample(each, 1 / scale, at_least=12) for each in large], ink.corners
    chances = [map_coordinates(spots, (ring - 0.5).T[::-1], order=1) for ring in rings]
    middle = ink.box.mean(0) - ink.corner
    return [(ring - middle) @ (scale, scale * 1j) for ring in rings], chances

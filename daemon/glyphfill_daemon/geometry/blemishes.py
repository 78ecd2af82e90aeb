"""What shows at a designer's working size where contours overlap: nicks, seams and pinholes."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyclipper
from scipy.ndimage import maximum_filter1d
from scipy.spatial import KDTree

from glyphfill_daemon.geometry.arrays import Points
from glyphfill_daemon.geometry.edge import turn, unit
from glyphfill_daemon.geometry.polyline import Polyline
from glyphfill_daemon.geometry.raster import area, resample

STEP_PX = 0.35
SPECK_PX = 9  # in area
NICK_PX, NICK_TURN = 2.6, 0.5  # an edge turns so far one way and back, within this length
SEAM_PX, SEAM_LENGTH_PX = 1.2, 6
_ARM = 3  # steps to each side, over which a turn is measured
_ONE_SPOT_PX = 6
_FINE = 4096  # to a pixel, as Clipper works in whole numbers


def merged(edge: Polyline) -> list[Points]:
    """The edges of the ink, as polygons. Outer ones run counter-clockwise.

    A loop that is wound the other way cuts a hole in any ink that it lies on, as it does on
    screen. By itself it is no ink: it is an open corner, which Glyphs erases.
    """
    lasts = np.flatnonzero(edge.following <= np.arange(len(edge.points)))
    rings = np.split(np.rint(edge.points * _FINE).astype(np.int64), lasts[:-1] + 1)
    ink = pyclipper.SimplifyPolygons([ring.tolist() for ring in rings], pyclipper.PFT_POSITIVE)
    return [np.array(ring) / _FINE for ring in ink]


def blemishes(edges: Sequence[Points]) -> Points:
    """Where they are."""
    found: list[Points] = []
    for spot in _spots(edges):
        if all(np.hypot(*(spot - other)) > _ONE_SPOT_PX for other in found):
            found.append(spot)
    return np.reshape(found, (-1, 2))


def _spots(edges: Sequence[Points]) -> Iterator[Points]:
    points, normals = [], []
    for edge in edges:
        if (size := abs(area(edge))) < SPECK_PX:
            yield from [edge.mean(0)] * (size > 0.02)
            continue
        ring = resample(edge, STEP_PX)
        behind, ahead = ring - np.roll(ring, _ARM, 0), np.roll(ring, -_ARM, 0) - ring
        turns, window = turn(behind, ahead), round(NICK_PX / STEP_PX)
        left, right = (maximum_filter1d(each, window, mode="wrap") for each in (turns, -turns))
        nicked = np.minimum(left, right) > NICK_TURN
        yield from ring[nicked & ~np.roll(nicked, 1)]
        points.append(ring[::_ARM])
        normals.append(unit(ahead + behind)[::_ARM, ::-1] * (1, -1))
    if points:
        yield from _seams(np.concatenate(points), np.concatenate(normals))


def _seams(points: Points, normals: Points) -> Points:
    """Where two edges face each other across a hair of white, for some way."""
    first, second = KDTree(points).query_pairs(1.2 * SEAM_PX, output_type="ndarray").T
    facing = (normals[first] * normals[second]).sum(1) < -0.8
    facing &= ((points[second] - points[first]) * normals[first]).sum(1) > 0
    narrow = points[np.unique(first[facing])]
    around = KDTree(narrow).query_ball_point(narrow, SEAM_LENGTH_PX / 2, return_length=True)
    return narrow[around >= SEAM_LENGTH_PX / (_ARM * STEP_PX) - 1]

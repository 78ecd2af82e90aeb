"""The ways in which a draft may give: each piece as a whole, and each stroke by itself.

A way is a smooth move of one piece or shape, of a size that a designer would think little of. So
the sum of the squares of the amounts is how much a draft was strained. Most ways move only
the bone of a stroke, and carry stems and terminals along at their own size.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from glyphfill_daemon.compose.draft import Piece
from glyphfill_daemon.geometry.arrays import Points, Vectors
from glyphfill_daemon.geometry.loops import span

PIECE_SHIFT_PX, PIECE_STRETCH, PIECE_CROWD = 2.5, 0.04, 0.015
LOOSE = 2.0  # times as free, for a piece that is not a component
SHIFT_PX, DOT_SHIFT_PX, DOT_PX = 0.7, 3.0, 45
SHORTEN = 0.06  # from either end, keeping its angle
STRETCH = 0.03  # from either side, on one axis
SHRINK_DOT = 0.08
THIN = 0.025
FURTHEST_PX = 3.5  # that one unit of a way moves anything
OF_PIECE, OF_SHAPE = 10, 9  # ways


class _Sizes(NamedTuple):
    """Of one unit of each way."""

    piece_shift_px: float
    piece_stretch: float
    piece_crowd: float
    shift_px: float
    dot_shift_px: float
    stretch: float
    shorten: float
    shrink_dot: float
    thin: float
    furthest_px: float


def ways(piece: Piece, of_pieces: float, of_strokes: float, may_thin: bool) -> Vectors:
    """(points, ways, 2): how far one unit of each moves each point of the piece's edge.

    A point has the ways of its piece, and then those of its own shape. The two factors say how many
    times as free as usual the piece is, and its strokes. Weight may give only to make room: a goal
    that is blurred, or from another font, would change it at random.
    """
    edge, elastic = piece.edge, piece.lifted.elastic
    flesh, t = elastic.flesh * piece.stems, edge.t[:, None]
    start, end = (
        flesh.take(n, 0) for n in (edge.segment, elastic.segments.following[edge.segment])
    )
    bone = edge.points - (start + t * (end - start))
    loose = of_pieces * (1 if piece.step.is_component else LOOSE)
    sizes = _Sizes(
        loose * PIECE_SHIFT_PX,
        loose * PIECE_STRETCH,
        loose * PIECE_CROWD,
        of_strokes * SHIFT_PX,
        of_strokes * DOT_SHIFT_PX,
        of_strokes * STRETCH,
        of_strokes * SHORTEN,
        may_thin * of_strokes * SHRINK_DOT,
        may_thin * THIN,
        FURTHEST_PX * max(of_pieces, of_strokes),
    )
    found = np.empty((len(bone), OF_PIECE + OF_SHAPE, 2))
    found[:, :OF_PIECE] = _piece_ways(edge.points, bone, sizes)
    for own in piece.lifted.shape_points:
        found[own, OF_PIECE:] = _shape_ways(edge.points.take(own, 0), bone.take(own, 0), sizes)
    return found


@njit(cache=True, nogil=True)
def _piece_ways(ink: Points, bone: Points, sizes: _Sizes) -> Vectors:
    found = np.zeros((len(bone), OF_PIECE, 2))
    for axis in range(2):
        low, high = span(bone, axis)
        for n in range(len(bone)):
            above, below = bone[n, axis] - low, bone[n, axis] - high
            found[n, axis, axis] = sizes.piece_shift_px
            found[n, 2 + axis, axis] = sizes.piece_stretch * above
            found[n, 4 + axis, axis] = sizes.piece_stretch * below
            found[n, 6 + axis, axis] = sizes.piece_crowd * above * -below * 4 / (high - low + 20)
            found[n, 8 + axis, axis] = sizes.thin * (ink[n, axis] - bone[n, axis])
    return _limited(found, sizes.furthest_px)


@njit(cache=True, nogil=True)
def _shape_ways(ink: Points, bone: Points, sizes: _Sizes) -> Vectors:
    found = np.zeros((len(bone), OF_SHAPE, 2))
    first = _furthest(bone, *_mean(bone))
    last = _furthest(bone, bone[first, 0], bone[first, 1])
    like_dot = 1.0
    for axis in range(2):
        low, high = span(ink, axis)
        like_dot *= np.exp(-(high - low) * (high - low) / (DOT_PX * DOT_PX))
    for axis in range(2):
        (low, high), middle = span(bone, axis), _mean(ink)[axis]
        for n in range(len(bone)):
            at = bone[n, axis]
            found[n, axis, axis] = sizes.shift_px + sizes.dot_shift_px * like_dot
            found[n, 2 + axis, axis] = sizes.stretch * (at - low)
            found[n, 4 + axis, axis] = sizes.stretch * (at - high)
            # These move both axes at once.
            found[n, 6, axis] = sizes.shorten * (at - bone[first, axis])
            found[n, 7, axis] = sizes.shorten * (at - bone[last, axis])
            found[n, 8, axis] = sizes.shrink_dot * like_dot * (ink[n, axis] - middle)
    return _limited(found, sizes.furthest_px)


@njit(cache=True, nogil=True)
def _limited(found: Vectors, furthest_px: float) -> Vectors:
    """A share of a large shape is a long way, and a simple character would change its size."""
    for way in range(found.shape[1]):
        reach = 0.0
        for n in range(len(found)):
            reach = max(reach, max(abs(found[n, way, 0]), abs(found[n, way, 1])))
        for n in range(len(found) if reach > furthest_px else 0):
            for axis in range(2):
                found[n, way, axis] *= furthest_px / reach
    return found


@njit(cache=True, nogil=True)
def _mean(points: Points) -> tuple[float, float]:
    x = y = 0.0
    for n in range(len(points)):
        x, y = x + points[n, 0], y + points[n, 1]
    return x / len(points), y / len(points)


@njit(cache=True, nogil=True)
def _furthest(points: Points, x: float, y: float) -> int:
    found, most = 0, -1.0
    for n in range(len(points)):
        off_x, off_y = points[n, 0] - x, points[n, 1] - y
        square = off_x * off_x + off_y * off_y
        if square > most:
            found, most = n, square
    return found

"""Bend a content glyph's strokes onto the designer's drawing, to learn which ink is which stroke.

Edge points are matched softly, by place and by the way they face, and the match is kept near one
to one so that two strokes cannot settle on the same ink. A Gaussian process then moves the points:
much as a whole, less by component and by stroke, and a little by each side of a stroke. This is
coherent point drift (Myronenko and Song, 2010) with a prior that knows the glyph's structure.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numba import njit
from scipy.linalg import blas, lapack

from glyphfill_daemon.characters import content
from glyphfill_daemon.characters.content import ContentSource
from glyphfill_daemon.characters.elements import Elements, elements
from glyphfill_daemon.characters.parts import tree
from glyphfill_daemon.geometry.arrays import Image, Mask, Matrix, Points, Values, Vectors
from glyphfill_daemon.geometry.raster import CANVAS_PX, edge_points

_SPACING_PX = 9
_MOST_EDGE_POINTS = 2400  # a textured face has far more edge than it has strokes
_COARSE_PX = (24, 18, 18, 14, 14, 11, 9, 7.5, 6.5, 5.5, 5)  # how far a match may reach, by round
_FINE_PX = (4, 3, 2.5)
_FACING = 5.0
_MISS_PX = 8.0
_SLACK = 0.03  # for points that have no partner
_ANY_ORDER = {"reassoc", "contract", "nsz"}  # lets sums be done many terms at a time


@dataclass(frozen=True, eq=False)
class Registration:
    """The content glyph's elements, as they are and as laid on a drawing."""

    plain: Elements
    bent: Elements  # lying on the drawing
    misfit: Values  # per element: 0 where the drawing has just that, 1 where nothing fits


def register(char: str, region: ContentSource, weight: int, image: Image) -> Registration:
    strokes = elements(char, region, weight, _SPACING_PX)
    start, normals, labels = strokes.points, strokes.normals, strokes.labels
    edge, edge_normals = edge_points(image, 3)
    if len(edge) < 3:
        return Registration(strokes, strokes, np.ones(len(strokes)))
    step = -(-len(edge) // _MOST_EDGE_POINTS)
    edge, edge_normals = edge[::step], edge_normals[::step]
    outside = np.clip(start + 2.5 * normals, 0, CANVAS_PX - 1).astype(int)
    seen = content.outline(char, region, weight).render()[outside[:, 1], outside[:, 0]] < 0.5

    prior, reaches = _prior(strokes, seen, char, region), (_COARSE_PX, _FINE_PX)
    pull, squares = drift(start[seen], normals[seen], prior[seen], edge, edge_normals, reaches, 1)
    moved, nearest = start + prior @ pull, squares.argmin(1)
    owners = np.concatenate([labels[seen], labels[seen][nearest]])
    ours, theirs = np.sqrt(squares.min(0)), np.sqrt(squares[np.arange(len(edge)), nearest])
    misses = np.concatenate([ours, theirs - _SPACING_PX / 3]) / _MISS_PX
    totals, counts = (np.bincount(owners, w, len(strokes)) for w in (misses.clip(0, 1) ** 2, None))
    cuts = np.cumsum([len(contour) for contour in strokes.contours])[:-1]
    return Registration(
        strokes,
        Elements(np.split(moved, cuts), strokes.owners),
        totals / np.maximum(counts, 1),
    )


def drift(
    start: Points,
    normals: Vectors,
    prior: Matrix,
    edge: Points,
    edge_normals: Vectors,
    reaches_px: Sequence[Sequence[float]],
    density: float,
) -> tuple[Vectors, Matrix]:
    """The points move by `prior @ pull`. Returns that pull, and the squared gaps (edge, points).

    The reaches are those of a coarse pass and a fine one. In the coarse pass, which has a third of
    the edge, `density` of its points go to each of ours.
    """
    prior, here = prior.astype(np.float32, copy=False), start
    noisy, ours = np.empty_like(prior, order="C"), _as_rows(start, normals)
    for reaches, step in zip(reaches_px, (3, 1), strict=True):
        theirs = _as_rows(edge[::step], edge_normals[::step])
        for reach in reaches:
            affinity = _affinity(ours, theirs, float(reach), _FACING)
            trust, aims = _match(affinity, theirs, 3 * density / step)
            trust += 1e-4
            wanted = (aims + 1e-4 * here) / trust[:, None] - start
            noisy[:] = prior
            noisy.ravel()[:: len(noisy) + 1] += 0.4 * reach**2 / trust
            pull = _solved(noisy, wanted)
            here = start + prior @ pull
            ours[:2] = here.T
    return pull, _squared_gaps(theirs, ours)


def _as_rows(points: Points, normals: Vectors) -> Matrix:
    """(4, points): x and y, and those of the normal."""
    return np.array([*points.T, *normals.T], np.float32)


def _solved(matrix: Matrix, wanted: Vectors) -> Vectors:
    """By Cholesky's method, in place. For only two columns, `trsv` is quicker than `potrs`."""
    # It is symmetric, and LAPACK takes the transpose without a copy.
    upper, _ = lapack.spotrf(matrix.T, overwrite_a=True, clean=False)
    return np.array([blas.strsv(upper, blas.strsv(upper, each, trans=1)) for each in wanted.T]).T


def _squared_gaps(first: Matrix, second: Matrix) -> Matrix:
    """Of every pair. Points that face different ways count as further apart."""
    a, b = first[:2] - CANVAS_PX / 2, second[:2] - CANVAS_PX / 2
    turned = 6 * _FACING
    rows = np.array([*(-2 * a), *(-turned * first[2:]), (a * a).sum(0), np.ones_like(a[0])])
    columns = np.array([*b, *second[2:], np.ones_like(b[0]), (b * b).sum(0) + turned])
    squares: Matrix = rows.T @ columns
    return np.abs(squares, out=squares)


@njit(cache=True, nogil=True, fastmath=_ANY_ORDER)
def _affinity(ours: Matrix, theirs: Matrix, reach: float, facing: float) -> Matrix:
    """For each pair: exp(facing × (cosine - 1) - distance² / (2 reach²)).

    That is the 32nd power of a short series. Unlike `exp`, it is done for many pairs at a time.
    """
    f = np.float32
    found = np.empty((ours.shape[1], theirs.shape[1]), np.float32)
    by_square, by_cosine = f(1 / (64 * reach * reach)), f(facing / 32)
    for i in range(ours.shape[1]):
        x, y, normal_x, normal_y = ours[0, i], ours[1, i], ours[2, i], ours[3, i]
        for j in range(theirs.shape[1]):
            across, up = theirs[0, j] - x, theirs[1, j] - y
            cosine = theirs[2, j] * normal_x + theirs[3, j] * normal_y
            t = by_cosine * (cosine - f(1)) - by_square * (across * across + up * up)
            t = max(t, f(-20 / 32))  # subnormal floats are a hundred times slower
            power = f(1) + t * (f(1) + t * (f(1 / 2) + t * (f(1 / 6) + t * f(1 / 24))))
            for _ in range(5):
                power *= power
            found[i, j] = power
    return found


@njit(cache=True, nogil=True, fastmath=_ANY_ORDER, error_model="numpy")
def _match(affinity: Matrix, goals: Matrix, density: float) -> tuple[Values, Points]:
    """Sinkhorn's scaling of rows and of columns, in turn.

    Returns how much of each point is matched, and the sum of its goals by those shares.
    """
    f, (count, width) = np.float32, affinity.shape
    # The scales of the columns are kept divided by the density.
    scales, totals = np.empty(width, np.float32), np.empty(width, np.float32)
    for j in range(width):
        scales[j], totals[j] = 1 / density, 0
    for _ in range(6):
        for i in range(count):
            matched = f(0)
            for j in range(width):
                matched += affinity[i, j] * scales[j]
            scale = f(1) / (matched + f(_SLACK))
            for j in range(width):
                totals[j] += affinity[i, j] * scale
        for j in range(width):
            scales[j], totals[j] = f(1) / (f(density) * (totals[j] + f(_SLACK))), 0
    trust, aims = np.empty(count, np.float32), np.empty((count, 2), np.float32)
    for i in range(count):
        matched = x = y = f(0)
        for j in range(width):
            share = affinity[i, j] * scales[j]
            matched, x, y = matched + share, x + share * goals[0, j], y + share * goals[1, j]
        scale = f(1) / (matched + f(_SLACK))
        trust[i], aims[i, 0], aims[i, 1] = scale * matched, scale * x, scale * y
    return trust, aims


def _prior(strokes: Elements, seen: Mask, char: str, region: ContentSource) -> Matrix:
    """Covariance of each point's movement with each seen one's, in square pixels."""
    parts = tree(char, region).walk()[1:]
    holds = np.zeros((len(parts), len(strokes)), np.float32)
    for number, part in enumerate(parts):
        holds[number, part.members] = 1
    labels, same = strokes.labels, np.eye(len(strokes), dtype=np.float32)
    shared = 16 * holds.T @ holds + 9 * same
    every, some = (_as_rows(strokes.points[which], strokes.normals[which]) for which in (..., seen))
    near = partial(_affinity, every, some)
    return (
        100 * near(80.0, 0.0)
        + shared.take(labels[seen], 1)[labels] * near(55.0, 0.0)
        + (6 * same).take(labels[seen], 1)[labels] * near(22.0, 2.0)
    )

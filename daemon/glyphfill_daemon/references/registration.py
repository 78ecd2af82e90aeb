"""Bend a content glyph's strokes onto the designer's drawing, to learn which ink is which stroke.

Edge points are matched softly, by place and by the way they face, and the match is kept near one
to one so that two strokes cannot settle on the same ink. A Gaussian process then moves the points:
much as a whole, less by component and by stroke, and a little by each side of a stroke. This is
coherent point drift (Myronenko and Song, 2010) with a prior that knows the glyph's structure.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import get_lapack_funcs

from glyphfill_daemon.characters import content
from glyphfill_daemon.characters.content import ContentSource
from glyphfill_daemon.characters.elements import Elements, elements
from glyphfill_daemon.characters.parts import tree
from glyphfill_daemon.geometry.arrays import Image, Matrix, Points, Values, Vectors
from glyphfill_daemon.geometry.raster import CANVAS_PX, edge_points

_SPACING_PX = 9
_MOST_EDGE_POINTS = 2400  # a textured face has far more edge than it has strokes
_COARSE_PX = (24, 18, 18, 14, 14, 11, 9, 7.5, 6.5, 5.5, 5)  # how far a match may reach, by round
_FINE_PX = (4, 3, 2.5)
_FACING = 5.0
_MISS_PX = 8.0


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

    prior = _prior(strokes, char, region)[:, seen]
    reaches = _COARSE_PX, _FINE_PX
    pull, gaps = drift(start[seen], normals[seen], prior[seen], edge, edge_normals, reaches, 1)
    moved = start + prior @ pull
    owners = np.concatenate([labels[seen], labels[seen][gaps.argmin(0)]])
    misses = np.concatenate([gaps.min(1), gaps.min(0) - _SPACING_PX / 3]) / _MISS_PX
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
    """The points move by `prior @ pull`. Returns that pull, and each one's gap to each of the edge.

    The reaches are those of a coarse pass and a fine one. In the coarse pass, which has a third of
    the edge, `density` of its points go to each of ours.
    """
    here, noisy, solve = (
        start,
        np.empty(prior.shape, prior.dtype),
        get_lapack_funcs("posv", [prior]),
    )
    for reaches, step in zip(reaches_px, (3, 1), strict=True):
        goals = edge[::step]
        theirs = _as_columns(goals, edge_normals[::step])
        for reach in reaches:
            exponent = _as_rows(here, normals, reach) @ theirs
            trust, aims = _match(exponent, goals, 3 * density / step)
            trust += 1e-4
            wanted = (aims + 1e-4 * here) / trust[:, None] - start
            noisy[:] = prior
            noisy.ravel()[:: len(noisy) + 1] += 0.4 * reach**2 / trust
            # It is symmetric, and LAPACK takes the transpose without a copy.
            _, pull, _ = solve(noisy.T, wanted, lower=True, overwrite_a=True)
            here = start + prior @ pull
    facing = _FACING * (normals @ edge_normals.T - 1)
    return pull, np.sqrt(np.maximum(_squares(here, edge) - 6 * facing, 0))


def _as_rows(points: Points, normals: Vectors, reach: float) -> Matrix:
    """Times `_as_columns`, it gives for each pair: facing, less distance² / (2 reach²)."""
    points, rows = points - CANVAS_PX / 2, np.empty((len(points), 6), points.dtype)
    scale = -1 / (2 * reach**2)
    rows[:, :2], rows[:, 2:4] = -2 * scale * points, _FACING * normals
    rows[:, 4], rows[:, 5] = scale, scale * (points * points).sum(1) - _FACING
    return rows


def _as_columns(points: Points, normals: Vectors) -> Matrix:
    points = points - CANVAS_PX / 2
    return np.vstack([*points.T, *normals.T, (points * points).sum(1), np.ones_like(points[:, 0])])


def _squares(a: Points, b: Points) -> Matrix:
    """Squared distance of every pair."""
    a, b = a - CANVAS_PX / 2, b - CANVAS_PX / 2
    found: Matrix = (-2 * a) @ b.T
    found += (a * a).sum(1)[:, None]
    found += (b * b).sum(1)
    return found


def _fade(exponent: Matrix) -> Matrix:
    """In place. Subnormal floats are a hundred times slower."""
    return np.exp(exponent.clip(-20, np.inf, out=exponent), out=exponent)


def _match(exponent: Matrix, goals: Points, density: float) -> tuple[Values, Points]:
    """Sinkhorn's scaling, with slack for points that have no partner.

    Returns how much of each point is matched, and the sum of its goals by those shares.
    """
    affinity = _fade(exponent)
    # Their scales are kept divided by the density.
    columns: Values = np.full(affinity.shape[1], 1 / density, np.float32)
    for _ in range(6):
        rows = 1 / (affinity @ columns + 0.03)
        columns = 1 / (density * (rows @ affinity + 0.03))
    matched = affinity @ columns
    rows = 1 / (matched + 0.03)
    return rows * matched, rows[:, None] * (affinity @ (columns[:, None] * goals))


def _prior(strokes: Elements, char: str, region: ContentSource) -> Matrix:
    """Covariance of the points' movements, in square pixels."""
    shared = np.zeros((len(strokes), len(strokes)), np.float32)
    for part in tree(char, region).walk()[1:]:
        shared[np.ix_(part.members, part.members)] += 16
    np.fill_diagonal(shared, shared.diagonal() + 9)
    labels, squares = strokes.labels, _squares(strokes.points, strokes.points)
    sides = _fade(squares / (-2 * 22**2) + 2 * (strokes.normals @ strokes.normals.T - 1))
    return (
        100 * _fade(squares / (-2 * 80**2))
        + shared[labels][:, labels] * _fade(squares / (-2 * 55**2))
        + 6 * sides * (labels[:, None] == labels)
    )

"""Settle a draft's pieces onto a small image: position from the model, detail from the designer."""

from itertools import combinations

import numpy as np
from scipy.linalg import solve
from scipy.spatial.distance import cdist

from glyphfill_daemon.compose.draft import BEND_TERMS, Draft
from glyphfill_daemon.geometry.arrays import Image, Matrix, Values
from glyphfill_daemon.geometry.raster import CANVAS_PX, MODEL_PX, shrink

_PX = CANVAS_PX // MODEL_PX
_CENTRES = ((np.arange(MODEL_PX) + 0.5) * _PX).astype(np.float32)
_ROUNDS = ((2, 9.0), (2, 7.0), (2, 6.0), (2, 5.0), (1, 3.5), (1, 3.5))  # sampling step, blur in px
STIFFNESS = (0.002, 0.004, 0.008)  # of shift, stretch and crowd
TRUSTED = 20.0
TIE = 0.05


def settle(draft: Draft, goal: Image) -> Draft:
    """Gauss-Newton on each piece's bend, with pieces that meet held together."""
    pieces = draft.pieces
    images = np.array([shrink(piece.image) for piece in pieces])
    terms = np.array([p.bend_terms(np.stack([_CENTRES] * 2, 1)) for p in pieces], "f4")
    prior = _prior(draft)
    goal = goal * np.float32(images.sum() / max(goal.sum(), 1))
    bend = np.zeros((len(pieces), 2, BEND_TERMS), np.float32)  # on top of what they have
    for step, blur_px in _ROUNDS:
        here = terms[:, :, ::step]
        moved = _CENTRES[::step] - (here @ bend[..., None])[..., 0]
        weights, slopes = _sampler(moved, blur_px)
        across, across_slope = (images @ w[:, 0].transpose(0, 2, 1) for w in (weights, slopes))
        fixed, _ = _sampler(_CENTRES[::step], blur_px)
        error = fixed @ goal @ fixed.T - (weights[:, 1] @ across).sum(0)
        along = here.transpose(0, 1, 3, 2)
        jacobian = np.stack(
            [
                (weights[:, 1] @ across_slope)[:, None] * along[:, 0, :, None, :],
                (slopes[:, 1] @ across)[:, None] * along[:, 1, :, :, None],
            ],
            1,
        ).reshape(bend.size, -1)
        normal = step**2 * jacobian @ jacobian.T + prior
        pull = step**2 * jacobian @ error.ravel() - prior @ bend.ravel()
        bend += solve(normal, pull, check_finite=False).clip(-6, 6).reshape(bend.shape)
    return draft.bent(bend + [piece.bend for piece in pieces])


def _sampler(at_px: Values, blur_px: float) -> tuple[Matrix, Matrix]:
    """Weights that read a blurred row at these places, and their change as the ink moves on."""
    offset = np.clip((at_px[..., None] - _CENTRES) / blur_px, -5, 5)
    weights = np.exp(-offset * offset / 2) * np.float32(_PX / blur_px / np.sqrt(2 * np.pi))
    return weights, weights * offset / blur_px


def _prior(draft: Draft) -> Matrix:
    # A piece that needed no distortion is likely to lie right already.
    trust = [1 + TRUSTED * np.exp(-piece.step.doubt / 0.1) for piece in draft.pieces]
    prior = np.diag(np.outer(trust, STIFFNESS * 2).ravel())
    spots = [draft.skeleton.spots_of(piece.step.target.strokes)[:, :2] for piece in draft.pieces]
    for first, second in combinations(range(len(spots)), 2):
        gaps = cdist(spots[first], spots[second])
        nearest = spots[first][gaps.min(1).argmin()]
        # For each axis, how every term of every bend moves the one piece from the other.
        rows = np.zeros((2, len(spots), 2, BEND_TERMS))
        for axis in (0, 1):
            for index, sign in ((first, -1), (second, 1)):
                rows[axis, index, axis] = (
                    sign * draft.pieces[index].bend_terms(nearest[None])[axis, 0]
                )
        tie = rows.reshape(2, -1)
        prior += TIE * np.exp(-max(gaps.min() - draft.stem_px, 0) / 6) * tie.T @ tie
    return prior

"""Settle drafts' pieces onto small images: position from the model, detail from the designer.

The images have one size, so the pieces of a whole batch are worked on at once, on any device.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import torch
from scipy.spatial.distance import cdist
from torch import Tensor

from glyphfill_daemon.compose.draft import BEND_TERMS, Draft
from glyphfill_daemon.geometry.arrays import Image, Matrix
from glyphfill_daemon.geometry.raster import CANVAS_PX, MODEL_PX, shrink

_PX = CANVAS_PX // MODEL_PX
_CENTRES = (np.arange(MODEL_PX) + 0.5) * _PX
_DIAGONAL = np.stack([_CENTRES, _CENTRES], 1)
_ROUNDS = ((2, 9.0), (2, 7.0), (2, 6.0), (2, 5.0), (1, 3.5), (1, 3.5))  # sampling step, blur in px
_OF_PIECE = 2 * BEND_TERMS  # unknowns
STIFFNESS = (0.002, 0.004, 0.008)  # of shift, stretch and crowd
TRUSTED = 20.0
TIE = 0.05


@torch.inference_mode()
def settle(
    drafts: Sequence[Draft], goals: Sequence[Image], device: torch.device | None = None
) -> list[Draft]:
    """Gauss-Newton on each piece's bend, with pieces that meet held together."""

    def tensor(arrays: object) -> Tensor:
        return torch.as_tensor(np.asarray(arrays, np.float32), device=device)

    pieces = [piece for draft in drafts for piece in draft.pieces]
    sizes = [_OF_PIECE * len(draft.pieces) for draft in drafts]
    # Drafts by pieces. Its product adds up in a fixed order, which `index_add` on a GPU does not.
    owns = tensor(np.eye(len(drafts)).repeat([len(draft.pieces) for draft in drafts], 1))
    images = tensor([shrink(piece.coverage) for piece in pieces]) / 255
    terms, centres = tensor([piece.bend_terms(_DIAGONAL) for piece in pieces]), tensor(_CENTRES)
    priors, goal = [tensor(_prior(draft)) for draft in drafts], tensor(goals)
    goal = goal * (owns @ images.sum((1, 2)) / goal.sum((1, 2)).clamp(min=1))[:, None, None]

    bends = images.new_zeros(len(pieces), 2, BEND_TERMS)  # on top of what they have
    for step, blur_px in _ROUNDS:
        here = terms[:, :, ::step]
        moved = centres[::step] - (here @ bends[..., None])[..., 0]
        seen, jacobian = _moved(images, here, *_sampler(moved, centres, blur_px))
        fixed, _ = _sampler(centres[::step], centres, blur_px)
        errors = (fixed @ goal @ fixed.T).flatten(1) - owns @ seen.flatten(1)
        for bend, slopes, error, prior in zip(
            bends.view(-1).split(sizes), jacobian.split(sizes), errors, priors, strict=True
        ):
            normal = torch.addmm(prior, slopes, slopes.T, alpha=step**2)
            pull = torch.addmv(prior @ bend, slopes, error, beta=-1, alpha=step**2)
            bend += torch.linalg.solve_ex(normal, pull).result.clamp_(-6, 6)
    found = iter(bends.cpu().numpy())
    return [each.bent([piece.bend + next(found) for piece in each.pieces]) for each in drafts]


def _sampler(at_px: Tensor, centres: Tensor, blur_px: float) -> tuple[Tensor, Tensor]:
    """Weights that read a blurred row at these places, and their change as the ink moves on."""
    offset = (at_px[..., None] / blur_px - centres / blur_px).clamp_(-5, 5)
    weights = offset.square().mul_(-0.5).exp_().mul_(_PX / blur_px / np.sqrt(2 * np.pi))
    return weights, offset.mul_(weights).div_(blur_px)


def _moved(images: Tensor, terms: Tensor, weights: Tensor, slopes: Tensor) -> tuple[Tensor, Tensor]:
    """Each piece as the weights read it; and a row for each unknown, of how that would change."""
    across, across_slope = images @ weights[:, 0].mT, images @ slopes[:, 0].mT
    by_x, by_y, along = weights[:, 1] @ across_slope, slopes[:, 1] @ across, terms.mT
    jacobian = images.new_empty(len(images), 2, BEND_TERMS, *by_x.shape[1:])
    torch.mul(by_x[:, None], along[:, 0, :, None, :].contiguous(), out=jacobian[:, 0])
    torch.mul(by_y[:, None], along[:, 1, :, :, None], out=jacobian[:, 1])
    return weights[:, 1] @ across, jacobian.view(len(images) * _OF_PIECE, -1)


def _prior(draft: Draft) -> Matrix:
    # A piece that needed no distortion is likely to lie right already.
    trust = [1 + TRUSTED * np.exp(-piece.step.doubt / 0.1) for piece in draft.pieces]
    prior = np.diag(np.outer(trust, STIFFNESS * 2).ravel())
    spots = [draft.skeleton.spots_of(piece.step.target.strokes)[:, :2] for piece in draft.pieces]
    for first, second in combinations(range(len(spots)), 2):
        gaps = cdist(spots[first], spots[second])
        nearest = spots[first][[gaps.argmin() // len(spots[second])]]
        # For each axis, how every term of every bend moves the one piece from the other.
        rows = np.zeros((2, len(spots), 2, BEND_TERMS))
        for index, sign in ((first, -1), (second, 1)):
            rows[0, index, 0], rows[1, index, 1] = sign * draft.pieces[index].bend_terms(nearest)
        tie = rows.reshape(2, -1)
        prior += TIE * np.exp(-max(gaps.min() - draft.stem_px, 0) / 6) * tie.T @ tie
    return prior

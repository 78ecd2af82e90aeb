"""Pieces that are apart in the content glyph stay apart, and those that join there join."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

import cv2
import numpy as np
from scipy.linalg import solve
from scipy.spatial.distance import cdist

from glyphfill.contract.charsets import Script, script_of
from glyphfill_daemon.characters import content
from glyphfill_daemon.characters.content import ContentSource
from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.compose.draft import Draft, Tie
from glyphfill_daemon.geometry.raster import CANVAS_PX, Array

_NEAR_PX, _AROUND_PX = 32, 14
_JOINED_PX, APART_PX = 2.2, 3.0  # gaps in the content glyph; between the two it says nothing
CLEARANCE_PX = 4.5
REACH_PX = 9  # a larger fault is not one of placing, and is left to the model
FIRMNESS = 2.0
ROUNDS = 3


def ties(parts: Sequence[Part], region: ContentSource, weight: int = content.REGULAR) -> list[Tie]:
    strokes = content.strokes(parts[0].char, region, weight)
    points = [strokes.points[np.isin(strokes.labels, part.members)] for part in parts]
    # Whether two jamo touch is a matter of style, but whether two Han strokes do is spelling.
    han = script_of(parts[0].char) is Script.HAN
    found = []
    for a, b in combinations(range(len(parts)), 2):
        gaps = cdist(points[a], points[b])
        i, j = np.unravel_index(gaps.argmin(), gaps.shape)
        if gaps[i, j] < _NEAR_PX:
            joined = han and bool(gaps[i, j] < _JOINED_PX)
            frontier = np.stack([points[a], points[b][gaps.argmin(1)] - points[a]], 1)
            near = frontier[gaps.min(1) < _NEAR_PX]
            found.append(Tie(a, b, points[a][i], points[b][j] - points[a][i], joined, near))
    return found


def mend_contacts(draft: Draft) -> Draft:
    """The least change to a settled draft that parts collisions and closes gaps."""
    stiffness = draft.stiffness
    for _ in range(ROUNDS):
        faults = list(_faults(draft))
        if not faults:
            break
        rows, moves = (np.array(column) for column in zip(*faults, strict=True))
        stiffness = stiffness + FIRMNESS * rows.T @ rows
        bends = np.array([piece.bend for piece in draft.pieces])
        change = solve(stiffness, FIRMNESS * rows.T @ moves, check_finite=False)
        draft = draft.bent(bends + change.reshape(bends.shape))
    return draft


def _faults(draft: Draft) -> Iterator[tuple[Array, float]]:
    """For each, a row of `Draft.parting` and the distance that it should come to."""

    @cache
    def ink(index: int) -> Array:
        return draft.pieces[index].image(draft.stems_px) > 0.5

    @cache
    def spots(index: int) -> Array:
        return np.array(np.divmod(np.flatnonzero(ink(index)), CANVAS_PX)[::-1])

    @cache
    def distance(index: int) -> Array:
        """To the piece, as far as it matters."""
        low, high = spots(index).min(1) - REACH_PX - 1, spots(index).max(1) + REACH_PX + 2
        around = tuple(map(slice, low.clip(0)[::-1], high[::-1]))
        found = np.full((CANVAS_PX, CANVAS_PX), REACH_PX, np.float32)
        found[around] = cv2.distanceTransform((~ink(index)[around]).view(np.uint8), cv2.DIST_L2, 3)
        return found

    for tie in draft.ties:
        own, others = spots(tie.first), spots(tie.second)
        if not own.size or not others.size:
            continue
        gaps = distance(tie.second)[own[1], own[0]]
        if tie.joined and 1 < gaps.min() < REACH_PX:
            point = own[:, gaps.argmin()]
            steps = others.T - point
            step = steps[np.hypot(*steps.T).argmin()]
            yield step / np.hypot(*step) @ draft.parting(tie, point), -float(gaps.min()) - 1.5
        elif gaps.min() < CLEARANCE_PX - 1:
            close = ink(tie.first) & (distance(tie.second) < CLEARANCE_PX)
            _, clashes = cv2.connectedComponents(close.astype(np.uint8))
            labels = clashes[own[1], own[0]]
            for label in np.unique(labels[(labels > 0) & (gaps < CLEARANCE_PX - 1)]):
                clash = own[:, labels == label]
                if (way := _way_apart(tie, clash.mean(1))) is not None:
                    depth = float(np.ptp(way @ clash)) + 1
                    if depth < 2 * REACH_PX:
                        yield way @ draft.parting(tie, clash.mean(1)), min(depth, REACH_PX)


def _way_apart(tie: Tie, at: Array) -> Array | None:
    """From the first piece to the second near a place, unless the content glyph has them touch."""
    points, steps = tie.frontier.transpose(1, 0, 2)
    gaps, distances = np.hypot(*steps.T), np.hypot(*(points + steps / 2 - at).T)
    around = distances < distances.min() + _AROUND_PX
    narrowest = np.where(around, gaps, np.inf).argmin()
    return steps[narrowest] / gaps[narrowest] if gaps[narrowest] > APART_PX else None

"""Strokes that come from different references meet as they do in the content glyph."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import solve

from glyphfill_daemon.characters.content import Strokes
from glyphfill_daemon.characters.parts import Part, box
from glyphfill_daemon.compose.draft import Draft, Piece
from glyphfill_daemon.geometry.edge import Segments
from glyphfill_daemon.geometry.elastic import with_nodes
from glyphfill_daemon.geometry.raster import Array, Outline
from glyphfill_daemon.references.reference import Reference

MEET = 12.0  # against the stiffness of a lone stroke's shift
_STIFFNESS = (1, 1, 4)  # of shift, stretch and crowd
_NEARLY_PX = 3.0


def meet(
    draft: Draft, targets: Sequence[Part], strokes: Strokes, references: dict[str, Reference]
) -> Draft:
    """Each stroke brings the place that it had in its own glyph. Reconcile them at the joins."""

    def landing(index: int, point: Array) -> Array:
        piece = draft.pieces[index]
        if piece.source is None:
            return point
        found = references[piece.source.char].found
        own = np.isin(found.plain.labels, piece.source.members)
        plain = found.plain.points[own]
        centre, size = box(strokes.points[np.isin(strokes.labels, targets[index].members)])
        source_centre, source_size = box(plain)
        there = source_centre + (point - centre) * source_size / size
        squares = np.square(plain - there).sum(1)
        near = np.exp((squares.min() - squares) / (2 * 8**2))
        drawn = there + near @ (found.bent.points[own] - plain) / near.sum()
        return piece.place(drawn[None])[0]

    rows, gaps = [], []
    for tie in draft.ties:
        if tie.joined and min(len(targets[i].members) for i in (tie.first, tie.second)) == 1:
            first, second = (landing(index, tie.point) for index in (tie.first, tie.second))
            rows += list(draft.parting(tie, (first + second) / 2))
            gaps += list(first - second)
    if not rows:
        return draft
    ties, mass = np.array(rows), [len(target.members) ** 2 for target in targets]
    stiffness = np.diag(np.outer(mass, _STIFFNESS * 2).ravel()) + MEET * ties.T @ ties
    return draft.bent(solve(stiffness, MEET * ties.T @ gaps).reshape(len(mass), 2, -1))


def flush(pieces: Sequence[Piece], stem_px: float) -> list[Outline]:
    """The pieces' contours. A square end that nearly lines up with another's edge is made to."""
    outlines = [piece.outline for piece in pieces if piece.outline]
    segments = [Segments.of(outline) for outline in outlines]
    if len(outlines) < 2:
        return outlines
    ends = np.concatenate([s.controls(o)[:, ::3] for s, o in zip(segments, outlines, strict=True)])
    owner = np.repeat(np.arange(len(outlines)), list(map(len, segments)))
    straight = np.concatenate([each.straight for each in segments])
    following = np.concatenate([each.following for each in segments]) + np.searchsorted(
        owner, owner
    )
    nodes, span = ends[:, 0].copy(), ends[:, 1] - ends[:, 0]
    for axis, along in ((0, 1), (1, 0)):
        length = np.abs(span[:, along])
        lines = np.flatnonzero(straight & (np.abs(span[:, axis]) < 0.02 * length))
        sides, low, high = lines[length[lines] > 1.5 * stem_px], ends.min(1), ends.max(1)
        for end in lines[(length[lines] <= 1.5 * stem_px) & (length[lines] > 3)]:
            overlap = np.minimum(high[sides], high[end]) - np.maximum(low[sides], low[end])
            places = ends[sides, 0, axis] + span[sides, axis] / span[sides, along] * (
                ends[end, 0, along] - ends[sides, 0, along]
            )
            steps = places - ends[end, 0, axis]
            fit = (owner[sides] != owner[end]) & (span[sides, along] * span[end, along] > 0)
            fit &= (overlap[:, along] > 0) & (np.abs(steps) < _NEARLY_PX)
            if fit.any():
                nodes[[end, following[end]], axis] += steps[fit][np.abs(steps[fit]).argmin()]
    return [
        with_nodes(outline, each, nodes[owner == index].astype(float))
        for index, (outline, each) in enumerate(zip(outlines, segments, strict=True))
    ]

"""Signs of trouble that show in a glyph's outline, whoever drew it."""

from collections.abc import Iterator

import numpy as np
from scipy.cluster.hierarchy import fclusterdata

from glyphfill_daemon.check.signs import Sign
from glyphfill_daemon.check.standard import Standard, displacements
from glyphfill_daemon.compose import clearance
from glyphfill_daemon.compose.demands import Assembly
from glyphfill_daemon.compose.draft import Draft, Piece
from glyphfill_daemon.compose.tips import Tip, feet, tips
from glyphfill_daemon.geometry.arrays import Matrix, Point
from glyphfill_daemon.geometry.blemishes import blemishes, merged, whites
from glyphfill_daemon.references.measures import REACH_PX, stems_of

_AT_SPOT_PX = 4
_EVEN = 0.04  # as a log: a lesser difference in weight does not show


def seen(draft: Draft, standard: Standard, crowding: Matrix) -> Iterator[Sign]:
    """`crowding` is the character's, as `habits.crowding` gives it."""
    assembly = Assembly(draft)
    ends = tips(assembly)
    yield from _contacts(assembly, ends)
    yield from _joins(assembly, ends)
    yield from _ink(assembly, standard)
    yield from _weights(draft, crowding)
    for number, piece in enumerate(draft.pieces):
        yield from _places(piece, number, draft, standard)


def _pieces_at(assembly: Assembly, spot: Point) -> tuple[int, ...]:
    gaps = np.hypot(*(assembly.edge.points - spot).T)
    return tuple(
        {*assembly.piece_of[assembly.edge.shape[gaps < gaps.min() + _AT_SPOT_PX]].tolist()}
    )


def _contacts(assembly: Assembly, ends: list[Tip]) -> Iterator[Sign]:
    edge, wanted = assembly.edge, clearance.due_gaps(assembly, ends)
    near = edge.contacts(REACH_PX)
    first, second = np.sort([edge.shape[near.point], edge.shape[near.before]], axis=0)
    pair = first * len(wanted) + second
    for each in np.unique(
        pair[(wanted[first, second] > 0) & (near.height < wanted[first, second])]
    ):
        own = near[pair == each]
        shapes, nearest = divmod(each, len(wanted)), own.height.argmin()
        pieces, gap = tuple({*assembly.piece_of[list(shapes)].tolist()}), own.height[nearest]
        where, at = "between" if len(pieces) > 1 else "within", edge.points[own.point[nearest]]
        if gap < 0.2:
            depth = min(-gap / assembly.draft.stem_px, 0.5)
            yield Sign(f"touch_{where}", 1 + 2 * depth, at, pieces)
        else:
            yield Sign(f"near_{where}", 1 - gap / wanted[shapes], at, pieces)


def _joins(assembly: Assembly, ends: list[Tip]) -> Iterator[Sign]:
    for tip in (tip for tip in ends if not tip.open):
        at, miss = assembly.edge.points[tip.points[0]], 1.0
        if found := feet(assembly, tip):
            near, width = found
            miss = min(max(near.height.min() + 0.2 * width, -width - near.height.min(), 0) / 2, 1)
        yield Sign("loose_join", miss, at, _pieces_at(assembly, at))


def _ink(assembly: Assembly, standard: Standard) -> Iterator[Sign]:
    ink = merged(assembly.edge)
    for spot in blemishes(ink):
        yield Sign("blemish", 1, spot, _pieces_at(assembly, spot))
    spots, widths = whites(ink)
    narrow = widths < standard.narrow_px
    if narrow.sum() > 1:
        spots, lack = spots[narrow], 1 - widths[narrow] / standard.narrow_px
        groups = fclusterdata(spots, 12, "distance")
        for group in np.unique(groups):
            spot = spots[groups == group].mean(0)
            yield Sign(
                "clogged", min(lack[groups == group].sum() / 8, 1), spot, _pieces_at(assembly, spot)
            )


def _weights(draft: Draft, crowding: Matrix) -> Iterator[Sign]:
    """Each piece's stems, against what the designer would have there, and against the others'."""
    stems = np.log([stems_of(p.edge, 0 * p.edge.shape, 1, draft.stem_px)[0] for p in draft.pieces])
    lengths = np.array([piece.step.target.length for piece in draft.pieces])
    due = draft.habits.stems(crowding)
    say = np.isfinite(stems) * lengths[:, None]
    mean = (np.nan_to_num(stems) * say).sum(0) / (say.sum(0) + 1e-6)
    for number, (piece, own) in enumerate(zip(draft.pieces, stems, strict=True)):
        target = piece.step.target
        for name, usual in (("uneven", mean), ("odd_weight", due[list(target.members)].mean(0))):
            off = (np.nan_to_num(np.abs(own - usual)) - _EVEN).clip(0, 0.25)
            yield Sign(name, 10 * off.max(), target.centre, (number,))


def _places(piece: Piece, number: int, draft: Draft, standard: Standard) -> Iterator[Sign]:
    target, points = piece.step.target, piece.edge.points
    if len(piece.pairs) == len(target.strokes):
        lines = piece.lines
        far = displacements(target, lines) / standard.displaced_px - 1
        yield Sign(
            "out_of_place",
            min(float(np.linalg.norm(far.clip(0))), 2),
            lines[far.argmax()].mean(0),
            (number,),
        )
    beyond = np.maximum(draft.habits.face[0] - points, points - draft.habits.face[1]).max(1)
    yield Sign(
        "outside", float(np.clip(beyond.max() / 6, 0, 2)), points[beyond.argmax()], (number,)
    )

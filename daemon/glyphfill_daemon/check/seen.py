"""Signs of trouble that show in a glyph's outline, whoever drew it."""

from collections.abc import Iterator

import numpy as np

from glyphfill_daemon.characters.skeleton import SLANTING
from glyphfill_daemon.check.signs import Sign
from glyphfill_daemon.check.standard import Standard, displacements
from glyphfill_daemon.compose.demands import Assembly
from glyphfill_daemon.compose.draft import Draft, Piece
from glyphfill_daemon.compose.tips import Tip, feet
from glyphfill_daemon.geometry.arrays import Matrix, Point
from glyphfill_daemon.references.measures import stems_of

_AT_SPOT_PX = 4
_EVEN = 0.22  # as a log: designers themselves vary their stems by this much


def seen(assembly: Assembly, ends: list[Tip], due: Matrix, standard: Standard) -> Iterator[Sign]:
    """`due` is the white that is due between each two shapes."""
    yield from _contacts(assembly, due)
    yield from _joins(assembly, ends)
    yield from _weights(assembly)
    for number, piece in enumerate(assembly.draft.pieces):
        yield from _places(piece, number, assembly.draft, standard)


def _pieces_at(assembly: Assembly, spot: Point) -> tuple[int, ...]:
    gaps = np.hypot(*(assembly.edge.points - spot).T)
    return tuple(
        {*assembly.piece_of[assembly.edge.shape[gaps < gaps.min() + _AT_SPOT_PX]].tolist()}
    )


def _contacts(assembly: Assembly, wanted: Matrix) -> Iterator[Sign]:
    edge = assembly.edge
    near = edge.contacts(np.where(wanted > 0, wanted, np.nan))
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
            short, through = near.height.min() + 0.2 * width, -width - near.height.min()
            miss = min(max(short, through * (not tip.outermost), 0) / 2, 1)
        yield Sign("loose_join", miss, at, _pieces_at(assembly, at))


def _weights(assembly: Assembly) -> Iterator[Sign]:
    """Each piece's upright stems against the others'. Level ones vary with the room they have."""
    edge, draft = assembly.edge, assembly.draft
    if len(draft.pieces) > 1:
        count, kinds = len(draft.pieces), np.concatenate([p.roles[:, 0] for p in draft.pieces])
        pieces = np.where(SLANTING[kinds], count, assembly.piece_of[edge.shape])  # those taper
        stems = np.log(stems_of(edge, pieces, count + 1, draft.stem_px)[:count, 0])
        known = np.flatnonzero(np.isfinite(stems))
        if len(known) > 1 and (off := np.ptp(stems[known]) - _EVEN) > 0:
            odd = int(known[np.abs(stems[known] - np.log(draft.stem_px)).argmax()])
            yield Sign("lopsided", 10 * off, draft.plan[odd].target.centre, (odd,))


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

"""What the critic's network is shown: numbers for each spot along the edge of a glyph's ink."""

from typing import NamedTuple

import numpy as np

from glyphfill_daemon.characters.parts import with_directions
from glyphfill_daemon.characters.skeleton import LINE_POINTS, Kind
from glyphfill_daemon.check.as_written import as_written
from glyphfill_daemon.check.rarity import Rarity
from glyphfill_daemon.compose.demands import Assembly
from glyphfill_daemon.compose.draft import Draft, Piece
from glyphfill_daemon.compose.matching import Flaw
from glyphfill_daemon.geometry.arrays import Indices, Matrix, Points
from glyphfill_daemon.geometry.edge import to_right, turn
from glyphfill_daemon.geometry.ink_edge import InkEdge
from glyphfill_daemon.geometry.nearest import nearest
from glyphfill_daemon.geometry.raster import CANVAS_PX
from glyphfill_daemon.models.edge_critic import STRIDES

_TURN_PX = 7  # a stroke that runs 30 degrees askew counts as this far off


class Closeup(NamedTuple):
    """Every array has a row for each spot."""

    points: Points
    pieces: Indices  # which of the draft's drew it
    seen: Matrix  # what anyone could measure in the outline. Learned styles rely on its columns.
    made: Matrix  # what is known from how it was made
    neighbours: Indices  # two for each stride along the edge, and then those that it faces

    @classmethod
    def of(cls, assembly: Assembly, apart: Matrix, rarity: Rarity) -> "Closeup":
        """`apart` is the white that is due between each two shapes."""
        edge, under, roles = ink_edge(assembly)
        shape = assembly.edge.shape[under]
        piece, after, opposite = assembly.piece_of[shape], edge.along(1), edge.across[:, 1]
        stem_px, (ink, white) = assembly.draft.stem_px, edge.widths.T
        bends = [(edge.headings(arm) - edge.headings(-arm)) % (2 * np.pi) - np.pi for arm in (2, 5)]
        seen = [
            np.tanh(1.3 * edge.turns),
            np.arcsinh(np.transpose(bends) / 0.04) / 3,
            edge.normals,
            edge.points / (CANVAS_PX / 2) - 1,
            np.minimum(ink / stem_px, 2) - 1,
            np.tanh(4 * np.log((ink[after] + 1) / (ink + 1))),
            np.exp(-white / 2),
            np.exp(-white / 8),
            np.exp(-edge.count / 8),
            np.full(len(ink), np.log(stem_px / 15)),
            shape != shape[after],
            apart[shape, shape[after]] > 0,
            apart[shape, shape[opposite]] > 0,
            rarity.of_spots(edge, roles),
            _against_content(edge, assembly.draft),
            roles[:, 1] == 0,
            roles[:, 1] == LINE_POINTS - 1,
            (roles[:, 0] == Kind.LEVEL.value) | (roles[:, 0] == Kind.UPRIGHT.value),
        ]
        strokes = np.concatenate([each.pairing.strokes for each in assembly.draft.pieces])
        made = [
            piece != piece[after],
            piece != piece[opposite],
            np.concatenate([_history(each, stem_px) for each in assembly.draft.pieces]).take(
                under, 0
            ),
            as_written(assembly.draft, edge, strokes.take(under), roles[:, 1]),
        ]
        along = [edge.along(way * stride) for stride in STRIDES for way in (-1, 1)]
        seen_rows, made_rows = (np.column_stack(each).astype(np.float32) for each in (seen, made))
        return cls(edge.points, piece, seen_rows, made_rows, np.column_stack([*along, edge.across]))


def ink_edge(assembly: Assembly) -> tuple[InkEdge, Indices, Indices]:
    """And for each of its spots, the nearest point of the assembly's edge, and that one's role."""
    edge = assembly.draft.ink_edge
    _, under = nearest(edge.points, assembly.edge.points)
    return edge, under, np.concatenate([e.roles for e in assembly.draft.pieces]).take(under, 0)


def _against_content(edge: InkEdge, draft: Draft) -> Matrix:
    """How far each spot is from a like stroke of the content glyph; and the other way round."""

    spots = draft.skeleton.spots[::2]
    middles = edge.points - edge.normals * np.minimum(edge.widths[:, :1], draft.stem_px) / 2
    drawn = with_directions(middles, to_right(edge.normals), _TURN_PX)
    wanted = with_directions(spots[:, :2], spots[:, 2:], _TURN_PX)
    missed, (gaps, at) = np.zeros(len(drawn), np.float32), nearest(wanted, drawn)
    np.maximum.at(missed, at, gaps)
    return np.minimum(np.column_stack([nearest(drawn, wanted)[0], missed]) / 16, 2.5)


def _history(piece: Piece, stem_px: float) -> Matrix:
    """For each point of its edge: what was done to it."""
    was, now, step = piece.lifted.edge, piece.edge, piece.step
    turned = turn(was.steps, now.steps)
    dent = np.abs(np.sin((turned[was.following] - turned) / 2))
    columns = (
        piece.lifted.covered,
        np.tanh(12 * dent),
        np.tanh(4 * np.abs(turned)),
        np.log((now.lengths + 0.1) / (was.lengths + 0.1)).clip(-1, 1) * 2,
        *(2 * np.log(piece.scale)).clip(-2, 2),
        step.is_component,
        step.source is None,
        np.tanh(step.cost),
        np.tanh(step.other_form * 3),
        *np.tanh(step.flaws[[Flaw.OTHER_KIND, Flaw.OTHER_JOINS, Flaw.OVERRUN]]),
        np.tanh((piece.lifted.aside - stem_px / 2) / 10),
        np.tanh((piece.lifted.lacking[piece.lifted.line] - stem_px / 2) / 10),
        1,
        min(len(step.target.strokes) - len(step.pairs), 2),
        np.log(len(step.pairs)) / 2,
    )
    found = np.empty((len(columns), len(dent)), np.float32)
    for n, column in enumerate(columns):
        found[n] = column
    return found.T

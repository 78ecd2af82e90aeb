"""How the strokes at each spot of an edge compare with the content glyph's, and their sources'."""

from typing import NamedTuple

import numpy as np

from glyphfill_daemon.characters.skeleton import FREE, LINE_POINTS, Join, Kind
from glyphfill_daemon.compose.draft import Draft
from glyphfill_daemon.geometry.arrays import Indices, Matrix, Points, Values
from glyphfill_daemon.geometry.edge import length_of, turn
from glyphfill_daemon.geometry.ink_edge import InkEdge


class _Lines(NamedTuple):
    """Three centre lines for each stroke of the wanted character."""

    wanted: Points  # the content glyph's
    drawn: Points
    source: Points  # the content font's, in the character that the stroke was taken from
    source_kinds: Indices

    @classmethod
    def of(cls, draft: Draft) -> "_Lines":
        known = draft.skeleton
        drawn, source, kinds = known.lines.copy(), known.lines.copy(), known.kinds.copy()
        for piece in draft.pieces:
            ours, theirs, reverse = piece.step.pairs.T
            drawn[np.sort(ours)] = piece.lines
            if part := piece.step.source:
                lines, kinds[ours] = part.skeleton.lines[theirs], part.skeleton.kinds[theirs]
                source[ours] = np.where(reverse[:, None, None], lines[:, ::-1], lines)
        return cls(known.lines, drawn, source, kinds)


def as_written(draft: Draft, edge: InkEdge, stroke: Indices, along: Indices) -> Matrix:
    """Given the stroke at each spot, and the nearest point of that stroke's centre line."""
    known, lines = draft.skeleton, _Lines.of(draft)
    after, (behind, opposite) = edge.along(1), edge.across.T
    wanted, drawn = lines.wanted[stroke, along], lines.drawn[stroke, along]
    off = wanted - drawn - (wanted - drawn).mean(0)

    def nearer_than_wanted(other: Indices) -> Values:
        """Two strokes may join at one place, and collide at another."""
        return np.tanh((length_of(wanted - wanted[other]) - length_of(drawn - drawn[other])) / 12)

    meeting, join = stroke != stroke[after], known.joins[stroke, stroke[after]]
    at_end = (along == 0) | (along == LINE_POINTS - 1)
    has_host = known.hosts[stroke, 2 * along // LINE_POINTS] != FREE
    columns = [
        *map(nearer_than_wanted, (after, behind, opposite)),
        *(2 * meeting * (join == each.value) for each in (Join.APART, Join.CROSSES, Join.CORNER)),
        np.tanh(known.gaps[stroke, stroke[opposite]] / 30),
        (stroke == stroke[opposite]) & (opposite != np.arange(len(stroke))),
        at_end & has_host,
        at_end & ~has_host,
        2 * along / LINE_POINTS - 1,
        np.tanh(length_of(off) / 12),
        np.tanh((off * edge.normals).sum(1) / 10),
        _of_strokes(lines, known.kinds, known.lengths)[stroke],
    ]
    paired = stroke != FREE
    return np.column_stack([np.column_stack(columns) * paired[:, None], ~paired])


def _of_strokes(lines: _Lines, kinds: Indices, lengths: Values) -> Matrix:
    other_kind = kinds != lines.source_kinds
    columns = [
        kinds[:, None] == np.arange(Kind.UPRIGHT, len(Kind)),
        np.log(lengths / 80),
        other_kind,
        other_kind * np.minimum(lengths / 80, 2),
        *_unlike(lines.drawn, lines.wanted),
        *_unlike(lines.source, lines.wanted),
    ]
    return np.column_stack(columns)


def _unlike(lines: Points, wanted: Points) -> tuple[Values, Values, Values]:
    """How each line differs from the wanted one: in direction, in length, and in its curves."""
    chords, wanted_chords = (each[:, -1] - each[:, 0] for each in (lines, wanted))
    turned = turn(chords, wanted_chords)
    bent = turn(np.diff(lines, axis=1), np.diff(wanted, axis=1)) - turned[:, None]
    longer = np.log((length_of(chords) + 8) / (length_of(wanted_chords) + 8))
    return np.tanh(4 * np.abs(turned)), np.tanh(2 * longer), np.tanh(4 * np.abs(bent).mean(1))

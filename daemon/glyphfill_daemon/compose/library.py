"""Every stroke of a font's references, in arrays that compiled code can search."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glyphfill_daemon.characters.skeleton import Skeleton
from glyphfill_daemon.geometry.arrays import Indices, Matrix, Points, Values
from glyphfill_daemon.geometry.edge import turn
from glyphfill_daemon.references.courses import unlikeness
from glyphfill_daemon.references.reference import Reference

_BOW = 1.5  # a sweep and a rising stroke differ in little but their bow


class Strokes(NamedTuple):
    """A row for each stroke of one or more characters. Columns count within the character."""

    lines: Points  # (strokes, points, 2)
    forms: Matrix  # (2, strokes, n): as written and reversed. Like strokes have near forms.
    kinds: Indices
    turns: Values  # in right angles. Turning back, as in 阝, counts twice.
    lengths: Values
    element: Indices
    hosts: Indices  # (strokes, 2): the stroke that each end lies on
    neighbours: Indices
    joins: Matrix
    gaps: Matrix


class Library(NamedTuple):
    """The references' strokes, and how the designer drew them."""

    strokes: Strokes
    starts: Indices  # the first row of each reference, and then the count of rows
    hidden: Matrix  # (strokes, 2): how much of each end lies in other ink
    cover: Indices  # (strokes, 2): the element that hides it
    touches: Matrix  # (strokes, elements): whether its element touches that one
    tangled: Matrix  # the same: whether they share a shape
    astray: Values  # of its element, beyond what is usual in the font
    misfit: Values  # how much worse than is usual in the font it fits the content glyph
    unlike: Values  # how far it was drawn as another stroke than the content glyph has


def strokes_of(skeletons: Sequence[Skeleton]) -> Strokes:
    lines, kinds, lengths, element, hosts, neighbours = (
        np.concatenate([getattr(each, name) for each in skeletons])
        for name in ("lines", "kinds", "lengths", "element", "hosts", "neighbours")
    )
    joins, gaps = (
        _padded([each.joins for each in skeletons]),
        _padded([each.gaps for each in skeletons]),
    )
    forms = np.array([_forms(lines), _forms(lines[:, ::-1])], np.float32)
    steps = np.diff(lines, axis=1)
    bends = turn(steps[:, :-1], steps[:, 1:]) / (np.pi / 2)
    left, right = bends.clip(0).sum(1), (-bends).clip(0).sum(1)
    turns = left + right + np.minimum(left, right)
    return Strokes(
        lines,
        forms,
        kinds,
        turns,
        lengths,
        element.astype(np.int64),
        hosts,
        neighbours,
        joins,
        gaps,
    )


def library_of(references: Sequence[Reference]) -> Library:
    skeletons = [each.parts.skeleton for each in references]
    pairs = list(zip(references, skeletons, strict=True))
    misfit = np.concatenate([each.found.misfit[known.element] for each, known in pairs])
    astray = np.concatenate([each.measures.astray[known.element] for each, known in pairs])
    strokes = strokes_of(skeletons)
    departed = np.concatenate([each.measures.departures for each in references])
    return Library(
        strokes,
        np.cumsum([0, *(len(each.lines) for each in skeletons)]),
        np.concatenate([each.measures.hidden for each in references]),
        np.concatenate([each.measures.cover for each in references]),
        _padded([each.measures.touches[known.element] for each, known in pairs]),
        _padded([(e.contours.draws.T @ e.contours.draws)[known.element] for e, known in pairs]),
        # In a running hand no stroke fits the content glyph well.
        (astray - np.quantile(astray, 0.6)).clip(0),
        (misfit - np.quantile(misfit, 0.5)).clip(0),
        unlikeness(departed, strokes.kinds, strokes.lengths),
    )


def _padded(tables: list[Matrix]) -> Matrix:
    joined = np.zeros(
        (sum(map(len, tables)), max(each.shape[1] for each in tables)), tables[0].dtype
    )
    row = 0
    for each in tables:
        joined[row : row + len(each), : each.shape[1]] = each
        row += len(each)
    return joined


def _forms(lines: Points) -> Matrix:
    """Each line without its place and size, and how far it bows to one side."""
    centred = lines - lines.mean(1, keepdims=True)
    centred = centred / (np.hypot(*np.ptp(lines, axis=1).T)[:, None, None] + 1)
    bow = (centred[:, 3:-3].mean(1) - (centred[:, 0] + centred[:, -1]) / 2).clip(-0.07, 0.07)
    return np.hstack([centred.reshape(len(lines), -1) / np.sqrt(lines.shape[1]), _BOW * bow])

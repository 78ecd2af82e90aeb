"""What a master's references have in common: their white, their weight and their size."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from glyphfill_daemon.characters.content import ContentSource
from glyphfill_daemon.characters.elements import edge_of, widths
from glyphfill_daemon.characters.skeleton import skeleton
from glyphfill_daemon.geometry.arrays import Box, Matrix, Vector
from glyphfill_daemon.geometry.edge import Segments, directions, turn
from glyphfill_daemon.geometry.raster import CANVAS_PX, Outline
from glyphfill_daemon.references.measures import Measures, stems_of

CLEARANCE_QUANTILE = 0.5
CLEARANCE_PX = (3.5, 6.0)  # the least, so that it shows, and the most
_USUAL = np.array(
    [0, 0.7, 0, 0, 0]
)  # with few references, stems vary much as the content font's do
_USUAL_WORTH = 0.5
_ODD, _ROUNDS = 0.15, 3  # as a log: a width that is further off may be a serif's, and has less say
_SPARSE_PX = 550  # of stroke: a character with less, such as 一, gets no heavier
_FACE_KNOWN = 30  # references: fewer say little of how far a glyph may reach


@lru_cache(4096)
def crowding(char: str, region: ContentSource, weight: int) -> Matrix:
    """(elements, 2, terms): what says how wide an element's upright and level stems are.

    The terms are 1 and the logs of the content font's: that stem, the element's mean width, its
    length, and the length of all the strokes.
    """
    known, edge = skeleton(char, region), edge_of(char, region, weight)
    lengths = np.bincount(known.element, known.lengths)[:, None]
    mean = widths(char, region, weight)[:, None]
    stems = stems_of(edge, edge.shape, len(mean), mean.max())
    terms = np.broadcast_arrays(
        np.e, np.where(np.isnan(stems), mean, stems), mean, lengths, max(lengths.sum(), _SPARSE_PX)
    )
    return np.log(np.stack(terms, -1))


def sharpness(outlines: Sequence[Outline]) -> float:
    """Of all the turning round the ink, the share that is at corners and not along curves."""
    at_nodes = along = 1e-6
    for outline in outlines:
        segments = Segments.of(outline)
        entering, leaving = directions(segments.controls(outline))
        corners = turn(leaving[segments.preceding], entering)
        at_nodes += corners[corners > 0.7].sum()
        along += corners[corners <= 0.7].clip(0).sum() + turn(entering, leaving).clip(0).sum()
    return float(at_nodes / (at_nodes + along))


@dataclass(frozen=True, eq=False)
class Habits:
    """Of one master."""

    clearance_px: float  # the white that the designer keeps between components
    touching: float  # the share of characters whose halves touch, though they need not
    face: Box  # which nearly every reference stays inside
    flat: bool  # no reference shows how tall, or how wide, a whole glyph is: there is only 一
    stem_rule: Matrix  # (2, terms): from `crowding` to the log width of upright and of level stems

    @classmethod
    def of(cls, measures: Sequence[Measures], crowdings: Sequence[Matrix]) -> "Habits":
        gaps = [each.gap for each in measures if each.gap > 0] or [CLEARANCE_PX[0]]
        clearance = float(np.clip(np.quantile(gaps, CLEARANCE_QUANTILE), *CLEARANCE_PX))

        bounds = np.array([each.bounds for each in measures])
        face = np.array([np.quantile(bounds[:, 0], 0.03, 0), np.quantile(bounds[:, 1], 0.97, 0)])
        if len(measures) < _FACE_KNOWN:
            face = np.array([np.minimum(face[0], 18), np.maximum(face[1], CANVAS_PX - 18)])
        flat = np.ptp(bounds, axis=1).max(0).min() < CANVAS_PX / 3

        given, stems = np.concatenate(crowdings), np.concatenate([each.stems for each in measures])
        rule = np.array([_fit(given[:, axis], stems[:, axis]) for axis in (0, 1)])
        touching = np.mean([each.gap <= 0 for each in measures if np.isfinite(each.gap)] or 0)
        return cls(clearance, float(touching), face, bool(flat), rule)

    def stems(self, crowded: Matrix) -> Matrix:
        """(elements, 2): the logs of how wide this designer would draw their stems."""
        return (crowded * self.stem_rule).sum(2)


def _fit(given: Matrix, stems: Matrix) -> Vector:
    """Ridge regression, in which the first term is a constant."""
    given, logs = given[np.isfinite(stems)], np.log(stems[np.isfinite(stems)])
    if not len(logs):
        return _USUAL
    misses = logs - np.median(logs)
    for _ in range(_ROUNDS):
        say = 1 / (1 + np.square(misses / _ODD))
        mean = say @ given / say.sum()
        centred = given - mean
        normal = say * centred.T @ centred + _USUAL_WORTH * np.eye(len(_USUAL))
        rule = _USUAL + np.linalg.solve(normal, say * centred.T @ (logs - centred @ _USUAL))
        rule[0] = say @ logs / say.sum() - mean @ rule
        misses = logs - given @ rule
    return rule

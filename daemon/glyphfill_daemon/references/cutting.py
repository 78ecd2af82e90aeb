"""Take some segments out of a glyph, and close the gaps that this leaves."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from glyphfill_daemon.geometry.edge import Segments, unit
from glyphfill_daemon.geometry.raster import CUBIC, ON_CURVE, Array, Outline, area

_STRAY_PX, _CRUMB_PX = 1, 40  # in area: a slip of the pen, and an offcut
_DETOUR = 4
_IN_LINE = 0.997  # cosine of four and a half degrees


@dataclass(frozen=True)
class Run:
    """Segments in a row, and how the next run is reached."""

    segments: list[int]
    curved: bool = False
    # Where the gap lay in one straight edge, the nodes at its ends are of no more use.
    keeps_first: bool = True
    keeps_last: bool = True


@dataclass(frozen=True, eq=False)
class Cutting:
    """A recipe, which gives compatible contours in every master."""

    segments: Segments
    contours: list[list[Run]]

    @classmethod
    def of(cls, outline: Outline, kept: Array) -> "Cutting":
        segments = Segments.of(outline)
        whole = np.bincount(segments.contour, ~kept) == 0
        rings = np.split(outline.points, outline.ends[:-1] + 1)
        whole &= [abs(area(ring)) > _STRAY_PX for ring in rings]
        contours = [
            [Run(np.flatnonzero(segments.contour == each).tolist(), keeps_last=False)]
            for each in np.flatnonzero(whole)
        ]
        runs = []
        for first in np.flatnonzero(kept & ~kept[segments.preceding]).tolist():
            runs.append(run := [first])
            while kept[following := int(segments.following[run[-1]])]:
                run.append(following)
        for ring in _closed(runs, segments, outline):
            if abs(area(cls(segments, [ring]).apply(outline).points)) > _CRUMB_PX:
                contours.append(ring)
        return cls(segments, contours)

    def apply(self, outline: Outline) -> Outline:
        controls, straight = self.segments.controls(outline), self.segments.straight
        points: list[Array] = []
        tags, ends = [], []
        for runs in self.contours:
            for run, following in zip(runs, [*runs[1:], runs[0]], strict=True):
                for segment in run.segments:
                    if run.keeps_first or segment != run.segments[0]:
                        count = 1 if straight[segment] else 3
                        points += list(controls[segment, :count])
                        tags += [ON_CURVE, CUBIC, CUBIC][:count]
                last, first = controls[run.segments[-1]], controls[following.segments[0]]
                if run.keeps_last:
                    points.append(last[3])
                    tags.append(ON_CURVE)
                if run.curved:
                    leave, arrive = _directions(last, first)
                    reach = np.hypot(*(first[0] - last[3])) * (0.47 - 0.14 * leave @ arrive)
                    points += [last[3] + reach * leave, first[0] - reach * arrive]
                    tags += [CUBIC, CUBIC]
            ends.append(len(tags) - 1)
        return Outline(np.array(points, np.float32), np.array(tags, np.uint8), np.array(ends))


def _directions(last: Array, first: Array) -> tuple[Array, Array]:
    """In which one segment ends and another begins, even if a handle lies on its node."""
    leave = last[..., 3, :] - 0.99 * last[..., 2, :] - 0.01 * last[..., 1, :]
    return unit(leave), unit(0.99 * first[..., 1, :] + 0.01 * first[..., 2, :] - first[..., 0, :])


def _closed(runs: list[list[int]], segments: Segments, outline: Outline) -> list[list[Run]]:
    if not runs:
        return []
    controls = segments.controls(outline)
    lasts, firsts = (controls[[run[end] for run in runs]] for end in (-1, 0))
    leave, arrive = _directions(lasts, firsts)
    chords = firsts[:, 0] - lasts[:, None, 3]
    onward = np.minimum((unit(chords) * leave[:, None]).sum(2), (unit(chords) * arrive).sum(2))
    # A thin stroke goes on across a thick one, though closing it off would be shorter.
    costs = np.linalg.norm(chords, axis=2) * (1 + _DETOUR * (1 - onward.clip(0) ** 4))
    rows, following = linear_sum_assignment(costs)
    lines = segments.straight[[run[-1] for run in runs]]
    lines &= segments.straight[[runs[other][0] for other in following]]
    mended = (lines & (onward[rows, following] > _IN_LINE)).tolist()
    curved = (~lines & (onward[rows, following] > -0.3)).tolist()
    preceding, contours, left = following.argsort(), [], dict.fromkeys(range(len(runs)))
    while left:
        ring, at = [], next(iter(left))
        while at in left:
            del left[at]
            ring.append(Run(runs[at], curved[at], not mended[preceding[at]], not mended[at]))
            at = int(following[at])
        nodes = sum(len(run.segments) - 1 + run.keeps_first + run.keeps_last for run in ring)
        if nodes > 2:
            contours.append(ring)
    return contours

"""Recipes that make new contours from runs of an outline's segments.

A recipe names segments and not places, so it gives compatible contours in every master.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import groupby

import numpy as np
from scipy.optimize import linear_sum_assignment

from glyphfill_daemon.geometry.arrays import Indices, Mask, Matrix, Point, Points, Values, Vectors
from glyphfill_daemon.geometry.edge import Segments, directions, turn, unit
from glyphfill_daemon.geometry.polyline import Polyline
from glyphfill_daemon.geometry.raster import CUBIC, ON_CURVE, Outline, area

STEP_PX = 3.0  # of the polyline on which depths are measured
IN_LINE = 0.9985  # cosine of three degrees
_STRAY_PX, _CRUMB_PX = 1, 40  # in area: a slip of the pen, and an offcut
_DETOUR = 4
_CORNER, _GENTLE = (0.7, 2.2), 0.85  # a turn in radians; and a cosine, for the sides beside it
_HIDDEN_PX = 30  # the most of a side that a corner may lack
_BURIED, _BURIED_DEEP = (
    0.55,
    0.85,
)  # how far into its host a cut end reaches, as a share of the way through
_MOST_PROLONGED = 0.45  # of a curve's parameter: further on, it would curl


class Link(Enum):
    """How a run's last segment reaches the next run's first."""

    NODE = auto()  # they share it, as drawn
    MEND = auto()  # they are one straight edge, which needs no node
    CURVE = auto()
    LINE = auto()
    CAP = auto()  # the end of a stroke: both go on into the ink, and a line joins them
    CORNER = auto()  # both go on until they meet


@dataclass(frozen=True)
class Run:
    """Segments in a row, and how the next run is reached."""

    segments: Sequence[int]
    link: Link = Link.NODE
    # For a cap: whether this side, and the next run's, goes on by a line of its own.
    stubs: tuple[bool, bool] = (False, False)
    deep: bool = False  # the cap must reach past the inner corner of two other strokes


@dataclass(frozen=True, eq=False)
class Cutting:
    """New contours, as runs of the segments of one outline."""

    segments: Segments
    shapes: Indices  # of the outline's contours
    contours: list[list[Run]]

    @classmethod
    def keeping(
        cls, outline: Outline, shapes: Indices, kept: Mask, capped: bool = False
    ) -> "Cutting":
        """Only these segments, with the gaps closed that the others leave.

        If `capped`, each gap is the end of a stroke, and a line closes it.
        """
        segments = Segments.of(outline)
        whole = np.bincount(segments.contour, ~kept) == 0
        rings = np.split(outline.points, outline.ends[:-1] + 1)
        whole &= [abs(area(ring)) > _STRAY_PX for ring in rings]
        contours = [[Run(segments.of_contour(each))] for each in np.flatnonzero(whole).tolist()]
        runs = []
        for first in np.flatnonzero(kept & ~kept[segments.preceding]).tolist():
            runs.append(run := [first])
            while kept[following := int(segments.following[run[-1]])]:
                run.append(following)
        for ring in _capped(runs, segments) if capped else _closed(runs, segments, outline):
            if abs(area(cls(segments, shapes, [ring]).apply(outline).points)) > _CRUMB_PX:
                contours.append(ring)
        return cls(segments, shapes, contours)

    def with_corners(self, outline: Outline) -> "Cutting":
        """Where a corner of a stroke was hidden in another, a sharp one instead of a curve."""
        controls = self.segments.controls(outline).astype(float)

        def cornered(run: Run, following: Run) -> Run:
            if run.link not in (Link.CURVE, Link.LINE):
                return run
            last, first = controls[[run.segments[-1], following.segments[0]]]
            (enter, leave), (arrive, exit) = directions(last), directions(first)
            gentle = min(enter @ leave, arrive @ exit) > _GENTLE
            sharp = _CORNER[0] < turn(leave, arrive) < _CORNER[1]
            reaches = _to_meeting(last, first)
            if gentle and sharp and 0 < reaches.min() <= reaches.max() < _HIDDEN_PX:
                return replace(run, link=Link.CORNER)
            return run

        rings = [list(map(cornered, ring, ring[1:] + ring[:1])) for ring in self.contours]
        sound = [
            new if node_count(new) > 2 else old
            for old, new in zip(self.contours, rings, strict=True)
        ]
        return replace(self, contours=sound)

    def apply(self, outline: Outline) -> Outline:
        return self.traced(outline)[0]

    def traced(self, outline: Outline) -> tuple[Outline, Indices]:
        """The new outline, and the new segment that each old one went into, or -1."""
        controls, straight = self.segments.controls(outline).astype(float), self.segments.straight
        pairs = [
            (run, ring[(i + 1) % len(ring)]) for ring in self.contours for i, run in enumerate(ring)
        ]
        tips = self._bury(outline, controls, [pair for pair in pairs if pair[0].link is Link.CAP])
        for run, following in (pair for pair in pairs if pair[0].link is Link.CORNER):
            _meet(controls, straight, run.segments[-1], following.segments[0])
        curved = {a.segments[-1]: b.segments[0] for a, b in pairs if a.link is Link.CURVE}
        curves = bridges(controls[list(curved)], controls[list(curved.values())]) if curved else ()
        after = dict(zip(curved, curves, strict=True))
        points: list[Points] = []
        tags: list[int] = []
        ends, became = [], np.full(len(controls), -1)

        def add(spots: Points) -> None:
            points.append(spots)
            tags.extend([ON_CURVE, CUBIC, CUBIC][: len(spots)])

        for ring in self.contours:
            # Begin where there is a node.
            first = next((n for n in range(len(ring)) if ring[n - 1].link is not Link.MEND), 0)
            ring = ring[first:] + ring[:first]
            for number, run in enumerate(ring):
                for segment in run.segments:
                    if segment != run.segments[0] or ring[number - 1].link is not Link.MEND:
                        add(controls[segment, : 1 if straight[segment] else 3])
                    became[segment] = len(points) - 1
                if run.link is Link.CURVE:
                    add(after[run.segments[-1]][:3])
                elif run.link in (Link.LINE, Link.CAP):
                    add(controls[run.segments[-1], 3:])
                    for side in np.flatnonzero(run.stubs):
                        add(tips[run.segments[-1]][side, None])
            ends.append(len(tags) - 1)
        made = Outline(np.concatenate(points, dtype="f4"), np.array(tags, "u1"), np.array(ends))
        return made, became

    def _bury(
        self, outline: Outline, controls: Points, caps: list[tuple[Run, Run]]
    ) -> dict[int, Points]:
        """Prolong the segments beside each cap, in place. Returns the corners of each cap."""
        if not caps:
            return {}
        lasts = np.array([run.segments[-1] for run, _ in caps])
        firsts = np.array([following.segments[0] for _, following in caps])
        polyline = Polyline.of(outline, self.segments, self.shapes, STEP_PX)
        shape = self.shapes[self.segments.contour[lasts]]
        reaches, tips = cap_reaches(
            controls[lasts],
            controls[firsts],
            polyline,
            shape,
            np.array([run.deep for run, _ in caps]),
        )
        for (run, _), last, first, reach in zip(caps, lasts, firsts, reaches, strict=True):
            for segment, way, side in ((last, 1, 0), (first, -1, 1)):
                if not run.stubs[side]:
                    curve = controls[segment, ::way]
                    curve[:] = prolonged(curve, self.segments.straight[segment], reach[side])
        return dict(zip(lasts.tolist(), tips, strict=True))


def applied(recipe: Sequence[Cutting], outline: Outline) -> Outline:
    for cutting in recipe:
        outline = cutting.apply(outline)
    return outline


def bridges(lasts: Points, firsts: Points) -> Points:
    """The cubics that go smoothly from the ends of some segments to the starts of others."""
    leave, arrive = directions(lasts)[1], directions(firsts)[0]
    start, end = lasts[:, 3], firsts[:, 0]
    reach = (np.hypot(*(end - start).T) * (0.47 - np.vecdot(0.14 * leave, arrive)))[:, None]
    return np.stack([start, start + reach * leave, end - reach * arrive, end], 1)


def _to_meeting(last: Points, first: Points) -> Values:
    """How far the end of one segment and the start of another are from where their lines cross."""
    ways = np.array([directions(last)[1], directions(first)[0]])
    return np.linalg.lstsq(ways.T, first[0] - last[3], rcond=0.1)[0]


def _meet(controls: Points, straight: Mask, last: int, first: int) -> None:
    """Prolong two segments, in place, to a corner."""
    reaches = _to_meeting(controls[last], controls[first]).clip(0)
    corner = controls[last, 3] + reaches[0] * directions(controls[last])[1]
    for segment, way, reach in zip((last, first), (1, -1), reaches, strict=True):
        curve = controls[segment, ::way]
        curve[:] = prolonged(curve, straight[segment], reach)
        curve[2:] += corner - curve[3]


def cap_reaches(
    lasts: Points, firsts: Points, polyline: Polyline, shapes: Indices, deep: Mask
) -> tuple[Matrix, Points]:
    """How far both sides of each cut end go on into the ink, and where they stop."""
    corners = np.stack([lasts[:, 3], firsts[:, 0]], 1)
    ways: Vectors = np.stack([directions(lasts)[1], -directions(firsts)[0]], 1)
    # A ray along the very edge might leave the ink at once.
    starts = corners + 0.3 * ways[..., ::-1] * [[-1, 1], [1, -1]]
    depths = polyline.depths(starts.reshape(-1, 2), ways.reshape(-1, 2), shapes.repeat(2))
    onward, chord = unit(ways.sum(1)), corners[:, 1] - corners[:, 0]
    across = onward[:, ::-1] * (-1, 1)
    width, lag = np.abs((chord * across).sum(1)), (chord * onward).sum(1)
    # The side that is cut off sooner first catches up with the other.
    behind = np.stack([lag, -lag], 1).clip(0)
    share = np.where(deep, _BURIED_DEEP, _BURIED)[:, None]
    reaches = np.minimum(share * depths.reshape(-1, 2), behind + share * (width[:, None] + 4))
    # The sides of a tapering stroke stop short of crossing.
    closing = ((ways[:, 0] - ways[:, 1]) * across).sum(1).clip(1e-3)
    reaches = np.minimum(reaches, behind + (0.6 * width / closing)[:, None])
    return reaches, corners + reaches[..., None] * ways


def prolonged(curve: Points, straight: bool, reach: float) -> Points:
    """A segment with its end moved on by about this much, along its own course."""
    legs = np.hypot(*(curve[1:] - curve[:-1]).T)
    share = reach / (max(3 * legs[2], 0.5 * legs.sum()) + 1e-6)
    return _longer(share if straight else min(share, _MOST_PROLONGED)) @ curve


def needs_stub(curve: Points, straight: bool, reach: float, tip: Point) -> bool:
    """Whether a side would miss its place in the cap, if its own segment were prolonged."""
    miss = prolonged(curve, straight, reach)[3] - tip
    aside = miss @ (directions(curve)[1][::-1] * (1, -1))
    return bool(np.hypot(*miss) > 0.3 * reach + 0.2 or abs(aside) > 0.12 * reach + 0.15)


def _longer(share: float) -> Matrix:
    """From a cubic's control points to those of the same curve, from 0 to 1 + `share`."""
    t, s = 1 + share, -share
    return np.array(
        [
            [1, 0, 0, 0],
            [s, t, 0, 0],
            [s * s, 2 * s * t, t * t, 0],
            [s**3, 3 * s * s * t, 3 * s * t * t, t**3],
        ]
    )


def rings_of(following: Indices) -> list[list[int]]:
    """The cycles of a permutation."""
    rings, left = [], dict.fromkeys(range(len(following)))
    while left:
        ring, at = [], next(iter(left))
        while at in left:
            del left[at]
            ring.append(at)
            at = int(following[at])
        rings.append(ring)
    return rings


def node_count(ring: Sequence[Run]) -> int:
    added = {Link.NODE: 0, Link.CORNER: 0, Link.MEND: -1}
    return sum(len(run.segments) + added.get(run.link, 1) + sum(run.stubs) for run in ring)


def _capped(runs: list[list[int]], segments: Segments) -> list[list[Run]]:
    by_contour = groupby(runs, lambda run: segments.contour[run[0]])
    return [[Run(run, Link.LINE) for run in ring] for _, ring in by_contour]


def _closed(runs: list[list[int]], segments: Segments, outline: Outline) -> list[list[Run]]:
    if not runs:
        return []
    controls = segments.controls(outline)
    lasts, firsts = (np.array([run[end] for run in runs]) for end in (-1, 0))
    leave, arrive = directions(controls[lasts])[1], directions(controls[firsts])[0]
    chords = controls[firsts, 0] - controls[lasts, None, 3]
    onward = np.minimum((unit(chords) * leave[:, None]).sum(2), (unit(chords) * arrive).sum(2))
    # A thin stroke goes on across a thick one, though closing it off would be shorter.
    costs = np.linalg.norm(chords, axis=2) * (1 + _DETOUR * (1 - onward.clip(0) ** 4))
    rows, following = linear_sum_assignment(costs)
    lines, onward = (
        segments.straight[lasts] & segments.straight[firsts[following]],
        onward[rows, following],
    )

    def link(run: int) -> Link:
        if lines[run]:
            return Link.MEND if onward[run] > IN_LINE else Link.LINE
        return Link.CURVE if onward[run] > -0.3 else Link.LINE

    rings = [[Run(runs[each], link(each)) for each in ring] for ring in rings_of(following)]
    return [ring for ring in rings if node_count(ring) > 2]

"""Take merged ink apart into whole strokes that overlap.

Where two strokes were merged, the outline has inner corners. At each, one edge ends and another
begins. An edge that ends may stay with that neighbour, go on across the ink to an edge in line with
it, or turn back across its own stroke as a cap. The cheapest way to give every end one beginning is
an assignment problem. Make Me a Hanzi pairs corners in a like way.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from glyphfill_daemon.geometry.arrays import Indices, Mask, Matrix, Points, Values, Vectors
from glyphfill_daemon.geometry.cutting import (
    IN_LINE,
    STEP_PX,
    Cutting,
    Link,
    Run,
    bridges,
    cap_reaches,
    needs_stub,
    node_count,
    rings_of,
)
from glyphfill_daemon.geometry.edge import Segments, bezier, directions, length_of, turn, unit
from glyphfill_daemon.geometry.polyline import Polyline, windings
from glyphfill_daemon.geometry.raster import Outline

CORNER = 0.3  # radians: a lesser inner turn is part of a curve
FILLET = 0.4  # of a stem: an inner corner may be rounded off by a segment as short as this
CHAMFER_PX = 2.5  # or cut off by a line as short as this
LONGEST = 4.5  # stems: no link is longer
# Costs, against 1 for leaving a square corner as it is.
ASKEW = 1.6  # for each radian by which a link leaves the line of its edges
ROUNDED = 0.7  # the same, where it turns outward all the way, as round a terminal
LENGTH = 0.16  # for each stem
CAP = 0.95
CAP_ASKEW = 0.6  # for each radian by which its sides are not parallel
CAP_WIDE = 1.5  # for each stem past the first
OTHER_STROKE = 1.2  # where the guide says that the two edges belong to different strokes
SAME_STROKE = 0.3  # taken off a corner that the guide says is a bend in one
_NEVER = 1e3
_ROUNDS = 4
_GRID_PX, _SLIP_PX = 0.4, 1.2
_HOLE_PX = 0.2  # in area

# Given the segments that end and those that begin: the chance that each pair is of one stroke.
Guide = Callable[[Indices, Indices], Matrix]


@dataclass(frozen=True, eq=False)
class _Corners:
    """Inner corners."""

    last: Indices  # the segment that ends at each
    first: Indices  # and the one that begins. Any between the two round the corner off.
    ends: Points
    starts: Points
    leave: Vectors
    arrive: Vectors
    shape: Indices


def unmerge(
    outline: Outline, shapes: Indices, stem_px: float, guide: Guide | None = None
) -> Cutting:
    """The recipe for contours that cover just the same ink. `outline` is wound outward."""
    segments = Segments.of(outline)
    controls = segments.controls(outline).astype(float)
    corners = _corners(segments, controls, shapes, stem_px)
    links: dict[int, tuple[int, Run]] = {}
    if len(corners.last) > 1:
        polyline = Polyline.of(outline, segments, shapes, STEP_PX)
        costs, capped = _costs(corners, polyline, stem_px, guide)
        for _ in range(_ROUNDS):
            following = linear_sum_assignment(costs)[1]
            links, unsound = _links(corners, following, capped, segments, controls, polyline)
            if not unsound:
                break
            for junction in unsound:
                worst = junction[np.argmax(costs[junction, following[junction]])]
                costs[worst, following[worst]] = _NEVER
    contours = _contours(segments, corners, links)
    if any(len(ring) > 1 and node_count(ring) < 3 for ring in contours):
        contours = _contours(segments, corners, {})
    return Cutting(segments, shapes, contours)


def _corners(segments: Segments, controls: Points, shapes: Indices, stem_px: float) -> _Corners:
    entering, leaving = directions(controls)
    at_start = turn(leaving[segments.preceding], entering)
    at_end, within = at_start[segments.following], turn(entering, leaving)
    lengths = np.hypot(*(controls[:, 3] - controls[:, 0]).T)
    short = lengths < np.where(segments.straight, CHAMFER_PX, min(FILLET * stem_px, 2 * CHAMFER_PX))
    fillet = short & (np.max([at_start, at_end, within], 0) < CORNER / 2)
    fillet &= at_start + within + at_end < -CORNER
    fillet |= lengths < 0.05
    last = np.flatnonzero(~fillet)
    total = at_end[last]
    first = segments.following[last]
    while (rounded := fillet[first]).any():
        total = total + rounded * (within + at_end)[first]
        first = np.where(rounded, segments.following[first], first)
    last, first = last[total < -CORNER], first[total < -CORNER]
    places = controls[last, 3], controls[first, 0], leaving[last], entering[first]
    return _Corners(last, first, *places, shapes[segments.contour[last]])


def _costs(
    corners: _Corners, polyline: Polyline, stem_px: float, guide: Guide | None
) -> tuple[Matrix, Mask]:
    """Of linking each end to each beginning, and whether that link would be a cap."""
    chords = corners.starts - corners.ends[:, None]
    stems = length_of(chords) / stem_px
    # A link turns twice: off the edge that ends, and on to the edge that begins.
    off, on = turn(corners.leave[:, None], chords), turn(chords, corners.arrive)
    outward = np.minimum(off, on).clip(0)
    onward = ASKEW * (np.abs(off - outward) + np.abs(on - outward)) + ROUNDED * 2 * outward
    onward = np.where(np.minimum(off, on) < -0.6, _NEVER, onward + LENGTH * stems)
    width = stems * np.sin((off + np.pi - on) / 2)
    cap = CAP + CAP_ASKEW * np.abs(off + on - np.pi) + CAP_WIDE * (width - 1.15).clip(0)
    cap = np.where((np.minimum(off, on) > 0.1) & (off + on > 1.6), cap + LENGTH * stems, _NEVER)
    costs = np.minimum(onward, cap)

    possible = (costs < 4) & (stems < LONGEST) & (corners.shape[:, None] == corners.shape)
    row, column = np.nonzero(possible)
    possible[row, column] = _beside(corners.ends[row], chords[row, column], polyline)
    costs[~possible] = _NEVER
    sharpness = np.abs(turn(corners.leave, corners.arrive))
    np.fill_diagonal(costs, 0.45 + 0.55 * np.minimum(sharpness / 1.2, 1))
    if guide:
        same = guide(corners.last, corners.first)
        costs += OTHER_STROKE * (1 - same) - np.diag(SAME_STROKE * same.diagonal() ** 2)
    return costs, cap < onward


def _links(
    corners: _Corners,
    following: Indices,
    capped: Mask,
    segments: Segments,
    controls: Points,
    polyline: Polyline,
) -> tuple[dict[int, tuple[int, Run]], list[Indices]]:
    """For each corner that is cut, the corner that it leads to and how; and unsound junctions."""
    lasts, firsts = corners.last, corners.first[following]
    straight = segments.straight[lasts], segments.straight[firsts]
    junctions = [ring for ring in rings_of(following) if len(ring) > 1]
    if not junctions:
        return {}, []
    deep = np.zeros(len(lasts), bool)
    deep[[corner for ring in junctions if len(ring) > 2 for corner in ring]] = True
    reaches, tips = cap_reaches(controls[lasts], controls[firsts], polyline, corners.shape, deep)
    # A cap must still cover its join when it has slipped back a little.
    feet = np.stack([corners.ends, corners.starts[following]], 1)
    slipped = tips + unit(feet - tips) * np.minimum(reaches / 2, _SLIP_PX)[..., None]
    sides = controls[lasts], controls[firsts, ::-1]

    whole = unit(controls[firsts, 3] - controls[lasts, 0])
    ways = corners.leave, corners.arrive[following]
    in_line = np.min([(whole * each).sum(1) for each in ways], 0) > IN_LINE
    strays = (
        np.abs(_cross(whole, each - controls[lasts, 0]))
        for each in (corners.ends, corners.starts[following])
    )
    mended = straight[0] & straight[1] & in_line & (np.maximum(*strays) < 0.25)

    curves = _CURVE_POINTS @ bridges(controls[lasts], controls[firsts])

    links: dict[int, tuple[int, Run]] = {}
    unsound = []
    for junction in junctions:
        found, loop, paths = {}, [], []
        for corner in junction:
            other = int(following[corner])
            if capped[corner, other]:
                stubs = [
                    needs_stub(
                        sides[n][corner], straight[n][corner], reaches[corner, n], tips[corner, n]
                    )
                    for n in (0, 1)
                ]
                run = Run((), Link.CAP, (stubs[0], stubs[1]), bool(deep[corner]))
                path = tips[corner]
            elif mended[corner]:
                run, path = Run((), Link.MEND), np.zeros((0, 2))
            else:
                run, path = Run((), Link.CURVE), curves[corner]
            found[corner] = other, run
            end, start = corners.ends[corner, None], corners.starts[other, None]
            paths.append(np.concatenate([end, path, start]))
            loop += [end, slipped[corner] if capped[corner, other] else path, start]
        if _in_ink(paths, polyline) and not _leaves_a_hole(np.concatenate(loop)):
            links |= found
        else:
            unsound.append(np.array(junction))
    return links, unsound


_CURVE_POINTS = bezier(np.array([0.2, 0.4, 0.6, 0.8]))


def _cross(a: Vectors, b: Vectors) -> Values:
    return a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]


def _in_ink(paths: list[Points], polyline: Polyline) -> bool:
    """Whether links add no ink: just to the left of each lies ink already."""
    starts = np.concatenate([path[:-1] for path in paths])
    steps = np.concatenate([path[1:] - path[:-1] for path in paths])
    long = np.hypot(*steps.T) > 1
    return bool(_beside(starts[long], steps[long], polyline).all())


def _beside(starts: Points, steps: Vectors, polyline: Polyline) -> Mask:
    """For each straight step, whether there is ink just to its left, all along it."""
    inward = 0.3 * unit(steps)[:, ::-1] * (-1, 1)
    probes = starts + inward + np.array([0.15, 0.5, 0.85])[:, None, None] * steps
    return np.logical_and.reduce(polyline.inside(probes.reshape(-1, 2)).reshape(3, -1))


def _leaves_a_hole(loop: Points) -> bool:
    """Cutting adds the loop of a junction's links to the outline: a hole, where it is clockwise."""
    xs, ys = (np.arange(axis.min(), axis.max(), _GRID_PX) + _GRID_PX / 3 for axis in loop.T)
    spots = (xs[:, None] + 1j * ys).view(float).reshape(-1, 2)
    winding = windings(spots, loop, (np.arange(len(loop)) + 1) % len(loop))
    return bool((winding < 0).sum() * _GRID_PX**2 > _HOLE_PX)


def _contours(
    segments: Segments, corners: _Corners, links: dict[int, tuple[int, Run]]
) -> list[list[Run]]:
    cut = list(links)
    ending = {int(corners.last[corner]): corner for corner in cut}
    runs, following = [], []
    for corner in cut:
        run = [int(corners.first[corner])]
        while run[-1] not in ending:
            run.append(int(segments.following[run[-1]]))
        other, how = links[ending[run[-1]]]
        runs.append(replace(how, segments=run))
        following.append(cut.index(other))
    touched = set(segments.contour[list(ending)].tolist())
    whole = [
        [Run(segments.of_contour(c))] for c in range(segments.contour.max() + 1) if c not in touched
    ]
    return whole + [[runs[each] for each in ring] for ring in rings_of(np.array(following))]

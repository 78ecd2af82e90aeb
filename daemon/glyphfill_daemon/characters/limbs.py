"""Cut a long bent stroke into the plainer ones that a type designer would build it from.

A writer draws the right side of 凸 in one go. In type it is two shoulders, which any font has.
"""

from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from glyphfill_daemon.characters.centre_lines import evenly, in_proportion
from glyphfill_daemon.characters.skeleton import FREE, LINE_POINTS, Join, Kind, Skeleton, kind_of
from glyphfill_daemon.geometry.arrays import Points
from glyphfill_daemon.geometry.edge import turn, unit

_ARM = 3  # spots, on each side of a corner
_SHARP = 0.6  # in radians
_RISES = 0.2  # a slope
_TOUCHING_PX = 10


def in_limbs(known: Skeleton, element: int) -> Skeleton:
    """With the element's strokes cut at their sharp corners. The new strokes come last."""
    spots = [known.spots_of(np.array([n])) for n in range(len(known.lines))]
    origin, hosts = list(range(len(spots))), known.hosts.tolist()
    for stroke in known.strokes((element,)).tolist():
        while corner := _left_turn(spots[stroke]) or _raised_shoulder(spots[stroke]):
            spots[stroke], rest = _parted(spots[stroke], corner)
            spots.append(rest)
            origin.append(origin[stroke])
            hosts.append([stroke, hosts[stroke][1]])
            hosts[stroke][1] = len(spots) - 1
            stroke = len(spots) - 1
    if len(spots) == len(known.lines):
        return known

    same = np.equal.outer(origin, origin)
    lines, kinds, lengths = known.lines[origin], known.kinds[origin], known.lengths[origin]
    for limb in np.flatnonzero(same.sum(1) > 1):
        line = evenly(spots[limb][:, :2].astype(float))
        lines[limb], kinds[limb] = in_proportion(line, LINE_POINTS), kind_of(line)
        if limb < len(known.lines) and line[-1, 1] > line[0, 1]:
            kinds[limb] = Kind.LEVEL  # a bar that rises to a shoulder has no rising stroke's taper
        lengths[limb] = np.hypot(*np.diff(line, axis=0).T).sum()
    gaps = np.array([[cdist(a[:, :2], b[:, :2]).min() for b in spots] for a in spots])
    joins = np.where(same, Join.CORNER, known.joins[origin][:, origin]).astype(np.int8)
    joins[(gaps > _TOUCHING_PX) | np.eye(len(spots), dtype=bool)] = Join.APART
    for stroke, end in np.argwhere(np.array(hosts) != FREE).tolist():
        limbs = [n for n in np.flatnonzero(same[hosts[stroke][end]]) if n != stroke]
        apart = [np.hypot(*(spots[n][:, :2] - lines[stroke, -end]).T).min() for n in limbs]
        hosts[stroke][end] = limbs[np.argmin(apart)]
    return replace(
        known,
        lines=lines,
        kinds=kinds,
        lengths=lengths,
        spots=np.concatenate(spots),
        spot_strokes=np.repeat(range(len(spots)), list(map(len, spots))),
        element=known.element[origin],
        hosts=np.array(hosts),
        neighbours=known.neighbours[origin],
        joins=joins,
        gaps=gaps,
    )


def _parted(spots: Points, corner: int) -> tuple[Points, Points]:
    """Both parts run straight to where they meet. The spots in a corner itself are erratic."""
    first, second = spots[: corner - 1], spots[corner + 2 :]
    ways = unit(np.array([first[-1] - first[-2], second[1] - second[0]])[:, :2])
    reach = np.linalg.lstsq(ways.T, second[0, :2] - first[-1, :2])[0][0]
    at = first[-1, :2] + ways[0] * np.clip(reach, 1, _TOUCHING_PX + 4)
    return np.vstack([first, [*at, *ways[0]]]), np.vstack([[*at, *ways[1]], second])


def _left_turn(spots: Points) -> int:
    """The first spot where a falling stroke turns sharply to its left, or else 0."""
    arms = unit(spots[_ARM:, :2] - spots[:-_ARM, :2])
    turns = turn(arms[:-_ARM], arms[_ARM:])
    wider = turn(arms[: -3 * _ARM], arms[3 * _ARM :])  # a curve goes on turning
    sharp = (turns[_ARM:-_ARM] > np.maximum(_SHARP, 0.85 * wider)) & (arms[: -3 * _ARM, 1] < -0.4)
    if not len(found := np.flatnonzero(sharp) + _ARM):
        return 0
    near = found[found < found[0] + _ARM]
    return int(near[turns[near].argmax()]) + _ARM


def _raised_shoulder(spots: Points) -> int:
    """The top of a stroke that rises to its shoulder, as in 也; or else 0."""
    top = int(spots[:, 1].argmax())
    across, up = spots[top, :2] - spots[0, :2]
    return top if up > _RISES * across > 0 and 2 * _ARM < top < len(spots) - 2 * _ARM else 0

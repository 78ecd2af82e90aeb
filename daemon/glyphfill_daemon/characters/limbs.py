"""Cut a long bent stroke into the plainer ones that a type designer would build it from.

A writer draws the right side of 凸 in one go. In type it is two shoulders, which any font has.
"""

from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from glyphfill_daemon.characters.centre_lines import evenly, in_proportion
from glyphfill_daemon.characters.skeleton import FREE, LINE_POINTS, Join, Skeleton, kind_of
from glyphfill_daemon.geometry.arrays import Points
from glyphfill_daemon.geometry.edge import unit

_ARM = 3  # spots, on each side of a corner
_TOUCHING_PX = 10


def in_limbs(known: Skeleton, element: int) -> Skeleton:
    """With the element's strokes cut at their lower left corners. The new strokes come last."""
    spots = [known.spots_of(np.array([n])) for n in range(len(known.lines))]
    origin, hosts = list(range(len(spots))), known.hosts.tolist()
    for stroke in known.strokes((element,)).tolist():
        while corner := _lower_left(spots[stroke]):
            spots[stroke], level = _parted(spots[stroke], corner)
            spots.append(level)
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
    falling, level = spots[: corner - 1], spots[corner + 2 :]
    way = falling[-1, :2] - falling[-2, :2]
    at = falling[-1, :2] + way * (level[0, 1] - falling[-1, 1]) / min(way[1], -1)
    return np.vstack([falling, [*at, *falling[-2, 2:]]]), np.vstack([[*at, *level[1, 2:]], level])


def _lower_left(spots: Points) -> int:
    """The first spot where a stroke that fell turns sharply to the right, or else 0."""
    arms = unit(spots[_ARM:, :2] - spots[:-_ARM, :2])
    falling, level = -arms[:-_ARM, 1], arms[_ARM:, 0]
    sharp = np.flatnonzero((falling > 0.85) & (level > 0.97))
    if not len(sharp):
        return 0
    near = sharp[sharp < sharp[0] + _ARM]
    return int(near[(falling + level)[near].argmax()]) + _ARM

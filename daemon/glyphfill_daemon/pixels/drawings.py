"""The ways to draw one stroke in pixels: as a reference does, a little resized, or with a pen."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from glyphfill_daemon.characters.skeleton import FREE, Skeleton
from glyphfill_daemon.geometry.arrays import Indices, Mask, Points, Values, Vector
from glyphfill_daemon.geometry.edge import unit
from glyphfill_daemon.pixels.lines import POINTS, blending, box_of, laid_in

PER_SIZE = 3  # drawings that are kept of each width and height
RESIZE = 3  # the most that a stroke's box may differ from the one that is planned
# Costs, on the scale of `energy`.
_BENT, _STRETCHED = 2.4, 0.25
_RARE, _RAREST = 0.2, 5.0  # for each unit of log odds, up to the second
_NOT_OWN, _OWN_RESIZED, _RESIZED, _PEN = 0.35, 0.12, 0.2, 1.0
_MODELS = 2  # of the font's drawings that are resized as well
_FINE = blending(POINTS, 8 * POINTS)


@dataclass(frozen=True, eq=False)
class Drawing:
    """Pixels and their centre line, with the corner of their box at 0."""

    rows: tuple[int, ...]  # from the lowest, each with a bit for each column
    size: tuple[int, int]  # from its first column and row to its last
    line: Points

    @classmethod
    def of(cls, cells: Indices, line: Points) -> "Drawing":
        corner = cells.min(0)
        width, height = (cells.max(0) - corner).tolist()
        rows = [0] * (height + 1)
        for x, y in (cells - corner).tolist():
            rows[y] |= 1 << x
        return cls(tuple(rows), (width, height), line - corner)

    @property
    def image(self) -> Mask:
        """(columns, rows)."""
        return np.array(self.rows) >> np.arange(self.size[0] + 1)[:, None] & 1 > 0


Choice = tuple[float, Drawing]  # with its cost


class Standard(NamedTuple):
    """Strokes as the content font has them, a row each."""

    lines: Points  # on the grid, about their own centres
    kinds: Indices
    free: Indices  # whether each end is

    @classmethod
    def of(cls, known: Skeleton, lines: Points) -> "Standard":
        few = lines[:, ::3]
        return cls(few - few.mean(1, keepdims=True), known.kinds, known.hosts == FREE)


class StrokeLibrary:
    """Every clear stroke of the references, and what it stood for."""

    def __init__(self, drawn: Sequence[Drawing], standard: Standard, pen: Vector) -> None:
        numbers: dict[tuple[int, ...], int] = {}
        self.which = np.array([numbers.setdefault(d.rows, len(numbers)) for d in drawn], int)
        self.drawings = [drawn[row] for row in np.unique(self.which, return_index=True)[1]]
        self.sizes = np.array([each.size for each in self.drawings]).reshape(-1, 2)
        self.lines = np.array([each.line for each in self.drawings]).reshape(-1, POINTS, 2)
        self.standard, self.pen = standard, pen

    def rarity(self, wanted: Standard, stroke: int) -> Values:
        """Of each drawing, for such a stroke: 0 for the likeliest, and infinite if it never is."""
        line, known = wanted.lines[stroke], self.standard
        spread = 0.35 + 0.08 * np.ptp(line, axis=0).max()
        unlike = ((known.lines - line) ** 2).sum(2).mean(1) / (2 * spread**2)
        unlike += 2.5 * (known.kinds != wanted.kinds[stroke])
        unlike += 1.2 * (known.free != wanted.free[stroke]).sum(1)
        votes = np.bincount(self.which, np.exp(-unlike) * (unlike < 7), len(self.drawings))
        with np.errstate(divide="ignore"):
            return np.log(votes.max(initial=0) + 0.3) - np.log(votes)

    def choices(
        self, wanted: Standard, stroke: int, goal: Points, own: Drawing | None
    ) -> dict[tuple[int, int], list[Choice]]:
        """For each size, the cheapest drawings of a stroke that should follow the goal."""
        size, extra = np.ptp(goal, axis=0), _NOT_OWN * bool(own)
        rarity = self.rarity(wanted, stroke)
        near = (np.abs(self.sizes - size) < RESIZE + self.pen - 0.5).all(1)
        rows = np.flatnonzero(near & np.isfinite(rarity))
        costs = extra + _RARE * rarity[rows].clip(max=_RAREST)
        found = [(cost, self.drawings[row]) for cost, row in zip(costs, rows, strict=True)]
        for best in np.argsort(costs + misfit(self.lines[rows], goal))[:_MODELS]:
            found += [(costs[best] + _RESIZED, each) for each in resized(found[best][1])]
        if own:
            found += [(0, own), *((_OWN_RESIZED, each) for each in resized(own))]

        def with_misfit(some: list[Choice]) -> list[Choice]:
            misfits = misfit(np.reshape([each.line for _, each in some], (-1, POINTS, 2)), goal)
            return [(cost + more, each) for (cost, each), more in zip(some, misfits, strict=True)]

        found, penned = with_misfit(found), extra + _PEN
        served = {each.size for cost, each in found if cost < penned + 0.2}
        found += with_misfit([(penned, each) for each in _penned(goal, self.pen, served)])
        by_size: dict[tuple[int, int], list[Choice]] = defaultdict(list)
        for cost, drawing in sorted(found, key=itemgetter(0)):
            kept = by_size[drawing.size]
            if len(kept) < PER_SIZE and all(drawing.rows != other.rows for _, other in kept):
                kept.append((cost, drawing))
        return by_size


def misfit(lines: Points, goal: Points) -> Values:
    """A change of size costs less than a change of shape, and least in a long stroke."""
    size, sizes = np.ptp(goal, axis=0), np.ptp(lines, axis=1)
    scales = np.where(size < 1.2, 1, sizes / np.maximum(size, 1.2))[:, None]
    offsets = lines - goal * scales
    offsets -= offsets.mean(1, keepdims=True)
    stretch = (sizes - size) ** 2 / (0.4 + 0.25 * np.minimum(size, sizes))
    return _BENT * (offsets**2).sum(2).mean(1) + _STRETCHED * stretch.sum(1)


@lru_cache(1024)
def resized(drawing: Drawing) -> list[Drawing]:
    """With columns and rows dropped or repeated, only where the stroke runs straight."""
    wider = list(_stretched(drawing, 0))
    return wider + [taller for each in (drawing, *wider) for taller in _stretched(each, 1)]


def _stretched(drawing: Drawing, axis: int) -> Iterator[Drawing]:
    image = drawing.image
    slices = np.moveaxis(image, axis, 0)
    starts = np.flatnonzero(np.append(True, (slices[1:] != slices[:-1]).any(1)))
    runs = np.diff(starts, append=len(slices))  # of equal slices
    # The slices of a thick stem are equal too, but they are taller than their run is long.
    thickness = slices[starts].sum(1) / (np.diff(slices[starts] * 1, prepend=0) > 0).sum(1).clip(1)
    straight = np.flatnonzero(runs > thickness.clip(1))
    for run in sorted(straight, key=lambda each: -runs[each])[:2]:
        first, length = starts[run], runs[run]
        for change in range(max(-RESIZE, 1 - length), RESIZE + 1):
            if change:
                kept = [
                    *range(first),
                    *[first] * (length + change),
                    *range(first + length, len(slices)),
                ]
                line = drawing.line.copy()
                line[:, axis] += change * ((line[:, axis] - first) / (length - 1)).clip(0, 1)
                yield Drawing.of(np.argwhere(image.take(kept, axis)), line)


def _penned(goal: Points, pen: Vector, served: set[tuple[int, int]]) -> Iterator[Drawing]:
    """The goal in each box of about its size, drawn as wide and as high as the font's stems."""
    box = box_of(goal)
    sides = [
        range(max(round(side) - 2, 1), round(side) + 3) if side > 0.7 else range(1 + (side > 0.4))
        for side in box[1] - box[0]
    ]
    nib = np.argwhere(np.ones(pen))
    for size in product(*sides):
        if (size[0] + pen[0] - 1, size[1] + pen[1] - 1) in served:
            continue
        line = laid_in(goal, box, np.array([(0, 0), size]), thinnest=1e-3)
        cells = (_rasterised(line).clip(0, size)[:, None] + nib).reshape(-1, 2)
        yield Drawing.of(cells, line + (pen - 1) / 2)


def _rasterised(line: Points) -> Indices:
    """One pixel thick: a step of a diagonal has no pixel in its corner."""
    fine = _FINE @ line
    cells = np.rint(fine).astype(int)
    starts = np.flatnonzero(np.append(True, np.diff(cells, axis=0).any(1)))
    misses = np.minimum.reduceat(np.hypot(*(fine - cells).T), starts)
    path = cells[starts].tolist()
    kept = list(range(len(path)))
    for number in np.argsort(-misses, kind="stable").tolist():
        place = kept.index(number)
        if 0 < place < len(kept) - 1:
            (x0, y0), (x1, y1) = path[kept[place - 1]], path[kept[place + 1]]
            if abs(x1 - x0) == abs(y1 - y0) == 1 and not _is_corner(fine, cells[starts[number]]):
                kept.remove(number)
    return cells[starts[kept]]


def _is_corner(fine: Points, cell: Indices) -> bool:
    near = fine[np.hypot(*(fine - cell).T) < 1.8]
    arms = unit(near[[0, -1]] - cell)
    return bool(arms[0] @ arms[1] > -0.35)

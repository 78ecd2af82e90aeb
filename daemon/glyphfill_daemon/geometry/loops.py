"""Small helpers for compiled code. numba takes seconds to compile numpy's own."""

import numpy as np
from numba import njit

from glyphfill_daemon.geometry.arrays import Matrix, Points

RUN = 8  # steps that share a box, so that a search can pass them over together


@njit(cache=True, nogil=True)
def span(points: Points, axis: int) -> tuple[float, float]:
    """The least and the greatest."""
    low, high = np.inf, -np.inf
    for n in range(len(points)):
        low, high = min(low, points[n, axis]), max(high, points[n, axis])
    return low, high


@njit(cache=True, nogil=True)
def boxes_of(steps: Matrix, size: int) -> Matrix:
    """Left, bottom, right and top, for each so many steps. A step is a row of two points."""
    boxes = np.empty(((len(steps) + size - 1) // size, 4))
    for run in range(len(boxes)):
        for axis in range(2):
            low, high = np.inf, -np.inf
            for n in range(run * size, min(run * size + size, len(steps))):
                start, end = steps[n, axis], steps[n, axis + 2]
                low, high = min(low, min(start, end)), max(high, max(start, end))
            boxes[run, axis], boxes[run, axis + 2] = low, high
    return boxes

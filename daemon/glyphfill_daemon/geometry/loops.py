"""Small helpers for compiled code. numba takes seconds to compile numpy's own."""

import numpy as np
from numba import njit

from glyphfill_daemon.geometry.arrays import Points


@njit(cache=True, nogil=True)
def span(points: Points, axis: int) -> tuple[float, float]:
    """The least and the greatest."""
    low, high = np.inf, -np.inf
    for n in range(len(points)):
        low, high = min(low, points[n, axis]), max(high, points[n, axis])
    return low, high

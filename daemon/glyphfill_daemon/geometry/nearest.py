"""The nearest of some hundred points. For so few, a tree takes longer to build than it saves."""

import numpy as np
from numba import njit

from glyphfill_daemon.geometry.arrays import Indices, Matrix, Values


def nearest(ours: Matrix, theirs: Matrix) -> tuple[Values, Indices]:
    """For each of our rows: the distance to the nearest of theirs, and which that is."""
    squares, rows = _nearest(*(np.ascontiguousarray(each.T, np.float32) for each in (ours, theirs)))
    return np.sqrt(squares), rows


@njit(cache=True, nogil=True)
def _nearest(ours: Matrix, theirs: Matrix) -> tuple[Values, Indices]:
    """Each point is a column, so that the inner loops can take many at a time."""
    count = ours.shape[1]
    least, squares = np.empty(count, np.float32), np.empty(count, np.float32)
    found = np.zeros(count, np.int32)
    least.fill(np.inf)
    for other in range(theirs.shape[1]):
        squares.fill(0)
        for axis in range(len(ours)):
            row, at = ours[axis], theirs[axis, other]
            for n in range(count):
                squares[n] += (row[n] - at) * (row[n] - at)
        for n in range(count):
            is_nearer = squares[n] < least[n]
            least[n] = squares[n] if is_nearer else least[n]
            found[n] = other if is_nearer else found[n]
    return least, found

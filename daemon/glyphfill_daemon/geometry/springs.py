"""Least squares for many unknowns, of which each row holds only a few."""

import numpy as np
from numba import njit
from scipy.linalg import solveh_banded

from glyphfill_daemon.geometry.arrays import Indices, Matrix, Values

_ROUNDING = 1e-13  # of the diagonal: rigid springs must not drown the slack altogether


def balance(pulled: Indices, rows: Matrix, weight: Values, goals: Values, slack: Values) -> Values:
    """`pulled` says which unknown each term of a row is for. `slack` draws each unknown to 0."""
    pulled = np.ascontiguousarray(pulled)
    place = _breadth_first(pulled, len(slack))
    given = (np.ascontiguousarray(each, float) for each in (rows, weight, goals, slack))
    band, pull = _normal_equations(place, pulled, *given)
    return solveh_banded(band.T, pull, lower=True, check_finite=False)[place]


@njit(cache=True, nogil=True)
def _breadth_first(pulled: Indices, count: int) -> Indices:
    """A place for each unknown, near those that share a row with it. The band is then narrow."""
    # Each unknown's terms are a linked list.
    width, order, place = pulled.shape[1], np.empty(count, np.int64), np.empty(count, np.int64)
    latest, earlier = np.empty(count, np.int64), np.empty(pulled.size, np.int64)
    for unknown in range(count):
        latest[unknown] = place[unknown] = -1
    for term in range(pulled.size):
        unknown = pulled[term // width, term % width]
        earlier[term], latest[unknown] = latest[unknown], term
    placed = start = 0
    for visited in range(count):
        if visited == placed:
            while place[start] >= 0:
                start += 1
            order[placed], place[start], placed = start, placed, placed + 1
        term = latest[order[visited]]
        while term >= 0:
            for column in range(width):
                other = pulled[term // width, column]
                if place[other] < 0:
                    order[placed], place[other], placed = other, placed, placed + 1
            term = earlier[term]
    return place


@njit(cache=True, nogil=True)
def _normal_equations(
    place: Indices, pulled: Indices, rows: Matrix, weight: Values, goals: Values, slack: Values
) -> tuple[Matrix, Values]:
    """For each place: its column of the matrix, from the diagonal down, and its pull."""
    count, width, reach = len(rows), rows.shape[1], 0
    for row in range(count):
        for i in range(width):
            for j in range(i):
                reach = max(reach, abs(place[pulled[row, i]] - place[pulled[row, j]]))
    band, pull = np.zeros((len(slack), reach + 1)), np.zeros(len(slack))
    for row in range(count):
        for i in range(width):
            own, weighted = place[pulled[row, i]], weight[row] * rows[row, i]
            pull[own] += weighted * goals[row]
            for j in range(width):
                below = place[pulled[row, j]] - own
                if below >= 0:
                    band[own, below] += weighted * rows[row, j]
    for unknown in range(len(slack)):
        band[place[unknown], 0] += slack[unknown] + _ROUNDING * band[place[unknown], 0]
    return band, pull

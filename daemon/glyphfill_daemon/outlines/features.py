"""Where a type designer would put points on a traced edge: corners, ends of flats, extrema.

Edges are arrays of complex points, `STEP_PX` apart.
"""

import numpy as np
import scipy  # its `signal` is slow to load, and is loaded on first use

from glyphfill_daemon.geometry.arrays import ComplexPoints, Mask, Values

STEP_PX = 0.75
CORNER = np.radians(30)
_NEAR, _FAR = 3, 8  # samples either side, over which turning is measured
_FLAT_PX = 0.22  # how far a flat may stray from its level
_SHORTEST_FLAT = 14  # samples
_PROMINENCE_PX = 0.35


def corners(ring: ComplexPoints) -> list[int]:
    """Places where the turning is packed into a few samples, not spread along an arc."""
    padded = np.take(ring, np.arange(-2 * _FAR, len(ring) + 2 * _FAR), mode="wrap")

    def at(offset: int) -> ComplexPoints:
        return padded[_FAR + offset : len(padded) - _FAR + offset]

    turn = np.angle((at(_NEAR) - at(0)) * np.conj(at(0) - at(-_NEAR)))
    peaks, _ = scipy.signal.find_peaks(np.abs(turn), 0.6 * CORNER, distance=_NEAR + 1)
    peaks = peaks[(peaks >= _FAR) & (peaks < _FAR + len(ring))]
    here = np.abs(turn[peaks])
    # On an arc the turning is as great a little way on; by a corner it dies away, or reverses.
    sides = [
        np.min([turn[peaks + side * k] * np.sign(turn[peaks]) for k in (3, 4, 5, 6)], axis=0)
        for side in (-1, 1)
    ]
    packed = np.maximum(*sides) < np.where(here > CORNER, 0.45, 0.2) * here
    return (peaks[packed | (here > 2 * CORNER)] - _FAR).tolist()


def flats(across: Values) -> list[tuple[int, int]]:
    """First and last index of each long run that keeps one value of a coordinate."""
    if len(across) <= _SHORTEST_FLAT:
        return []
    windows = np.lib.stride_tricks.sliding_window_view(across, _SHORTEST_FLAT)
    level = np.ptp(windows, axis=1) < _FLAT_PX / 2
    found: list[tuple[int, int]] = []
    edges = np.flatnonzero(np.diff(level, prepend=False, append=False)).reshape(-1, 2)
    for begin, end in edges.tolist():
        middle = (begin + end + _SHORTEST_FLAT) // 2 - 1
        if found and middle <= found[-1][1]:
            continue
        off = np.abs(across - np.median(across[begin : end + _SHORTEST_FLAT - 1]))
        (first, last), (outer_first, outer_last) = (
            _run(off < band, middle) for band in (_FLAT_PX, 4 * _FLAT_PX)
        )
        # The top of a wide arc is nearly level too, but it drifts away as slowly as it came.
        if last - first >= max(_SHORTEST_FLAT, 0.68 * (outer_last - outer_first)):
            found.append((max(first, found[-1][1] + 2) if found else first, last))
    return [(first, last) for first, last in found if last - first > 4]


def _run(inside: Mask, around: int) -> tuple[int, int]:
    """The first and last index of the true stretch that holds `around`."""
    outside = np.concatenate([[-1], np.flatnonzero(~inside), [len(inside)]])
    after = int(np.searchsorted(outside, around))
    return int(outside[after - 1]) + 1, int(outside[after]) - 1


def extrema(across: Values) -> list[int]:
    """Indices of the clear highs and lows of a coordinate."""
    found = []
    for signed in (across, -across):
        for peak in scipy.signal.find_peaks(signed, prominence=_PROMINENCE_PX)[0].tolist():
            found.append(sum(_run(signed > signed[peak] - 0.1, peak)) // 2)
    return found

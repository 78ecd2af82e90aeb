"""Move an outline's nodes, and let its handles follow."""

import numpy as np
from numba import njit

from glyphfill_daemon.geometry.arrays import ComplexPoints, Indices, Mask, Points
from glyphfill_daemon.geometry.edge import Segments
from glyphfill_daemon.geometry.raster import Outline

_SMOOTH = 0.97  # a cosine. Short handles on whole units leave a smooth node this far from straight.


def with_nodes(outline: Outline, segments: Segments, nodes: Points) -> Outline:
    """Handles follow their segment, and smooth nodes stay smooth."""
    old, new = (_complex(each) for each in (segments.controls(outline), nodes))
    points = _followed(old, new, segments.points, segments.following, segments.straight)
    return Outline(points.view(np.float32).reshape(-1, 2), outline.tags, outline.ends)


def _complex(points: Points) -> ComplexPoints:
    return np.ascontiguousarray(points, float).view(complex)[..., 0]


@njit(cache=True, nogil=True)
def _stretch(old: float, new: float, first: float, second: float, even: float) -> float:
    """Of handles on one axis. Where the ends hardly differ on it, a bulge keeps its proportions."""
    doubt = 0.2 * max(abs(first), abs(second)) ** 2 + 1e-4
    return max((new * old + doubt * even) / (old**2 + doubt), 0.1)


@njit(cache=True, nogil=True)
def _followed(
    old: Points, nodes: Points, numbers: Indices, following: Indices, straight: Mask
) -> Points:
    """Given each segment's four old points and its new first node, as complex numbers."""
    leaving, arriving = np.empty_like(nodes), np.empty_like(nodes)  # each segment's new handles
    for n in range(len(nodes)):
        was, chord = old[n, 3] - old[n, 0], nodes[following[n]] - nodes[n]
        first, second = old[n, 1] - old[n, 0], old[n, 2] - old[n, 3]
        even = (abs(chord) + 1) / (abs(was) + 1)
        wide = _stretch(was.real, chord.real, first.real, second.real, even)
        tall = _stretch(was.imag, chord.imag, first.imag, second.imag, even)
        leaving[n] = chord / 3 if straight[n] else complex(wide * first.real, tall * first.imag)
        arriving[n] = -chord / 3 if straight[n] else complex(wide * second.real, tall * second.imag)

    points, count = np.empty(3 * len(nodes), np.complex64), len(nodes)
    for before, n in enumerate(following):
        was_in, was_out = old[before, 2] - old[before, 3], old[n, 1] - old[n, 0]
        into, out = arriving[before], leaving[n]
        if -(was_out * was_in.conjugate()).real > _SMOOTH * abs(was_in * was_out) > 0:
            # Both handles turn by one angle, so that the node is as smooth as it was.
            say_in = abs(into) * (1e4 if straight[before] else 1)
            say_out = abs(out) * (1e4 if straight[n] else 1)
            angles = say_in * np.angle(into / was_in) + say_out * np.angle(out / was_out)
            turn = np.exp(1j * angles / (say_in + say_out + 1e-9))
            into, out = was_in * turn * abs(into / was_in), was_out * turn * abs(out / was_out)
        points[numbers[n, 1]], points[numbers[before, 2]] = nodes[n] + out, nodes[n] + into
        points[numbers[n, 0]] = nodes[n]
        count += 0 if straight[n] else 2
    return points[:count]

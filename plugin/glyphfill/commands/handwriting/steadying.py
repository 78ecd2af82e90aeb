"""Take the grain of the paper and of the camera out of the sides of strokes.

This is Whittaker's smoother. The new edge stays near the old one, and its curvature changes as
little as it can, except where the old one turns sharply. Arcs keep their size, as they would not
under a blur.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from scipy.linalg import solveh_banded
from scipy.ndimage import gaussian_filter1d, grey_erosion, maximum_filter1d

from glyphfill.commands.handwriting.continuing import chains_of
from glyphfill.commands.handwriting.corners import Sides, turning_of
from glyphfill_daemon.geometry.arrays import ComplexPoints, Values

# A shorter ripple is taken for grain: in a terminal, and along the side of a long stroke.
_SHORTEST_WAVE_PX, _LONGEST_WAVE_PX = 7, 64
_RADII = 0.9  # between those, the wave is this many times the radius of the bend
_GROWTH = 4  # of the wave, for each pixel away from a bend
_STRAIGHTEN = 0.38  # the wave for curvature itself, over that for its change
_LOOK_PX = 2.5  # over which turning is measured
# Near a corner, the weight of a sample by how far it is from the side that it meets.
_GAPS_PX, _TRUST, _NEAR = (0, 1, 2, 3.5), (0.02, 0.05, 0.3, 1), 10
_HIDDEN = 1e-3  # the weight of a side where it runs inside another stroke
_USUAL_RIPPLE, _STIFFEST = 0.0013, 1.7  # the first is in radians for each pixel
_ROUNDS = 3


def stiffness_for(rings: Sequence[ComplexPoints]) -> float:
    """How many times longer than usual the ripples of a glyph's grain are. A pencil's are long."""
    turnings = list(map(turning_of, rings))
    near, far = ([gaussian_filter1d(t, px, mode="wrap") for t in turnings] for px in (2.5, 5))
    ripple = np.quantile(np.abs(np.concatenate(near) - np.concatenate(far)), 0.25)
    return float(np.clip(ripple / _USUAL_RIPPLE, 1, _STIFFEST))


def steadied_ring(ring: ComplexPoints, stiffness: float) -> ComplexPoints:
    """An edge that has no corner is solved as an open line that overlaps itself."""
    over = 2 * _LONGEST_WAVE_PX
    lap = ring[np.arange(-over, len(ring) + over) % len(ring)]
    return _steadied(lap, np.ones(len(lap)), stiffness)[over:-over]


def steadied_sides(sides: Sides, stiffness: float) -> Sides:
    """Of one glyph. Those of one stroke are solved as one line, through whatever crosses it."""
    found = list(sides)
    starting, ending = ({complex(side[n]): side for side in sides} for n in (0, -1))
    for chain in chains_of(sides):
        parts, trusts = list[ComplexPoints](), list[Values]()
        for side in map(sides.__getitem__, chain):
            start = parts[-1][-1] if parts else side[0]
            hidden = np.linspace(start, side[0], round(abs(side[0] - start)) + 1)[1:-1]
            parts += [hidden, side]
            early = _trust(side, ending[complex(side[0])][::-1])
            late = _trust(side[::-1], starting[complex(side[-1])])[::-1]
            trusts += [np.full(len(hidden), _HIDDEN), np.minimum(early, late)]
        line = _steadied(np.concatenate(parts), np.concatenate(trusts), stiffness)
        steady = np.split(line, np.cumsum(list(map(len, parts))))[1::2]
        for number, side in zip(chain, steady, strict=True):
            found[number] = side
    return found


def _trust(side: ComplexPoints, other: ComplexPoints) -> Values:
    """Both lead away from one corner. Blur fills it in, and most of all if it is narrow."""
    gaps = np.abs(side[:_NEAR, None] - other[:_NEAR]).min(1)
    return np.append(np.interp(gaps, _GAPS_PX, _TRUST), np.ones(len(side) - len(gaps)))


def _steadied(line: ComplexPoints, trust: Values, stiffness: float) -> ComplexPoints:
    # A bump of grain turns less after each round, and so is held more stiffly in the next.
    found = line
    for _ in range(_ROUNDS):
        found = _smoothed(line, trust, stiffness * _waves_px(found, trust))
    return found


def _waves_px(line: ComplexPoints, trust: Values) -> Values:
    """At each sample, the longest ripple that is grain."""
    turning = turning_of(line)
    turning[trust < 1] = 0  # a stroke runs up to a corner as steadily as anywhere
    turning[[0, -1]] = 0
    turning = np.abs(gaussian_filter1d(turning, _LOOK_PX))
    radii = 1 / (maximum_filter1d(turning, 3) + 1e-6)
    away = np.abs(np.arange(-_LONGEST_WAVE_PX // _GROWTH, _LONGEST_WAVE_PX // _GROWTH + 1))
    waves: Values = grey_erosion(_RADII * radii, structure=-_GROWTH * away, mode="nearest")
    return waves.clip(_SHORTEST_WAVE_PX, _LONGEST_WAVE_PX)


def _smoothed(line: ComplexPoints, trust: Values, waves_px: Values) -> ComplexPoints:
    """Weighted least squares, of the moves and of the second and third differences."""
    bands = np.zeros((4, len(line)))  # the diagonals of the normal equations, from the main one
    bands[0] = trust
    for order, share in ((2, _STRAIGHTEN), (3, 1)):
        waves = share * np.minimum(waves_px[1 : 1 - order], waves_px[order - 1 : -1])
        weights = (waves / 2 / np.pi) ** (2 * order)
        (difference,) = np.diff(np.eye(order + 1), order, axis=0)
        for first, second in combinations_with_replacement(range(order + 1), 2):
            product = difference[first] * difference[second]
            bands[second - first, first : first + len(weights)] += product * weights
    return solveh_banded(bands, line * trust, lower=True)

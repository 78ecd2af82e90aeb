"""Which way the designer's strokes really run, beside the content font's.

Fonts mix regions' forms. One draws bars where the content font has the dots of 雨, or a long dot
for the last sweep of 送. Such a stroke must not be lent to a character that needs the other.
"""

import numpy as np

from glyphfill_daemon.characters.skeleton import SLANTING, Kind, Skeleton
from glyphfill_daemon.geometry.arrays import Indices, Matrix, Points, Values
from glyphfill_daemon.geometry.polyline import Polyline

# For the angle in radians, the bow and the taper: what is style, and what makes another stroke.
STYLE, OTHER_STROKE = np.array([0.2, 0.04, 0.35]), np.array([0.3, 0.07, 0.3])
_ELONGATED = 2.2  # times the variance across it: a rounder shape runs no way at all
_BOW_SHOWS_PX = 40, 100  # in a shorter stroke, a terminal passes for a bow
_MOST = 2.0


def departures(known: Skeleton, edge: Polyline, element: Indices) -> Matrix:
    """(strokes, 3): the drawing's course, less the skeleton's. `element` is each point's.

    They are nan for a stroke that is bent, or is not alone in its element.
    """
    found = np.full((len(known.lines), 3), np.nan)
    alone = np.bincount(known.element)[known.element] == 1
    for stroke in np.flatnonzero(alone & (known.kinds < Kind.BENT)).tolist():
        own, line = element == known.element[stroke], known.lines[stroke]
        if own.any():
            way = complex(*(line[-1] - line[0]))
            drawn = _course(edge.points[own] + edge.steps[own] / 2, edge.lengths[own], way)
            found[stroke] = drawn - _course(line, np.ones(len(line)), way) * (1, 1, 0)
    return found


def _course(points: Points, weights: Values, way: complex) -> Values:
    """The angle of its long axis from `way`, its bow and its taper.

    The bow is how far its middle lies to the left, in lengths. The taper is the log of how much
    wider its lower half is than its upper one: a sweep is wider above, and a dot below.
    """
    spots = points @ (1, 1j) * way.conjugate()
    spots -= weights @ spots / weights.sum()
    moment, spread = weights @ spots**2, weights @ np.abs(spots) ** 2
    if spread + abs(moment) <= _ELONGATED * (spread - abs(moment)):
        return np.full(3, np.nan)
    angle = np.angle(moment) / 2
    spots *= np.exp(-1j * angle) / (np.ptp(spots.real) + 1e-9)
    middle = weights @ spots.real**2 / weights.sum() - spots.real**2
    bow = (weights * middle) @ spots.imag / (4 * weights @ middle**2 + 1e-12)
    aside, second = np.abs(spots.imag - 4 * bow * middle), spots.real > 0
    widths = np.bincount(second, weights * aside, 2) / (np.bincount(second, weights, 2) + 1e-9)
    return np.array([angle, bow, -np.sign(way.imag) * np.diff(np.log(widths + 1e-3))[0]])


def unlikeness(departed: Matrix, kinds: Indices, lengths: Values) -> Values:
    """Of each of a font's strokes. What all of a kind share, as Kai's bars all rise, is style."""
    odd = np.zeros_like(departed)
    for kind in np.unique(kinds):
        own = (kinds == kind) & np.isfinite(departed[:, 0])
        if own.any():
            odd[own] = np.abs(departed[own] - np.median(departed[own], axis=0))
    # A bar that is wider below was drawn as a rising stroke. Any other owes that to its serif.
    odd[:, 2] *= SLANTING[kinds] | ((kinds == Kind.LEVEL) & (departed[:, 2] > 0))
    odd[:, 1] *= np.interp(lengths, _BOW_SHOWS_PX, (0, 1))
    return ((odd - STYLE) / OTHER_STROKE).clip(0).sum(1).clip(0, _MOST)

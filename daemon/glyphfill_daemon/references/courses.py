"""Which way the designer's strokes really run, beside the content font's.

Fonts mix regions' forms. One draws bars where the content font has the dots of 雨, or a long dot
for the last sweep of 送. Such a stroke must not be lent to a character that needs the other.
"""

import numpy as np

from glyphfill_daemon.characters.skeleton import SLANTING, Kind, Skeleton
from glyphfill_daemon.geometry.arrays import ComplexPoints, Indices, Matrix, Values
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
    drawn = np.bincount(element, None, len(known.lines))[known.element] > 0
    if len(strokes := np.flatnonzero(alone & drawn & (known.kinds < Kind.BENT))):
        lines, count = known.lines[strokes] @ (1, 1j), len(strokes)
        group_of = np.full(len(known.lines), -1)  # by element
        group_of[known.element[strokes]] = range(count)
        own = np.flatnonzero(group_of[element] >= 0)
        # The drawn strokes are the first groups, and the skeleton's lines the rest.
        of_lines = np.arange(count, 2 * count).repeat(lines.shape[1])
        courses = _courses(
            np.concatenate([(edge.points + edge.steps / 2)[own] @ (1, 1j), lines.ravel()]),
            np.concatenate([edge.lengths[own], np.ones(lines.size)]),
            np.concatenate([group_of[element[own]], of_lines]),
            np.tile(lines[:, -1] - lines[:, 0], 2),
        )
        found[strokes] = courses[:count] - courses[count:] * (1, 1, 0)
    return found


def _courses(points: ComplexPoints, weights: Values, group: Indices, ways: ComplexPoints) -> Matrix:
    """For each group of points: the angle of its long axis from its way, its bow and its taper.

    The bow is how far its middle lies to the left, in lengths. The taper is the log of how much
    wider its lower half is than its upper one: a sweep is wider above, and a dot below.
    """

    def total(values: Values | float) -> Values:
        return np.bincount(group, weights * values)

    spots, mass = points * ways.conj()[group], total(1) + 1e-30
    spots -= ((total(spots.real) + 1j * total(spots.imag)) / mass)[group]
    squares = spots * spots
    moment, spread = total(squares.real) + 1j * total(squares.imag), total(np.abs(squares))
    angle, low, high = np.angle(moment) / 2, np.zeros(len(ways)), np.zeros(len(ways))
    np.minimum.at(low, group, spots.real)
    np.maximum.at(high, group, spots.real)
    spots *= (np.exp(-1j * angle) / (high - low + 1e-9))[group]
    middle = (total(spots.real**2) / mass)[group] - spots.real**2
    bow = total(middle * spots.imag) / (4 * total(middle**2) + 1e-12)
    aside, second = np.abs(spots.imag - 4 * bow[group] * middle), spots.real > 0
    before, after = (total(aside * half) / (total(half) + 1e-9) for half in (~second, second))
    taper = -np.sign(ways.imag) * np.log((after + 1e-3) / (before + 1e-3))
    found = np.column_stack([angle, bow, taper])
    found[spread + np.abs(moment) <= _ELONGATED * (spread - np.abs(moment))] = np.nan
    return found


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

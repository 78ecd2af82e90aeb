"""Decide whether a glyph is the right character, by the standard of the designer's own glyphs."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.check.evidence import ABSENT
from glyphfill_daemon.geometry.arrays import Matrix, Points, Values
from glyphfill_daemon.models.faults import Fault

# In log odds, and chosen on corpus faces.
LIMIT = 0.0
ORDINARY = -2.5  # a component that always reads above this is drawn in the designer's own form
WAIVED = 2.0
FALSE_ALARMS = 0.03  # the share of the designer's own glyphs that may be past the limit
_SAME_PLACE = 0.35  # of a component's box
_MOST_COMPARED = 24
_BLAMED = 1.5


@dataclass(frozen=True)
class Verdict:
    """What the stroke check found in one glyph."""

    excess: float  # log odds past the font's limit
    strokes: frozenset[int]  # the most suspect
    fault: Fault

    @property
    def doubtful(self) -> bool:
        return self.excess > 0


class Judge:
    """Weighs a glyph's reading against those of the references in one master."""

    def __init__(
        self, trees: Sequence[Part], readings: Sequence[Matrix], limit: float | None = None
    ) -> None:
        self.drawn: dict[str, list[tuple[str, Points, Values]]] = defaultdict(list)
        for tree, reading in zip(trees, readings, strict=True):
            odds = np.logaddexp.reduce(reading, axis=1)
            for part, places in _components(tree):
                self.drawn[part.name].append((part.char, places, odds[list(part.members)]))
        if limit is None:
            # What is customary only lowers the odds, so it matters only past the usual limit.
            own = [np.logaddexp.reduce(reading, axis=None) for reading in readings]
            for n in np.flatnonzero(np.greater(own, LIMIT)).tolist():
                own[n] = np.logaddexp.reduce(self._odds(trees[n], readings[n]))
            limit = max(float(np.quantile(own, 1 - FALSE_ALARMS, method="lower")), LIMIT)
        self.limit = limit

    def verdict(self, tree: Part, reading: Matrix, corrected: Collection[Part] = ()) -> Verdict:
        """A component that the designer has corrected is the custom, even if it is the only one."""
        odds = self._odds(tree, reading, {(part.name, part.char) for part in corrected})
        return Verdict(
            float(np.logaddexp.reduce(odds)) - self.limit,
            frozenset(np.flatnonzero(odds > odds.max() - _BLAMED).tolist()),
            Fault(reading[odds.argmax()].argmax()),
        )

    def _odds(
        self, tree: Part, reading: Matrix, corrected: Collection[tuple[str, str]] = ()
    ) -> Values:
        """For each stroke, less what is customary there in other glyphs with the component."""
        custom = np.full(len(reading), ORDINARY)
        for part, places in _components(tree):
            others = [each for each in self.drawn.get(part.name, []) if each[0] != tree.char]
            others = [each for each in others if (part.name, each[0]) in corrected] or others
            if others:
                _, theirs, their_odds = zip(
                    *others[:: len(others) // _MOST_COMPARED + 1], strict=True
                )
                same = cdist(np.concatenate(theirs), places) < _SAME_PLACE
                there = np.where(same, np.concatenate(their_odds)[:, None], ABSENT)
                seen = np.maximum.reduceat(there, np.cumsum([0, *map(len, theirs[:-1])]))
                usual = np.sort(seen, axis=0)[(len(seen) - 1) // 2]
                custom[list(part.members)] = np.maximum(custom[list(part.members)], usual)
        odds: Values = np.logaddexp.reduce(reading, axis=1) - WAIVED * (custom - ORDINARY)
        return odds


def _components(tree: Part) -> Iterator[tuple[Part, Points]]:
    """Each named part, with where its strokes lie in its box."""
    strokes = {part.members[0]: part.centre for part in tree.walk() if not part.children}
    for part in tree.walk():
        if part.name:
            yield part, (np.array([strokes[i] for i in part.members]) - part.centre) / part.size

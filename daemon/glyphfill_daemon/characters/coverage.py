"""Which characters to draw next, so that the references cover the components that are wanted."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from glyphfill.contract.charsets import Script, script_of
from glyphfill_daemon.characters.components import rule, vowel_and_final

# Chosen on a corpus face.
_DEPTH, _SIZES, _ANYWHERE, _BY_SHARE = 4, 4, 0.6, 0.75


@cache
def _size(name: str) -> int:
    how = rule(name)
    return _size(how.first) + _size(how.second) if how else 1


def _components(char: str) -> dict[str, float]:
    """Each three times, with a weight: in any place, in its own, and there at about its size."""
    # A jamo is drawn to suit the syllable's vowel, and whether it has a final.
    vowel, final = vowel_and_final(ord(char))
    kind = f"{vowel} {final > 0}" if script_of(char) is Script.HANGUL else ""
    found, level = {char: 0.0}, [(char, "")]
    for _ in range(_DEPTH):
        level = [
            (name, f"{place}{how.layout}{side}")
            for whole, place in level
            if (how := rule(whole))
            for side, name in enumerate(how[1:])
        ]
        for name, place in level:
            share = _size(name) / _size(char)
            weight, size = share**_BY_SHARE, kind or round(_SIZES * share)
            found |= {
                name: _ANYWHERE * weight,
                place + name: weight,
                f"{place}{name} {size}": weight,
            }
    return found if len(found) > 1 else {char: 1.0}


class Coverage:
    """A component counts by how much of the wanted characters it draws."""

    def __init__(self, wanted: Sequence[str], drawn: Iterable[str]) -> None:
        self.parts = {char: _components(char) for char in wanted}
        self.missing: Counter[str] = Counter()
        for shares in self.parts.values():
            self.missing.update(shares)
        self.total = sum(self.missing.values())
        for char in drawn:
            self._draw(char)

    @property
    def share(self) -> float:
        return 1 - sum(self.missing.values()) / self.total

    def _draw(self, char: str) -> None:
        for name in _components(char):
            self.missing.pop(name, None)

    def _gain(self, char: str) -> float:
        return sum(self.missing[name] for name in self.parts[char])

    def best_first(self, candidates: Sequence[str]) -> Iterator[tuple[str, float]]:
        """Each with the share that it adds. A gain only ever falls, so few need a second look."""
        queue = [(-self._gain(char), order, char) for order, char in enumerate(candidates)]
        heapq.heapify(queue)
        while queue:
            hoped, order, char = heapq.heappop(queue)
            if (gain := self._gain(char)) < -hoped:
                heapq.heappush(queue, (-gain, order, char))
            elif gain:
                self._draw(char)
                yield char, gain / self.total

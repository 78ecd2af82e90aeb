"""Which characters to draw next, so that the wanted ones come out best.

Each wanted character has needs: its components down to single strokes, the larger ones also in
their place and at about their size, and its own drawing. That counts in a common character, and
in one that would come out badly. A drawing meets most of each need in all that share it.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from glyphfill.contract.charsets import Script, charset, script_of
from glyphfill_daemon.characters.components import Rule, halves_touch, rule, vowel_and_final
from glyphfill_daemon.characters.unihan import stroke_counts, uses

# Chosen on a corpus face, by the costs that `python -m benchmarks.suggest FONT...` prints.
# The worth of having a component at all, by how its halves lie.
APART, AROUND, INTERLOCKED, UNDIVIDED = {"a": 0.4, "d": 0.6}, 0.8, 1.4, 2.0
# And of having it in its place and at its size: the whole character, its halves, and so on.
IN_PLACE, AT_SIZE = (0, 0.4, 0.2, 0.1), (1.5, 0.8, 0.5, 0.2)
BY_SHARE = 0.6  # those two count by this power of the component's share of the strokes
SIZE_STEP = 0.45  # the log of how far apart two sizes may be, and count as one
AGAIN = 0.1  # of a need is left by each drawing, as another may suit better
CROWDED = 0.7  # a worth falls by this power of the strokes: a full character has cramped parts
USUAL_USES = 220  # about those of the 1,000th commonest character
EVERYDAY = 0.345  # the least share of suggestions that are as common as that
COMMON = 0.3  # what a unit of commonness adds to the worth of a character's components
OWN, HARD = 3.0, 20.0  # the worth of its own drawing for each such unit, and more if it is hard
RARE = 0.5  # units that even the rarest hard character has
SIMPLE_STROKES = 6
_EASY = {"a": 0.1, "d": 0.3, "sbl": 0.3, "stl": 0.3, "str": 0.4}  # by layout


_Hope = tuple[float, int, str]  # minus a character's last known worth, its order, and itself


class _Placed(NamedTuple):
    """A component where a character has it, with its width and height as shares of the whole."""

    name: str
    place: str
    width: float
    height: float


@cache
def _strokes(name: str) -> int:
    how = rule(name)
    return stroke_counts().get(name) or (_strokes(how.first) + _strokes(how.second) if how else 1)


def _halves(whole: _Placed, how: Rule) -> Iterator[_Placed]:
    """Side by side or stacked, each gets room by its strokes. Otherwise the first is outside."""
    room = [_strokes(name) ** 0.7 for name in how[1:]]
    for side, name in enumerate(how[1:]):
        share, inset = room[side] / sum(room), 0.6 if side else 1
        across, down = {"a": (share, 1), "d": (1, share)}.get(how.layout, (inset, inset))
        place = f"{whole.place}{how.layout}{side}"
        yield _Placed(name, place, whole.width * across, whole.height * down)


def _levels(char: str) -> Iterator[list[_Placed]]:
    """The whole, its halves, their halves, and so on."""
    level = [_Placed(char, "", 1, 1)]
    while level:
        yield level
        level = [half for each in level if (how := rule(each.name)) for half in _halves(each, how)]


def _sizes(part: _Placed, char: str) -> list[str]:
    """Two names for its size, on grids half a step apart, so that near sizes share one."""
    if script_of(char) is Script.HANGUL:
        # A jamo is drawn to suit the syllable's vowel, and whether it has a final.
        vowel, final = vowel_and_final(ord(char))
        return [f"{part.place} {vowel} {final > 0} {grid}" for grid in (0, 1)]
    steps = [math.log(side) / SIZE_STEP for side in (part.width, part.height)]
    return [f"{grid} {[math.floor(each + grid) for each in steps]}" for grid in (0.25, 0.75)]


def difficulty(char: str) -> float:
    """How badly it comes out if generated, from 0 to 1.

    Two halves side by side or stacked are borrowed well. Strokes that cross or enclose are not,
    and a simple character shows every fault.
    """
    how = rule(char)
    if script_of(char) is Script.HANGUL:
        return 0.1
    by_layout = _EASY.get(how.layout, 0.7) if how else 0.7
    return by_layout + 0.3 * min((SIMPLE_STROKES / _strokes(char)) ** 2, 1)


def _lack(name: str) -> float:
    """How much worse a component comes out if it must be put together from its halves."""
    if not (how := rule(name)):
        return UNDIVIDED
    return INTERLOCKED if how.layout == "w" or halves_touch(name) else APART.get(how.layout, AROUND)


def _needs(char: str, first_level: int = 0) -> dict[str, float]:
    """Its components. At level 0 is the whole, which may be a component of another character."""
    found, levels = {}, list(_levels(char))
    for depth, level in list(enumerate(levels))[first_level:] or enumerate(levels):
        for part in level:
            found[part.name] = _lack(part.name)
            if depth < len(AT_SIZE):
                weight = min(_strokes(part.name) / _strokes(char), 1) ** BY_SHARE
                found[f"{part.name} in {part.place}"] = IN_PLACE[depth] * weight
                for size in _sizes(part, char):
                    found[f"{part.name} at {size}"] = AT_SIZE[depth] * weight / 2
    return found


@cache
def _everyday_syllables() -> frozenset[str]:
    return frozenset(charset("ksx1001"))


def _is_everyday(char: str) -> bool:
    return uses().get(char, 0) >= USUAL_USES or char in _everyday_syllables()


def _commonness(char: str) -> float:
    """0 for a rare character, and 1 more for each tenfold use past the usual."""
    if char in _everyday_syllables():  # Hangul has no counts
        return 1
    return math.log10(1 + (uses().get(char, 0) / USUAL_USES) ** 2) / 2


class Coverage:
    """The needs of the wanted characters that no drawing meets yet."""

    def __init__(self, wanted: Sequence[str], drawn: Iterable[str]) -> None:
        self.needs = {char: _needs(char) for char in wanted}
        self.missing: dict[str, float] = defaultdict(float)
        for char, needs in self.needs.items():
            common = _commonness(char)
            for name, worth in needs.items():
                self.missing[name] += (1 + COMMON * common) * worth
            # Only the character itself has itself in no place.
            self.missing[f"{char} in "] = (
                OWN * common + HARD * (RARE + common) * difficulty(char) ** 3
            )
        # What is reported is plainer: the components alone, whatever character wants them.
        self.uncovered: Counter[str] = Counter()
        for char in wanted:
            self.uncovered.update(_needs(char, first_level=1))
        self.total = sum(self.uncovered.values())
        for char in drawn:
            self._draw(char)

    @property
    def share(self) -> float:
        """Of the wanted characters' components, that drawings cover."""
        return 1 - sum(self.uncovered.values()) / self.total

    def _draw(self, char: str) -> float:
        """Returns the share that it adds."""
        needs = _needs(char)
        for name in needs:
            self.missing[name] *= AGAIN
        return sum(self.uncovered.pop(name, 0) for name in needs) / self.total

    def _worth(self, char: str) -> float:
        return sum(self.missing[name] for name in self.needs[char]) / _strokes(char) ** CROWDED

    def best_first(self, candidates: Sequence[str]) -> Iterator[tuple[str, float]]:
        """Each with the share that it adds.

        Rare characters lend most, but a writer needs the everyday ones, so those have a quota.
        """
        rare, everyday = list[_Hope](), list[_Hope]()
        for order, char in enumerate(candidates):
            heapq.heappush(everyday if _is_everyday(char) else rare, (-math.inf, order, char))
        owed = 0.0  # everyday characters
        while queues := [queue for queue in (everyday, rare) if queue]:
            for queue in queues:
                self._bring_best_forward(queue)
            owed += EVERYDAY
            queue = queues[0] if owed > 0.5 else min(queues, key=itemgetter(0))
            owed -= queue is everyday
            *_, char = heapq.heappop(queue)
            yield char, self._draw(char)

    def _bring_best_forward(self, queue: list[_Hope]) -> None:
        """A worth only ever falls, so few need a second look."""
        while (worth := self._worth(queue[0][2])) < -queue[0][0]:
            heapq.heapreplace(queue, (-worth, *queue[0][1:]))

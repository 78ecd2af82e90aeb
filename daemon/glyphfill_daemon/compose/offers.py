"""What the references offer for the parts of a wanted character: components, and groups."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from shapely import MultiPoint, Point

from glyphfill.contract.charsets import Script, script_of
from glyphfill_daemon.characters.components import vowel_and_final
from glyphfill_daemon.characters.parts import Part, stray_px
from glyphfill_daemon.characters.skeleton import Kind
from glyphfill_daemon.compose.groups import KEPT, MOST_STROKES, groups
from glyphfill_daemon.compose.library import Strokes, library_of
from glyphfill_daemon.compose.matching import Flaw, flaws, lines_apart
from glyphfill_daemon.geometry.arrays import Indices, Matrix, Points, Values
from glyphfill_daemon.references.reference import Reference

# A cost is roughly the chance that a designer will have to mend the spot.
COSTS = {
    Flaw.STRETCHED: 0.5,
    Flaw.DISPLACED: 0.15,
    Flaw.BENT: 0.1,
    Flaw.OTHER_KIND: 0.45,
    Flaw.OTHER_JOINS: 0.4,
    Flaw.BARE_END: 0.45,
    Flaw.TERMINAL: 0.2,
    Flaw.TANGLED: 0.35,
    Flaw.SCARRED: 0.03,
    Flaw.MISFIT: 0.4,
    Flaw.MOVED: 0.1,
    Flaw.ASTRAY: 0.12,
    Flaw.OVERRUN: 0.2,
    Flaw.ENLARGED: 0.3,
}
POOR_FIT = 0.35  # of the cost of misfit: a component that fits badly is often the designer's form
OTHER_NAME = 0.1  # likeness alone may swap look-alikes
OTHER_JAMO, OTHER_VOWEL, OTHER_FINAL = 0.3, 0.08, 0.4
ODD_SHAPES = 0.15  # more or fewer shapes than the designer usually gives the component
STRAY, STRAY_PX = 0.08, 11  # for each pixel past these, where the strokes are not the same
OTHER_FORM = 0.35  # the most for that, if both are surely the component
MISSPELT = 2.0  # a stroke would be drawn twice, or a bar not at all
ACCEPTED = 0.15  # a glyph that was generated: its small faults would add up from copy to copy
NEVER = 100.0
OF_FORM = np.array([Flaw.MISFIT, Flaw.ASTRAY])
_SHARED = 0.3  # the quantile of a component's unlikeness that is taken for its form
_LOOKED_AT = 8  # parts with the name, for each wanted part
_LOOK_ALIKE_PX = 14  # one that strays further may be another character, as 己 is beside 巳
_SHORT_PX = 90  # a form may lack a short stroke. Without a long one it is another component.
_DOUBLED_PX = 30  # two like strokes that lie this near are one


@dataclass(frozen=True, eq=False)
class Offer:
    """A reference's elements that could draw some of a wanted character's."""

    reference: Reference
    members: tuple[int, ...]  # of the reference
    pairs: Indices  # see `matching`
    cost: float
    flaws: Values  # how much it has of each Flaw
    other_form: float = 0  # the cost of having other strokes than are wanted, or than is usual
    named: Part | None = None  # the reference's part, where it is the same component
    own_form: bool = False  # the font writes that component with a dot more or less

    @cached_property
    def part(self) -> Part:
        whole = self.reference.parts
        return self.named or Part.of(whole.char, whole.skeleton, self.members)


class Wanted(NamedTuple):
    """A character to draw."""

    strokes: Strokes
    costs: Values  # of borrowing from each reference at all


class _Alike(NamedTuple):
    """What holds for any use of the parts with one name."""

    references: Indices
    shapes: Matrix
    boxes: Matrix
    odd: Values  # the cost of not being the designer's usual form
    severed: Values  # how many joins it takes to cut each out
    unlike: float  # what they all have of that is the designer's form


class _Elements(NamedTuple):
    """Those with one count of strokes."""

    parts: list[Part]
    references: Indices
    shapes: Matrix


class Offers:
    """Searches one font's references."""

    def __init__(self, references: Sequence[Reference]) -> None:
        self.references, self.library = references, library_of(references)
        self.numbers = {each.parts.char: number for number, each in enumerate(references)}
        self.codes = np.array([ord(char) for char in self.numbers])
        self.accepted = ACCEPTED * np.array([each.accepted for each in references])
        self.weights = np.array([COSTS[flaw] for flaw in Flaw])
        self.named: dict[str, list[Part]] = defaultdict(list)
        self._leaves: list[Part] = []
        for part in (part for each in references for part in each.parts.walk()):
            if part.name:
                self.named[part.name].append(part)
            if not part.children:
                self._leaves.append(part)
        self.barred = frozenset(part for each in references for part in each.foreign)
        self._alike: dict[str, _Alike] = {}
        self._elements: dict[int, _Elements] = {}

    def components(self, node: Part, wanted: Wanted, also: Collection[Part] = ()) -> list[Offer]:
        """The likeliest parts with the same name."""
        parts = self.named.get(node.name, [])
        if not parts:
            return []
        alike = self._alike_of(node.name)
        extra = alike.odd + wanted.costs[alike.references]
        moved = np.abs(alike.boxes - _box(node)).sum(1)
        rough = extra + (1 - alike.shapes @ node.shape) + 0.5 * moved + 0.1 * alike.severed
        rows = {*rough.argsort(kind="stable")[:_LOOKED_AT].tolist()}
        rows |= {parts.index(each) for each in also if each in parts}
        return [
            self._component(node, wanted, parts[row], extra[row])
            for row in sorted(rows)
            if extra[row] < NEVER
        ]

    def look_alikes(
        self, node: Part, wanted: Wanted, within_px: float = _LOOK_ALIKE_PX
    ) -> list[Offer]:
        """Elements with as many strokes and nearly the shape, though they join otherwise."""
        parts, references, shapes = self._elements_with(len(node.strokes))
        if not parts:
            return []
        costs = wanted.costs[references]
        rows = np.argsort(shapes @ -node.shape, kind="stable")
        return [
            replace(self._component(node, wanted, parts[n], 3 * OTHER_NAME + costs[n]), named=None)
            for n in rows[costs[rows] < NEVER][:KEPT].tolist()
            if stray_px(parts[n], node) < within_px
        ]

    def _elements_with(self, strokes: int) -> _Elements:
        if strokes not in self._elements:
            parts = [p for p in self._leaves if len(p.strokes) == strokes and p not in self.barred]
            numbers = np.array([self.numbers[part.char] for part in parts])
            shapes = np.array([part.shape for part in parts])
            self._elements[strokes] = _Elements(parts, numbers, shapes)
        return self._elements[strokes]

    def _alike_of(self, name: str) -> _Alike:
        if name not in self._alike:
            parts = self.named[name]
            drawn = [(part, self.references[self.numbers[part.char]]) for part in parts]
            # A form is a count of strokes, and the count of shapes that draw them.
            forms = [
                (len(p.strokes), int(each.contours.owned(p.members).sum())) for p, each in drawn
            ]
            times = Counter(forms)
            most = {form[0]: count for form, count in reversed(times.most_common())}
            rarity = np.array([1 - (times[form] + 1) / (most[form[0]] + 1) for form in forms])
            odd = ODD_SHAPES * rarity + [NEVER * (part in self.barred) for part in parts]
            shapes, boxes = np.array([p.shape for p in parts]), np.array([_box(p) for p in parts])
            severed = np.array([_severed(*each) for each in drawn])
            rows = [self.library.starts[self.numbers[p.char]] + p.strokes for p in parts]
            unlike = np.quantile([self.library.unlike[each].sum() for each in rows], _SHARED)
            numbers = np.array([self.numbers[part.char] for part in parts])
            self._alike[name] = _Alike(numbers, shapes, boxes, odd, severed, float(unlike))
        return self._alike[name]

    def _component(self, node: Part, wanted: Wanted, part: Part, extra: float) -> Offer:
        lines = part.laid_over(node, part.skeleton.lines[part.strokes])
        gaps = lines_apart(wanted.strokes.lines[node.strokes], lines)
        ours, theirs = linear_sum_assignment(np.minimum(gaps[..., 0], gaps[..., 1]))
        reverse = gaps[ours, theirs].argmin(1)
        pairs = np.array([node.strokes[ours], part.strokes[theirs], reverse]).T.copy()
        number = self.numbers[part.char]
        found = flaws(wanted.strokes, self.library, number, pairs)
        if part.name and part.name == node.name:
            found[Flaw.MISFIT] = max(found[Flaw.MISFIT] - self._alike_of(part.name).unlike, 0)
            found[OF_FORM] *= POOR_FIT if len(part.strokes) > 1 else 1
        doubled = _doubles_a_stroke(node, part, lines, theirs)
        own_form = not doubled and self._is_own_form(node, part, pairs)
        extra += MISSPELT * doubled
        if len(node.strokes) != len(part.strokes):
            stray = _stray_cost(part, node)
            near = node.sure and part.sure and abs(len(node.strokes) - len(part.strokes)) == 1
            lacking = np.setdiff1d(node.strokes, pairs[:, 0])
            near &= (node.skeleton.lengths[lacking] < _SHORT_PX).all()
            # Forms differ by a dot or a tick. With a bar less, it is another character.
            extra += MISSPELT * (stray > OTHER_FORM and Kind.LEVEL in node.skeleton.kinds[lacking])
            extra += 0 if own_form else 0.05 + (min(stray, OTHER_FORM) if near else stray)
            found[[Flaw.DISPLACED, Flaw.OVERRUN, Flaw.BENT, Flaw.OTHER_KIND, Flaw.OTHER_JOINS]] *= (
                0.3
            )
            found[Flaw.TANGLED] = _severed(part, self.references[number], touching=False)
        reference, cost = self.references[number], float(found @ self.weights + extra)
        return Offer(reference, part.members, pairs, cost, found, extra, part, own_form)

    def _is_own_form(self, node: Part, part: Part, pairs: Indices) -> bool:
        """The content font gives 者 a dot in some characters only. A designer's one form wins."""
        if abs(len(node.strokes) - len(part.strokes)) != 1:
            return False
        if node.name != part.name or not (node.sure and part.sure):
            return False
        if not (_has_inner_dot(node, pairs[:, 0]) or _has_inner_dot(part, pairs[:, 1])):
            return False
        return len(pairs) > 2 and all(
            len(each.strokes) != len(node.strokes) for each in self.named[node.name]
        )

    def groups(self, node: Part, wanted: Wanted) -> dict[tuple[int, ...], list[Offer]]:
        """For sets of a part's elements, strokes that look the same, whatever they are part of."""
        if len(wanted.strokes.lines) > MOST_STROKES:
            return {}
        costs = wanted.costs + OTHER_NAME + OTHER_JAMO * self._is_hangul(node.char)
        costs[costs >= NEVER] = np.inf
        found = groups(wanted.strokes, node.strokes, self.library, self.weights, costs)
        offers: dict[tuple[int, ...], list[Offer]] = defaultdict(list)
        for _, alike in groupby(sorted(found, key=itemgetter(0, 1)), itemgetter(0)):
            for _, cost, number, pairs, flawed in islice(alike, KEPT):
                reference = self.references[number]
                theirs = tuple(sorted({*reference.parts.skeleton.element[pairs[:, 1]].tolist()}))
                foreign = (part for part in reference.foreign if len(part.strokes) > 1)
                if not any({*part.members} <= {*theirs} for part in foreign):
                    ours = tuple(sorted({*wanted.strokes.element[pairs[:, 0]].tolist()}))
                    extra = _unlike_bends(node, reference.parts, pairs) if len(ours) == 1 else 0
                    offers[ours].append(
                        Offer(reference, theirs, pairs, cost + extra, flawed, extra)
                    )
        return offers

    def _is_hangul(self, char: str) -> bool:
        return script_of(char) is script_of(chr(self.codes[0])) is Script.HANGUL

    def borrowing_costs(self, char: str, without: Collection[str]) -> Values:
        """Of each reference. A character is never drawn from itself."""
        costs = NEVER * np.isin(self.codes, [*map(ord, (char, *without))]) + self.accepted
        if self._is_hangul(char):
            # A jamo is drawn to suit the syllable's vowel, and whether it has a final.
            (vowels, finals), (vowel, final) = map(vowel_and_final, (self.codes, ord(char)))
            costs += OTHER_VOWEL * (vowels != vowel) + OTHER_FINAL * ((finals > 0) != (final > 0))
        return costs


def _doubles_a_stroke(node: Part, part: Part, lines: Points, paired: Indices) -> bool:
    """Whether a part's further stroke, laid over the node, is one that another piece will draw."""
    if len(paired) == len(lines):
        return False
    further = np.delete(np.arange(len(lines)), paired)
    others = np.delete(np.arange(len(node.skeleton.lines)), node.strokes)
    near = lines_apart(node.skeleton.lines[others], lines[further]).min(2) < _DOUBLED_PX
    alike = node.skeleton.kinds[others, None] == part.skeleton.kinds[part.strokes[further]]
    return bool((near & alike).any())


def _has_inner_dot(part: Part, others: Indices) -> bool:
    """Beside these other strokes. A dot that lies outside them is really a neighbour's."""
    known, odd = part.skeleton, np.setdiff1d(part.strokes, others)
    if known.kinds[odd].tolist() != [Kind.DOT]:
        return False
    hull = MultiPoint(known.lines[others].reshape(-1, 2)).convex_hull
    return bool(hull.intersects(Point(known.lines[odd[0]].mean(0))))


def _stray_cost(source: Part, target: Part) -> float:
    return STRAY * max(stray_px(source, target) - STRAY_PX, 0)


def _unlike_bends(target: Part, source: Part, pairs: Indices) -> float:
    """The few points of a centre line miss what tells 卩 from 阝, or from 冂."""
    if (target.skeleton.kinds[pairs[:, 0]] < Kind.BENT.value).all():
        return 0
    return _stray_cost(source.only(pairs[:, 1].tolist()), target.only(pairs[:, 0].tolist()))


def _box(part: Part) -> Values:
    return np.concatenate([np.log(part.size), part.centre / 200])


def _severed(part: Part, reference: Reference, touching: bool = True) -> int:
    """How many of its elements share a shape with others, or else touch them."""
    draws = reference.contours.draws
    bound = draws.T @ draws * 3 + reference.measures.touches if touching else draws.T @ draws
    return int(np.delete(bound[list(part.members)], part.members, 1).sum())

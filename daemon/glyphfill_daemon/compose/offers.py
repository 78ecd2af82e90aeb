"""What the references offer for the parts of a wanted character: components, and groups."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from glyphfill.contract.charsets import Script, script_of
from glyphfill_daemon.characters.components import vowel_and_final
from glyphfill_daemon.characters.parts import Part, stray_px
from glyphfill_daemon.characters.skeleton import Kind
from glyphfill_daemon.compose.library import Strokes, library_of
from glyphfill_daemon.compose.matching import MOST_STROKES, Flaw, flaws, groups
from glyphfill_daemon.geometry.arrays import Indices, Values
from glyphfill_daemon.references.reference import Reference

# A cost is roughly the chance that a designer will have to mend the spot.
COSTS = {
    Flaw.STRETCHED: 0.6,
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
}
OWN_FORM = 0.35  # of the cost of misfit: a component that fits badly is often the designer's form
OTHER_NAME = 0.1
OTHER_JAMO, OTHER_VOWEL, OTHER_FINAL = 0.3, 0.08, 0.4
ODD_SHAPES = 0.15  # more or fewer shapes than the designer usually gives the component
STRAY, STRAY_PX = 0.08, 11  # for each pixel past these, where the strokes are not the same
OTHER_FORM = 0.35  # the most for that, if both are surely the component
ACCEPTED = 0.15  # a glyph that was generated: its small faults would add up from copy to copy
NEVER = 100.0
_LOOKED_AT = 8  # parts with the name, for each wanted part
_KEPT = 5  # groups, for each set of strokes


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


class Offers:
    """Searches one font's references."""

    def __init__(self, references: Sequence[Reference]) -> None:
        self.references, self.library = references, library_of(references)
        self.numbers = {each.parts.char: number for number, each in enumerate(references)}
        self.codes = np.array([ord(char) for char in self.numbers])
        self.accepted = ACCEPTED * np.array([each.accepted for each in references])
        self.weights = np.array([COSTS[flaw] for flaw in Flaw])
        self.named: dict[str, list[Part]] = defaultdict(list)
        for part in (part for each in references for part in each.parts.walk() if part.name):
            self.named[part.name].append(part)
        self._elements: dict[int, list[Part]] = defaultdict(list)  # by their count of strokes
        for part in (
            part for each in references for part in each.parts.walk() if not part.children
        ):
            self._elements[len(part.strokes)].append(part)
        self.barred = frozenset(part for each in references for part in each.foreign)
        self._alike: dict[str, tuple[Values, Values, Values]] = {}

    def components(self, node: Part, wanted: Strokes, also: Sequence[Part] = ()) -> list[Offer]:
        """The likeliest parts with the same name. A character is never drawn from itself."""
        parts = self.named.get(node.name, [])
        if not parts:
            return []
        shapes, boxes, known = self._features(node.name)
        others = self._of_reference(node.char)[[self.numbers[part.char] for part in parts]]
        apart = np.abs(boxes - _box(node)).sum(1)
        rough = 1 - shapes @ node.shape + 0.5 * apart + known[:, 0] + others
        rows = {
            *rough.argsort(kind="stable")[:_LOOKED_AT].tolist(),
            *(parts.index(p) for p in also if p in parts),
        }
        rows = {row for row in rows if rough[row] < NEVER}
        return [
            self._component(node, wanted, parts[row], known[row, 1] + others[row])
            for row in sorted(rows)
        ]

    def look_alikes(self, node: Part, wanted: Strokes) -> list[Offer]:
        """Elements with as many strokes and nearly the shape, though they join otherwise."""
        parts = [part for part in self._elements[len(node.strokes)] if part.char != node.char]
        parts.sort(key=lambda part: -part.shape @ node.shape)
        near = (
            part
            for part in parts[:_KEPT]
            if part not in self.barred and stray_px(part, node) < STRAY_PX + 3
        )
        extra = 3 * OTHER_NAME + self.accepted
        return [
            replace(self._component(node, wanted, part, extra[self.numbers[part.char]]), named=None)
            for part in near
        ]

    def _features(self, name: str) -> tuple[Values, Values, Values]:
        """Of the parts with a name: shapes, boxes, and two costs that hold for any use of them.

        The first cost is for a first sorting. The second is what `flaws` does not see.
        """
        if name not in self._alike:
            parts = self.named[name]
            references = [self.references[self.numbers[part.char]] for part in parts]
            forms = [
                (len(p.strokes), int(r.contours.owned(p.members).sum()))
                for p, r in zip(parts, references, strict=True)
            ]
            usual = Counter(forms)
            most = {
                count: max(n for (c, _), n in usual.items() if c == count) for count, _ in usual
            }
            odd = np.array(
                [ODD_SHAPES * (1 - (usual[form] + 1) / (most[form[0]] + 1)) for form in forms]
            )
            odd += [NEVER * (part in self.barred) for part in parts]
            cut = [_severed(p, r) for p, r in zip(parts, references, strict=True)]
            costs = np.stack([odd + 0.1 * np.array(cut), odd], 1)
            self._alike[name] = (
                np.array([p.shape for p in parts]),
                np.array([_box(p) for p in parts]),
                costs,
            )
        return self._alike[name]

    def _component(self, node: Part, wanted: Strokes, part: Part, extra: float) -> Offer:
        lines = part.laid_over(node, part.skeleton.lines[part.strokes])
        offsets = wanted.lines[node.strokes, None, None] - np.stack([lines, lines[:, ::-1]], 1)
        gaps = np.linalg.norm(offsets, axis=-1).mean(-1)  # (ours, theirs, reversed or not)
        ours, theirs = linear_sum_assignment(gaps.min(2))
        pairs = np.stack(
            [node.strokes[ours], part.strokes[theirs], gaps[ours, theirs].argmin(1)], 1
        )
        number = self.numbers[part.char]
        found = flaws(wanted, self.library, number, pairs)
        if len(part.strokes) > 1 and part.name == node.name:
            found[[Flaw.MISFIT, Flaw.ASTRAY]] *= OWN_FORM
        own_form = self._is_own_form(node, part, pairs)
        if len(node.strokes) != len(part.strokes):
            stray = STRAY * max(stray_px(part, node) - STRAY_PX, 0)
            near = node.sure and part.sure and abs(len(node.strokes) - len(part.strokes)) == 1
            extra += 0 if own_form else 0.05 + (min(stray, OTHER_FORM) if near else stray)
            found[[Flaw.DISPLACED, Flaw.BENT, Flaw.OTHER_KIND, Flaw.OTHER_JOINS]] *= 0.3
            found[Flaw.TANGLED] = _severed(part, self.references[number], touching=False)
        return Offer(
            self.references[number],
            part.members,
            pairs,
            float(found @ self.weights + extra),
            found,
            extra,
            part,
            own_form,
        )

    def _is_own_form(self, node: Part, part: Part, pairs: Indices) -> bool:
        """The content font gives 者 a dot in some characters only. A designer's one form wins."""
        odd = [
            kind
            for each, paired in ((node, pairs[:, 0]), (part, pairs[:, 1]))
            for kind in each.skeleton.kinds[np.setdiff1d(each.strokes, paired)]
        ]
        if odd != [Kind.DOT] or node.name != part.name or not (node.sure and part.sure):
            return False
        return len(pairs) > 2 and all(
            len(each.strokes) != len(node.strokes) for each in self.named[node.name]
        )

    def groups(self, node: Part, wanted: Strokes) -> dict[tuple[int, ...], list[Offer]]:
        """For sets of a part's elements, strokes that look the same, whatever they are part of."""
        if len(wanted.lines) > MOST_STROKES:
            return {}
        forms = self.library.strokes.forms
        unlike = np.array([cdist(wanted.forms[0, node.strokes], each) for each in forms])
        found, matches = groups(wanted, node.strokes, self.library, unlike, self.weights)
        if not found:
            return {}
        bits, numbers, costs = map(np.array, zip(*found, strict=True))
        hangul = self._is_hangul(node.char)
        costs += self._of_reference(node.char)[numbers] + OTHER_NAME + OTHER_JAMO * hangul
        offers: dict[tuple[int, ...], list[Offer]] = defaultdict(list)
        order = np.lexsort((costs, bits))
        rank = np.arange(len(order)) - np.searchsorted(bits[order], bits[order])
        for row in order[(rank < _KEPT) & (costs[order] < NEVER)].tolist():
            pairs, reference = matches[row], self.references[numbers[row]]
            theirs = tuple(sorted({*reference.parts.skeleton.element[pairs[:, 1]].tolist()}))
            if not any(
                {*part.members} <= {*theirs} for part in reference.foreign if len(part.strokes) > 1
            ):
                ours = tuple(sorted({*wanted.element[pairs[:, 0]].tolist()}))
                offers[ours].append(
                    Offer(
                        reference,
                        theirs,
                        pairs,
                        float(costs[row]),
                        flaws(wanted, self.library, numbers[row], pairs),
                    )
                )
        return offers

    def _is_hangul(self, char: str) -> bool:
        return script_of(char) is script_of(chr(self.codes[0])) is Script.HANGUL

    def _of_reference(self, char: str) -> Values:
        """What it costs to borrow from each reference at all."""
        costs = NEVER * (self.codes == ord(char)) + self.accepted
        if self._is_hangul(char):
            # A jamo is drawn to suit the syllable's vowel, and whether it has a final.
            (vowels, finals), (vowel, final) = map(vowel_and_final, (self.codes, ord(char)))
            costs += OTHER_VOWEL * (vowels != vowel) + OTHER_FINAL * ((finals > 0) != (final > 0))
        return costs


def _box(part: Part) -> Values:
    return np.concatenate([np.log(part.size), part.centre / 200])


def _severed(part: Part, reference: Reference, touching: bool = True) -> int:
    """How many of its elements share a shape with others, or else touch them."""
    draws = reference.contours.draws
    bound = draws.T @ draws * 3 + reference.measures.touches if touching else draws.T @ draws
    return int(np.delete(bound[list(part.members)], part.members, 1).sum())

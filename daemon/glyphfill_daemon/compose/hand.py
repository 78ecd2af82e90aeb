"""Handwriting: components that are written in a form of their own, and never twice alike."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist, squareform

from glyphfill.contract.charsets import Script, script_of
from glyphfill_daemon.characters.components import is_syllable
from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.compose.cover import Members
from glyphfill_daemon.compose.offers import OF_FORM, POOR_FIT, Offer, Offers
from glyphfill_daemon.geometry.arrays import Mask, Points, Values
from glyphfill_daemon.geometry.cutting import Cutting
from glyphfill_daemon.geometry.edge import Edge
from glyphfill_daemon.references.contours import Contours
from glyphfill_daemon.references.reference import Reference

VARIETY = 0.2  # the most that an irregular hand adds to the cost of a drawing, by chance
# In the corpus, printed faces reach 1.6 px, and those that were written glyph by glyph begin at 2.
IRREGULAR_PX = 1.9
OWN_MISFIT, OWN_ASTRAY = 0.1, 0.8  # past either, a drawing is not of the content font's form
CUT = 0.25  # for a piece of an irregular hand that runs into its neighbour: a cut leaves stubs
SERVES = 1.0  # a drawing that costs more may give way to strokes from elsewhere
_USUAL = 0.6  # the quantile of a component's drawings that says how it is written
_COMPARED, _FEWEST, _NAMES = 6, 3, 16  # drawings of one component, and components
_TELLING = 4  # components: fewer say little of a hand
_MISPLACED = 0.2  # of the edge of a part, or of the rest: so much may be taken for the other's


class Role(NamedTuple):
    """A final ㄹ is written otherwise when it is only half of ㄺ."""

    name: str
    is_main: bool  # a half of its character, or a whole jamo


Drawn = dict[Role, list[tuple[Reference, Part]]]


class Hand:
    """How far one font's references are from print."""

    def __init__(self, offers: Offers) -> None:
        self.weights = offers.weights
        drawn: Drawn = defaultdict(list)
        for each in offers.references:
            for part, role in _roles(each.parts).items():
                drawn[role].append((each, part))
        distances = list(islice(_repeat_distances(drawn), _NAMES))
        self.irregular = len(distances) >= _TELLING and bool(
            np.quantile(np.concatenate(distances), 0.25) > IRREGULAR_PX
        )
        # In printed Han, a part that fits badly was more often cut badly. Jamo have many forms.
        is_hangul = script_of(offers.references[0].parts.char) is Script.HANGUL
        self.written: dict[Role, Values] = {  # with the flaws that are only those of the form
            role: np.quantile([_form_flaws(offers, part) for _, part in some], _USUAL, axis=0)
            for role, some in drawn.items()
            if (self.irregular or is_hangul) and len(some) > 1 and _is_own_form(some)
        }
        self.written_parts = {part for role in self.written for _, part in drawn[role]}
        self._writers = {part.char for part in self.written_parts}

    def whim(self, char: str, source: object) -> float:
        """So that a hand's drawings of a component take turns. Print keeps to its best one."""
        return VARIETY * Random(f"{char} {source}").random() if self.irregular else 0

    def uncut(self, reference: Reference, part: Part) -> list[Cutting]:
        """A recipe that keeps the part in the contours that were drawn, or none.

        A written form fits the content glyph badly, so a cut may take a bit of its neighbour.
        """
        contours, applies = reference.contours, self.irregular or part.char in self._writers
        if not applies or (own := _own_shapes(contours, part.members)) is None:
            return []
        shapes, segments = contours.cutting.shapes, contours.cutting.segments
        return [Cutting.keeping(contours.outline, shapes, own[shapes[segments.contour]])]

    def suited(self, found: dict[Members, list[Offer]], target: Part) -> dict[Members, list[Offer]]:
        """A written form is taken whole. Put together from other strokes, it would be print."""
        for members, some in found.items() if self.irregular else ():
            found[members] = [replace(each, cost=each.cost + CUT * _is_cut(each)) for each in some]
        for node, role in _roles(target).items() if self.written else ():
            if role not in self.written:
                continue
            own = [
                self._forgiven(each, role)
                for each in found[node.members]
                if each.named
                and _roles(each.reference.parts)[each.named] == role
                and not _is_cut(each)
            ]
            if own and min(each.cost for each in own) < SERVES:
                for members in (each for each in found if {*each} & {*node.members}):
                    holds_it = {*members} > {*node.members}
                    found[members] = [each for each in found[members] if holds_it and each.named]
                found[node.members] = own
        return found

    def _forgiven(self, offer: Offer, role: Role) -> Offer:
        flaws = offer.flaws.copy()
        flaws[OF_FORM] = (flaws[OF_FORM] - self.written[role]).clip(0)
        return replace(offer, flaws=flaws, cost=offer.cost + (flaws - offer.flaws) @ self.weights)


def _is_cut(offer: Offer) -> bool:
    return _own_shapes(offer.reference.contours, offer.members) is None


def _own_shapes(contours: Contours, members: Members) -> Mask | None:
    """Which of the shapes that were drawn are the part, or None if it runs into another."""
    votes = np.zeros((contours.cutting.shapes.max() + 1, contours.totals.shape[1]))
    np.add.at(votes, contours.drawn_in, contours.totals)
    inside, edge = votes[:, list(members)].sum(1), votes.sum(1)
    own = inside > edge / 2
    lost, gained = inside[~own].sum(), (edge - inside)[own].sum()
    slack = _MISPLACED * min(inside.sum(), edge.sum() - inside.sum())
    return own if own.any() and lost + gained <= slack else None


def _is_own_form(drawn: list[tuple[Reference, Part]]) -> bool:
    fits = [
        [each[list(part.members)].mean() for each in (whole.found.misfit, whole.measures.astray)]
        for whole, part in drawn
    ]
    return bool(
        (np.quantile(fits, _USUAL, axis=0, method="lower") > (OWN_MISFIT, OWN_ASTRAY)).any()
    )


def _form_flaws(offers: Offers, part: Part) -> Values:
    """Its misfit and what is astray, as an offer of it counts them."""
    library = offers.library
    rows = library.starts[offers.numbers[part.char]] + part.strokes
    of_elements = rows[np.unique(library.strokes.element[rows], return_index=True)[1]]
    found = np.array([library.misfit[rows].sum(), library.astray[of_elements].sum()])
    return found * (POOR_FIT if len(rows) > 1 else 1)


def _repeat_distances(drawn: Drawn) -> Iterator[Values]:
    """For each common radical or jamo: how far each drawing is from the one most like it."""
    for role in sorted((role for role in drawn if role.is_main), key=lambda e: -len(drawn[e])):
        outlines = (
            whole.contours.of_part(part.members)
            for whole, part in drawn[role]
            if len(part.strokes) > 1 and not whole.accepted
        )
        edges = [Edge.of(each, 3).points for each in islice(filter(None, outlines), _COMPARED)]
        if len(edges) >= _FEWEST:
            apart = squareform([_apart_px(*pair) for pair in combinations(edges, 2)])
            yield np.sort(apart)[:, 1]  # the first is from itself


def _roles(whole: Part) -> dict[Part, Role]:
    """Of its named parts."""
    main = {
        child
        for part in whole.walk()
        if part is whole or is_syllable(part.name)
        for child in part.children
        if not is_syllable(child.name)
    }
    return {part: Role(part.name, part in main) for part in whole.walk() if part.name}


def _apart_px(first: Points, second: Points) -> float:
    """The mean distance between two edges, with the second laid in the first one's box."""
    scale = np.ptp(first, axis=0) / (np.ptp(second, axis=0) + 1e-6)
    gaps = cdist(first - first.min(0), (second - second.min(0)) * scale)
    return float(gaps.min(0).mean() + gaps.min(1).mean()) / 2

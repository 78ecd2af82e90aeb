"""Search for a good glyph. Each new attempt changes the piece that the critic blames most."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from glyphfill.contract.options import Effort
from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.check.signs import KINDS
from glyphfill_daemon.compose.plan import Step, cost_of
from glyphfill_daemon.geometry.raster import blur
from glyphfill_daemon.pipeline.attempt import VARIANTS, Attempt, DrawOptions, attempt, read
from glyphfill_daemon.pipeline.prepared import PreparedFont


class Budget(NamedTuple):
    """When a search ends."""

    attempts: int
    good_enough: float  # a confidence
    easing: float = 0  # taken off that for each further attempt, as each gains less than the last
    for_variants: bool = False  # attempts that are not the best are wanted too


BUDGETS = {
    Effort.QUICK: Budget(2, 0.6),
    Effort.NORMAL: Budget(8, 0.9, 0.07),
    Effort.THOROUGH: Budget(14, 0.97),
}
_FOR_VARIANTS = Budget(8, 1, for_variants=True)  # spent after the usual budget
_HOPELESS = 0.4  # a plan that costs this much more than the blame that it removes
_LOCAL = 0.5  # of the blame on a piece: with this much at one spot, only that stroke is shunned
_DIFFERENT = 0.06  # of the ink: a variant that differs less from a better one is not one


class _Search:
    """The attempts at one character."""

    def __init__(self, prepared: PreparedFont, char: str, options: DrawOptions) -> None:
        self.prepared, self.options, self.tree = prepared, options, prepared.style.parts(char)
        self.tried: list[Attempt] = []
        self.avoided: list[list[Part]] = []  # by each attempt
        self.planned: set[frozenset[tuple[Part, Part | None]]] = set()

    @property
    def best(self) -> int:
        return int(np.argmin([each.review.risk for each in self.tried]))

    @property
    def leader(self) -> Attempt:
        return self.tried[self.best]

    @property
    def unread(self) -> list[int]:
        return [number for number, made in enumerate(self.tried) if not made.verdict]

    def is_good(self, budget: Budget) -> bool:
        enough = budget.good_enough - budget.easing * (len(self.tried) - 1)
        return self.leader.review.confidence >= enough

    def next_plan(self, any_cost: bool) -> list[Step] | None:
        for avoid, most in self._changes():
            plan = self.options.plan(self.prepared, self.tree, avoid)
            key = frozenset((step.target, step.source) for step in plan)
            keeps_form = not self.tried or _own_forms(plan) >= _own_forms(self.leader.draft.plan)
            if key not in self.planned and keeps_form and (any_cost or cost_of(plan) < most):
                self.planned.add(key)
                self.avoided.append(avoid)
                return plan
        return None

    def _changes(self) -> Iterator[tuple[list[Part], float]]:
        """What to avoid, and the most that a plan without it is worth."""
        if not self.tried:
            yield [], np.inf
            return
        best, before = self.leader, self.avoided[self.best]
        plan = best.draft.plan
        blame = best.review.blame(len(plan))
        used = [step for each in self.tried for step in each.draft.plan]
        # Each failure to better a piece turns attention to the others.
        failures = [
            len(self.tried) - sum(each.source == step.source for each in used) for step in plan
        ]
        for number in np.argsort(-blame / (1 + np.maximum(failures, 0))):
            step = plan[number]
            if step.source and step.source not in self.options.corrected:
                there = (each for each in used if {*each.target.members} & {*step.target.members})
                rivals = {each.source for each in there if each.source}
                most = cost_of(plan) + np.log1p(blame[number]) + _HOPELESS
                if stroke := _bad_stroke(best, number):
                    yield [*before, *(rivals - {step.source}), stroke], most
                yield [*before, *rivals], most

    def variants(self, first: Attempt) -> list[Attempt]:
        """Those that differ visibly, best first."""
        distinct = [first]
        for each in sorted(self.tried, key=lambda each: each.review.risk):
            if len(distinct) < VARIANTS and all(_differs(each, other) for other in distinct):
                distinct.append(each)
        return distinct


def _own_forms(plan: Sequence[Step]) -> set[Part]:
    """Loose strokes would give such a component the content font's form, and the font two."""
    return {step.target for step in plan if step.own_form}


def _bad_stroke(made: Attempt, number: int) -> Part | None:
    """The element of a piece's source that is at fault, if the trouble is mostly in one place."""
    piece, review = made.draft.pieces[number], made.review
    risks = review.risks * [number in sign.pieces for sign in review.signs]
    worst, source = review.signs[int(risks.argmax())], piece.step.source
    if not source or worst.name not in KINDS or risks.max() < _LOCAL * risks.sum():
        return None
    line = piece.lifted.line[np.hypot(*(piece.edge.points - worst.at).T).argmin()]
    return Part.of(source.char, source.skeleton, source.skeleton.element[source.strokes[[line]]])


def _differs(first: Attempt, second: Attempt) -> bool:
    return bool(np.abs(blur(first.image - second.image, 1)).sum() > _DIFFERENT * first.image.sum())


def search(prepared: PreparedFont, chars: Sequence[str], options: DrawOptions) -> list[Attempt]:
    """Past a character's last variant, they come round again."""
    if rank := options.seed % VARIANTS:
        return [each[rank % len(each)] for each in search_variants(prepared, chars, options)]
    return [each.leader for each in _searched(prepared, chars, options)]


def search_variants(
    prepared: PreparedFont, chars: Sequence[str], options: DrawOptions
) -> list[list[Attempt]]:
    searches = _searched(prepared, chars, options)
    best = [each.leader for each in searches]
    _rounds(prepared, searches, options, _FOR_VARIANTS)
    _read([(each, n) for each in searches for n in each.unread], prepared, options)
    return [each.variants(first) for each, first in zip(searches, best, strict=True)]


def _read(which: list[tuple[_Search, int]], prepared: PreparedFont, options: DrawOptions) -> None:
    """Give these attempts the stroke check's verdict."""
    checked = read(prepared, [each.tried[number] for each, number in which], options)
    for (each, number), made in zip(which, checked, strict=True):
        each.tried[number] = made


def _searched(prepared: PreparedFont, chars: Sequence[str], options: DrawOptions) -> list[_Search]:
    searches = [_Search(prepared, char, options) for char in chars]
    _rounds(prepared, searches, options, BUDGETS[options.effort])
    return searches


def _rounds(
    prepared: PreparedFont, left: list[_Search], options: DrawOptions, budget: Budget
) -> None:
    for number in range(1, budget.attempts + 1):
        plans = {each: plan for each in left if (plan := each.next_plan(budget.for_variants))}
        made = attempt(prepared, list(plans.values()), options) if plans else []
        for each, new in zip(plans, made, strict=True):
            each.tried.append(new)
        # The stroke check is slow, and can only add to the risk. So it reads what would be chosen.
        over = left if number == budget.attempts else [each for each in left if each not in plans]
        while unread := [
            each
            for each in left
            if not each.leader.verdict and (each in over or each.is_good(budget))
        ]:
            _read([(each, each.best) for each in unread], prepared, options)
        if not (left := [each for each in plans if not each.is_good(budget)]):
            return

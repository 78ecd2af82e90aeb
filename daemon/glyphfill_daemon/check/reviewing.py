"""Review glyphs in one master, by the standard of its own references."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from glyphfill_daemon.check.along_edge import along_edge, risks_along
from glyphfill_daemon.check.closeup import Closeup
from glyphfill_daemon.check.critic import Review
from glyphfill_daemon.check.judge import Verdict
from glyphfill_daemon.check.made import how_made
from glyphfill_daemon.check.seen import seen
from glyphfill_daemon.check.signs import TROUBLES, Sign
from glyphfill_daemon.check.standard import Standard
from glyphfill_daemon.compose.clearance import due_gaps
from glyphfill_daemon.compose.demands import Assembly
from glyphfill_daemon.compose.draft import Draft, Piece
from glyphfill_daemon.compose.lifted import Lifted
from glyphfill_daemon.compose.plan import borrowing
from glyphfill_daemon.compose.tips import tips
from glyphfill_daemon.geometry.arrays import Values
from glyphfill_daemon.models.edge_critic import EdgeCritic
from glyphfill_daemon.models.faults import Fault
from glyphfill_daemon.references.frame import Frame
from glyphfill_daemon.references.habits import Habits
from glyphfill_daemon.references.reference import Reference

SAMPLE = 40  # references that set the standard
_MOST_MISREAD = 5.0
_USUAL_RISK = 0.3  # that the network finds in a reference
_NEATEST = 0.7  # as a share of that: in a neater face, a fault stands out no more
_HABIT, _RISK_OF_HABIT = 0.1, 0.15  # what this share of references have is at most such a risk
_NOWHERE = np.zeros(2)


class Critic:
    """Of one master. A sign counts for less, the more of it the references have."""

    def __init__(
        self,
        references: Sequence[Reference],
        frame: Frame,
        habits: Habits,
        pardons: EdgeCritic | None,
    ) -> None:
        self.frame, self.habits, self.pardons = frame, habits, pardons
        drafts = list(map(self.as_draft, references))
        self.standard = Standard.of(references, drafts)
        usual: dict[str, float] = defaultdict(float)
        examined = [self.examine(each, made=False) for each in drafts]
        risks = risks_along([closeup for _, closeup in examined], pardons)
        found = np.array([each.sum(0) for each in risks])  # in each reference, of each kind
        for signs, _ in examined:
            for sign in signs:
                usual[sign.name] += sign.amount / (len(references) + 2) * (sign.name in TROUBLES)
        oddness = max(float(np.median(found.sum(1))) / _USUAL_RISK, _NEATEST)
        allowances = np.maximum(np.quantile(found, 1 - _HABIT, axis=0) / _RISK_OF_HABIT, oddness)
        self.standard = replace(self.standard, usual=usual, oddness=oddness, allowances=allowances)

    def of_drafts(self, drafts: Sequence[Draft]) -> list[Review]:
        return self._reviews(list(map(self.examine, drafts)), self.standard.oddness)

    def of_drawing(self, drawing: Reference, earlier_release: bool = False) -> Review:
        """Of a glyph whose pieces are not known: the designer's, or else an earlier release's.

        A designer may let strokes touch in just a few glyphs, and means it. Ours get no allowance
        for such a habit, as reviews mark their touches all the same.
        """
        signs, closeup = self.examine(self.as_draft(drawing), made=False)
        signs.append(Sign("earlier_release", earlier_release, _NOWHERE, ()))
        discount = self.standard.oddness if earlier_release else self.standard.allowances
        return self._reviews([(signs, closeup)], discount)[0]

    def as_draft(self, drawing: Reference) -> Draft:
        """One piece, which stays where it is."""
        whole, cover = drawing.parts, drawing.measures.cover
        lifted = Lifted.of(drawing.contours.apart, self.frame.stems_px, whole, drawing.lines, cover)
        piece = Piece(borrowing(whole), lifted, whole.centre, whole.centre, np.ones(2), np.ones(2))
        return Draft([piece], self.frame.stem_px, self.habits)

    def examine(self, draft: Draft, made: bool = True) -> tuple[list[Sign], Closeup]:
        """Its signs, and what the network is shown. `made` says that its pieces are true ones."""
        assembly, standard = Assembly(draft), self.standard
        due = due_gaps(assembly, ends := tips(assembly))
        signs = [
            sign._replace(amount=sign.amount / (1 + standard.usual.get(sign.name, 0)))
            for sign in seen(assembly, ends, due, standard)
        ]
        signs += how_made(draft) if made else ()
        signs.append(Sign("any_glyph", 1, _NOWHERE, ()))
        signs.append(Sign("strokes", len(draft.skeleton.lines) / 10, _NOWHERE, ()))
        closeup = Closeup.of(assembly, due, standard.rarity)
        return signs, closeup._replace(made=closeup.made * made)

    def _reviews(
        self, examined: Sequence[tuple[list[Sign], Closeup]], discount: Values | float
    ) -> list[Review]:
        found = risks_along([closeup for _, closeup in examined], self.pardons)
        return [
            Review([*signs, *along_edge(closeup, risks / discount)])
            for (signs, closeup), risks in zip(examined, found, strict=True)
        ]


def with_spelling(review: Review, verdict: Verdict, draft: Draft) -> Review:
    """With what the stroke check found."""
    blamed = [n for n, step in enumerate(draft.plan) if verdict.strokes & {*step.target.members}]
    if verdict.fault in (Fault.MISSING, Fault.EXTRA) and all(
        draft.plan[n].own_form for n in blamed
    ):
        return review
    at = draft.skeleton.lines[draft.skeleton.strokes(tuple(verdict.strokes))].mean((0, 1))
    doubt = min(float(np.logaddexp(verdict.excess + 1, 0)), _MOST_MISREAD)
    amount = doubt + doubt**2 / 3  # a plain misreading must make the glyph doubtful by itself
    return Review([*review.signs, Sign("misread", amount, at, tuple(blamed))])

"""A font's references in one script, prepared and ready to draft any character."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Protocol

import numpy as np
from fontTools.misc.transform import Identity, Offset, Transform

from glyphfill.contract.options import Outlines
from glyphfill_daemon.characters import content
from glyphfill_daemon.characters.content import ContentSource
from glyphfill_daemon.characters.elements import some_elements
from glyphfill_daemon.characters.parts import Part, tree
from glyphfill_daemon.characters.skeleton import FREE, Kind, Skeleton
from glyphfill_daemon.compose.draft import Draft, Piece
from glyphfill_daemon.compose.lifted import Lifted
from glyphfill_daemon.compose.pairing import KEPT
from glyphfill_daemon.compose.plan import Planner, Step, borrowing
from glyphfill_daemon.compose.selection import Selector
from glyphfill_daemon.compose.solve import adapt
from glyphfill_daemon.compose.stems import reweighed
from glyphfill_daemon.compose.terminals import End, hides_ends, without_terminals
from glyphfill_daemon.compose.tips import HostedEnd, hosted_ends
from glyphfill_daemon.geometry.arrays import Image
from glyphfill_daemon.geometry.cutting import Cutting
from glyphfill_daemon.geometry.fairing import faired
from glyphfill_daemon.geometry.raster import Outline, shrink, transform
from glyphfill_daemon.references.frame import Frame
from glyphfill_daemon.references.habits import Habits, crowding, sharpness
from glyphfill_daemon.references.placing import Placing
from glyphfill_daemon.references.reference import Reference

_SHARP, _LOW_CONTRAST = 0.7, 0.75
_TILTS = 0.05, 0.45  # the least slope that is worth adding, and the most


class Further(Protocol):
    """The references of a large font that are studied only when a character needs them."""

    def reference(self, char: str) -> Reference: ...

    def relatives(self, char: str) -> Sequence[Reference]: ...


class _References(dict[str, Reference]):
    """It lists only the core, but any reference can be looked up."""

    further: Further | None = None

    def __missing__(self, char: str) -> Reference:
        if not self.further:
            raise KeyError(char)
        return self.further.reference(char)


class Style:
    """The leading master's references."""

    def __init__(
        self,
        references: Iterable[Reference],
        frame: Frame,
        region: ContentSource,
        further: Further | None = None,
    ) -> None:
        self.frame, self.region = frame, region
        self.references = _References((each.parts.char, each) for each in references)
        self.references.further, known = further, list(self.references.values())
        self._sharp = sharpness([each.contours.outline for each in known[:40]]) > _SHARP
        plain = self._sharp and min(frame.stems_px) > _LOW_CONTRAST * max(frame.stems_px)
        self.planner = Planner(known, frame.stem_px, further.relatives if further else None, plain)
        self.placing = Placing(self.references)
        self.selector = Selector(list(self.references), self.planner)
        self.habits = Habits.of(
            [each.measures for each in known], [each.crowding for each in known]
        )
        # A designer who keeps strokes apart has chosen which to merge.
        self._as_drawn = bool(np.mean([each.contours.overlapping for each in known]) > 0.5)
        self._hides_ends = hides_ends(self.planner.offers.library)
        self._recipe = lru_cache(4096)(self._recipe_of)
        self._lifted = lru_cache(1024)(self.lift)
        self.content = lru_cache(64)(self._content)
        self._piece = lru_cache(KEPT)(self._piece_of)  # a new attempt keeps most of its steps

    def parts(self, char: str) -> Part:
        return tree(char, self.region)

    def _content(self, char: str) -> Image:
        """The content glyph at this font's weight and the model's size."""
        return shrink(content.outline(char, self.region, self.frame.weight).render())

    def draft(self, plan: list[Step], outlines: Outlines = Outlines.AUTO) -> Draft:
        """The plan's pieces in their places, before the model has its say."""
        pieces = []
        for step in plan:
            # Where the designer wrote a form without these strokes, nothing can be lifted.
            if step.source and self._recipe(step.source, ()):
                piece = self._piece(step, step.source)
            else:
                piece = self.borrowed(borrowing(step.target), self.frame)
            by_default = outlines is Outlines.AUTO and piece.step.source is None
            traced = by_default or outlines is Outlines.TRACE
            pieces.append(replace(piece, traced=True) if traced else piece)
        return adapt(Draft(pieces, self.frame.stem_px, self.habits))

    def lift(
        self,
        part: Part,
        trimmed: tuple[End, ...],
        tilt: Transform = Identity,
        drawing: Outline | None = None,
        frame: Frame | None = None,
    ) -> Lifted:
        """From this master's drawing of its reference, or else from another's."""
        reference = self.references[part.char]
        whole = drawing or reference.contours.outline
        outline = faired(self._recipe(part, trimmed), whole)
        lines, cover = reference.lines[part.strokes], reference.measures.cover[part.strokes]
        for end in trimmed:
            cover[end] = len(reference.contours.draws.T)  # as if another element had hidden it
        outline, lines = outline.moved(tilt), transform(lines, tilt)
        return Lifted.of(
            outline, (frame or self.frame).stems_px, part, lines, cover, whole.render()
        )

    def weighed(self, piece: Piece, habits: Habits, weight: int) -> Piece:
        """With the stems that a master would have in the piece's new place."""
        assert piece.step.source
        reference = self.references[piece.step.source.char]
        here = habits.stems(crowding(piece.step.target.char, self.region, weight))
        if habits is self.habits:
            return reweighed(
                piece, here, habits.stems(reference.crowding), reference.measures.stems
            )
        there = crowding(reference.parts.char, reference.region, weight)
        return reweighed(piece, here, habits.stems(there))

    def borrowed(self, step: Step, frame: Frame) -> Piece:
        """The content font's strokes, given a master's contrast."""
        part = step.target
        outline = some_elements(part.char, self.region, frame.weight, part.members)
        lines = part.skeleton.lines[part.strokes]
        lifted = Lifted.of(outline, frame.stems_px, part, lines, np.full((len(lines), 2), FREE))
        return Piece(step, lifted, part.centre, part.centre, np.ones(2), frame.contrast)

    def _recipe_of(self, part: Part, trimmed: tuple[End, ...]) -> list[Cutting]:
        if trimmed:
            cutting = without_terminals(
                self._lifted(part, (), Identity), trimmed, self.frame.stem_px
            )
            return [*self._recipe(part, ()), cutting] if cutting else []
        reference = self.references[part.char]
        if uncut := self.planner.hand.uncut(reference, part):
            return uncut
        contours = reference.contours
        recipe = contours.recipe(part.members, self._as_drawn)
        if self._sharp:
            # A second cutting numbers the first one's segments, so only the last may change.
            drawn = contours.outline if len(recipe) == 1 else contours.apart
            recipe[-1:] = [each.with_corners(drawn) for each in recipe[-1:]]
        return recipe

    def _trimmed(self, piece: Piece) -> Piece:
        """Without the terminals that would be half hidden in other pieces."""
        source = piece.step.source
        ends = tuple(
            (join.line, join.line_end)
            for join in hosted_ends(piece.pairing)
            if not join.open
            and join.corner is None
            and self._is_hidden(piece.step.target.skeleton, join)
            and self._recipe(source, ((join.line, join.line_end),))
        )
        return (
            replace(piece, lifted=self._lifted(source, ends, piece.tilt), trimmed=ends)
            if ends
            else piece
        )

    def _is_hidden(self, known: Skeleton, join: HostedEnd) -> bool:
        if known.is_corner(join.stroke, join.end):
            return not known.is_upright(join.stroke, join.end)
        return bool(self._hides_ends[known.kinds[join.host], join.end])

    def _piece_of(self, step: Step, source: Part) -> Piece:
        tilt = _tilt(step.target, source)
        lifted = self._lifted(source, (), tilt)
        anchor, drawn_size = lifted.box
        if source in self.planner.hand.written_parts:  # its ink need not fill its lines' box
            anchor, drawn_size = self.references[source.char].box(source)
        centre, size = self.placing.box(step.target, step.voters)
        piece = Piece(step, lifted, anchor, centre, size / drawn_size, np.ones(2), tilt=tilt)
        return self.weighed(self._trimmed(piece), self.habits, self.frame.weight)


def _tilt(target: Part, source: Part) -> Transform:
    """For a lone bar or stem. No stretching makes a level one rise, as that of 七 must."""
    kinds = [part.skeleton.kinds[part.strokes].tolist() for part in (target, source)]
    if kinds[1] not in ([Kind.LEVEL], [Kind.UPRIGHT]) or len(kinds[0]) > 1:
        return Identity
    ours, theirs = (
        np.subtract(*part.skeleton.lines[part.strokes[0], [0, -1]]) for part in (target, source)
    )
    along = int(kinds[1] == [Kind.UPRIGHT])
    slope = round(ours[1 - along] / (ours[along] + 1e-6) - theirs[1 - along] / theirs[along], 2)
    if not _TILTS[0] < abs(slope) < _TILTS[1]:
        return Identity
    shear = Transform(1, 0, slope, 1) if along else Transform(1, slope, 0, 1)
    return Offset(*source.centre).transform(shear).translate(*-source.centre)

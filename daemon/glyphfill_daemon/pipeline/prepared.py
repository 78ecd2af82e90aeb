"""All that is prepared once for a font's references in one script, and then kept warm."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from glyphfill.contract.charsets import Region
from glyphfill_daemon.characters.content import REGULAR, ContentSource
from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.check.critic import Review
from glyphfill_daemon.check.evidence import ABSENT
from glyphfill_daemon.check.judge import Judge, Verdict
from glyphfill_daemon.check.look_alikes import mistaken
from glyphfill_daemon.check.reviewing import SAMPLE, Critic
from glyphfill_daemon.compose.completion import Twins
from glyphfill_daemon.compose.draft import Draft
from glyphfill_daemon.compose.masters import Drawings, Master
from glyphfill_daemon.compose.style import Style
from glyphfill_daemon.geometry.arrays import Image, Matrix
from glyphfill_daemon.geometry.raster import shrink
from glyphfill_daemon.models.faults import Fault
from glyphfill_daemon.outlines.anchors import Anchoring
from glyphfill_daemon.pipeline.model_set import Models
from glyphfill_daemon.references.frame import Frame
from glyphfill_daemon.references.habits import crowding
from glyphfill_daemon.references.reference import Reference
from glyphfill_daemon.references.registration import register

_SAMPLE = 120  # references that set the standard of a master that does not lead
_OF_WEIGHT = np.isin(list(Fault), (Fault.BROKEN, Fault.CLOGGED))


class Studied(NamedTuple):
    """A reference, with what the networks make of it."""

    reference: Reference
    reading: Matrix  # for each element, the log odds of each fault
    tokens: Tensor


def measure(drawn: list[Drawings], region: ContentSource) -> list[Frame]:
    return [Frame.measure(each.outlines, region) for each in drawn]


def _lead(frames: list[Frame]) -> int:
    """Strokes are told apart best at a middling weight."""
    return int(np.argmin([abs(frame.weight - REGULAR) for frame in frames]))


def study(
    models: Models,
    drawn: list[Drawings],
    frames: list[Frame],
    region: ContentSource,
    chars: list[str],
    drawn_for: Region | None = None,
    accepted: Collection[str] = (),
) -> list[Studied]:
    outlines, frame = drawn[_lead(frames)].outlines, frames[_lead(frames)]
    references = [
        replace(
            Reference.prepare(char, outlines[char], frame, region, drawn_for),
            accepted=char in accepted,
        )
        for char in chars
    ]
    images = [each.image / np.float32(255) for each in references]
    readings = models.reader.read(images, [each.found for each in references])
    tokens = models.sampler.encode(np.array([shrink(image) for image in images]))
    # A view would be pickled with the whole of its batch.
    return list(map(Studied, references, readings, map(torch.clone, tokens)))


class PreparedFont:
    """A font's style in every master, with the models and the standards to draw in it."""

    def __init__(
        self,
        models: Models,
        drawn: list[Drawings],
        frames: list[Frame],
        region: ContentSource,
        studied: list[Studied],
        judges: Sequence[Judge] = (),
        critics: Sequence[Critic] = (),
    ) -> None:
        """The standards are kept from the `judges` and `critics` of nearly the same references."""
        references, readings, tokens = zip(*studied, strict=True)
        self.models, self.lead = models, _lead(frames)
        self.style = Style(references, frames[self.lead], region)
        self.frames, self.studied = frames, dict(zip(self.style.references, studied, strict=True))
        self.tokens = dict(zip(self.style.references, tokens, strict=True))
        self.masters = masters = [Master(*m, self.style) for m in zip(drawn, frames, strict=True)]
        self.anchoring = Anchoring.of(masters)
        self.twins = cache(lambda number: Twins(masters[number]))
        trees = [each.parts for each in references]
        lead = Judge(trees, readings, judges[self.lead].limit if judges else None)
        self.judges: list[Judge] = [
            lead if n == self.lead else judges[n] if judges else self._judge(n, trees)
            for n in range(len(masters))
        ]

        self.critics = critics or [self._critic(number) for number in range(len(masters))]

    def __reduce__(self) -> tuple[object, ...]:
        """Another process builds its own indexes: they rest on hashes and caches of this one."""
        drawn, studied = [each.drawings for each in self.masters], list(self.studied.values())
        return PreparedFont, (
            self.models,
            drawn,
            self.frames,
            self.style.region,
            studied,
            self.judges,
            self.critics,
        )

    def check(
        self,
        chars: Sequence[str],
        images: Sequence[Image],
        master: int | None = None,
        corrected: Collection[Part] = (),
    ) -> list[Verdict]:
        """Whether each image, on the canvas of a master or else the lead, is its character."""
        master = self.lead if master is None else master
        readings = self._read(chars, images, master)
        judge, trees = self.judges[master], map(self.style.parts, chars)
        return [judge.verdict(*each, corrected) for each in zip(trees, readings, strict=True)]

    def review(self, draft: Draft, master: int | None = None) -> Review:
        """Of a draft in a master, or else the lead, without its spelling."""
        critic = self.critics[self.lead if master is None else master]
        return critic.of_draft(draft, crowding(draft.char, self.style.region, critic.frame.weight))

    def _critic(self, number: int) -> Critic:
        master, references = self.masters[number], list(self.style.references.values())
        some = references[:: len(references) // SAMPLE + 1]
        if number == self.lead:
            return Critic(some, master.frame, self.style.habits)
        drawn = ((each.parts.char, each.region) for each in some)
        some = [
            Reference.prepare(c, master.drawings.outlines[c], master.frame, r) for c, r in drawn
        ]
        return Critic(some, master.frame, master.habits)

    def _judge(self, master: int, trees: list[Part]) -> Judge:
        some = [self.style.parts(tree.char) for tree in trees[:: len(trees) // _SAMPLE + 1]]
        images = [self.masters[master].outline(tree.char).render() for tree in some]
        return Judge(some, self._read([tree.char for tree in some], images, master))

    def _read(self, chars: Sequence[str], images: Sequence[Image], master: int) -> list[Matrix]:
        region, weight = self.style.region, self.masters[master].frame.weight
        found = [register(c, region, weight, ink) for c, ink in zip(chars, images, strict=True)]
        readings = self.models.reader.read(images, found)
        if master != self.lead:
            # It has the lead's strokes, which can only have closed up or come apart.
            return [np.where(_OF_WEIGHT, reading, ABSENT) for reading in readings]
        for char, image, each, reading in zip(chars, images, found, readings, strict=True):
            odds = mistaken(char, region, weight, image, each)
            reading[:, Fault.MISDRAWN] = reading[:, Fault.MISDRAWN].clip(
                odds - np.log(len(reading))
            )
        return readings

    def seen(self, chars: Sequence[str]) -> Tensor:
        return torch.stack([self.tokens[char] for char in chars])

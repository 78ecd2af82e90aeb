"""All that is prepared once for a font's references in one script, and then kept warm."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from glyphfill_daemon.characters.content import ContentSource
from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.check.evidence import ABSENT
from glyphfill_daemon.check.judge import Judge, Verdict
from glyphfill_daemon.check.look_alikes import mistaken
from glyphfill_daemon.check.reviewing import SAMPLE, Critic
from glyphfill_daemon.compose.completion import Twins
from glyphfill_daemon.compose.masters import Drawings, Master
from glyphfill_daemon.compose.style import Style
from glyphfill_daemon.geometry.arrays import Image, Matrix
from glyphfill_daemon.geometry.raster import shrink
from glyphfill_daemon.models.faults import Fault
from glyphfill_daemon.models.sampler import Sampler
from glyphfill_daemon.outlines.anchors import Anchoring
from glyphfill_daemon.pipeline.groundwork import lead_of
from glyphfill_daemon.pipeline.model_set import Models
from glyphfill_daemon.pipeline.studying import Studied, Studies
from glyphfill_daemon.references.frame import Frame
from glyphfill_daemon.references.reference import Reference
from glyphfill_daemon.references.registration import register
from glyphfill_daemon.references.relatives import Relatives
from glyphfill_daemon.references.sampling import sample_of

_SAMPLE = 120  # references that set the standard of a master that does not lead
_OF_WEIGHT = np.isin(list(Fault), (Fault.BROKEN, Fault.CLOGGED))


def study(
    models: Models,
    drawn: list[Drawings],
    frames: list[Frame],
    region: ContentSource,
    chars: list[str],
) -> list[Studied]:
    lead = lead_of(frames)
    return list(map(Studies(models, drawn[lead].outlines, frames[lead], region).of, chars))


class FurtherReferences(NamedTuple):
    """What a large font has beyond its core."""

    studies: Studies
    chosen: Relatives

    def studied(self, char: str) -> list[Studied]:
        return list(map(self.studies.of, self.chosen.of(char)))

    def reference(self, char: str) -> Reference:
        return self.studies.of(char).reference

    def relatives(self, char: str) -> list[Reference]:
        return [each.reference for each in self.studied(char)]


class Tokens(Mapping[str, Tensor]):
    """What the model makes of each reference, worked out when it is first shown one."""

    def __init__(self, sampler: Sampler, references: Mapping[str, Reference]) -> None:
        self._sampler, self._references, self._known = sampler, references, dict[str, Tensor]()

    def __getitem__(self, char: str) -> Tensor:
        if char not in self._known:
            image = shrink(self._references[char].image / np.float32(255))
            self._known[char] = self._sampler.encode(image[None])[0]
        return self._known[char]

    def __iter__(self) -> Iterator[str]:
        return iter(self._references)

    def __len__(self) -> int:
        return len(self._references)


class Standards(NamedTuple):
    """What the references show to be good enough. It is slow to work out, and small."""

    limit: float  # of the leading master's judge
    judges: dict[int, Judge]  # of the other masters
    critics: list[Critic]


class PreparedFont:
    """A font's style in every master, with the models and the standards to draw in it."""

    def __init__(
        self,
        models: Models,
        drawn: list[Drawings],
        frames: list[Frame],
        region: ContentSource,
        studied: list[Studied],
        standards: Standards | None = None,
        further: FurtherReferences | None = None,
    ) -> None:
        """The `standards` are those of the same references, or nearly."""
        references, readings = zip(*studied, strict=True)
        self.models, self.lead, self.further = models, lead_of(frames), further
        self.style = Style(references, frames[self.lead], region, further)
        self.frames, self.studied = frames, dict(zip(self.style.references, studied, strict=True))
        self.tokens: Mapping[str, Tensor] = Tokens(models.sampler, self.style.references)
        self.masters = masters = [Master(*m, self.style) for m in zip(drawn, frames, strict=True)]
        self.anchoring = Anchoring.of(masters)
        self.twins = cache(lambda number: Twins(masters[number]))
        trees = [each.parts for each in references]
        lead = Judge(trees, readings, standards.limit if standards else None)
        others = [number for number in range(len(masters)) if number != self.lead]
        self.standards = standards or Standards(
            lead.limit,
            {number: self._judge(number, trees) for number in others},
            [self._critic(number) for number in range(len(masters))],
        )
        self.judges = [self.standards.judges.get(number, lead) for number in range(len(masters))]
        self.critics = self.standards.critics

    def __reduce__(self) -> tuple[object, ...]:
        """Another process builds its own indexes: they rest on hashes and caches of this one."""
        drawn, studied = [each.drawings for each in self.masters], list(self.studied.values())
        return PreparedFont, (
            self.models,
            drawn,
            self.frames,
            self.style.region,
            studied,
            self.standards,
            self.further,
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
        return [
            self._judge_for(tree, master).verdict(tree, reading, corrected)
            for tree, reading in zip(map(self.style.parts, chars), readings, strict=True)
        ]

    def _judge_for(self, tree: Part, master: int) -> Judge:
        """A character's relatives also show what is customary in its components."""
        judge = self.judges[master]
        more = self.further.studied(tree.char) if self.further and master == self.lead else []
        if not more:
            return judge
        both = Judge([e.reference.parts for e in more], [e.reading for e in more], judge.limit)
        for name in {part.name for part in tree.walk()} & judge.drawn.keys():
            both.drawn[name] += judge.drawn[name]
        return both

    def _critic(self, number: int) -> Critic:
        master, some = self.masters[number], [*sample_of(self.style.references, SAMPLE).values()]
        if number == self.lead:
            return Critic(some, master.frame, self.style.habits, self.models.pardons)
        drawn = ((each.parts.char, each.region) for each in some)
        some = [
            Reference.prepare(c, master.drawings.outlines[c], master.frame, r) for c, r in drawn
        ]
        return Critic(some, master.frame, master.habits, self.models.pardons)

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

"""Study a font's references, or find on disk what an earlier study of them showed."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from glyphfill.contract.charsets import Region
from glyphfill_daemon.characters.content import ContentSource
from glyphfill_daemon.characters.kept import STUDIES
from glyphfill_daemon.geometry.arrays import Matrix
from glyphfill_daemon.geometry.raster import Outline
from glyphfill_daemon.pipeline.groundwork import Groundwork
from glyphfill_daemon.pipeline.model_set import Models
from glyphfill_daemon.references.frame import Frame
from glyphfill_daemon.references.reference import Reference

_AT_HAND = 768  # studied references, beside the core


class Studied(NamedTuple):
    """A reference, with what the stroke check makes of it."""

    reference: Reference
    reading: Matrix  # for each element, the log odds of each fault


@dataclass(frozen=True, eq=False)
class Studies:
    """Of any of the leading master's references."""

    models: Models
    outlines: Mapping[str, Outline]
    frame: Frame
    region: ContentSource
    drawn_for: Region | None = None
    accepted: Collection[str] = ()

    def __reduce__(self) -> tuple[object, ...]:
        how = self.frame, self.region, self.drawn_for, self.accepted
        return Studies, (self.models, self.outlines, *how)

    @cached_property
    def of(self) -> Callable[[str], Studied]:
        return lru_cache(_AT_HAND)(lambda char: self.finish(self.groundwork.reference(char)))

    @property
    def groundwork(self) -> Groundwork:
        return Groundwork(self.outlines, self.frame, self.region, self.drawn_for)

    def kept(self, char: str) -> Studied | None:
        reading = STUDIES.get(self._key(char))
        reference = None if reading is None else self.groundwork.kept(char)
        return self._marked(Studied(reference, reading)) if reference else None

    def finish(self, reference: Reference) -> Studied:
        """One at a time, since a network's result may vary a little with its batch."""
        if (reading := STUDIES.get(key := self._key(reference.parts.char))) is None:
            image = reference.image / np.float32(255)
            reading = STUDIES.put(key, self.models.reader.read([image], [reference.found])[0])
        return self._marked(Studied(reference, reading))

    def _marked(self, studied: Studied) -> Studied:
        if studied.reference.parts.char not in self.accepted:
            return studied
        return studied._replace(reference=replace(studied.reference, accepted=True))

    def _key(self, char: str) -> object:
        return "reading", self.groundwork.key(char), self.models.reader.device.type

"""The two engines. Each lays drafts out, and finishes the ink that is not contours already."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
import torch

from glyphfill.contract.options import Engine
from glyphfill_daemon.characters import content
from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.compose.component_images import component_images
from glyphfill_daemon.compose.draft import Draft
from glyphfill_daemon.geometry.arrays import Image, Images
from glyphfill_daemon.geometry.raster import MODEL_PX, shrink
from glyphfill_daemon.models.denoiser import Sampling
from glyphfill_daemon.outlines.repair import beside, repair_beside
from glyphfill_daemon.pipeline.enlarging import InkToTrace, to_canvas
from glyphfill_daemon.pipeline.prepared import PreparedFont


@dataclass(frozen=True)
class Sketch:
    """A draft, with the references that an engine is shown and its seed."""

    tree: Part
    draft: Draft
    shown: list[str]
    seed: int

    def rough(self, own: Image, ink: Image) -> InkToTrace:
        return InkToTrace(self.draft, own, ink, self.shown, self.seed)


class Drawer(Protocol):
    """What an engine does."""

    def lay_out(self, sketches: Sequence[Sketch]) -> Sequence[Image]:
        """Small images for the drafts to settle on."""

    def finish(self, sketches: Sequence[Sketch]) -> list[InkToTrace]:
        """Given settled drafts."""


@dataclass(frozen=True)
class Diffusion:
    """HFH-Font."""

    prepared: PreparedFont
    how: Sampling
    size_px: int

    def _given(self, sketches: Sequence[Sketch]) -> tuple[Images, torch.Tensor]:
        content = self.prepared.style.content
        images = [[content(each.tree.char), *each.draft.small()] for each in sketches]
        return np.array(images), torch.stack([self.prepared.seen(each.shown) for each in sketches])

    def lay_out(self, sketches: Sequence[Sketch]) -> Sequence[Image]:
        return list(self.prepared.models.sampler.lay_out(*self._given(sketches)))

    def finish(self, sketches: Sequence[Sketch]) -> list[InkToTrace]:
        seeds, roughs = [each.seed for each in sketches], []
        samples = self.prepared.models.sampler.finish(*self._given(sketches), seeds, self.how)
        for sketch, sample in zip(sketches, samples, strict=True):
            own, rest = sketch.draft.own_and_rest()
            roughs.append(sketch.rough(own, repair_beside(own, rest, sample)))
        if self.size_px == MODEL_PX:
            return roughs
        inks = to_canvas(self.prepared, roughs, self.how)
        return [replace(rough, ink=ink) for rough, ink in zip(roughs, inks, strict=True)]


@dataclass(frozen=True)
class Composition:
    """CCFont, which draws at the canvas's size."""

    prepared: PreparedFont

    def _compose(self, sketches: Sequence[Sketch], settled: bool) -> Images:
        region, weight = self.prepared.style.region, self.prepared.style.frame.weight
        models = [content.outline(each.tree.char, region, weight).render() for each in sketches]
        parts = [component_images(each.tree, each.draft) for each in sketches]
        images = np.concatenate([np.array(models)[:, None], parts], 1)
        return self.prepared.models.composer.compose(images, settled)

    def lay_out(self, sketches: Sequence[Sketch]) -> Sequence[Image]:
        return list(map(shrink, self._compose(sketches, False)))

    def finish(self, sketches: Sequence[Sketch]) -> list[InkToTrace]:
        roughs = []
        for sketch, image in zip(sketches, self._compose(sketches, True), strict=True):
            own, rest = sketch.draft.own_and_rest()
            roughs.append(sketch.rough(own, beside(own, rest, image)))
        return roughs


def drawer(engine: Engine, prepared: PreparedFont, how: Sampling, size_px: int) -> Drawer:
    return Composition(prepared) if engine is Engine.CCFONT else Diffusion(prepared, how, size_px)

"""Super-resolution of the ink that will be traced. The designer's contours need none."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from glyphfill_daemon.compose.draft import Draft
from glyphfill_daemon.geometry.arrays import Image
from glyphfill_daemon.geometry.raster import ZOOM, blur, enlarge, shrink, steep
from glyphfill_daemon.models.cascade import Picture
from glyphfill_daemon.models.denoiser import Sampling
from glyphfill_daemon.outlines.repair import beside
from glyphfill_daemon.pipeline.prepared import PreparedFont

REACH_PX = 12  # round a repair


@dataclass(frozen=True)
class InkToTrace:
    """A glyph with pieces that go through the models, and are then traced."""

    draft: Draft
    own: Image  # the ink that is contours already
    ink: Image  # the rest, as the base model has mended it
    shown: Sequence[str]
    seed: int

    def traced(self) -> Draft:
        return replace(self.draft, pieces=[p for p in self.draft.pieces if p.traced])

    def picture(self, prepared: PreparedFont, *planes: Image) -> Picture:
        low, draft, doubt, plain, wanted = planes
        references = np.array([prepared.style.references[char].image for char in self.shown])
        return Picture(low, draft, doubt, plain, wanted, references, self.seed)


def to_canvas(prepared: PreparedFont, roughs: Sequence[InkToTrace], how: Sampling) -> list[Image]:
    """From 64 to 256 px. Where the base model left the draft alone, it stays."""
    pictures = []
    for rough in roughs:
        rest, doubt = rough.traced().closeup()
        draft, mended = (np.minimum(rough.own + ink, 1) for ink in (rest, rough.ink))
        spoilt = np.abs(rough.ink - rest) > 0.25
        wanted = beside(rough.own, 0, _round(spoilt, REACH_PX))
        pictures.append(rough.picture(prepared, shrink(mended), draft, doubt, rough.ink, wanted))
    return prepared.models.cascade.enlarge(pictures, 0, how)


def to_finest(prepared: PreparedFont, roughs: Sequence[InkToTrace], how: Sampling) -> list[Image]:
    """From 256 to 1024 px, along the edges. A glyph at a time, as each takes 40 MB."""
    made = []
    for rough in roughs:
        draft, doubt = rough.traced().closeup(ZOOM)
        # Resampling has softened the small image. The model knows only edges that are rendered.
        changed = enlarge(_round(np.abs(rough.ink - rough.traced().closeup()[0]) > 0.1, 2))
        plain = draft + changed * (steep(steep(steep(enlarge(rough.ink)))) - draft)
        low = shrink(plain, len(rough.ink))
        edges = cv2.morphologyEx(low, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 0.2
        picture = rough.picture(
            prepared, low, draft, doubt, plain, enlarge(edges.astype(np.float32))
        )
        made += prepared.models.cascade.enlarge([picture], 1, how)
    return made


def _round(spots: Image, reach_px: int) -> Image:
    near = cv2.dilate(spots.astype(np.float32), np.ones((2 * reach_px + 1,) * 2, np.uint8))
    return blur(near, 1.5)

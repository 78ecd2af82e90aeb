"""The image to trace: the designer's ink, and the model's where the model overrules it."""

import cv2
import numpy as np

from glyphfill_daemon.geometry.arrays import Image
from glyphfill_daemon.geometry.flow import flow, warp
from glyphfill_daemon.geometry.raster import blur, enlarge, shrink, steep

SURE = 0.55  # a disagreement counts once it is this strong somewhere...
REACH = 0.2  # ...and then extends as far as it is this strong


def repair_beside(own: Image, rest: Image, sample: Image) -> Image:
    """Mend the ink that will be traced."""
    return beside(own, rest, repair(np.minimum(own + rest, 1), sample))


def beside(own: Image, old: Image | float, new: Image) -> Image:
    """The new image, but the old one on the designer's contours and their margin."""
    margin = blur(cv2.dilate(own, np.ones((11, 11), np.uint8)), 1)
    return margin * old + (1 - margin) * new


def repair(draft: Image, sample: Image) -> Image:
    """The draft on the canvas, with patches of the model's small sample where they differ."""
    small = shrink(draft)
    # A stroke that the model merely moved a little is no fault in the draft.
    sample = warp(sample, flow(sample, small))
    gap = np.abs(blur(sample - small, 0.5))
    _, patches = cv2.connectedComponents((gap > REACH).astype(np.uint8))
    # The model's edges are made as steep as the draft's, so the outline glides between them.
    model, image = steep(enlarge(sample)), draft
    for patch in np.unique(patches[gap > SURE]):
        mask = cv2.dilate((patches == patch).astype(np.float32), np.ones((3, 3), np.uint8))
        mended = image + blur(enlarge(mask), 2) * (model - image)
        # At its size the model cannot tell a narrow gap from a nick, or a join from a stub.
        if not _joins_or_breaks(image, mended):
            image = mended
    return image


def _joins_or_breaks(before: Image, after: Image) -> bool:
    """Whether a piece of ink in one image overlaps two in the other."""
    (_, old), (count, new) = (
        cv2.connectedComponents((image > 0.5).astype(np.uint8)) for image in (before, after)
    )
    pairs = np.unique((old * count + new)[(old > 0) & (new > 0)])
    return any(len(set(blots)) < len(pairs) for blots in np.divmod(pairs, count))

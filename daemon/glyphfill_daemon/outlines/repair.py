"""The image to trace: the designer's ink, and the model's where the model overrules it."""

import cv2
import numpy as np

from glyphfill_daemon.structure.flow import flow, warp
from glyphfill_daemon.structure.raster import CANVAS_PX, MODEL_PX, Array, blur, shrink

SURE = 0.55  # a disagreement counts once it is this strong somewhere...
REACH = 0.2  # ...and then extends as far as it is this strong


def repair(draft: Array, sample: Array) -> tuple[Array, float]:
    """The image, and the share of its ink that the model changed."""
    small = shrink(draft)
    # A stroke that the model merely moved a little is no fault in the draft.
    sample = warp(sample, flow(sample, small))
    gap = np.abs(blur(sample - small, 0.5))
    count, patches = cv2.connectedComponents((gap > REACH).astype(np.uint8))
    overruled = (np.bincount(patches[gap > SURE], minlength=count) > 0)[patches]
    if not overruled.any():
        return draft, 0.0
    mask = cv2.dilate(overruled.astype(np.float32), np.ones((3, 3), np.uint8))
    mask = blur(_enlarge(mask).clip(0, 1), 2)
    # Both images get edges equally steep, so that the outline glides from one to the other.
    steep = CANVAS_PX / MODEL_PX / 2
    mixed = draft + mask * (blur(draft, 1) - draft)
    mixed += mask * (((_enlarge(sample) - 0.5) * steep + 0.5).clip(0, 1) - mixed)
    return mixed, float(gap[overruled].sum() / max(small.sum(), 1))


def _enlarge(image: Array) -> Array:
    return cv2.resize(image, (CANVAS_PX, CANVAS_PX), interpolation=cv2.INTER_CUBIC)

"""CCFont's style input: an image of each of a character's components, in the designer's hand."""

from collections.abc import Sequence

import numpy as np

from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.compose.draft import Draft
from glyphfill_daemon.compose.plan import Step
from glyphfill_daemon.geometry.raster import CANVAS_PX, Array

COMPONENTS = 4  # a character's halves, and theirs


def component_images(tree: Part, plan: Sequence[Step], draft: Draft) -> Array:
    """Each lies where the draft has it. A component that was found whole stays whole."""
    slots = np.zeros(len(tree.members), int)
    for first, half in enumerate(tree.children):
        for second, quarter in enumerate(half.children or [half]):
            slots[list(quarter.members)] = 2 * (first % 2) + second % 2
    images = np.zeros((COMPONENTS, CANVAS_PX, CANVAS_PX), np.float32)
    for step, piece in zip(plan, draft.pieces, strict=True):
        images[slots[list(step.target.members)].min()] += piece.image(draft.stems_px)
    return images.clip(0, 1)

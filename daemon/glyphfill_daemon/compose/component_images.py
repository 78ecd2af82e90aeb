"""CCFont's style input: an image of each of a character's components, in the designer's hand."""

import numpy as np

from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.compose.draft import Draft
from glyphfill_daemon.geometry.arrays import Images
from glyphfill_daemon.geometry.raster import CANVAS_PX

COMPONENTS = 4  # a character's halves, and theirs


def component_images(tree: Part, draft: Draft) -> Images:
    """Each lies where the draft has it. A component that was found whole stays whole."""
    slots = np.zeros(len(tree.members), int)
    for first, half in enumerate(tree.children):
        for second, quarter in enumerate(half.children or [half]):
            slots[list(quarter.members)] = 2 * (first % 2) + second % 2
    images = np.zeros((COMPONENTS, CANVAS_PX, CANVAS_PX), np.float32)
    for piece in draft.pieces:
        images[slots[list(piece.step.target.members)].min()] += piece.image
    return images.clip(0, 1)

"""The small smooth warp that lays one glyph image on another."""

import cv2
import numpy as np

from glyphfill_daemon.geometry.arrays import Flow, Image
from glyphfill_daemon.geometry.raster import blur

_SMOOTH_PX = 4.0  # wide enough that a warp can move a stroke, but not bend or hide one


def flow(moving: Image, fixed: Image) -> Flow:
    """Lucas-Kanade: for each pixel of `fixed`, the offset to its match."""
    field = np.zeros((*fixed.shape, 2), np.float32)
    for blur_px, rounds in ((1.3, 3), (0.7, 4)):
        source, goal = blur(moving, blur_px), blur(fixed, blur_px)
        goal_slope = _slope(goal)
        for _ in range(rounds):
            warped = warp(source, field)
            # Only edges that both images have may pull, or unmatched ink is squeezed away.
            slope = _slope(warped)
            shared = np.sqrt(np.maximum(slope * goal_slope, 0))
            slope = np.sign(slope) * shared
            pull = blur(slope * (goal - warped)[..., None], _SMOOTH_PX)
            field += (pull / (blur(slope * slope, _SMOOTH_PX) + 0.003)).clip(-0.6, 0.6)
            field = cv2.GaussianBlur(field, (0, 0), _SMOOTH_PX)
    return field


def _slope(image: Image) -> Flow:
    return np.dstack([np.gradient(image, axis=1), np.gradient(image, axis=0)])


def resized(field: Flow, size: int) -> Flow:
    return cv2.resize(field, (size, size), interpolation=cv2.INTER_CUBIC) * (size / len(field))


def warp(image: Image, field: Flow) -> Image:
    """Apply a flow to an image of any size."""
    grid, steps = resized(field, len(image)), np.arange(len(image), dtype=np.float32)
    return cv2.remap(image, grid[..., 0] + steps, grid[..., 1] + steps[:, None], cv2.INTER_LINEAR)

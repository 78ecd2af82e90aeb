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
            squares, miss = (slope * goal_slope).clip(0, np.inf), goal - warped
            pull = blur(np.copysign(np.sqrt(squares), slope) * cv2.merge([miss, miss]), _SMOOTH_PX)
            field += (pull / (blur(squares, _SMOOTH_PX) + 0.003)).clip(-0.6, 0.6)
            field = cv2.GaussianBlur(field, (0, 0), _SMOOTH_PX)
    return field


def _slope(image: Image) -> Flow:
    """Central differences, but one-sided at the border."""
    slope = cv2.merge(
        [
            cv2.Sobel(image, -1, *way, ksize=1, scale=0.5, borderType=cv2.BORDER_REPLICATE)
            for way in ((1, 0), (0, 1))
        ]
    )
    slope[:, :: len(image) - 1, 0] *= 2
    slope[:: len(image) - 1, :, 1] *= 2
    return slope


def resized(field: Flow, size: int) -> Flow:
    return cv2.resize(field, (size, size), interpolation=cv2.INTER_CUBIC) * (size / len(field))


def warp(image: Image, field: Flow) -> Image:
    """Apply a flow to an image of any size."""
    steps = field if len(field) == len(image) else resized(field, len(image))
    return cv2.remap(image, steps, None, cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP)

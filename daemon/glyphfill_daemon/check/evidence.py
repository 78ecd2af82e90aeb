"""What the proofreader sees: a glyph, and how the content glyph's strokes fared when laid on it."""

import cv2
import numpy as np

from glyphfill_daemon.characters.elements import Elements
from glyphfill_daemon.geometry.arrays import ByteImage, Field, Image, Mask, Points, Values
from glyphfill_daemon.geometry.edge import length_of
from glyphfill_daemon.geometry.nearest import nearest
from glyphfill_daemon.geometry.raster import (
    CANVAS_PX,
    MODEL_PX,
    Outline,
    blur,
    edge_points,
    from_bytes,
    shrink,
    to_bytes,
)
from glyphfill_daemon.references.registration import Registration

CELLS = 16  # along each side of the proofreader's map
ABSENT = -30.0  # in log odds


def evidence(image: Image, found: Registration) -> ByteImage:
    """Planes at the model's size, as bytes."""
    plain, bent = found.plain, found.bent
    strokes = (Outline.of_polygons(bent.polygons(n)).coverage() for n in range(len(bent)))
    layers = from_bytes(sum(strokes, np.zeros(image.shape, np.uint16)))
    content = Outline.of_polygons(plain.contours).render()

    outside = np.clip(plain.points + 2.5 * plain.normals, 0, CANVAS_PX - 1).astype(int)
    seen = content[outside[:, 1], outside[:, 0]] < 0.5
    edge, normals = edge_points(image, 3)
    ours, theirs = np.hstack([bent.points, 6 * bent.normals]), np.hstack([edge, 6 * normals])
    unmatched = np.minimum(nearest(ours, theirs)[0], 12) / 12 * seen
    unexplained = (nearest(theirs, ours)[0] - 2).clip(0, 12) / 12

    # A stroke that is absent shrinks, or leaves its neighbours to find other ink.
    moves = bent.points - plain.points
    x, y = plain.points.T.copy() / np.float32(40 * np.sqrt(2))
    near = np.exp(-np.square(x[:, None] - x) - np.square(y[:, None] - y))
    strain = np.hypot(*(moves - near @ moves / near.sum(1)[:, None]).T) / 24
    stretch = 0.5 + np.log(_steps(bent) / _steps(plain)) / 2
    planes = [
        *map(shrink, (image, content)),
        shrink(layers) / 2,
        shrink(_from_fallback(image > 0.5, layers > 0.5)),
        shrink(_from_fallback(layers > 0.5, image > 0.5)),
        _spots(bent.points, unmatched, 2.5),
        _spots(edge, unexplained, 1),
        _spots(bent.points, strain, 2.5),
        0.5 + _spots(bent.points, stretch - 0.5, 2.5),
    ]
    return to_bytes(np.clip(planes, 0, 1))


def _steps(strokes: Elements) -> Values:
    following = [part for ring in strokes.contours for part in (ring[1:], ring[:1])]
    return length_of(np.concatenate(following) - strokes.points) + 1


def _from_fallback(ink: Mask, other: Mask) -> Field:
    distance = cv2.distanceTransform((~other).astype(np.uint8), cv2.DIST_L2, 3)
    return distance.clip(0, 6) / 6 * ink


def _spots(points: Points, values: Values, gain: float) -> Field:
    x, y = np.clip(points * (MODEL_PX / CANVAS_PX), 0, MODEL_PX - 1).astype(int).T
    plane = np.bincount(y * MODEL_PX + x, values, MODEL_PX**2).reshape(MODEL_PX, MODEL_PX)
    return blur(gain * plane.astype(np.float32), 0.7)

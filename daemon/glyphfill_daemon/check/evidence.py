"""What the proofreader sees: a glyph, and how the content glyph's strokes fared when laid on it."""

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from glyphfill_daemon.characters.elements import Elements
from glyphfill_daemon.geometry.arrays import ByteImage, Field, Image, Mask, Points, Values
from glyphfill_daemon.geometry.raster import (
    CANVAS_PX,
    MODEL_PX,
    Outline,
    blur,
    edge_points,
    shrink,
    to_bytes,
)
from glyphfill_daemon.references.registration import Registration

CELLS = 16  # along each side of the proofreader's map
ABSENT = -30.0  # in log odds


def evidence(image: Image, found: Registration) -> ByteImage:
    """Planes at the model's size, as bytes."""
    plain, bent = found.plain, found.bent
    layers = np.zeros_like(image)
    for stroke in range(len(bent)):
        layers += Outline.of_polygons(bent.polygons(stroke)).render()
    content = Outline.of_polygons(plain.contours).render()

    outside = np.clip(plain.points + 2.5 * plain.normals, 0, CANVAS_PX - 1).astype(int)
    seen = content[outside[:, 1], outside[:, 0]] < 0.5
    edge, normals = edge_points(image, 3)
    gaps = cdist(np.hstack([bent.points, 6 * bent.normals]), np.hstack([edge, 6 * normals]))
    unmatched = gaps.min(1, initial=12) / 12 * seen
    unexplained = (gaps.min(0, initial=14) - 2).clip(0) / 12

    # A stroke that is absent shrinks, or leaves its neighbours to find other ink.
    moves = bent.points - plain.points
    near = np.exp(cdist(plain.points, plain.points, "sqeuclidean") / (-2 * 40**2))
    strain = np.hypot(*(moves - near @ moves / near.sum(1)[:, None]).T) / 24
    stretch = 0.5 + np.log(_steps(bent) / _steps(plain)) / 2
    planes = [
        *map(shrink, (image, content, layers / 2)),
        shrink(_from_fallback(image > 0.5, layers > 0.5)),
        shrink(_from_fallback(layers > 0.5, image > 0.5)),
        _spots(bent.points, unmatched, 2.5),
        _spots(edge, unexplained, 1),
        _spots(bent.points, strain, 2.5),
        0.5 + _spots(bent.points, stretch - 0.5, 2.5),
    ]
    return to_bytes(np.clip(planes, 0, 1))


def _steps(strokes: Elements) -> Values:
    steps = [np.diff(ring, axis=0, append=ring[:1]) for ring in strokes.contours]
    return np.hypot(*np.concatenate(steps).T) + 1


def _from_fallback(ink: Mask, other: Mask) -> Field:
    distance = cv2.distanceTransform((~other).astype(np.uint8), cv2.DIST_L2, 3)
    return np.minimum(distance / 6, 1) * ink


def _spots(points: Points, values: Values, gain: float) -> Field:
    x, y = np.clip(points * (MODEL_PX / CANVAS_PX), 0, MODEL_PX - 1).astype(int).T
    plane = np.bincount(y * MODEL_PX + x, values, MODEL_PX**2).reshape(MODEL_PX, MODEL_PX)
    return blur(gain * plane.astype(np.float32), 0.7)

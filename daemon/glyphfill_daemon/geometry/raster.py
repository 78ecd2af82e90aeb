"""Outlines as arrays, and the canvas that they are rendered on.

Everything is measured in canvas pixels with y up: row 0 of an image is its bottom,
and pixel (0, 0) covers the square from (0, 0) to (1, 1).
"""

import ctypes
from dataclasses import dataclass, replace
from hashlib import sha256

import cv2
import freetype
import numpy as np
from fontTools.misc.transform import Transform

from glyphfill_daemon.geometry.arrays import (
    ByteImage,
    Field,
    Image,
    Images,
    Indices,
    Points,
    Values,
    Vectors,
)

CANVAS_PX = 256
MODEL_PX = 64
ZOOM = 4  # of each stage of super-resolution: from the model's size to the canvas, and once more
ON_CURVE, QUADRATIC, CUBIC = 1, 0, 2  # FreeType's point tags
_FAR_PX = 8 * CANVAS_PX  # FreeType refuses huge coordinates, and a stray point may lie anywhere


@dataclass(frozen=True, eq=False)
class Outline:
    """Closed contours in FreeType's layout: points, a tag each, and each contour's last index."""

    points: Points
    tags: Indices
    ends: Indices

    @classmethod
    def of_char(cls, face: freetype.Face, char: str) -> "Outline | None":
        """A character in font units, or None where the face has no contours for it."""
        index = face.get_char_index(ord(char))
        if not index:
            return None
        face.load_glyph(index, freetype.FT_LOAD_NO_SCALE)
        raw = face.glyph.outline._FT_Outline
        if raw.n_contours < 1:
            return None
        numbers = ctypes.cast(raw.points, ctypes.POINTER(ctypes.c_long))
        return cls(
            np.array(numbers[: 2 * raw.n_points], np.float32).reshape(-1, 2),
            np.array(raw.tags[: raw.n_points], np.uint8) & 3,
            np.array(raw.contours[: raw.n_contours]),
        )

    @classmethod
    def of_polygons(cls, polygons: list[Points]) -> "Outline":
        points = np.concatenate(polygons, dtype=np.float32)
        return cls(points, np.full(len(points), ON_CURVE), np.cumsum(list(map(len, polygons))) - 1)

    def digest(self) -> bytes:
        return sha256(b"".join(each.tobytes() for each in vars(self).values())).digest()

    def moved(self, by: Transform) -> "Outline":
        return replace(self, points=transform(self.points, by))

    def render(self, zoom: int = 1) -> Image:
        """Coverage of each pixel from 0 to 1, by the non-zero rule."""
        # FreeType gives up on a row in which edges cross more than about 600 pixels.
        strips = [self._strip(zoom, number * CANVAS_PX) for number in range(zoom)]
        return from_bytes(np.hstack(strips) if zoom > 1 else strips[0])

    def coverage(self) -> ByteImage:
        """The same as bytes, which are quicker to add up."""
        return self._strip(1, 0)

    def _strip(self, zoom: int, left_px: int) -> ByteImage:
        near, size_px = (
            (self.points * zoom - (left_px, 0)).clip(-_FAR_PX, _FAR_PX),
            CANVAS_PX * zoom,
        )
        points = np.rint(near * 64).astype(ctypes.c_long, order="C")
        tags, ends = self.tags.astype(np.uint8), self.ends.astype(np.int16)
        image = np.zeros((size_px, CANVAS_PX), np.uint8)
        # FreeTypePen spends 3 ms a glyph building these same structures in Python.
        outline = freetype.FT_Outline(
            len(ends),
            len(tags),
            points.ctypes.data_as(ctypes.POINTER(freetype.FT_Vector)),
            tags.ctypes.data_as(ctypes.POINTER(ctypes.c_ubyte)),
            ends.ctypes.data_as(ctypes.POINTER(ctypes.c_short)),
        )
        bitmap = freetype.FT_Bitmap(
            rows=size_px,
            width=CANVAS_PX,
            pitch=-CANVAS_PX,
            buffer=image.ctypes.data_as(ctypes.POINTER(ctypes.c_ubyte)),
            num_grays=256,
            pixel_mode=freetype.FT_PIXEL_MODE_GRAY,
        )
        freetype.FT_Outline_Get_Bitmap(
            freetype.get_handle(), ctypes.byref(outline), ctypes.byref(bitmap)
        )
        return image


def as_cubics(shape: Outline) -> Outline:
    """TrueType's splines, with their implied points, as the cubics that clients send."""
    if not (off := shape.tags == QUADRATIC).any():
        return shape
    sizes, here = np.diff(shape.ends, prepend=-1), shape.points
    first, size = np.repeat(shape.ends - sizes + 1, sizes), np.repeat(sizes, sizes)
    before, after = (first + (np.arange(len(off)) - first + step) % size for step in (-1, 1))
    start, end = (
        np.where(off[other, None], (here + here[other]) / 2, here[other])
        for other in (before, after)
    )
    # Each control point becomes its segment's start and two handles.
    nodes = np.where(off[:, None], start, here)
    points = np.stack([nodes, (start + 2 * here) / 3, (end + 2 * here) / 3], 1)
    kept = np.stack([off | ~off[after], off, off], 1)
    tags = np.broadcast_to(np.array([ON_CURVE, CUBIC, CUBIC], np.uint8), kept.shape)
    return Outline(points[kept], tags[kept], kept.sum(1).cumsum()[shape.ends] - 1)


def transform(points: Points, by: Transform) -> Points:
    matrix = np.array(by, points.dtype).reshape(3, 2)
    return points @ matrix[:2] + matrix[2]


def pixels_at(image: Image, points: Points) -> Values:
    x, y = points.clip(0, CANVAS_PX - 1).astype(int).T
    return image[y, x]


def shrink(image: Image, size_px: int = MODEL_PX) -> Image:
    return cv2.resize(image, (size_px, size_px), interpolation=cv2.INTER_AREA)


def enlarge(image: Image) -> Image:
    return cv2.resize(image, None, fx=ZOOM, fy=ZOOM, interpolation=cv2.INTER_CUBIC).clip(0, 1)


def steep(image: Image) -> Image:
    """Give an enlarged image's edges the slope of a render's."""
    return ((image - 0.5) * (ZOOM / 2) + 0.5).clip(0, 1)


def blur(image: Field, sigma_px: float) -> Field:
    return cv2.GaussianBlur(image, (0, 0), sigma_px, borderType=cv2.BORDER_CONSTANT)


def to_bytes(image: Images) -> ByteImage:
    return np.rint(image * 255).astype(np.uint8)


def from_bytes(image: ByteImage) -> Images:
    found = image.astype(np.float32)
    return np.divide(found, 255, out=found)


def area(polygon: Points) -> float:
    """Positive when counter-clockwise."""
    x, y = polygon.T
    return float(x[:-1] @ y[1:] - y[:-1] @ x[1:] + x[-1] * y[0] - y[-1] * x[0]) / 2


def perimeter(polygon: Points) -> float:
    return float(np.hypot(*(polygon - np.concatenate([polygon[-1:], polygon[:-1]])).T).sum())


def resample(polygon: Points, spacing: float, at_least: int = 6) -> Points:
    """Evenly spaced points round a closed polygon."""
    ring = np.concatenate([polygon, polygon[:1]]) @ (1, 1j)
    along = np.zeros(len(ring))
    np.abs(ring[1:] - ring[:-1]).cumsum(out=along[1:])
    count = max(round(along[-1] / spacing), at_least)
    even = np.interp(np.arange(count) * (along[-1] / count), along, ring)
    return even.view(np.float64).reshape(-1, 2)


def edge_points(image: Image, spacing_px: int) -> tuple[Points, Vectors]:
    """Points along the edge of the ink, and their outward normals."""
    chains, _ = cv2.findContours(
        (image > 0.5).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE
    )
    if not chains:
        return np.zeros((0, 2), np.float32), np.zeros((0, 2), np.float32)
    x, y = np.concatenate(chains)[::spacing_px, 0].T
    soft = cv2.copyMakeBorder(blur(image, 1.2), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    normals = np.stack(
        [soft[y + 1, x] - soft[y + 1, x + 2], soft[y, x + 1] - soft[y + 2, x + 1]], 1
    )
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-6
    return (np.stack([x, y], 1) + 0.5 + normals / 2).astype(np.float32), normals

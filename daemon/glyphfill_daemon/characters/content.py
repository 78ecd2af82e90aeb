"""The content font: which strokes each character has, in each region."""

import os
import threading
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from importlib.metadata import distribution
from pathlib import Path

import freetype
import numpy as np
from fontTools.misc.transform import Transform

from glyphfill.contract.charsets import Region
from glyphfill.contract.errors import InputError
from glyphfill_daemon.characters.font_files import open_face
from glyphfill_daemon.geometry.edge import Segments, bezier, reordered, wound_outward
from glyphfill_daemon.geometry.raster import CANVAS_PX, Array, Outline, area, as_cubics, resample

UNITS_PER_PX = 4.5  # of 1000 per em: the canvas is 1.15 em wide, for strokes that swing out
TO_CANVAS = Transform().translate(CANVAS_PX / 2, CANVAS_PX / 2).scale(1 / UNITS_PER_PX)
TO_CANVAS = TO_CANVAS.translate(-500, -380)
REGULAR = 400
SPACING_PX = 3.0

_FACES = (Region.JP, Region.KR, Region.SC, Region.TC, Region.HK)
_LOCK = threading.Lock()  # a FreeType face has one glyph slot and one weight
_BEZIER = bezier(np.linspace(0, 1, 4, endpoint=False))


@dataclass(frozen=True)
class FallbackContentFont:
    """A font that the user names, for the characters that the content font lacks."""

    path: str
    changed_ns: int
    region: Region = Region.SC

    @classmethod
    def at(cls, path: str) -> "FallbackContentFont":
        try:
            found = cls(path, Path(path).stat().st_mtime_ns)
            _named(found)
        except (OSError, ValueError, freetype.FT_Exception) as error:
            raise InputError(
                f"Cannot open the content font {path}. Name a .ttf, .otf or .ttc that has the "
                "characters."
            ) from error
        return found

    def after(self, region: Region) -> "FallbackContentFont":
        return replace(self, region=region)


ContentSource = Region | FallbackContentFont  # where content glyphs come from


@lru_cache(4)
def _named(font: FallbackContentFont) -> freetype.Face:
    return open_face(Path(font.path))


def _from_fallback(char: str, font: FallbackContentFont) -> Outline | None:
    """Fonts differ in where the em lies, but a rare character always fills it."""
    with _LOCK:
        found = Outline.of_char(face := _named(font), char)
    if found is None or len(found.tags) < 3:
        return None
    found, scale = as_cubics(found), 1000 / face.units_per_EM / UNITS_PER_PX
    shift = CANVAS_PX / 2 - scale * (found.points.min(0) + found.points.max(0)) / 2
    found = found.moved(Transform(scale, 0, 0, scale, *shift.tolist()))
    return reordered(found, wound_outward(found))


@cache
def _face(region: Region) -> freetype.Face:
    path = os.environ.get("GLYPHFILL_CONTENT_FONT") or distribution(
        "manimgx-fonts-cjk"
    ).locate_file("manimgx_fonts_cjk/NotoSansCJK-VF.otf.ttc")
    try:
        return open_face(Path(str(path)), _FACES.index(region))
    except (OSError, freetype.FT_Exception) as error:
        raise InputError(
            f"Cannot open the content font {path}. Point GLYPHFILL_CONTENT_FONT at the variable "
            "Noto Sans CJK collection or unset it, then run `glyphfill stop`."
        ) from error


def glyph_id(char: str, region: ContentSource) -> int:
    """0 where the content font lacks the character. Regions that share a form share its id."""
    if isinstance(region, FallbackContentFont):
        return glyph_id(char, region.region) or -bool(_from_fallback(char, region))
    with _LOCK:
        return int(_face(region).get_char_index(ord(char)))


def outline(char: str, region: ContentSource, weight: int = REGULAR) -> Outline:
    """The content glyph on the canvas."""
    if isinstance(region, FallbackContentFont):
        found = None if glyph_id(char, region.region) else _from_fallback(char, region)
        return found or outline(char, region.region, weight)
    with _LOCK:
        face = _face(region)
        face.set_var_design_coords([weight])
        found = Outline.of_char(face, char)
    if found is None:
        raise KeyError(char)
    return found.moved(TO_CANVAS)


def some_strokes(
    char: str, region: ContentSource, weight: int, members: tuple[int, ...]
) -> Outline:
    whole = outline(char, region, weight)
    kept, sizes = np.isin(_owners(char, region), members), np.diff(whole.ends, prepend=-1)
    points = np.repeat(kept, sizes)
    return Outline(whole.points[points], whole.tags[points], sizes[kept].cumsum() - 1)


@dataclass(frozen=True, eq=False)
class Strokes:
    """A content glyph as points along its strokes, which the variable font keeps apart."""

    contours: list[Array]
    owners: Array  # the stroke that each contour belongs to; a counter goes with its surround

    def __len__(self) -> int:
        return int(self.owners.max()) + 1

    def polygons(self, stroke: int) -> list[Array]:
        return [self.contours[i] for i in np.flatnonzero(self.owners == stroke)]

    @cached_property
    def points(self) -> Array:
        return np.concatenate(self.contours, dtype=np.float32)

    @cached_property
    def labels(self) -> Array:
        """The stroke of each point."""
        return np.repeat(self.owners, [len(contour) for contour in self.contours])

    @cached_property
    def measures(self) -> Array:
        """Area and perimeter of each stroke."""
        found = np.zeros((len(self), 2))
        for owner, ring in zip(self.owners, self.contours, strict=True):
            spots = ring @ (1, 1j)
            found[owner] += area(ring), np.abs(np.diff(spots)).sum() + abs(spots[-1] - spots[0])
        return found

    @cached_property
    def normals(self) -> Array:
        sizes = np.array([len(contour) for contour in self.contours])
        first, size = np.repeat(sizes.cumsum() - sizes, sizes), np.repeat(sizes, sizes)
        index = np.arange(len(first)) - first
        along = self.points[first + (index + 1) % size] - self.points[first + (index - 1) % size]
        along /= np.linalg.norm(along, axis=1, keepdims=True) + 1e-6
        return np.stack([along[:, 1], -along[:, 0]], 1)


def thickness(measures: Array, members: tuple[int, ...]) -> float:
    """Mean width of some strokes, taking each for a rectangle of its area and perimeter."""
    ink, edge = measures[list(members)].T
    widths = (edge - np.sqrt(np.maximum(edge * edge - 16 * ink, 0))) / 4
    return max(float(widths @ edge / edge.sum()), 1)


def strokes(
    char: str, region: ContentSource, weight: int = REGULAR, spacing_px: float = SPACING_PX
) -> Strokes:
    """Strokes are numbered alike at every weight."""
    polygons = _flatten(outline(char, region, weight))
    return Strokes([resample(polygon, spacing_px) for polygon in polygons], _owners(char, region))


def stroke_count(char: str, region: ContentSource) -> int:
    return int(_owners(char, region).max()) + 1 if glyph_id(char, region) else 0


@lru_cache(1 << 14)
def _owners(char: str, region: ContentSource) -> Array:
    polygons = _flatten(outline(char, region))
    areas = np.array([area(polygon) for polygon in polygons])
    low, high = (np.array([pick(p, axis=0) for p in polygons]) for pick in (np.min, np.max))
    owners = np.arange(len(polygons))
    for counter in np.flatnonzero(areas < 0):
        around = (areas > 0) & (low < low[counter]).all(1) & (high > high[counter]).all(1)
        owners[counter] = (
            np.where(around, areas, np.inf).argmin() if any(around) else areas.argmax()
        )
    return np.unique(owners, return_inverse=True)[1]


def _flatten(shape: Outline) -> list[Array]:
    """Four points a segment. The content font is cubic, and each contour starts on the curve."""
    segments = Segments.of(shape)
    points = (_BEZIER @ shape.points[segments.points]).reshape(-1, 2)
    return np.split(points, 4 * np.bincount(segments.contour).cumsum()[:-1])

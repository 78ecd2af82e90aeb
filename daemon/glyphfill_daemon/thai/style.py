"""A font's Thai: where it sits, which content letters are nearest, and how it departs from them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from fontTools.misc.transform import Transform

from glyphfill_daemon.geometry.arrays import Image, Values
from glyphfill_daemon.geometry.edge import Edge, reordered, wound_outward
from glyphfill_daemon.geometry.raster import Outline
from glyphfill_daemon.references.frame import Frame, slant_of, stems_of, thickness_of
from glyphfill_daemon.thai.analogy import Analogy, Match, bent
from glyphfill_daemon.thai.content import BASELINE_PX, BODY_PX, Letter, Variant, letter
from glyphfill_daemon.thai.shapes import Shape, moved

_WEIGHTS, _WIDTHS = (100, 400, 700, 900), (62.5, 100)
_SAMPLE = "กนบรลวสอ"
_HAN_BODY = 0.55  # of the em of Han, as in Noto
_LOOPED_CONTRAST = 1.35  # Han with stems this much heavier than its bars has serifs


@dataclass(frozen=True)
class ThaiStyle:
    """Turns any content letter into one of this master."""

    to_font: Transform
    variant: Variant
    analogy: Analogy | None = None
    misfit: float = 0
    growth_px: tuple[float, float] = (0, 0)  # of each side of a stem and of a bar

    @classmethod
    def of(cls, drawn: Mapping[str, tuple[Outline, float]], variant: Variant) -> "ThaiStyle":
        """From outlines and advances in font units."""
        to_canvas = _to_canvas({char: each[0] for char, each in drawn.items()}, variant)
        shapes = {}
        for char, (outline, advance) in drawn.items():
            advance_px = advance * to_canvas.xx * bool(letter(char, variant).advance)
            shapes[char] = Shape(Letter(_outward(outline.moved(to_canvas)), advance_px))
        shapes = {char: shape for char, shape in shapes.items() if shape.image.sum() > 20}
        if not shapes:
            return cls(to_canvas.inverse(), variant, misfit=np.inf)
        variant = _nearest_variant(dict(list(shapes.items())[:12]), variant)
        matches = [Match.of(Shape(letter(char, variant)), shape) for char, shape in shapes.items()]
        misfit = float(np.mean([each.misfit for each in matches]))
        return cls(to_canvas.inverse(), variant, Analogy(matches), misfit)

    @classmethod
    def like_han(cls, frame: Frame, han_em_px: float, variant: Variant) -> "ThaiStyle":
        """With Han's slant, stems and contrast, on the baseline, at a size to set beside it."""
        to_font = frame.to_canvas.inverse()
        scale = _HAN_BODY * han_em_px / BODY_PX
        stems = np.maximum(frame.stems_px, 1) / scale
        stems = np.maximum(stems, stems.max() / 2.2)  # a hairline of Han is too thin for Thai
        variant = _weighted(variant, _SAMPLE, float(stems.mean()), _stem)
        own = stems_of([Shape(letter(char, variant)).image for char in _SAMPLE])
        to_font = Transform(to_font.xx, 0, to_font.yx, to_font.yy, 0, 0).scale(scale)
        growth = (stems - own) / 2
        return cls(to_font.translate(0, -BASELINE_PX), variant, growth_px=(growth[0], growth[1]))

    def draw(self, char: str) -> tuple[Letter, Outline]:
        """The letter, and the content outline that it was made from."""
        shape = Shape(letter(char, self.variant))
        spacing, moves = shape.spacing(), shape.edge.normals * self.growth_px
        if self.analogy:
            moves = self.analogy.moves(shape)
            spacing = self.analogy.spacing(shape) if shape.letter.advance else spacing
        outline = moved(bent(shape, spacing[1], moves), spacing[0])
        return Letter(outline, spacing.sum() * bool(shape.letter.advance)), shape.letter.outline


def has_serifs(frame: Frame) -> bool:
    return frame.stems_px[0] > _LOOPED_CONTRAST * frame.stems_px[1]


def _outward(outline: Outline) -> Outline:
    return reordered(outline, wound_outward(outline))


def _to_canvas(drawn: Mapping[str, Outline], variant: Variant) -> Transform:
    """Upright, with the body as high as that of the content letters."""

    def heights(outline: Outline) -> Values:
        y = Edge.of(outline, float(np.ptp(outline.points)) / 50 + 1e-6).points[:, 1]
        return np.array([y.min(), y.max()])

    own = np.array(list(map(heights, drawn.values())))
    models = np.array([heights(letter(char, variant).outline) for char in drawn])
    # Tall letters and marks vary too much, so they set the size only where there is no other.
    plain = np.abs(models - BASELINE_PX - (0, BODY_PX)).max(1) < 10
    own, models = (each[plain] if plain.any() else each for each in (own, models))
    scale = float(np.median(np.ptp(models, axis=1) / np.ptp(own, axis=1).clip(1)))
    rough = Transform(scale, 0, 0, scale, 0, float(np.median(models - scale * own)))
    slant = slant_of([Shape(Letter(each.moved(rough), 1)).image for each in drawn.values()])
    return rough.transform((1, 0, -slant, 1, 0, 0))


def _nearest_variant(shapes: Mapping[str, Shape], variant: Variant) -> Variant:
    """With the weight and width of the designer's letters."""

    def span(variant: Variant) -> float:
        return sum(np.ptp(Shape(letter(char, variant)).span) for char in shapes)

    chars, thickness = "".join(shapes), thickness_of([each.image for each in shapes.values()])
    variant = _weighted(variant, chars, thickness, thickness_of)
    spans = [span(variant._replace(width=width)) for width in _WIDTHS]
    width = float(np.interp(sum(np.ptp(each.span) for each in shapes.values()), spans, _WIDTHS))
    return _weighted(variant._replace(width=width), chars, thickness, thickness_of)


def _weighted(
    variant: Variant, chars: str, wanted: float, measure: Callable[[list[Image]], float]
) -> Variant:
    """At the weight where `measure` of those letters gives what is wanted."""
    variants = [variant._replace(weight=weight) for weight in _WEIGHTS]
    scale = [measure([Shape(letter(char, each)).image for char in chars]) for each in variants]
    return variant._replace(weight=float(np.interp(wanted, scale, _WEIGHTS)))


def _stem(images: list[Image]) -> float:
    return float(np.mean(stems_of(images)))

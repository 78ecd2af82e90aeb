"""A font's Thai: where it sits, which content letters are nearest, and how it departs from them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from fontTools.misc.transform import Transform

from glyphfill_daemon.geometry.edge import Edge, reordered, wound_outward
from glyphfill_daemon.geometry.raster import Array, Outline
from glyphfill_daemon.references.frame import Frame, slant_of, stems_of, thickness_of
from glyphfill_daemon.thai.analogy import Analogy, Match, bent
from glyphfill_daemon.thai.content import BASELINE_PX, BODY_PX, Cut, Letter, letter
from glyphfill_daemon.thai.shapes import Shape, moved

_WEIGHTS, _WIDTHS = (100, 400, 700, 900), (62.5, 100)
_SAMPLE = "กนบรลวสอ"
_HAN_BODY = 0.55  # of the em of Han, as in Noto
_LOOPED_CONTRAST = 1.35  # Han with stems this much heavier than its bars has serifs


@dataclass(frozen=True)
class Hand:
    to_font: Transform
    cut: Cut
    analogy: Analogy | None = None
    misfit: float = 0
    growth_px: tuple[float, float] = (0, 0)  # of each side of a stem and of a bar

    @classmethod
    def of(cls, drawn: Mapping[str, tuple[Outline, float]], cut: Cut) -> "Hand":
        """From outlines and advances in font units."""
        to_canvas = _to_canvas({char: each[0] for char, each in drawn.items()}, cut)
        shapes = {
            char: Shape(
                Letter(
                    _outward(shape.moved(to_canvas)),
                    advance * to_canvas.xx * bool(letter(char, cut).advance),
                )
            )
            for char, (shape, advance) in drawn.items()
        }
        shapes = {char: shape for char, shape in shapes.items() if shape.image.sum() > 20}
        if not shapes:
            return cls(to_canvas.inverse(), cut, misfit=np.inf)
        cut = _nearest_cut(dict(list(shapes.items())[:12]), cut)
        matches = [Match.of(Shape(letter(char, cut)), shape) for char, shape in shapes.items()]
        misfit = float(np.mean([each.misfit for each in matches]))
        return cls(to_canvas.inverse(), cut, Analogy(matches), misfit)

    @classmethod
    def like_han(cls, frame: Frame, han_em_px: float, cut: Cut) -> "Hand":
        """With Han's slant, stems and contrast, on the baseline, at a size to set beside it."""
        to_font = frame.to_canvas.inverse()
        scale = _HAN_BODY * han_em_px / BODY_PX
        stems = np.maximum(frame.stems_px, 1) / scale
        stems = np.maximum(stems, stems.max() / 2.2)  # a hairline of Han is too thin for Thai
        cut = _weighted(cut, _SAMPLE, float(stems.mean()), _stem)
        own = stems_of([Shape(letter(char, cut)).image for char in _SAMPLE])
        to_font = Transform(to_font.xx, 0, to_font.yx, to_font.yy, 0, 0).scale(scale)
        growth = (stems - own) / 2
        return cls(to_font.translate(0, -BASELINE_PX), cut, growth_px=(growth[0], growth[1]))

    def draw(self, char: str) -> tuple[Letter, Outline]:
        """The letter, and the content outline that it was made from."""
        shape = Shape(letter(char, self.cut))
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


def _to_canvas(drawn: Mapping[str, Outline], cut: Cut) -> Transform:
    def heights(outline: Outline) -> Array:
        y = Edge.of(outline, float(np.ptp(outline.points)) / 50 + 1e-6).points[:, 1]
        return np.array([y.min(), y.max()])

    own = np.array(list(map(heights, drawn.values())))
    models = np.array([heights(letter(char, cut).outline) for char in drawn])
    # Tall letters and marks vary too much, so they set the size only where there is no other.
    plain = np.abs(models - BASELINE_PX - (0, BODY_PX)).max(1) < 10
    own, models = (each[plain] if plain.any() else each for each in (own, models))
    scale = float(np.median(np.ptp(models, axis=1) / np.ptp(own, axis=1).clip(1)))
    rough = Transform(scale, 0, 0, scale, 0, float(np.median(models - scale * own)))
    slant = slant_of([Shape(Letter(each.moved(rough), 1)).image for each in drawn.values()])
    return rough.transform((1, 0, -slant, 1, 0, 0))


def _nearest_cut(shapes: Mapping[str, Shape], cut: Cut) -> Cut:
    def span(cut: Cut) -> float:
        return sum(np.ptp(Shape(letter(char, cut)).span) for char in shapes)

    chars, thickness = "".join(shapes), thickness_of([each.image for each in shapes.values()])
    cut = _weighted(cut, chars, thickness, thickness_of)
    spans = [span(cut._replace(width=width)) for width in _WIDTHS]
    width = float(np.interp(sum(np.ptp(each.span) for each in shapes.values()), spans, _WIDTHS))
    return _weighted(cut._replace(width=width), chars, thickness, thickness_of)


def _weighted(cut: Cut, chars: str, wanted: float, measure: Callable[[list[Array]], float]) -> Cut:
    cuts = [cut._replace(weight=weight) for weight in _WEIGHTS]
    scale = [measure([Shape(letter(char, each)).image for char in chars]) for each in cuts]
    return cut._replace(weight=float(np.interp(wanted, scale, _WEIGHTS)))


def _stem(images: list[Array]) -> float:
    return float(np.mean(stems_of(images)))

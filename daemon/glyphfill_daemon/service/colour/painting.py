"""Coloured references on a canvas, and glyphs coloured like them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from fontTools.misc.transform import Transform

from glyphfill.contract import limits
from glyphfill.contract.errors import InputError
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.colour import pictures
from glyphfill_daemon.colour.effect import Effect
from glyphfill_daemon.geometry.arrays import ColourImage, Image, Vector
from glyphfill_daemon.geometry.raster import CANVAS_PX, ZOOM, Outline, shrink
from glyphfill_daemon.models.painter import Painter
from glyphfill_daemon.outlines.trace import trace
from glyphfill_daemon.service.intake import outline_of
from glyphfill_daemon.service.results import contour

_FACE = 0.82  # of the canvas, for all layers together


@dataclass(frozen=True)
class ColourReferences:
    """Coloured references on a canvas. Each layer is an effect, and so is a whole picture."""

    to_canvas: Transform
    inks: list[Image]
    effects: dict[int, list[ColourImage]]  # by layer
    copies: dict[int, Vector]  # the shifts of those layers that are just the outline
    size: tuple[int, int] | None  # of pictures

    @classmethod
    def of(cls, references: Sequence[pb.Reference]) -> "ColourReferences":
        references = references[: limits.COLOURED]
        if len({(len(each.layers), bool(each.picture)) for each in references}) > 1:
            raise InputError("Coloured references must all have pictures, or the same layers.")
        shapes = [_outline(each.drawings[0]) for each in references]
        if references[0].picture:
            colours, size = pictures.decode([each.picture for each in references])
            onto = pictures.placing(shapes, colours)
            return cls(onto, [each.moved(onto).render() for each in shapes], {0: colours}, {}, size)
        layers = [
            list(map(_outline, each)) for each in zip(*(r.layers for r in references), strict=True)
        ]
        points = np.concatenate([each.points for some in (shapes, *layers) for each in some])
        low, high = np.quantile(points, (0.001, 0.999), axis=0)
        scale = _FACE * CANVAS_PX / max(*(high - low), 1)
        onto = Transform(scale, 0, 0, scale, *(CANVAS_PX / 2 - scale * (low + high) / 2))
        copies = {
            n: by for n, each in enumerate(layers) if (by := _shift(shapes, each)) is not None
        }
        effects = {
            number: [each.moved(onto).render()[None] for each in layer]
            for number, layer in enumerate(layers)
            if number not in copies
        }
        return cls(onto, [each.moved(onto).render() for each in shapes], effects, copies, None)

    def some(self, rows: slice) -> "ColourReferences":
        effects = {number: each[rows] for number, each in self.effects.items()}
        return replace(self, inks=self.inks[rows], effects=effects)

    def fitted(self, model: Painter) -> dict[int, Effect]:
        return {number: Effect(model, self.inks, each) for number, each in self.effects.items()}


def _outline(drawing: pb.Drawing) -> Outline:
    return outline_of(drawing, "a coloured reference")


def _shift(shapes: Sequence[Outline], layers: Sequence[Outline]) -> Vector | None:
    """How far a layer lies from the outline, if in most references it is just a copy of that."""
    shifts = []
    for shape, layer in zip(shapes, layers, strict=True):
        if len(shape.points) == len(layer.points) > 0:
            moves = np.sort(layer.points, 0) - np.sort(shape.points, 0)
            shifts += [moves.mean(0)] * bool(np.ptp(moves, axis=0).max() < 2)
    return np.median(shifts, 0).round() if len(shifts) > len(shapes) / 2 else None


class Colouring:
    """Adds layers or a picture to each finished glyph."""

    def __init__(self, coloured: ColourReferences, model: Painter) -> None:
        self.effects = coloured.fitted(model)
        self.coloured = replace(coloured, inks=[], effects={})  # the images are large

    def paint(self, glyph: pb.Glyph) -> None:
        coloured, (drawing,) = self.coloured, glyph.drawings
        shape, to_font = _outline(drawing).moved(coloured.to_canvas), coloured.to_canvas.inverse()
        if size := coloured.size:
            zoom = min(-(-max(size) // CANVAS_PX), ZOOM)
            glyph.picture = pictures.encode(self.effects[0].paint(shape.render(zoom)), size)
            glyph.picture_transform.extend(to_font.scale(CANVAS_PX / max(size)))
            return
        for number in range(len(coloured.copies) + len(self.effects)):
            layer = glyph.layers.add(advance=drawing.advance)
            if number in self.effects:
                ink = shrink(self.effects[number].paint(shape.render(2))[0], CANVAS_PX)
                layer.contours.extend(map(contour, trace(ink, to_font)))
            for each in drawing.contours if number in coloured.copies else ():
                points = np.reshape(each.coordinates, (-1, 2)) + coloured.copies[number]
                layer.contours.add(coordinates=points.ravel(), types=each.types)

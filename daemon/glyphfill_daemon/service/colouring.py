"""Colour generated glyphs as the references are coloured, and learn to do it better."""

import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from fontTools.misc.transform import Transform

from glyphfill import home, limits
from glyphfill.errors import InputError
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.colour import pictures
from glyphfill_daemon.colour.effect import Effect
from glyphfill_daemon.models.loading import load_model
from glyphfill_daemon.models.painter import Painter
from glyphfill_daemon.outfit import PAINTER, part_of
from glyphfill_daemon.outlines.trace import trace
from glyphfill_daemon.service.intake import Order, outline_of
from glyphfill_daemon.service.learned import LearnedStyles
from glyphfill_daemon.service.results import contour, learning
from glyphfill_daemon.structure.raster import CANVAS_PX, ZOOM, Array, Outline, shrink
from glyphfill_daemon.training.adapting import adapt
from glyphfill_daemon.training.painting import Given, PaintAdapter

_STORED = "references.pb"  # beside a learned painter: painted references, which no font holds
_FEWEST, _EXAMINED = 5, 30
_FACE = 0.82  # of the canvas, for all layers together


@dataclass(frozen=True)
class Swatches:
    """Coloured references on a canvas. Each layer is an effect, and so is a whole picture."""

    to_canvas: Transform
    inks: list[Array]
    effects: dict[int, list[Array]]  # by layer
    copies: dict[int, Array]  # the shifts of those layers that are just the outline
    size: tuple[int, int] | None  # of pictures

    @classmethod
    def of(cls, references: Sequence[pb.Reference]) -> "Swatches":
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

    def some(self, rows: slice) -> "Swatches":
        effects = {number: each[rows] for number, each in self.effects.items()}
        return replace(self, inks=self.inks[rows], effects=effects)

    def fitted(self, model: Painter) -> dict[int, Effect]:
        return {number: Effect(model, self.inks, each) for number, each in self.effects.items()}


def _outline(drawing: pb.Drawing) -> Outline:
    return outline_of(drawing, "a coloured reference")


def _shift(shapes: Sequence[Outline], layers: Sequence[Outline]) -> Array | None:
    shifts = []
    for shape, layer in zip(shapes, layers, strict=True):
        if len(shape.points) == len(layer.points) > 0:
            moves = np.sort(layer.points, 0) - np.sort(shape.points, 0)
            shifts += [moves.mean(0)] * bool(np.ptp(moves, axis=0).max() < 2)
    return np.median(shifts, 0).round() if len(shifts) > len(shapes) / 2 else None


class Colouring:
    def __init__(self, swatches: Swatches, model: Painter) -> None:
        self.swatches, self.effects = swatches, swatches.fitted(model)

    def paint(self, glyph: pb.Glyph) -> None:
        swatches, (drawing,) = self.swatches, glyph.drawings
        shape, to_font = _outline(drawing).moved(swatches.to_canvas), swatches.to_canvas.inverse()
        if size := swatches.size:
            zoom = min(-(-max(size) // CANVAS_PX), ZOOM)
            glyph.picture = pictures.encode(self.effects[0].paint(shape.render(zoom)), size)
            glyph.picture_transform.extend(to_font.scale(CANVAS_PX / max(size)))
            return
        for number in range(len(swatches.copies) + len(self.effects)):
            layer = glyph.layers.add(advance=drawing.advance)
            if number in self.effects:
                ink = shrink(self.effects[number].paint(shape.render(2))[0], CANVAS_PX)
                layer.contours.extend(map(contour, trace(ink, to_font)))
            for each in drawing.contours if number in swatches.copies else ():
                points = np.reshape(each.coordinates, (-1, 2)) + swatches.copies[number]
                layer.contours.add(coordinates=points.ravel(), types=each.types)


def _painter(folder: Path | None) -> Painter:
    found = part_of(folder or home.model_folder(), PAINTER)
    return load_model(found, torch.device("cpu"), Painter)[0]


def of_job(order: Order, learned: Path | None) -> Colouring:
    references = order.coloured
    if not references and learned and (stored := learned / PAINTER / _STORED).exists():
        references = list(pb.Coloured.FromString(stored.read_bytes()).references)
    if not references:
        raise InputError(
            "The font has no coloured reference. Give some drawn glyphs colour layers, with "
            "ufo2ft's colorPalettes and colorLayerMapping, or name a folder with --pictures."
        )
    return Colouring(Swatches.of(references), _painter(learned))


@dataclass(frozen=True)
class _Learned:
    model: Painter
    references: Sequence[pb.Reference]

    def save_pretrained(self, folder: Path) -> None:
        self.model.half().save_pretrained(folder)
        painted = [each for each in self.references if each.picture]
        (folder / _STORED).write_bytes(pb.Coloured(references=painted).SerializeToString())


def learn(
    order: Order, seconds: float, styles: LearnedStyles
) -> Generator[pb.FillEvent, None, bool]:
    """Returns whether there was anything to learn. Copies of the outline leave nothing."""
    began, swatches, base = time.monotonic(), Swatches.of(order.coloured), _painter(None)
    if swatches.size and len(swatches.inks) < _FEWEST:
        raise InputError(f"Learning needs pictures of {_FEWEST} drawn glyphs. Paint some more.")
    if not swatches.effects or len(swatches.inks) < _FEWEST:
        return False
    count = max(len(swatches.inks) // 10, 2)
    aside, rest = swatches.some(slice(count)), swatches.some(slice(count, None))

    def error(model: Painter) -> float:
        gaps = [
            effect.paint(ink) - true
            for number, effect in rest.some(slice(_EXAMINED)).fitted(model).items()
            for ink, true in zip(aside.inks, aside.effects[number], strict=True)
        ]
        return float(np.sqrt(np.mean(np.square(gaps))))

    yield learning(began, began + seconds)
    before, trainer = error(base), PaintAdapter(base)
    last_step = began + seconds - (time.monotonic() - began)
    for _ in adapt(
        trainer, Given(rest.inks, list(rest.effects.values())), 4 * len(rest.inks), last_step
    ):
        yield learning(began, began + seconds)
    after = error(model := trainer.model.cpu().eval().half().float())
    kept = _Learned(model if after < before else base, order.coloured)
    styles.keep(order.references.values(), kept, PAINTER)
    figures = {"error_before": before, "error_after": after}
    yield pb.FillEvent(
        learned=pb.Learned(
            kept=after < before, held_aside=count, steps=trainer.step, colour=True, **figures
        )
    )
    return True

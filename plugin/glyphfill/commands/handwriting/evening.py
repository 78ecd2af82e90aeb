"""Even out size, position and weight, without flattening the hand.

Each character is measured against its model. What the whole hand does is kept: its proportions,
its slant, and that it writes simple characters smaller. Of what one character does by chance, a
little is kept, so that text still looks written. No character is stretched or turned.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import mode
from typing import NamedTuple

import numpy as np
from fontTools.misc.arrayTools import calcBounds

from glyphfill.commands.handwriting.ink import box_of, width_of
from glyphfill.commands.handwriting.models import model_of
from glyphfill.commands.handwriting.samples import Sample
from glyphfill.contract.charsets import Region, is_square
from glyphfill.state.drawing import points_in
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.characters.content import UNITS_PER_PX
from glyphfill_daemon.geometry.arrays import Box, Mask, Matrix, Point, Values
from glyphfill_daemon.geometry.raster import CANVAS_PX

# A character keeps this share of a small difference, and never more than the limit of a large one.
_KEPT, _MOST_SIZE, _MOST_SHIFT_PX = 0.5, 0.07, 6
_MOST_MARK_SIZE = 0.7  # a mark may well be written at twice or half its model's size
_KEPT_WEIGHT, _MOST_WEIGHT = 0.35, 0.15  # of a difference in weight; and the most that is evened
_USUAL_SIZE = 0.93  # of the corpus's handwritten faces, over the content font's
_FEW, _MANY = 8, 40  # samples: to show how one sheet is written, and the hand's habits
_MEASURED = 200


class _Model(NamedTuple):
    """A character's model, in canvas pixels from the middle of the em."""

    box: Box
    strokes_px: float  # their length in all

    @classmethod
    def of(cls, char: str, region: Region) -> "_Model":
        outline = model_of(char, region)
        if outline is None or not (image := outline.render()).max() > 0.5:
            return cls(np.array([(-100, -100), (100, 100)]), 1200)
        return cls(box_of(image) - CANVAS_PX / 2, float(image.sum()) / width_of(image))


@dataclass(frozen=True)
class Body:
    """Where a font has its characters, in font units."""

    em: float
    advance: float
    middle: Point  # where the middle of a model's em goes
    units_per_px: float  # for a pixel of a model

    @classmethod
    def of(
        cls, references: Mapping[str, Sequence[pb.Drawing]], em: float, region: Region
    ) -> "Body":
        """As the glyphs that are drawn have it, so that a second batch matches the first."""
        chars = sorted(filter(is_square, references))
        if not (chars := chars[:: 1 + len(chars) // _MEASURED]):
            return cls(em, em, np.array([0.5, 0.38]) * em, _USUAL_SIZE * UNITS_PER_PX * em / 1000)
        drawn = np.reshape([calcBounds(points_in(references[c][0])) for c in chars], (-1, 2, 2))
        models = np.array([_Model.of(char, region).box for char in chars])
        scale = max(
            float(np.median(_sizes(drawn) / _sizes(models))), 0.1 * UNITS_PER_PX * em / 1000
        )
        middle = np.median(drawn.mean(1) - scale * models.mean(1), axis=0)
        return cls(em, mode(references[char][0].advance for char in chars) or em, middle, scale)


class Place(NamedTuple):
    """Where a sample's ink goes, in font units."""

    units_per_px: float
    middle: Point  # of its box
    bottom: float  # of a letter, which must stand on the baseline or hang from it
    bolder: float  # by this share of their width, its strokes must grow to match the others


def places_of(samples: Sequence[Sample], body: Body, region: Region) -> list[Place]:
    models = [_Model.of(each.char, each.region or region) for each in samples]
    wanted = np.array([model.box for model in models])
    boxes = np.array([each.ink.box * each.px for each in samples])
    square = np.array([is_square(each.char) for each in samples])
    peers = _peers(samples, square)

    def usual(values: Matrix) -> Matrix:
        return np.array([np.median(values[among], axis=0) for among in peers])

    # Sizes are logarithms, of the ink's over the model's.
    sizes = np.log(_sizes(boxes) / _sizes(wanted))
    stray = sizes - (usual_sizes := usual(sizes))
    habit = _habit(stray, models, square & (np.array(list(map(len, peers))) >= _FEW))
    kept = np.where(square, habit + _eased(stray - habit, _MOST_SIZE), _eased_mark(stray))
    scales = body.units_per_px * np.exp(kept - sizes) * [each.px for each in samples]

    shifts = boxes.mean(1) / np.exp(usual_sizes)[:, None] - wanted.mean(1)
    middles = wanted.mean(1) + _eased(shifts - usual(shifts), _MOST_SHIFT_PX)
    middles = body.middle + body.units_per_px * middles
    bottoms = (wanted[:, 0, 1] + 380 / UNITS_PER_PX) * body.units_per_px * np.exp(kept)

    weights = np.log([each.ink.width_px for each in samples] * scales)
    bolder = np.expm1(_to_even_weight(weights, models, square, peers))
    return list(map(Place, scales.tolist(), middles, bottoms.tolist(), bolder.tolist()))


def _to_even_weight(
    weights: Values, models: Sequence[_Model], square: Mask, peers: list[list[int]]
) -> Values:
    """What to add to the logarithm of each stroke width, as it is once the ink is resized.

    The pen and the light make whole sheets heavier or lighter. A fill mixes parts from all of them.
    """
    if square.sum() < _FEW:
        return np.zeros(len(weights))
    weights = weights - _habit(weights - np.median(weights[square]), models, square)
    of_sheet = np.array(
        [np.median(weights[each if len(each) >= _FEW else square]) for each in peers]
    )
    own = (1 - _KEPT_WEIGHT) * square * (weights - of_sheet).clip(-_MOST_WEIGHT, _MOST_WEIGHT)
    # Blur and bleeding only add ink, so the lighter sheets are nearer the truth.
    goal = np.quantile(of_sheet[square], 0.25)
    return (goal - of_sheet - own).clip(-2 * _MOST_WEIGHT, 2 * _MOST_WEIGHT)


def _peers(samples: Sequence[Sample], square: Mask) -> list[list[int]]:
    """For each sample, those that show what is usual for it. All sheets share one measure."""
    groups = defaultdict(list)
    for index, each in enumerate(samples):
        groups[each.group].append(index)
    on_sheets = [index for index, each in enumerate(samples) if each.region]
    found = {}
    for group, members in groups.items():
        if samples[members[0]].region and square[members].sum() < _FEW:
            members = on_sheets
        found[group] = [index for index in members if square[index]] or members
    return [found[each.group] for each in samples]


def _habit(stray: Values, models: Sequence[_Model], telling: Mask) -> Values:
    """How much of each difference is the hand's way with such simple or full characters."""
    if telling.sum() < _MANY:
        return np.zeros(len(stray))
    terms = np.log([(np.e, each.strokes_px, _sizes(each.box[None])[0]) for each in models])
    fitted = terms @ np.linalg.lstsq(terms[telling], stray[telling].clip(-0.4, 0.4), rcond=None)[0]
    return fitted.clip(-0.35, 0.15)


def _sizes(boxes: Matrix) -> Values:
    return np.hypot(*(boxes[:, 1] - boxes[:, 0]).T)


def _eased(differences: Matrix, most: float) -> Matrix:
    return most * np.tanh(_KEPT * differences / most)


def _eased_mark(stray: Values) -> Values:
    """Kana, Latin and marks stay as large beside the Han as they were written."""
    return stray.clip(-_MOST_MARK_SIZE, _MOST_MARK_SIZE)

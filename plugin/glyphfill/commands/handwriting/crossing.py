"""Whether a cell has been crossed out."""

import cv2
import numpy as np

from glyphfill.commands.handwriting.ink import Ink
from glyphfill.commands.handwriting.models import model_of
from glyphfill.contract.charsets import Region, is_square
from glyphfill_daemon.geometry.arrays import ByteImage, Image, Values

_SIZE_PX, _ROOM_PX = 64, 100  # the ink's longer side, and a square that holds it at any turn
_BAND_PX = 24
_SLOPES = range(27, 66, 6)  # in degrees
# The length of each line of an X, and of a lone one. Sound glyphs of the corpus stay under these.
_LEAST, _LEAST_IF_DOUBTFUL, _BEYOND_MODEL = (1.03, 1.22), (0.8, 1.12), 0.25
# A level line. These are shares of the ink's size, chosen on sixteen corpus faces.
_STICKS_OUT, _STEEPEST, _OFF_MIDDLE, _WHOLE, _IN_MODEL = 0.03, 0.25, 0.2, 0.98, 0.8
_LINE_PX, _ENDS, _BAR = 5, (np.s_[:2], np.s_[-2:]), np.ones((1, 9), np.uint8)
_WOBBLE = np.ones((3, 1), np.uint8)
_NEAR = np.ones((7, 1), np.uint8)


def is_crossed_out(char: str, ink: Ink, region: Region, doubtful: bool) -> bool:
    """`doubtful` says that the ink is unlike its character. Less is then needed."""
    if ink.runs_out >= 2 and doubtful:
        return True
    model = model_of(char, region)
    written, printed = _small(ink.image), _small(model.render()) if model else None
    if is_square(char) and printed is not None and _is_struck(written, printed):
        return True
    found, least = _diagonals(written), _LEAST_IF_DOUBTFUL if doubtful else _LEAST
    if found.max() < least[0]:
        return False
    beyond = found > (0 if printed is None else _diagonals(printed)) + _BEYOND_MODEL
    is_cross = beyond.all() and found.min() > least[0]
    return bool(is_cross or (is_square(char) and (beyond & (found > least[1])).any()))


def _small(image: Image) -> Image:
    """Cropped to its ink."""
    x, y, width, height = cv2.boundingRect((image > 0.5).astype(np.uint8))
    scale = _SIZE_PX / max(width, height, 1)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    ink = image[y : y + height + 1, x : x + width + 1]
    return cv2.resize(ink, size, interpolation=cv2.INTER_AREA)


def _is_struck(written: Image, printed: Image) -> bool:
    """By a level line that sticks out on both sides, where the model's bars could not make one."""
    inked = written > 0.4
    thin = inked.sum(0) <= _LINE_PX
    if min(thin.argmin(), thin[::-1].argmin()) < _STICKS_OUT * len(thin):
        return False
    # The heights of its two ends, as shares of the whole.
    left, right = ((written[:, part].sum(1).argmax() + 0.5) / len(written) for part in _ENDS)
    if abs(left - right) > _STEEPEST or abs((left + right) / 2 - 0.5) > _OFF_MIDDLE:
        return False

    def share_along(ink: ByteImage, reach_px: int) -> float:
        near = cv2.dilate(ink, np.ones((2 * reach_px + 1, 1), np.uint8))
        rows = (np.linspace(left, right, ink.shape[1]) * len(ink)).astype(int)
        return float(near[rows, np.arange(ink.shape[1])].mean())

    bars = cv2.morphologyEx((printed > 0.4).astype(np.uint8), cv2.MORPH_OPEN, _BAR)
    return share_along(inked.astype(np.uint8), 1) > _WHOLE and share_along(bars, 6) < _IN_MODEL


def _diagonals(ink: Image) -> Values:
    """The longest straight stroke through the middle, rising and falling, over the ink's size."""
    lengths = [[_longest(ink, sign * slope) for slope in _SLOPES] for sign in (1, -1)]
    return np.max(lengths, axis=1) / _SIZE_PX


def _longest(ink: Image, degrees: float) -> float:
    """Of the straight strokes at this slope, in a band through the middle."""
    middle = np.array(ink.shape[::-1]) / 2
    turn = cv2.getRotationMatrix2D(middle.tolist(), degrees, 1)
    turn[:, 2] += np.array([_ROOM_PX, _BAND_PX]) / 2 - middle
    band = cv2.warpAffine(ink, turn, (_ROOM_PX, _BAND_PX))
    inked = cv2.dilate(band, _WOBBLE) > 0.4
    # In a heavy glyph a line may be inked all along, but it does not follow the edges there.
    along, across = (cv2.Sobel(band, -1, *way) for way in ((1, 0), (0, 1)))
    follows = cv2.dilate((np.abs(across) > 2.5 * np.abs(along) + 0.8).astype(np.uint8), _NEAR)
    inked[:, [0, -1]] = False
    starts, ends = np.flatnonzero(np.diff(inked.ravel())).reshape(-1, 2).T
    followed = follows.ravel().cumsum().astype(int)
    lengths = (ends - starts)[followed[ends] - followed[starts] > 0.45 * (ends - starts)]
    return float(lengths.max(initial=0))

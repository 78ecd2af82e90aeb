"""Undo blur, grain and compression, with a small network. `tools/restorer.py` trains it."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from scipy.special import expit

from glyphfill_daemon.geometry.arrays import Field, Image, Images

WEIGHTS = Path(__file__).with_name("restorer.onnx")
FINE = 2  # restored pixels, for each of the picture's
EDGE_PX = 0.8  # of those: the blur that a restored edge still has
_STEP_PX = 8  # the network halves the picture three times


def planes_of(darkness: Field, level: float) -> Images:
    """What the network is given. `level` is the darkness of a usual stroke."""
    return np.array([(darkness / level).clip(-1, 2), darkness], np.float32)


def restored(darkness: Field, level: float) -> tuple[Image, Image]:
    """The ink's coverage, `FINE` times as large, and the chance of a corner at each pixel."""
    rows, columns = darkness.shape
    padded = np.pad(darkness, [(0, -side % _STEP_PX) for side in darkness.shape])
    (network := _network()).setInput(planes_of(padded, level)[None])
    coverage, corners = (expit(each[0, 0]) for each in network.forward(["coverage", "corners"]))
    return coverage[: FINE * rows, : FINE * columns], corners[:rows, :columns]


@cache
def _network() -> cv2.dnn.Net:
    # From memory, as OpenCV cannot open every path on Windows.
    return cv2.dnn.readNetFromONNX(np.fromfile(WEIGHTS, np.uint8))

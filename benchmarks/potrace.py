"""Trace an image with the potrace program, at its default settings."""

import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
from fontTools.pens.recordingPen import RecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.svgLib.path import parse_path

if not shutil.which("potrace"):
    sys.exit("This benchmark needs potrace. On Debian: apt-get install potrace")


def potrace(image: np.ndarray) -> RecordingPen:
    """Row 0 of the image is its bottom, and the outline is in pixels with y up."""
    grey = np.rint(255 - 255 * image[::-1]).astype(np.uint8)
    pgm = b"P5 %d %d 255\n" % grey.shape[::-1] + grey.tobytes()
    command = ["potrace", "--svg", "--flat", "--unit=100"]
    svg, pen = subprocess.run(command, input=pgm, capture_output=True).stdout, RecordingPen()
    for path in ElementTree.fromstring(svg).iterfind(".//{*}path"):
        parse_path(path.get("d"), TransformPen(pen, (0.01, 0, 0, 0.01, 0, 0)))
    return pen

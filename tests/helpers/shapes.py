"""Draw and compare shapes."""

import numpy as np
from fontTools.misc.transform import Transform
from fontTools.pens.freetypePen import FreeTypePen
from fontTools.pens.pointPen import ReverseContourPointPen
from scipy.ndimage import gaussian_filter
from ufoLib2.objects import Glyph


def box(x, y, width, height):
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def overlap(a, b):
    return np.minimum(a, b).sum() / np.maximum(a, b).sum()


def kinds(glyph):
    return [tuple(point.type for point in contour) for contour in glyph]


def picture(font, char, move=Transform()):  # noqa: B008
    font[f"uni{ord(char):04X}"].draw(pen := FreeTypePen(font))
    return pen.array(64, 64, Transform(0.058, 0, 0, 0.058, 3, 10).transform(move.inverse()))


def distance(a, b):
    return np.sqrt(np.mean(gaussian_filter(a - b, 1.2) ** 2))


def reverse(glyph, index):
    glyph[index].drawPoints(ReverseContourPointPen((turned := Glyph()).getPointPen()))
    glyph.contours[index] = turned[0]

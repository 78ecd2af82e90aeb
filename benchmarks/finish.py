"""Count the small faults that show at full size, in filled glyphs and in the designer's.

    python -m benchmarks.finish wenkai W.ufo --sheet W.png

Shares no code with the product. docs/benchmarks.md defines each figure.
"""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from benchmarks import yardstick
from benchmarks.full_size import FullSize
from benchmarks.yardstick import FACES, mean

# Lengths are in units of 1,000 to the em. They were chosen to agree with blind grades.
_NICK, _ARM, _SHARP_DEGREES = 12, 5, 25
_SEAM_WIDTH, _SEAM_LENGTH = 5, 25
_SPECK_AREA = 150
_APART = 25  # faults that lie nearer to each other count as one
_ACROSS, _DOWN, _SHOWN_PX = 4, 3, 400


@dataclass(frozen=True)
class Finish:
    """What one glyph's merged ink is like. A place is x + iy in its image."""

    blemishes: list[complex]
    pieces: int
    counters: int

    @classmethod
    def of(cls, image: np.ndarray) -> "Finish":
        ink = (image > 127).astype(np.uint8)
        pinholes, whites = _specks(1 - ink, connectivity=4)
        specks, pieces = _specks(ink, connectivity=8)
        blemishes: list[complex] = []
        for place in _nicks(ink) + _seams(ink) + pinholes + specks:
            if not any(abs(place - known) <= _APART for known in blemishes):
                blemishes.append(place)
        return cls(blemishes, pieces, whites - 1)  # one white is the paper

    def is_clean(self) -> bool:
        return bool(self.pieces) and not self.blemishes

    def has_more_contacts(self, other: "Finish") -> bool:
        """Where two strokes touch, two pieces become one, or a counter is closed."""
        return self.pieces < other.pieces or self.counters > other.counters


def _nicks(ink: np.ndarray) -> list[complex]:
    """A step, a notch and a spur all turn sharply both left and right within a short way."""
    found = []
    for pixels in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        x, y = gaussian_filter1d(pixels[:, 0].T.astype(float), 1.5, mode="wrap")
        ring = np.append(x + 1j * y, x[0] + 1j * y[0])
        distance = np.abs(np.diff(ring, prepend=ring[0])).cumsum()
        if distance[-1] <= _NICK:
            continue
        even = np.interp(np.arange(distance[-1]), distance, ring)
        arriving = even - np.roll(even, _ARM)
        degrees = np.angle(np.roll(arriving, -_ARM) * arriving.conj(), deg=True)
        sharp = np.array([degrees, -degrees]) > _SHARP_DEGREES
        nicked = maximum_filter1d(sharp, _NICK + 1, mode="wrap").all(0)
        found += even[nicked > np.roll(nicked, 1)].tolist()  # where each stretch begins
    return found


def _seams(ink: np.ndarray) -> list[complex]:
    """Long white gaps that a small disc cannot enter."""
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (_SEAM_WIDTH, _SEAM_WIDTH))
    gaps = cv2.morphologyEx(ink, cv2.MORPH_BLACKHAT, disc)
    _, _, stats, centres = cv2.connectedComponentsWithStats(gaps)
    lengths = np.hypot(stats[1:, cv2.CC_STAT_WIDTH], stats[1:, cv2.CC_STAT_HEIGHT])
    return [complex(*centre) for centre in centres[1:][lengths > _SEAM_LENGTH]]


def _specks(mask: np.ndarray, connectivity: int) -> tuple[list[complex], int]:
    """The places of a mask's tiny pieces, and how many others it has."""
    _, _, stats, centres = cv2.connectedComponentsWithStats(mask, connectivity=connectivity)
    tiny = stats[1:, cv2.CC_STAT_AREA] < _SPECK_AREA
    return [complex(*centre) for centre in centres[1:][tiny]], int((~tiny).sum())


def score(face: yardstick.Face, path: Path, sheet: Path | None = None) -> dict[str, float]:
    glyphs, rows, ringed = FullSize(face, path), [], []
    for char in face.targets:
        image = glyphs.render(glyphs.filled[char])
        ours, true = Finish.of(image), Finish.of(glyphs.render(glyphs.true[char]))
        rows.append(
            {
                "clean": ours.is_clean(),
                "true_clean": true.is_clean(),
                "blemishes": len(ours.blemishes),
                "true_blemishes": len(true.blemishes),
                "fused": ours.has_more_contacts(true),
                "parted": true.has_more_contacts(ours),
            }
        )
        if sheet and ours.blemishes and len(ringed) < _ACROSS * _DOWN:
            ringed.append(_ringed(image, ours.blemishes))
    if sheet:
        page = Image.new("RGB", (_ACROSS * _SHOWN_PX, _DOWN * _SHOWN_PX), "white")
        for number, picture in enumerate(ringed):
            row, column = divmod(number, _ACROSS)
            page.paste(picture, (column * _SHOWN_PX, row * _SHOWN_PX))
        page.save(sheet)
    figures = mean(rows, 6)
    return mean([figures | {"clean": np.divide(figures["clean"], figures["true_clean"])}])


def _ringed(image: np.ndarray, places: list[complex]) -> Image.Image:
    picture = Image.fromarray(255 - image).convert("RGB")
    for at in places:
        box = at.real - 36, at.imag - 36, at.real + 36, at.imag + 36
        ImageDraw.Draw(picture).ellipse(box, outline="red", width=6)
    return picture.reduce(len(image) // _SHOWN_PX)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("face", help="a name from faces.tsv")
    parser.add_argument("ufo", type=Path)
    parser.add_argument("--sheet", type=Path, help="a PNG with rings round the first faults")
    asked = parser.parse_args()
    print(json.dumps(score(yardstick.Face.load(asked.face, FACES), asked.ufo, asked.sheet)))

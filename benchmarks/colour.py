"""Five effects that the painter never trained on, each learned from 100 pictures of wenkai."""

import json
import subprocess
import sys

import numpy as np
from fontTools.misc.transform import Transform
from fontTools.pens.recordingPen import RecordingPen
from PIL import Image
from scipy import ndimage
from ufoLib2 import Font

from benchmarks import yardstick
from benchmarks.common import COMMAND, OUT, cut, fill, show, stop
from benchmarks.yardstick import mean

Y, X = np.indices((256, 256))
TARGETS = 24


def over(*layers) -> np.ndarray:
    """Covers and their colours, from the bottom up, as premultiplied RGBA."""
    image = np.zeros((256, 256, 4))
    for cover, colour in layers:
        solid = np.dstack([np.broadcast_to(colour, (256, 256, 3)), np.ones((256, 256))])
        image += cover.clip(0, 1)[..., None] * (solid - image)
    return image


def blend(first, second, share: np.ndarray) -> np.ndarray:
    return first + share.clip(0, 1)[..., None] * np.subtract(second, first)


def neon(ink):
    glow, core = 3 * ndimage.gaussian_filter(ink, 7), ndimage.distance_transform_edt(ink > 0.5) / 5
    return over((glow, (0.9, 0.1, 0.7)), (ink, blend((1, 0.3, 0.8), (1, 1, 1), core)))


def bevel(ink):
    light = 0.5 + 4 * sum(np.gradient(ndimage.gaussian_filter(ink, 2.5)))
    return over((ink, blend((0.3, 0.15, 0), (1, 0.9, 0.4), light)))


def extrusion(ink):
    side = np.max([np.roll(ink, (step, step), (0, 1)) for step in range(12)], 0)
    return over((side, (0.1, 0.2, 0.5)), (ink, (1, 0.5, 0.2)))


def snow(ink):
    cap = ink - np.min([np.roll(ink, step, 0) for step in range(6)], 0)
    return over((ink, (0.6, 0.1, 0.1)), (cap, (0.6, 0.85, 1)))


def candy(ink):
    return over((ink, blend((0.9, 0.1, 0.2), (0.2, 0.8, 0.6), 0.5 + 3 * np.sin((X + Y) / 5))))


def on_white(image: np.ndarray) -> np.ndarray:
    return image[..., :3] + 1 - image[..., 3:]


def as_shown(path, glyph, frame: Transform) -> np.ndarray:
    """The glyph's image, placed by its own transform."""
    flip = Transform(1, 0, 0, -1, 0, 256)
    onto = flip.transform(frame).transform(glyph.image.transformation).transform(flip).inverse()
    image = Image.open(path / "images" / glyph.image.fileName).convert("RGBa")
    data = onto.xx, onto.yx, onto.dx, onto.xy, onto.yy, onto.dy
    return np.array(image.transform((256, 256), Image.AFFINE, data, Image.BILINEAR)) / 255


def measure(effect, minutes: float) -> tuple[dict[str, float], np.ndarray]:
    face, path = cut("wenkai", 100, "-colour")
    frame, chars = yardstick.frame_of(face), face.targets[:TARGETS]
    (folder := OUT / "pictures").mkdir(exist_ok=True)
    total = np.zeros(4)
    for char, outline in yardstick.cubic_outlines(face.font, face.references[:100]).items():
        total += (image := effect(yardstick.render(outline, frame))).sum((0, 1))
        data = np.rint(255 * image).astype(np.uint8).tobytes()
        Image.frombytes("RGBa", (256, 256), data).convert("RGBA").save(folder / f"{char}.png")
    command = [COMMAND, "learn", path, "--pictures", folder, "--minutes", str(minutes), "--json"]
    learned = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["colour"]
    fill(path, "--chars", chars, "--colour")
    subprocess.run([COMMAND, "learn", path, "--forget"], check=True, capture_output=True)

    font, rows, shown = Font.open(path), [], []
    for char, true in yardstick.cubic_outlines(face.font, chars).items():
        (glyph := font[f"uni{ord(char):04X}"]).draw(pen := RecordingPen())
        ink, ours = yardstick.render(pen, frame), on_white(as_shown(path, glyph, frame))
        flat = on_white(over((ink, total[:3] / total[3])))
        truths = {"filled": effect(ink), "true": effect(yardstick.render(true, frame))}
        rows.append(
            {
                f"{who}_on_{shape}": np.sqrt(np.mean((image - on_white(truth)) ** 2))
                for shape, truth in truths.items()
                for who, image in (("ours", ours), ("flat", flat))
            }
        )
        shown.append([ours, on_white(truths["true"])])
    errors = mean(rows, 4)
    figures = {f"ratio_{s}": errors[f"ours_on_{s}"] / errors[f"flat_on_{s}"] for s in truths}
    figures["learned"] = learned["error_after"] / learned["error_before"]
    return figures, np.hstack([image for side in (0, 1) for image in np.array(shown[:3])[:, side]])


if __name__ == "__main__":
    rows, strips = [], []
    for effect in (neon, bevel, extrusion, snow, candy):
        figures, strip = measure(effect, float(sys.argv[1]) if len(sys.argv) > 1 else 1.6)
        show(effect.__name__, mean([figures]))
        rows.append(figures)
        strips.append(strip)
    show("mean of five", mean(rows))
    sheet = Image.fromarray((255 * np.vstack(strips).clip(0, 1)).astype(np.uint8))
    sheet.reduce(2).save(OUT / "colour.png", optimize=True)
    stop()

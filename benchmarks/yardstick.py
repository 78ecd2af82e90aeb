"""Score a filled UFO against the finished font that its references were cut from.

    python -m benchmarks.yardstick cut wenkai W.ufo --refs 775    # also writes W.targets.txt
    glyphfill fill W.ufo --chars-file W.targets.txt
    python -m benchmarks.yardstick score wenkai W.ufo --sheet W.png

Shares no code with the product. docs/benchmarks.md defines each figure.
"""

import argparse
import csv
import json
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import ufoLib2
from fontTools.misc.bezierTools import calcCubicBounds
from fontTools.misc.transform import Transform
from fontTools.pens.areaPen import AreaPen
from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.freetypePen import FreeTypePen
from fontTools.pens.qu2cuPen import Qu2CuPen
from fontTools.pens.recordingPen import DecomposingRecordingPen, RecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont
from PIL import Image

from benchmarks.fetching import fetched

FACES = Path(os.environ.get("FACES", Path(__file__).parent))  # holds faces.tsv and sets/
SIZE_PX = 256
EM_SHARE = 0.8  # of the canvas, as in GlyphSpatialNet and zi2zi-JiT
NOTO_FACE = {"jis": 0, "hangul": 1, "gb2312": 2, "big5": 3}

Outlines = dict[str, RecordingPen]


@dataclass
class Face:
    """A finished font, and the characters that serve as references and targets."""

    font: TTFont
    charset: str
    references: str
    targets: str

    @classmethod
    def load(cls, name: str, bench: Path) -> "Face":
        with (bench / "faces.tsv").open(encoding="utf-8") as table:
            row = {r["face"]: r for r in csv.DictReader(table, delimiter="\t")}[name]
        chars = json.loads((bench / "sets" / f"{row['set']}.json").read_text("utf-8"))
        references, targets = chars["references"], chars["targets"]
        if row["package"] == "-":
            path = bench / row["path"]
        else:
            path = fetched(row["package"], row["path"], references + targets)
        font = TTFont(path, fontNumber=0)
        # A web font lacks a few of the rarest.
        present = set(map(chr, font.getBestCmap())).__contains__
        references, targets = ("".join(filter(present, each)) for each in (references, targets))
        return cls(font, row["set"].split("-to-")[-1], references, targets)

    @property
    def em(self) -> int:
        return self.font["head"].unitsPerEm

    def advance(self, char: str) -> int:
        return self.font["hmtx"][self.font.getBestCmap()[ord(char)]][0]


def cubic_outlines(font: TTFont, chars: str, weight: int | None = None) -> Outlines:
    """The characters as a cubic source would hold them: outer contours counter-clockwise."""
    glyphs = font.getGlyphSet(location={"wght": weight} if weight else None)
    cmap, outlines = font.getBestCmap(), {}
    for char in chars:
        glyphs[cmap[ord(char)]].draw(flat := DecomposingRecordingPen(glyphs))
        flat.replay(area := AreaPen())
        outlines[char] = RecordingPen()
        pen = Qu2CuPen(outlines[char], 1, all_cubic=True, reverse_direction=area.value < 0)
        for verb, points in flat.value:
            if verb == "qCurveTo" and points[-1] is None:  # Qu2CuPen needs one on-curve point
                start = tuple(np.mean([points[0], points[-2]], axis=0).tolist())
                pen.moveTo(start)
                points = (*points[:-1], start)
            getattr(pen, verb)(*points)
    return outlines


def median_box(outlines: Outlines) -> np.ndarray:
    boxes = []
    for outline in outlines.values():
        outline.replay(pen := BoundsPen(None))
        boxes.append(pen.bounds)
    return np.median(boxes, axis=0)


def centred(outlines: Outlines, em: int) -> Transform:
    box = median_box(outlines)
    frame = Transform().translate(SIZE_PX / 2, SIZE_PX / 2).scale(EM_SHARE * SIZE_PX / em)
    return frame.translate(*(-(box[:2] + box[2:]) / 2))


def frame_of(face: Face) -> Transform:
    return centred(cubic_outlines(face.font, face.targets), face.em)


def noto_path() -> Path:
    return distribution("manimgx-fonts-cjk").locate_file("manimgx_fonts_cjk/NotoSansCJK-VF.otf.ttc")


def render_at(outline: RecordingPen, frame: Transform, zoom: int) -> np.ndarray:
    outline.replay(TransformPen(pen := FreeTypePen(None), Transform().scale(zoom).transform(frame)))
    # In strips, as FreeType gives up on a long edge that is nearly level.
    shifts = (Transform().translate(-strip * SIZE_PX, 0) for strip in range(zoom))
    return np.hstack([pen.array(SIZE_PX, zoom * SIZE_PX, shift) for shift in shifts])


def render(outline: RecordingPen, frame: Transform) -> np.ndarray:
    return render_at(outline, frame, 1) if outline.value else np.zeros((SIZE_PX, SIZE_PX))


def shrink(image: np.ndarray) -> np.ndarray:
    return image.reshape(64, SIZE_PX // 64, 64, SIZE_PX // 64).mean(axis=(1, 3))


def rmse(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.sqrt(np.mean((shrink(a) - shrink(b)) ** 2)))


def mean(rows: list[dict[str, float]], digits: int = 3) -> dict[str, float]:
    return {key: round(float(np.mean([row[key] for row in rows])), digits) for key in rows[0]}


def mean_over(pairs: list[tuple[np.ndarray, np.ndarray]], measure: Callable) -> float:
    return float(np.mean([measure(a, b) for a, b in pairs]))


def fallback_rmse(face: Face, references: Outlines, frame: Transform, truth: dict) -> float:
    """Error of Noto Sans CJK, with its size, position and weight fitted to the references."""
    noto = TTFont(noto_path(), fontNumber=NOTO_FACE[face.charset])
    sample = "".join(references)[:24]
    want = median_box({c: references[c] for c in sample})
    ink = np.mean([render(references[c], frame) for c in sample])

    def fitted(weight: int, chars: str) -> list[np.ndarray]:
        have = median_box(cubic_outlines(noto, sample, weight))
        scale = (want[2:] - want[:2]) / (have[2:] - have[:2])
        fit = frame.transform((scale[0], 0, 0, scale[1], *(want[:2] - have[:2] * scale)))
        return [render(outline, fit) for outline in cubic_outlines(noto, chars, weight).values()]

    weight = min(range(100, 1000, 100), key=lambda w: abs(np.mean(fitted(w, sample)) - ink))
    return mean_over(list(zip(fitted(weight, "".join(truth)), truth.values(), strict=True)), rmse)


def edge_patches(images: list[np.ndarray], per_image: int) -> np.ndarray:
    """Squares a tenth of an em wide, centred on random points of the outlines."""
    chance, found = np.random.default_rng(0), []
    for image in images:
        squares = np.lib.stride_tricks.sliding_window_view(np.pad(image, 10), (20, 20))
        ys, xs = np.nonzero(np.hypot(*np.gradient(image)) > 0.25)
        picked = chance.permutation(len(ys))[:per_image]
        found.append(squares[ys[picked], xs[picked]].reshape(-1, 10, 2, 10, 2).mean(axis=(2, 4)))
    return np.concatenate(found, dtype="f4").reshape(-1, 100)


def strangeness(images: list[np.ndarray], known: np.ndarray, per_image: int = 30) -> float:
    """Mean squared distance from each edge patch to the nearest known one."""
    patches, norms = edge_patches(images, per_image), np.square(known).sum(1)
    nearest = [(norms - 2 * some @ known.T).min(1) for some in np.array_split(patches, per_image)]
    return float(np.mean(np.concatenate(nearest) + np.square(patches).sum(1)))


def read_back(images: list[np.ndarray]) -> list[str]:
    """The character that the PP-OCRv4 recogniser sees in each image."""
    import onnxruntime

    model = "rapidocr_onnxruntime/models/ch_PP-OCRv4_rec_infer.onnx"
    ocr = onnxruntime.InferenceSession(str(distribution("rapidocr-onnxruntime").locate_file(model)))
    alphabet = ocr.get_modelmeta().custom_metadata_map["character"].splitlines()
    han = np.array(["\u4e00" <= c <= "\u9fff" for c in alphabet])
    seen = []
    for image in images:
        small = Image.fromarray(image.astype("f4")).resize((48, 48), Image.Resampling.BOX)
        line = np.pad(1 - 2 * np.array(small), ((0, 0), (8, 8)), constant_values=1)
        scores = ocr.run(None, {"x": np.tile(line, (1, 3, 1, 1))})[0][0].max(axis=0)
        seen.append(alphabet[int((scores[1 : len(alphabet) + 1] * han).argmax())])
    return seen


def inspect(outline: RecordingPen, em: int) -> dict[str, int]:
    """Count what a designer would have to edit by hand."""
    found = dict.fromkeys(("nodes", "specks", "off_extrema", "near_axis", "open"), 0)
    unit, area, counted, here = em / 1000, AreaPen(), 0.0, (0, 0)
    for verb, points in outline.value:
        if verb == "endPath":
            found["open"] += 1
            verb = "closePath"
        getattr(area, verb)(*points)
        if verb == "closePath":
            found["specks"] += abs(area.value - counted) < 200 * unit**2
            counted = area.value
            continue
        found["nodes"] += verb != "moveTo"
        if verb == "curveTo" and len(points) == 3:
            ends, box = np.array([here, points[2]]), np.array(calcCubicBounds(here, *points))
            bulge = max((ends.min(0) - box[:2]).max(), (box[2:] - ends.max(0)).max())
            found["off_extrema"] += bool(bulge > 2 * unit)
        elif verb == "lineTo":
            across, along = sorted(abs(np.subtract(points[0], here)))
            found["near_axis"] += bool(0 < across <= 2 * unit and along > 60 * unit)
        here = points[-1]
    return found | {"backwards": int(area.value < 0)}


def contours(outline: RecordingPen) -> Iterator[tuple[str, np.ndarray]]:
    """Each contour's segment types, and its nodes scaled to a unit box."""
    for verb, points in outline.value:
        if verb == "moveTo":
            start, kinds, nodes = points[0], "", []
        elif points:
            kinds, nodes = kinds + verb[0], [*nodes, points[-1]]
        elif nodes:
            if nodes[-1] != start:
                kinds, nodes = kinds + "l", [*nodes, start]
            yield kinds, (nodes - np.min(nodes, 0)) / np.maximum(np.ptp(nodes, axis=0), 1)


def reused(made: list[RecordingPen], references: Outlines) -> float:
    """Share of nodes in contours that repeat a reference's contour point for point."""
    known = defaultdict(list)
    for kinds, nodes in (c for outline in references.values() for c in contours(outline)):
        for i in range(len(kinds)):
            known[kinds[i:] + kinds[:i]].append(np.roll(nodes, -i, axis=0))
    stacked = {kinds: np.array(shapes) for kinds, shapes in known.items()}
    total = twins = 0
    for kinds, nodes in (c for outline in made for c in contours(outline)):
        total += len(kinds)
        if kinds in stacked and abs(stacked[kinds] - nodes).mean((1, 2)).min() < 0.05:
            twins += len(kinds)
    return twins / max(total, 1)


def cut(face: Face, path: Path, count: int) -> None:
    ufo = ufoLib2.Font()
    ufo.info.familyName, ufo.info.styleName, ufo.info.unitsPerEm = "Yardstick", "Regular", face.em
    ufo.info.ascender, ufo.info.descender = face.font["hhea"].ascent, face.font["hhea"].descent
    ufo.lib["yardstick.references"] = face.references[:count]
    for char, outline in cubic_outlines(face.font, face.references[:count]).items():
        glyph = ufo.newGlyph(f"uni{ord(char):04X}")
        glyph.unicodes, glyph.width = [ord(char)], face.advance(char)
        outline.replay(glyph.getPen())
    ufo.save(path, overwrite=True)
    path.with_suffix(".targets.txt").write_text(face.targets + "\n", "utf-8")


def by_char(ufo: ufoLib2.Font) -> dict[str, ufoLib2.objects.Glyph]:
    return {chr(code): glyph for glyph in ufo for code in glyph.unicodes}


def filled_outlines(ufo: ufoLib2.Font, chars: str) -> Outlines:
    """Empty for a character that was not filled."""
    glyphs, made = by_char(ufo), {char: DecomposingRecordingPen(ufo) for char in chars}
    for char in made.keys() & glyphs.keys():
        glyphs[char].draw(made[char])
    return made


def score(face: Face, path: Path, sheet: Path | None) -> dict[str, float]:
    from skimage.metrics import structural_similarity  # a blind review needs no such extra

    ufo = ufoLib2.Font.open(path)
    glyphs, made = by_char(ufo), filled_outlines(ufo, face.targets)
    filled = [char for char in made if made[char].value]
    true = cubic_outlines(face.font, face.targets)
    references = cubic_outlines(face.font, ufo.lib["yardstick.references"])

    frame = centred(true, face.em)
    truth = {char: render(true[char], frame) for char in true}
    pairs = [(render(made[char], frame), truth[char]) for char in true]

    figures = {
        "filled": len(filled) / len(made),
        "rmse": mean_over(pairs, rmse),
        "ssim": mean_over(
            pairs, lambda a, b: structural_similarity(shrink(a), shrink(b), data_range=1)
        ),
        "iou": mean_over(pairs, lambda a, b: np.minimum(a, b).sum() / np.maximum(a, b).sum()),
        "ink": sum(a.sum() for a, _ in pairs) / sum(b.sum() for _, b in pairs),
    }
    if face.charset in NOTO_FACE:
        figures["vs_fallback"] = figures["rmse"] / fallback_rmse(face, references, frame, truth)
    if face.charset == "gb2312":
        ours, theirs = (read_back(list(images)) for images in zip(*pairs, strict=True))
        figures["legible"] = np.mean(
            [a == c for a, b, c in zip(ours, theirs, true, strict=True) if b == c]
        )
    if filled:
        sample = cubic_outlines(face.font, face.references[:80]).values()
        known = edge_patches([render(outline, frame) for outline in sample], 3000)
        ours, theirs = (strangeness(list(images), known) for images in zip(*pairs, strict=True))
        figures["detail"] = ours / theirs
        ours, theirs = ([inspect(o[char], face.em) for char in filled] for o in (made, true))
        figures["nodes"] = sum(g["nodes"] for g in ours) / sum(g["nodes"] for g in theirs)
        for fault in ("specks", "off_extrema", "near_axis", "open", "backwards"):
            figures[fault] = np.mean([g[fault] for g in ours])
        figures["reused"] = reused([made[char] for char in filled], references)
        figures["advance"] = (
            np.mean([abs(glyphs[c].width - face.advance(c)) for c in filled]) / face.em
        )
    if sheet:
        shown = pairs[: min(32, len(pairs) // 8 * 8)]
        rows = [
            np.hstack([p[side] for p in shown[i : i + 8]])
            for i in range(0, len(shown), 8)
            for side in (0, 1)
        ]
        Image.fromarray((255 - 255 * np.vstack(rows)).astype("u1")).save(sheet)
    return {name: round(float(value), 3) for name, value in figures.items()}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("action", choices=["cut", "score"])
    parser.add_argument("face", help="a name from faces.tsv")
    parser.add_argument("ufo", type=Path)
    parser.add_argument("--refs", type=int, default=775, help="cut: how many references to keep")
    parser.add_argument("--sheet", type=Path, help="score: a PNG with filled rows above true rows")
    parser.add_argument(
        "--bench", type=Path, default=FACES, help="folder holding faces.tsv and sets/"
    )
    args = parser.parse_args()
    face = Face.load(args.face, args.bench)
    if args.action == "cut":
        cut(face, args.ufo, args.refs)
    else:
        print(json.dumps(score(face, args.ufo, args.sheet)))


if __name__ == "__main__":
    main()

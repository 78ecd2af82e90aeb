"""Train the critic: deal blind reviews of corpus faces, and fit it to their grades.

    python -m benchmarks.critic deal reviews corpus/droid/*.otf --seed 1
    python -m benchmarks.critic fit reviews/*/    # once each folder has its grades.tsv

`fit` first scores each face with a critic that has not seen it, and then writes the weights.
For a second opinion, have a copy of a folder graded, with `+2` added to its name.
"""

import argparse
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, takewhile
from pathlib import Path
from random import Random

import cv2
import numpy as np
import torch
from ufoLib2 import Font

from benchmarks import blind
from benchmarks.corpus_faces import REFERENCES, glyphs_of, prepared_fonts
from benchmarks.critic_fit import Example, Fitted, Opinion, fitted
from glyphfill.contract.options import Effort
from glyphfill.state import drawing
from glyphfill.state.provenance import KEY
from glyphfill_daemon.check import critic
from glyphfill_daemon.check.signs import KINDS, NAMES, Trouble
from glyphfill_daemon.geometry.raster import CANVAS_PX
from glyphfill_daemon.pipeline.attempt import DrawOptions
from glyphfill_daemon.pipeline.engine import judge
from glyphfill_daemon.pipeline.prepared import PreparedFont
from glyphfill_daemon.pipeline.search import search
from glyphfill_daemon.references.reference import Reference
from glyphfill_daemon.service.intake import outline_of

OURS, THEIRS = 78, 12  # in one review
_FOLDS = 3
_CELL_PX = 240  # of the canvas, in the cell of a sheet
_NUMBER = re.compile(r"[\d.]+[%,]*")
_WHERE = """Go on with these on every line, for `keep` too, where the fault is the glyph's weakest:

1. Two numbers for where that fault is: the percent of the glyph's own cell from the left, and from
   the top.
2. The chance that a second strict reviewer would not keep the glyph, such as `35%`. Use the whole
   range: under 5% for a flawless glyph, near 50% where you hesitated, over 95% for a plain fault.
3. Unless it is `keep`, a few words on what is wrong.
"""


def picture(outlines) -> np.ndarray:
    """At one pixel to the unit, as `blind` shows glyphs."""
    ink = np.minimum(sum(each.render(5) for each in outlines), 1)
    return np.pad(
        cv2.resize((255 * ink[::-1]).astype("u1"), (1152, 1152), interpolation=cv2.INTER_AREA), 24
    )


def deal(prepared: PreparedFont, true: dict, folder: Path, chance: Random) -> None:
    """Most of ours are searched for as usual. The rest are quick variants, for more faults."""
    chars, hand = chance.sample(list(true), OURS + THEIRS), []
    for start in range(0, OURS, 6):
        options = DrawOptions(6 * start, effort=Effort.QUICK) if start % 18 == 12 else DrawOptions()
        hand += [
            (m.draft, m.review, True, True)
            for m in search(prepared, chars[start : start + 6], options)
        ]
    hand += [(*_drawn(prepared, char, true[char], False), False, False) for char in chars[OURS:]]
    _write(prepared, hand, folder, chance)


def _drawn(prepared: PreparedFont, char: str, outline, earlier: bool) -> tuple:
    drawing = Reference.prepare(char, outline, prepared.style.frame, prepared.style.region)
    return prepared.critics[0].as_draft(drawing), judge(prepared, char, outline, 0, earlier)[0]


def _write(prepared: PreparedFont, hand: list, folder: Path, chance: Random) -> None:
    """Each glyph is a draft, its review, whether it is ours, and whether its pieces are known."""
    chance.shuffle(hand)
    key = [{"char": d.char, "ours": ours, "confidence": r.confidence} for d, r, ours, _ in hand]
    approved = [picture([each.outline]) for each in list(prepared.style.references.values())[:6]]
    pictures = (picture([piece.outline for piece in draft.pieces]) for draft, *_ in hand)
    blind.write(folder, approved, pictures, key, _WHERE)
    shown = {}
    for number, (draft, review, _, made) in enumerate(hand):
        closeup = prepared.critics[0].examine(draft, made)[1]
        arrays = closeup._asdict() | {"signs": critic.amounts(review.signs)}
        shown |= {f"{number}.{name}": each for name, each in arrays.items()}
    np.savez_compressed(f"{folder}.npz", **shown)


def deal_earlier(
    prepared: PreparedFont, true: dict, ufo: Path, folder: Path, chance: Random
) -> None:
    """The same for glyphs that release 2f2c266 drew in a UFO, from the same references."""
    drawn = {
        chr(g.unicode): outline_of(drawing.read(g, None), g.name)
        for g in Font.open(ufo)
        if KEY in g.lib
    }
    chars = chance.sample(sorted(drawn), OURS + THEIRS)
    hand = [(*_drawn(prepared, char, drawn[char], True), True, False) for char in chars[:OURS]]
    hand += [(*_drawn(prepared, char, true[char], False), False, False) for char in chars[OURS:]]
    _write(prepared, hand, folder, chance)


def _opinion(words: list[str], review: int) -> Opinion:
    """A line of grades may end before the place, or before the doubt."""
    numbers = [float(word.strip("%,")) / 100 for word in takewhile(_NUMBER.fullmatch, words[2:5])]
    at = None
    if len(numbers) > 1:
        across, up = numbers[0] - 0.5, 0.5 - numbers[1]
        at = across * _CELL_PX + CANVAS_PX / 2, up * _CELL_PX + CANVAS_PX / 2
    kind = KINDS.index(words[1] if words[1:] and words[1] in KINDS else Trouble.SHAPE)
    doubt = numbers[2] if len(numbers) > 2 and "%" in words[4] else None
    return Opinion(review, blind.GRADES.index(words[0]), kind, at, doubt)


def examples(folder: Path, numbers: Iterator[int]) -> Iterator[Example]:
    """Each review of the folder takes one of the `numbers`."""
    shown, copies = np.load(f"{folder.resolve()}.npz"), folder.parent.glob(f"{folder.name}+*")
    reviews = {next(numbers): blind.said(each) for each in (folder, *sorted(copies))}
    for number in range(len(blind.key_of(folder))):
        signs, points, seen, made, neighbours = (
            torch.from_numpy(shown[f"{number}.{name}"])
            for name in ("signs", "points", "seen", "made", "neighbours")
        )
        opinions = [_opinion(said[number], review) for review, said in reviews.items()]
        yield Example(
            signs.float(), points.float(), seen.half(), made.half(), neighbours.short(), opinions
        )


def fit(folders: list[Path], folds: int) -> None:
    folders, numbers = [each for each in folders if "+" not in each.name], count()
    reviews = {folder: list(examples(folder, numbers)) for folder in folders}
    faces, unseen = sorted({folder.name.partition("@")[0] for folder in folders}), []
    for fold in range(folds):
        held = [each for each in folders if each.name.partition("@")[0] in faces[fold::folds]]
        model = fitted([e for folder in folders if folder not in held for e in reviews[folder]])
        for folder in held:
            pairs = zip(blind.graded(folder), model.confidences(reviews[folder]), strict=True)
            unseen += [replace(glyph, confidence=confidence) for glyph, confidence in pairs]
    print(len(folders), "reviews of", len(faces), "faces:", json.dumps(blind.tally(unseen)))

    store(fitted([each for some in reviews.values() for each in some]))


def store(model: Fitted) -> None:
    model.network.half().save_pretrained(critic.WEIGHTS)
    weights = {
        name: round(each, 4) for name, each in zip(NAMES, model.weights.tolist(), strict=True)
    }
    stored = json.dumps({"format": critic.FORMAT, "weights": weights}, indent=1)
    (critic.WEIGHTS / "signs.json").write_text(f"{stored}\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(dest="command", required=True)
    dealing = commands.add_parser("deal", help="write two reviews of each face")
    dealing.add_argument("folder", type=Path)
    dealing.add_argument("faces", type=Path, nargs="+")
    dealing.add_argument("--earlier", type=Path, help="a UFO of the face, filled by that release")
    dealing.add_argument("--seed", type=int, default=0)
    fitting = commands.add_parser("fit", help="fit the critic")
    fitting.add_argument("folders", type=Path, nargs="+")
    fitting.add_argument("--folds", type=int, default=_FOLDS)
    asked = parser.parse_args()
    if asked.command == "deal":
        for path in asked.faces:
            region, references, true = glyphs_of(path)
            if asked.earlier:
                (prepared,) = prepared_fonts(region, references, REFERENCES[:1])
                deal_earlier(
                    prepared, true, asked.earlier, asked.folder / f"{path.stem}@earlier", Random(0)
                )
                continue
            for prepared in prepared_fonts(region, references):
                name = f"{path.stem}@{len(prepared.tokens)}-{asked.seed}"
                deal(prepared, true, asked.folder / name, Random(name))
    else:
        torch.set_num_threads(1)  # its steps are too small to share
        torch.set_flush_denormal(True)
        fit(asked.folders, asked.folds)

"""Training examples, made by playing a fill: some of a face's glyphs draft the others.

An episode is one face under one distortion. Making it costs as much as training on it twice, so
episodes are kept as files.
"""

import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from fontTools.misc.transform import Transform
from numpy.typing import NDArray

from glyphfill.contract.charsets import Region, Script
from glyphfill.contract.renaming import rename
from glyphfill_daemon.characters import content
from glyphfill_daemon.characters.components import components
from glyphfill_daemon.compose.layout import lay_out
from glyphfill_daemon.compose.style import Style
from glyphfill_daemon.geometry.arrays import ByteImage
from glyphfill_daemon.geometry.flow import flow, warp
from glyphfill_daemon.geometry.raster import CANVAS_PX, Outline, shrink, to_bytes
from glyphfill_daemon.references.frame import Frame
from glyphfill_daemon.references.reference import Reference
from glyphfill_daemon.references.region import detect_region, standard_set
from glyphfill_daemon.training.examples.large import large_planes
from glyphfill_daemon.training.faces import Face, Lineage

# Planes of an example. Each draft and its doubt are followed by the image to learn from them.
CONTENT, PLACED, SETTLED = 0, 1, 4
_POOL = 2600  # faces draw on the same characters, so that their part trees are reused
# Shares of the references kept and of the examples made with them: ten references must work too.
_MIX = ((1, 0.7), (0.3, 0.2), (0.07, 0.1))

Episode = Mapping[str, NDArray[Any]]  # arrays by name, as `episode` lays them out


class Example(NamedTuple):
    """One character, drafted from other glyphs, beside its true glyph."""

    char: str
    planes: ByteImage
    shown: list[list[str]]  # the references to show with it: chosen by component, and by stroke
    large: dict[str, ByteImage]


# Makes an episode's arrays from a face's glyphs, their region, and about how many examples to make.
MakeEpisode = Callable[[dict[str, Outline], Region, int, Random], Episode]


def write_episode(make: MakeEpisode, lineage: Lineage, turn: int, size: int, path: Path) -> None:
    """About `size` examples, from a lineage's faces in turn."""
    chance = Random(f"{lineage.name} {lineage.script} {turn}")
    faces = Random(lineage.name).sample(lineage.faces, len(lineage.faces))
    arrays = make(*_glyphs(Face(faces[turn % len(faces)]), lineage.script, chance), size, chance)
    staged = path.with_suffix(".part")
    with staged.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)
    rename(staged, path)


def _glyphs(face: Face, script: Script, chance: Random) -> tuple[dict[str, Outline], Region]:
    chars, region = face.chars(script), Region.KR
    if script is Script.HAN:
        region = detect_region(face.outlines(chance.sample(chars, min(len(chars), 100))), 12)
        standard = standard_set(region)
    else:
        standard = frozenset(c for c in chars if len(c.encode("euc_kr")) == 2)
    chars.sort(key=lambda char: (char not in standard, zlib.crc32(char.encode())))
    return face.outlines([c for c in chars[:_POOL] if content.glyph_id(c, region)]), region


def fill_examples(
    outlines: dict[str, Outline], region: Region, size: int, chance: Random, large: bool = False
) -> Episode:
    pool = chance.sample(list(outlines), len(outlines))
    drawn, rest = pool[: size // 2], pool[size // 2 :]
    frame = _augmented(Frame.measure({c: outlines[c] for c in drawn[:32]}, region), chance)
    references = [Reference.prepare(c, outlines[c], frame, region) for c in drawn]

    made = []
    for kept, share in _MIX:
        style = Style(references[: max(round(kept * len(drawn)), 1)], frame, region)
        chance.shuffle(rest)
        if kept == 1:
            # A designer's hundreds of references cover most components. Ours are fewer, so
            # prefer the characters that they do cover.
            have = style.selector.having
            rest.sort(key=lambda char: -sum(name in have for name in components(char, 1)))
        for char in rest[: max(round(share * size), 1)]:
            made.append(example(style, char, outlines[char], chance, large=large))
    return episode(references, made)


def episode(references: Collection[Reference], made: Sequence[Example]) -> Episode:
    index = {each.parts.char: number for number, each in enumerate(references)}
    large = {f"{k}-{n}": planes for n, e in enumerate(made) for k, planes in e.large.items()}
    if large:
        large["large-references"] = np.array([each.image for each in references])
    return large | {
        "chars": np.array([each.char for each in made]),
        "planes": np.array([each.planes for each in made]),
        "references": np.array([shrink(each.image) for each in references]),
        "shown": np.array([[[index[c] for c in row] for row in each.shown] for each in made]),
    }


def _augmented(frame: Frame, chance: Random) -> Frame:
    """HFH-Font's zoom, width and italic (section 4.1.3), mild as the frame undoes the most."""
    zoom = chance.uniform(0.93, 1.03)
    x, y = (zoom * chance.choice([1, chance.uniform(0.9, 1.03)]) for _ in "xy")
    lean = chance.choice([0, 0, 0, chance.uniform(-0.04, 0.1)])
    if chance.random() < 0.5:
        return frame
    middle = CANVAS_PX / 2
    change = Transform(x, 0, lean, y, middle, middle).translate(-middle, -middle)
    return replace(frame, to_canvas=change.transform(frame.to_canvas))


def example(
    style: Style, char: str, outline: Outline, chance: Random, seed: int = 0, large: bool = False
) -> Example:
    outline = outline.moved(style.frame.to_canvas)
    truth, plan = outline.render(), style.planner.plan(style.parts(char), seed=seed)
    placed, small = style.draft(plan), shrink(truth)
    (settled,) = lay_out([placed], [small])
    ink, doubt = settled.small()
    # Laid on the settled draft, the truth differs from it only where the draft is wrong.
    repaired = shrink(warp(truth, flow(small, ink)))
    planes = [style.content(char), *placed.small(), small, ink, doubt, repaired]
    picks = (style.selector.by_component, style.selector.by_stroke)
    shown = [pick(style.parts(char), chance) for pick in picks]
    more = large_planes(style, placed, settled, outline, chance) if large else {}
    return Example(char, to_bytes(np.array(planes)), shown, more)

"""Corpus faces, cut into references and glyphs to draw."""

import json
from pathlib import Path
from random import Random

from benchmarks.yardstick import FACES
from glyphfill.contract import home
from glyphfill.contract.charsets import Region, Script
from glyphfill_daemon.characters import content
from glyphfill_daemon.compose.masters import Drawings
from glyphfill_daemon.pipeline.groundwork import measure
from glyphfill_daemon.pipeline.model_set import models_in
from glyphfill_daemon.pipeline.prepared import PreparedFont, study
from glyphfill_daemon.references.region import detect_region, standard_set
from glyphfill_daemon.training.faces import Face

REFERENCES = (700, 200)
_SETS = {
    Region.SC: "gb2312",
    Region.TC: "big5",
    Region.HK: "big5",
    Region.JP: "jis",
    Region.KR: "jis",
}


def glyphs_of(path: Path) -> tuple[Region, dict, dict]:
    """References that cover many components, and others to draw. None is a benchmark's target."""
    face = Face(path)
    han, hangul = face.chars(Script.HAN), face.chars(Script.HANGUL)
    if len(han) > 3000:
        region = detect_region(face.outlines(Random(0).sample(han, 150)), 12)
        name, usual = _SETS[region], {*han} & standard_set(region)
    else:
        region, name, usual = (
            Region.KR,
            "hangul",
            {c for c in hangul if len(c.encode("euc_kr")) == 2},
        )
    listed = json.loads((FACES / "sets" / f"{name}.json").read_text("utf-8"))["references"]
    usual = {char for char in usual if content.glyph_id(char, region)}
    others = sorted(usual - {*listed})
    return (
        region,
        face.outlines([c for c in listed if c in usual]),
        face.outlines(Random(0).sample(others, min(len(others), 900))),
    )


def prepared_fonts(region: Region, references: dict, counts=REFERENCES):
    models, chars = models_in(home.model_folder()), list(references)[: max(counts)]
    drawn = [Drawings(references, {char: {} for char in references})]
    frames = measure(drawn, region)
    studied = [
        s
        for n in range(0, len(chars), 16)
        for s in study(models, drawn, frames, region, chars[n : n + 16])
    ]
    for count in counts:
        yield PreparedFont(
            models, drawn, frames, region, studied[: count * len(chars) // max(counts)]
        )

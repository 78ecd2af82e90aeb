"""What each stage of HFH-Font gives under `--outlines trace`: the students, and the cascade."""

from copy import copy
from dataclasses import replace
from random import Random

import numpy as np
import torch
from PIL import Image

from benchmarks import yardstick
from benchmarks.common import FOUR, OUT, show
from benchmarks.images import Scorer
from benchmarks.prepared import Prepared
from benchmarks.yardstick import mean
from glyphfill.contract.options import Outlines
from glyphfill_daemon.compose.layout import lay_out
from glyphfill_daemon.compose.solve import finish
from glyphfill_daemon.geometry.raster import shrink
from glyphfill_daemon.models.denoiser import Sampling
from glyphfill_daemon.outlines.repair import repair
from glyphfill_daemon.pipeline.enlarging import InkToTrace, to_canvas, to_finest
from glyphfill_daemon.service.fill_service import FillService

GLYPHS, FINEST = 80, 24  # of each face. The last stage takes over a second a glyph.


class Stages:
    def __init__(self, case: Prepared, count: int = GLYPHS) -> None:
        self.case, self.prepared, self.scorer = case, case.prepared, Scorer(case, count)
        style, self.chars = self.prepared.style, self.scorer.chars
        trees = list(map(style.parts, self.chars))
        self.shown = [style.selector.by_component(tree, Random(0)) for tree in trees]
        plans = [style.planner.plan(tree) for tree in trees]
        self.placed = [style.draft(plan, Outlines.TRACE) for plan in plans]

    def inputs(self, drafts) -> np.ndarray:
        pairs = zip(self.chars, drafts, strict=True)
        return np.array([[self.prepared.style.content(c), *d.small()] for c, d in pairs])

    def seen(self, sampler, shown) -> torch.Tensor:
        references = self.prepared.style.references
        small = [[shrink(references[c].image) / np.float32(255) for c in row] for row in shown]
        return torch.stack([sampler.encode(np.array(row)) for row in small])

    def settled(self, sampler, seen):
        layouts = sampler.lay_out(self.inputs(self.placed), seen)
        return list(map(finish, lay_out(self.placed, layouts)))


def without_student(denoiser):
    teacher = copy(denoiser)
    teacher.student = None
    return teacher


def measure(stages: Stages) -> tuple[dict[str, dict], list[np.ndarray]]:
    prepared, scorer, sampler = stages.prepared, stages.scorer, stages.prepared.models.sampler
    seen = stages.seen(sampler, stages.shown)
    drafts, seeds, rows = stages.settled(sampler, seen), range(len(seen)), {}
    given, teacher = stages.inputs(drafts), without_student(sampler)
    ways = {"teacher, 4 steps": 4, "teacher, 1 step": 1, "student": 0}
    for name, steps in ways.items():
        small = (teacher if steps else sampler).finish(given, seen, seeds, Sampling(steps))
        rows[f"64 px, {name}"] = scorer.of_images(small)

    roughs = []
    for draft, sample, shown, seed in zip(drafts, small, stages.shown, seeds, strict=True):
        own, rest = draft.own_and_rest()
        roughs.append(InkToTrace(draft, own, repair(rest, sample), shown, seed))
    rows["the draft, mended by the 64 px image"] = scorer.of_images([r.ink for r in roughs])
    taught = copy(prepared)
    taught.models = replace(prepared.models, cascade=without_student(prepared.models.cascade))
    for name, steps in ways.items():
        inks = to_canvas(taught if steps else prepared, roughs, Sampling(steps))
        rows[f"256 px, {name}"] = scorer.of_images(inks)

    few = Scorer(stages.case, FINEST)
    roughs = [replace(rough, ink=ink) for rough, ink in zip(roughs[:FINEST], inks, strict=False)]
    finest = to_finest(prepared, roughs, Sampling())
    rows[f"first {FINEST}, 256 px"] = few.of_images(inks[:FINEST])
    rows[f"first {FINEST}, 1024 px"] = few.of_images(finest)
    return rows, [strip(few, n, small[n], finest[n]) for n in range(2)]


def strip(scorer: Scorer, index: int, small: np.ndarray, finest: np.ndarray) -> np.ndarray:
    """64 px, 1024 px, the outline with its nodes, and the true glyph, each 512 px wide."""
    onto, outline = scorer.canvas.to_canvas, scorer.fitted(finest)
    made, true = (yardstick.render_at(each, onto, 2) for each in (outline, scorer.true[index]))
    made *= 0.25
    for _, points in outline.value:
        for x, y in np.rint(2 * np.array(onto.transformPoints(points[-1:]))).astype(int):
            made[509 - y : 514 - y, x - 2 : x + 3] = 1
    return np.hstack([np.kron(small, np.ones((8, 8)))[::-1], shrink(finest, 512)[::-1], made, true])


if __name__ == "__main__":
    service, tables, strips = FillService(), [], {}
    for face in FOUR:
        rows, strips[face] = measure(Stages(Prepared(service, face, 775)))
        tables.append(rows)
        for name, row in rows.items():
            show(f"{face}, {name}", mean([row]))
    for name in tables[0]:
        show(f"mean of four, {name}", mean([rows[name] for rows in tables]))
    sheet = np.vstack(strips["sungti"] + strips["wenkai"])
    Image.fromarray((255 - 255 * sheet).astype(np.uint8)).save(OUT / "cascade.png", optimize=True)

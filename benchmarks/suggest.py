"""Fill from 200 suggested references, and from 200 random ones. The targets are in neither.

python -m benchmarks.suggest            # the benchmark's faces. `blind` can deal the UFOs.
python -m benchmarks.suggest FONT...    # corpus faces with all of GB 2312, to choose constants
"""

import json
import sys
from itertools import islice
from pathlib import Path
from random import Random
from statistics import mean

from benchmarks import yardstick
from benchmarks.common import OUT, cut, fill, show, stop
from glyphfill.contract import home
from glyphfill.contract.charsets import Region, charset
from glyphfill_daemon.characters.coverage import Coverage
from glyphfill_daemon.characters.parts import tree
from glyphfill_daemon.characters.unihan import by_frequency, stroke_counts
from glyphfill_daemon.compose.masters import Drawings
from glyphfill_daemon.compose.plan import Planner, cost_of
from glyphfill_daemon.pipeline.groundwork import measure
from glyphfill_daemon.pipeline.model_set import models_in
from glyphfill_daemon.pipeline.studying import Studies
from glyphfill_daemon.training.faces import HELD_OUT, Face

COUNT = 200
SIMPLE = yardstick.FACES / "sets/simple-to-gb2312.json"
ALL = charset("gb2312")
COMMONEST = set([char for char in by_frequency() if char in ALL][:1000])


def choices(pool: str, seed: str) -> dict[str, str]:
    best = islice(Coverage(pool, []).best_first(pool), COUNT)
    return {
        "suggested": "".join(char for char, _ in best),
        "random": "".join(Random(seed).sample(pool, COUNT)),
    }


def confidence(path: Path, targets: str) -> float:
    return round(mean(g["confidence"] for g in fill(path, "--chars", targets)["filled"]), 3)


def benchmark_face(name: str) -> None:
    targets = yardstick.Face.load(name, yardstick.FACES).targets
    for kind, chosen in choices("".join(c for c in ALL if c not in targets), name).items():
        _, path = cut(name, COUNT, f"-{kind}", chosen)
        figures = {"common": len(COMMONEST & {*chosen}), "confidence": confidence(path, targets)}
        show(f"{name}, {kind}", figures)


class CorpusFace:
    """Plans are far cheaper than fills, and their cost foretells most faults."""

    def __init__(self, font: Path) -> None:
        """Its targets are none of the benchmark's."""
        self.name, self.face = font.stem, Face(font)
        simple = json.loads(SIMPLE.read_bytes())["targets"]
        free = [char for char in ALL if char not in HELD_OUT and char not in simple]
        few = Random(1).sample([char for char in free if stroke_counts()[char] <= 6], 70)
        others = Random(2).sample([char for char in free if char not in few], 330)
        sample = self.face.outlines(free[::60])
        (self.frame,) = measure([Drawings(sample, {char: {} for char in sample})], Region.SC)
        # As in the benchmark, simple targets are drawn without the commonest simple characters.
        self.cases = {"any": (others, {*others, *few}), "simple": (few, {*others, *few, *simple})}

    def cost(self, chosen: str, targets: list[str]) -> float:
        models = models_in(home.model_folder())
        studies = Studies(models, self.face.outlines(list(chosen)), self.frame, Region.SC)
        planner = Planner([studies.of(char).reference for char in chosen], self.frame.stem_px)
        return round(mean(cost_of(planner.plan(tree(char, Region.SC))) for char in targets), 3)

    def compare(self) -> None:
        for case, (targets, without) in self.cases.items():
            pool = "".join(char for char in ALL if char not in HELD_OUT and char not in without)
            costs = {k: self.cost(each, targets) for k, each in choices(pool, self.name).items()}
            show(f"{self.name}, {case}", costs)


if __name__ == "__main__":
    OUT.mkdir(parents=True, exist_ok=True)
    for argument in sys.argv[1:]:
        CorpusFace(Path(argument)).compare()
    for face_name in () if sys.argv[1:] else ("wenkai", "wenkai-simple"):
        benchmark_face(face_name)
    stop()

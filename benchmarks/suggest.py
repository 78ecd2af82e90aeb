"""Fill from 100 suggested references, and from 100 random ones. The targets are in neither."""

import json
import subprocess
from random import Random

from ufoLib2 import Font

from benchmarks import yardstick
from benchmarks.common import COMMAND, FOUR, OUT, cut, fill, show, stop
from benchmarks.yardstick import FACES, mean
from glyphfill.contract.charsets import charset

COUNT = 100


def suggested(pool: str) -> str:
    Font().save(empty := OUT / "Empty.ufo", overwrite=True)
    command = [COMMAND, "suggest", empty, "--chars", pool, "--count", str(COUNT), "--json"]
    return "".join(
        each["char"] for each in json.loads(subprocess.check_output(command))["suggested"]
    )


def measure(name: str, references: str, kind: str) -> dict[str, float]:
    face, path = cut(name, COUNT, f"-{kind}", references)
    fill(path, "--chars", face.targets)
    show(f"{name}, {kind}", figures := yardstick.score(face, path, path.with_suffix(".png")))
    return figures


if __name__ == "__main__":
    OUT.mkdir(parents=True, exist_ok=True)
    for names, characters in ((FOUR, "gb2312"), (["myeongjo"], "ksx1001")):
        rows = {"suggested": [], "random": []}
        for name in names:
            face = yardstick.Face.load(name, FACES)
            pool = "".join(char for char in charset(characters) if char not in face.targets)
            chosen = {
                "suggested": suggested(pool),
                "random": "".join(Random(name).sample(pool, COUNT)),
            }
            for kind, references in chosen.items():
                rows[kind].append(measure(name, references, kind))
        for kind, each in rows.items():
            show(f"mean of {characters}, {kind}", mean(each))
    stop()

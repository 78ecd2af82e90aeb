"""What the benchmarks share."""

import json
import os
import subprocess
import sys
from pathlib import Path

from benchmarks import yardstick
from benchmarks.yardstick import FACES
from glyphfill.state.ledger import Ledger

OUT = Path("build/bench")
FOUR = ("sungti", "wenkai", "smiley", "zenhei")
# Design sources, whose strokes overlap. They are in no package, so FACES must list them.
SOURCES = {"smiley-source": 775, "hahmlet-source": 256}
COMMAND = str(Path(sys.executable).with_name("glyphfill"))

# A daemon of its own, so that a cold start is cold and nobody's fill is stopped.
os.environ["GLYPHFILL_HOME"] = str((OUT / "home").resolve())


def cut(
    name: str, references: int, label: str = "", chosen: str = ""
) -> tuple[yardstick.Face, Path]:
    """A UFO of the face's first references, or of the `chosen` ones."""
    OUT.mkdir(parents=True, exist_ok=True)
    face = yardstick.Face.load(name, FACES)
    face.references = chosen or face.references
    yardstick.cut(face, path := OUT / f"{name}-{references}{label}.ufo", references)
    Ledger(path).file.unlink(missing_ok=True)  # an earlier run's corrections would steer this one
    return face, path


def listed(name: str) -> bool:
    return f"\n{name}\t" in (FACES / "faces.tsv").read_text("utf-8")


def fill(path: Path, *options: str) -> dict:
    command = [COMMAND, "fill", str(path), "--json", *options]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def stop() -> None:
    subprocess.run([COMMAND, "stop"], check=True, capture_output=True)


def show(label: str, figures: dict) -> None:
    print(f"{label}: " + " ".join(f"{key}={value}" for key, value in figures.items()), flush=True)

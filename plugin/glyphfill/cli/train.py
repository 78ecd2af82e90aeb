"""`glyphfill fetch-corpus` and `train`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from glyphfill.contract.options import OPTIONS, Engine


def fetch_corpus(folder: Annotated[Path, Argument(help="Where the fonts go.")]) -> None:
    """Download the 190 free faces of the training corpus. Needs Debian 12 and npm."""
    from glyphfill_daemon.training.corpus import fetch

    for entry in fetch(folder):
        print(f"{entry.family} {entry.style} ({entry.licence})")


def train(
    fonts: Annotated[Path, Argument(help="A folder of fonts; a subfolder groups relatives.")],
    output: Annotated[Path, Option(help="The run's folder. A run found there resumes.")] = Path(
        "glyphfill-run"
    ),
    preset: Annotated[
        str, Option(help="tiny, small (a CPU), shipped, base (a GPU), paper, latent or check.")
    ] = "small",
    engine: Annotated[str, Option(help=OPTIONS["engine"].help)] = "hfh",
    stage: Annotated[
        str, Option(help="base, student, enlarger, enlarger-student, painter, or all in turn.")
    ] = "base",
    start_from: Annotated[
        Path | None, Option(help="A model folder to go on from, and not from nothing.")
    ] = None,
    steps: Annotated[int | None, Option(min=1, help="Steps in all.")] = None,
    turns: Annotated[int | None, Option(min=1, help="Episodes for each lineage.")] = None,
    leave_out: Annotated[list[str] | None, Option(help="A subfolder not to train on.")] = None,
    minutes: Annotated[float | None, Option(help="Save and stop after this long.")] = None,
    save_every: Annotated[float, Option(help="Seconds between checkpoints.")] = 60,
) -> None:
    """Train a model on a folder of fonts."""
    from glyphfill_daemon.training import run
    from glyphfill_daemon.training.presets import preset_named

    recipe = preset_named(preset, Engine.named(engine))
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    options = run.RunOptions(recipe, stage, steps, turns, minutes, save_every, start_from)
    model = run.train(fonts, frozenset(leave_out or []), output, options)
    print(f"Wrote the model to {model}.")
    if not recipe.proofreader:
        print(f"To fill with it, set GLYPHFILL_MODEL={model.resolve()}")

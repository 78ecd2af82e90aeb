"""What each stage of a run trains, and on what."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from glyphfill.contract.errors import InputError
from glyphfill.contract.renaming import rename
from glyphfill_daemon.training.examples.batches import Examples
from glyphfill_daemon.training.examples.episodes import MakeEpisode, fill_examples
from glyphfill_daemon.training.examples.faults import fault_examples
from glyphfill_daemon.training.examples.tiles import Tiles
from glyphfill_daemon.training.presets import Preset
from glyphfill_daemon.training.trainers.composing import ComposeTrainer, Compositions
from glyphfill_daemon.training.trainers.denoising import START, DenoiseTrainer, EnlargeTrainer
from glyphfill_daemon.training.trainers.distilling import DistilTrainer, EnlargerDistilTrainer
from glyphfill_daemon.training.trainers.painting import PaintTrainer, RandomEffects
from glyphfill_daemon.training.trainers.proofreading import CheckTrainer, FaultExamples
from glyphfill_daemon.training.trainers.trainer import Trainer


class Stage(NamedTuple):
    """A stage's trainer, and how its episodes are read, made and stored."""

    trainer: type[Trainer[Any]]
    read: Callable[[list[Path]], Any]
    make: MakeEpisode = fill_examples
    folder: str = "episodes"


def _finishing(files: list[Path]) -> Examples:
    return Examples(Examples.of(files).episodes, layout=0, dropping=False)


_LARGE = partial(fill_examples, large=True), "large-episodes"
_STAGES = {
    "base": Stage(DenoiseTrainer, Examples.of),
    "student": Stage(DistilTrainer, _finishing),
    "enlarger": Stage(EnlargeTrainer, Tiles, *_LARGE),
    "enlarger-student": Stage(EnlargerDistilTrainer, Tiles, *_LARGE),
    "painter": Stage(PaintTrainer, RandomEffects, *_LARGE),
}


def stage_of(preset: Preset, stage: str) -> Stage:
    if preset.patch_px:
        return Stage(ComposeTrainer, Compositions.of, *_LARGE)
    return (
        Stage(CheckTrainer, FaultExamples, fault_examples) if preset.proofreader else _STAGES[stage]
    )


def start(run: Path, model: Path) -> None:
    """A run that has begun keeps the start that it had."""
    if not any(model.rglob("config.json")):
        raise InputError(f"{model} is not a model. Name the `model` folder of a training run.")
    for name in (START, "model"):
        if not (run / name).exists():
            staged = run / f".{name}"
            shutil.copytree(model, staged, dirs_exist_ok=True)
            rename(staged, run / name)

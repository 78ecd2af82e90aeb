"""A training run, from a folder of fonts to a model folder."""

import logging
import math
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

import torch

from glyphfill.contract.errors import InputError
from glyphfill_daemon.training.examples.episodes import MakeEpisode, write_episode
from glyphfill_daemon.training.faces import Lineage, lineages
from glyphfill_daemon.training.presets import STAGES, Preset

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RunOptions:
    """What `glyphfill train` is asked to do."""

    preset: Preset
    stage: str
    steps: int | None  # of each stage
    turns: int | None
    minutes: float | None
    save_every_s: float
    start_from: Path | None = None

    def stages(self) -> list[str]:
        known = [name for name in STAGES if self.preset.has(name)]
        if self.stage not in (*known, "all"):
            raise InputError(
                f"This preset has no stage {self.stage!r}. Choose from {', '.join(known)} or all."
            )
        return known if self.stage == "all" else [self.stage]


def train(fonts: Path, leave_out: frozenset[str], run: Path, options: RunOptions) -> Path:
    """Returns the model's folder."""
    deadline = time.monotonic() + (math.inf if options.minutes is None else 60 * options.minutes)
    stages, found = options.stages(), lineages(fonts, leave_out)

    # Only now: the workers import this module, and have no use for torch.
    from glyphfill_daemon.training.stages import stage_of, start
    from glyphfill_daemon.training.trainers.processes import ProcessGroup

    group = ProcessGroup(launched=True)
    if options.start_from and not group.rank:
        start(run, options.start_from)
    group.any(True)
    for stage in stages:
        preset = options.preset.for_stage(stage, options.steps, options.turns)
        kind, read, make, folder = stage_of(preset, stage)
        trainer = kind(preset, run)
        episodes = prepare(found, preset, run / folder, make, group.rank, group.size)
        group.any(True)
        if not (files := [path for path in episodes if path.exists()]):
            raise InputError(f"No font in {fonts} could be trained on. The lines above say why.")
        log.info("Training the %s stage", stage)
        trainer.train(read(files), options.save_every_s, deadline)
        if group.any(time.monotonic() > deadline):
            break
    return run / "model"


def prepare(
    found: list[Lineage], preset: Preset, folder: Path, make: MakeEpisode, rank: int, processes: int
) -> list[Path]:
    """Make this process's share of the episodes that the run lacks, and name them all.

    Each lineage gets as many, whatever its size.
    """
    folder.mkdir(parents=True, exist_ok=True)
    episodes = {
        folder / f"{lineage.name}-{lineage.script}-{turn}.npz": (lineage, turn)
        for turn in range(preset.turns)
        for lineage in found
    }
    # Workers have a core each, and would only fight over more threads.
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OPENCV_FOR_THREADS_NUM"] = "1"
    cores = (os.cpu_count() or 1) // int(os.environ.get("LOCAL_WORLD_SIZE", 1))
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(max(cores, 1), context, torch.set_num_threads, (1,)) as pool:
        jobs = {
            pool.submit(write_episode, make, *episode, preset.episode_size, path): path
            for path, episode in list(episodes.items())[rank::processes]
            if not path.exists()
        }
        try:
            for count, job in enumerate(as_completed(jobs), 1):
                if error := job.exception():
                    log.warning("Left out %s: %r", jobs[job].stem, error)
                else:
                    log.info("Prepared %s (%d of %d)", jobs[job].stem, count, len(jobs))
        finally:
            pool.shutdown(cancel_futures=True)
    return list(episodes)

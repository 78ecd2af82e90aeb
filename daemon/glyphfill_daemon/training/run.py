"""A training run, from a folder of fonts to a model folder."""

import logging
import math
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

from glyphfill.errors import InputError
from glyphfill_daemon.training.episodes import Play, fills, write_episode
from glyphfill_daemon.training.faces import Lineage, lineages
from glyphfill_daemon.training.presets import Preset
from glyphfill_daemon.training.proofs import proofs

log = logging.getLogger(__name__)


def train(
    fonts: Path,
    run: Path,
    preset: Preset,
    leave_out: frozenset[str],
    minutes: float | None,
    save_every_s: float,
) -> Path:
    """Returns the model's folder."""
    deadline = time.monotonic() + (math.inf if minutes is None else 60 * minutes)
    found, play = lineages(fonts, leave_out), proofs if preset.proofreader else fills

    # Only now: the workers import this module, and have no use for torch.
    from glyphfill_daemon.training.batches import Examples
    from glyphfill_daemon.training.denoising import DenoiseTrainer
    from glyphfill_daemon.training.proofreading import Proofs, ProofTrainer
    from glyphfill_daemon.training.team import Team

    team = Team(launched=True)
    episodes = prepare(found, preset, run, play, team.rank, team.size)
    team.any(True)
    if not (files := [path for path in episodes if path.exists()]):
        raise InputError(f"No font in {fonts} could be trained on. The lines above say why.")
    if preset.proofreader:
        return ProofTrainer(preset, run).train(Proofs(files), save_every_s, deadline)
    return DenoiseTrainer(preset, run).train(Examples.of(files), save_every_s, deadline)


def prepare(
    found: list[Lineage], preset: Preset, run: Path, play: Play, rank: int, processes: int
) -> list[Path]:
    """Make this process's share of the episodes that the run lacks, and name them all.

    Each lineage gets as many, whatever its size.
    """
    folder = run / "episodes"
    folder.mkdir(parents=True, exist_ok=True)
    episodes = {
        folder / f"{lineage.name}-{lineage.script}-{turn}.npz": (lineage, turn)
        for turn in range(preset.turns)
        for lineage in found
    }
    # Workers have a core each, and would only fight over more threads.
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OPENCV_FOR_THREADS_NUM"] = "1"
    cores = (os.cpu_count() or 1) // int(os.environ.get("LOCAL_WORLD_SIZE", 1))
    with ProcessPoolExecutor(max(cores, 1), multiprocessing.get_context("spawn")) as pool:
        jobs = {
            pool.submit(write_episode, play, *episode, preset.episode_size, path): path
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

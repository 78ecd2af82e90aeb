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
    files = prepare(
        lineages(fonts, leave_out), preset, run, proofs if preset.proofreader else fills
    )
    if not files:
        raise InputError(f"No font in {fonts} could be trained on. The lines above say why.")

    # Only now: the workers import this module, and have no use for torch.
    from glyphfill_daemon.training.batches import Examples
    from glyphfill_daemon.training.denoising import DenoiseTrainer
    from glyphfill_daemon.training.proofreading import Proofs, ProofTrainer

    if preset.proofreader:
        return ProofTrainer(preset, run).train(Proofs(files), save_every_s, deadline)
    return DenoiseTrainer(preset, run).train(Examples(files), save_every_s, deadline)


def prepare(found: list[Lineage], preset: Preset, run: Path, play: Play) -> list[Path]:
    """Make the episodes that the run lacks. Each lineage gets as many, whatever its size."""
    folder = run / "episodes"
    folder.mkdir(parents=True, exist_ok=True)
    episodes = {
        folder / f"{lineage.name}-{lineage.script}-{turn}.npz": (lineage, turn)
        for turn in range(preset.turns)
        for lineage in found
    }
    # Workers have a core each, and would only fight over more threads.
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OPENCV_FOR_THREADS_NUM"] = "1"
    with ProcessPoolExecutor(os.cpu_count(), multiprocessing.get_context("spawn")) as pool:
        jobs = {
            pool.submit(write_episode, play, *episode, preset.episode_size, path): path
            for path, episode in episodes.items()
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
    return [path for path in episodes if path.exists()]

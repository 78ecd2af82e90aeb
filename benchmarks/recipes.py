"""Train variants of the base model from nothing for equal processor time, and score their images.

    python -m benchmarks.recipes EPISODES [MINUTES]

EPISODES is the `episodes` folder of a training run.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import torch

from benchmarks.common import FOUR, OUT, show
from benchmarks.prepared import Prepared
from benchmarks.stages import Stages
from benchmarks.yardstick import mean
from glyphfill_daemon.models.denoiser import Sampling
from glyphfill_daemon.models.sampler import Sampler
from glyphfill_daemon.service.fill_service import FillService
from glyphfill_daemon.training.examples.batches import Examples
from glyphfill_daemon.training.presets import PRESETS
from glyphfill_daemon.training.trainers.denoising import DenoiseTrainer

VARIANTS = ("default", "no draft", "random references", "latent")
GLYPHS = 60


class Undrafted(Examples):
    def batch(self, *arguments):
        batch = super().batch(*arguments)
        batch.images[:, 1:] = 0
        return batch


def examples_for(variant: str, episodes: list[dict]) -> Examples:
    if variant == "random references":
        chance = np.random.default_rng(0)
        episodes = [
            each | {"shown": chance.integers(len(each["references"]), size=each["shown"].shape)}
            for each in episodes
        ]
    return (Undrafted if variant == "no draft" else Examples)(episodes)


def train(variant: str, episodes: list[dict], seconds: float) -> Path:
    """The schedule follows the share of the time that has gone."""
    folder = OUT / "recipes" / f"{variant}, {seconds:.0f} s"
    if not folder.exists():
        preset = replace(PRESETS["latent" if variant == "latent" else "small"], batch=12)
        trainer, examples = DenoiseTrainer(preset, None), examples_for(variant, episodes)
        began, steps = time.process_time(), 0
        while (gone := (time.process_time() - began) / seconds) < 1:
            if variant == "latent":  # its autoencoder has a share of the steps, and not of the time
                gone = np.interp(gone, (0, 0.12, 1), (0, 0.3, 1))
            trainer.step = max(int(gone * preset.steps), steps := steps + 1)
            trainer.learn(examples)
        trainer.model.half().save_pretrained(folder)
        show(variant, {"steps": steps})
    return folder


def score(stages: Stages, variant: str, sampler: Sampler) -> dict[str, dict]:
    shown, chars = stages.shown, list(stages.prepared.style.references)
    if variant == "random references":
        shown = [Random(number).sample(chars, len(row)) for number, row in enumerate(shown)]
    seen = stages.seen(sampler, shown)
    if variant == "no draft":
        given = stages.inputs(stages.placed) * np.array([1, 0, 0])[:, None, None]
    else:
        given = stages.inputs(stages.settled(sampler, seen))
    ways = {variant: Sampling(4)}
    if variant == "default":
        ways["guidance 2"] = Sampling(4, content_scale=2, style_scale=2)
    seeds = range(len(seen))
    return {
        name: stages.scorer.of_images(sampler.finish(given, seen, seeds, how))
        for name, how in ways.items()
    }


if __name__ == "__main__":
    torch.set_num_threads(1)
    episodes = Examples.of(sorted(Path(sys.argv[1]).glob("*.npz"))).episodes
    seconds = 60 * float(sys.argv[2] if len(sys.argv) > 2 else 4)
    folders = {variant: train(variant, episodes, seconds) for variant in VARIANTS}
    service, tables = FillService(), []
    samplers = {variant: Sampler(folder, service.device) for variant, folder in folders.items()}
    for face in FOUR:
        stages = Stages(Prepared(service, face, 775), GLYPHS)
        tables.append({k: v for each in samplers.items() for k, v in score(stages, *each).items()})
    for name in tables[0]:
        show(name, mean([rows[name] for rows in tables]))

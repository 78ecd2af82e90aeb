"""Named training recipes."""

from dataclasses import dataclass, replace

# Each stage's share of a preset's steps, and of its rate.
STAGES = {
    "base": (1, 1),
    "student": (0.05, 0.1),
    "enlarger": (0.5, 0.7),
    "enlarger-student": (0.05, 0.1),
}


@dataclass(frozen=True)
class Preset:
    widths: tuple[int, ...]
    depth: int
    token_width: int
    steps: int
    batch: int
    rate: float
    turns: int  # episodes for each lineage and script
    episode_size: int
    proofreader: bool = False
    latent: bool = False

    def has(self, stage: str) -> bool:
        return stage == "base" or not (self.proofreader or (self.latent and stage != "student"))

    def for_stage(self, stage: str, steps: int | None) -> "Preset":
        share, slower = STAGES[stage]
        return replace(self, steps=steps or round(share * self.steps), rate=slower * self.rate)


PRESETS = {
    # For tests: proves the path in seconds, and draws nothing worth keeping.
    "tiny": Preset((8, 16, 32), 1, 32, steps=20, batch=4, rate=3e-3, turns=1, episode_size=8),
    # The shipped model: for one CPU core.
    "small": Preset((32, 64, 128), 1, 64, 10_000, 24, rate=3e-3, turns=2, episode_size=200),
    # The same in an autoencoder's space, as in the paper. That replaces the finest level.
    "latent": Preset((64, 128), 1, 64, 10_000, 24, 3e-3, turns=2, episode_size=200, latent=True),
    # For a GPU. It stays within the 8 MiB that the package allows the base model.
    "base": Preset((48, 96, 128), 2, 128, 40_000, 128, rate=2e-3, turns=16, episode_size=400),
    # For several GPUs, with the paper's batch. The paper does not give its widths.
    "paper": Preset((192, 384, 512), 2, 256, 400_000, 128, rate=1e-3, turns=64, episode_size=400),
    # Not HFH-Font, but the network of the stroke check.
    "check": Preset((24, 56), 4, 0, 6_000, 48, 4e-3, turns=4, episode_size=170, proofreader=True),
}

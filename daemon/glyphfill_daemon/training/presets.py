"""Named training recipes."""

from dataclasses import dataclass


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


PRESETS = {
    # For tests: proves the path in seconds, and draws nothing worth keeping.
    "tiny": Preset((8, 16, 32), 1, 32, steps=20, batch=4, rate=3e-3, turns=1, episode_size=8),
    # The shipped model: for one CPU core.
    "small": Preset((32, 64, 128), 1, 64, 10_000, 24, rate=3e-3, turns=2, episode_size=200),
    # For a GPU. It stays within the 8 MiB that the package allows the base model.
    "base": Preset((48, 96, 128), 2, 128, 40_000, 128, rate=2e-3, turns=16, episode_size=400),
    # For several GPUs, with the paper's batch. The paper does not give its widths.
    "paper": Preset((192, 384, 512), 2, 256, 400_000, 128, rate=1e-3, turns=64, episode_size=400),
    # Not HFH-Font, but the network of the stroke check.
    "check": Preset((24, 56), 4, 0, 6_000, 48, 4e-3, turns=4, episode_size=170, proofreader=True),
}

"""Named training recipes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from glyphfill.contract.errors import InputError
from glyphfill.contract.options import Engine

# Each stage's share of a preset's steps, and of its rate.
STAGES = {
    "base": (1, 1),
    "student": (0.05, 0.1),
    "enlarger": (0.5, 0.7),
    "enlarger-student": (0.05, 0.1),
    "painter": (0.15, 1),
}


@dataclass(frozen=True)
class Preset:
    """A network's size, and how long and on how much to train it."""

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
    patch_px: int = 0  # of CCFont's first layer. 0 is not CCFont.
    by_stage: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # fields that differ

    def has(self, stage: str) -> bool:
        if self.proofreader or self.patch_px:
            return stage == "base"
        return not self.latent or stage in ("base", "student")

    def for_stage(self, stage: str, steps: int | None, turns: int | None) -> "Preset":
        share, slower = STAGES[stage]
        usual = replace(self, steps=round(share * self.steps), rate=slower * self.rate)
        own = replace(usual, **self.by_stage.get(stage, {}))
        return replace(own, steps=steps or own.steps, turns=turns or own.turns)


PRESETS = {
    # For tests: proves the path in seconds, and draws nothing worth keeping.
    "tiny": Preset((8, 16, 32), 1, 32, steps=20, batch=4, rate=3e-3, turns=1, episode_size=8),
    # For one CPU core. The shipped model has this size.
    "small": Preset((32, 64, 128), 1, 64, 10_000, 24, rate=3e-3, turns=2, episode_size=200),
    # The same in an autoencoder's space, as in the paper. That replaces the finest level.
    "latent": Preset((64, 128), 1, 64, 10_000, 24, 3e-3, turns=2, episode_size=200, latent=True),
    # For a GPU. It stays within the 8 MiB that the package allows the base model.
    "base": Preset((48, 96, 128), 2, 128, 40_000, 128, rate=2e-3, turns=16, episode_size=400),
    # For several GPUs, with the paper's batch. The paper does not give its widths.
    "paper": Preset((192, 384, 512), 2, 256, 400_000, 128, rate=1e-3, turns=64, episode_size=400),
    # Not HFH-Font, but the network of the stroke check, as it is shipped.
    "check": Preset((24, 56), 4, 0, 6_000, 48, 4e-3, turns=4, episode_size=170, proofreader=True),
}
_FEW_EPISODES = {"turns": 1, "episode_size": 160}
PRESETS["shipped"] = replace(
    PRESETS["small"],
    steps=16_000,
    turns=5,
    by_stage={
        "student": {"steps": 250, "batch": 16, "turns": 3},
        "enlarger": {"steps": 5_000, "batch": 16, **_FEW_EPISODES},
        "enlarger-student": {"steps": 250, "batch": 16, **_FEW_EPISODES},
        "painter": {"steps": 1_000, **_FEW_EPISODES},
    },
)
CCFONT_PRESETS = {
    "tiny": replace(PRESETS["tiny"], patch_px=8),
    "small": Preset((24, 32, 48, 64, 96), 0, 0, 4_000, 8, 3e-3, 1, episode_size=160, patch_px=4),
    # The paper gives eight levels and 307 million parameters with its discriminator, but no widths.
    "paper": Preset((64, 128, 256, *[512] * 5), 0, 0, 400_000, 16, 2e-4, 16, 400, patch_px=1),
}
CCFONT_PRESETS["shipped"] = replace(CCFONT_PRESETS["small"], steps=5_500)


def preset_named(name: str, engine: Engine) -> Preset:
    presets = CCFONT_PRESETS if engine is Engine.CCFONT else PRESETS
    if name not in presets:
        raise InputError(f"Unknown preset {name!r}. Choose from {', '.join(presets)}.")
    return presets[name]

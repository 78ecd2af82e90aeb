"""The networks that a fill needs, loaded once in each process."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from glyphfill.contract import home
from glyphfill.contract.options import Engine
from glyphfill_daemon.check.reader import Reader
from glyphfill_daemon.models.cascade import Cascade
from glyphfill_daemon.models.ccfont import Composer
from glyphfill_daemon.models.edge_critic import EdgeCritic
from glyphfill_daemon.models.hardware import CPU, best_device
from glyphfill_daemon.models.loading import load_model
from glyphfill_daemon.models.sampler import Sampler

SHIPPED = Path(__file__).parents[1] / "weights" / "model"
# A model's folder holds its base model, and each of these in a subfolder. It may lack any.
BASE, ENLARGER, CCFONT, PAINTER = "", "enlarger", "ccfont", "painter"
CRITIC = "critic"  # what `learn` found the critic should pardon in one font
PARTS = {Engine.HFH: BASE, Engine.CCFONT: CCFONT}


def has(folder: Path, part: str) -> bool:
    if part != BASE:
        return (folder / part).exists()
    # A folder with nothing at all is a mistake, which loading will explain.
    others = (has(folder, each) for each in (ENLARGER, CCFONT, PAINTER, CRITIC))
    return any(folder.glob("*.safetensors")) or not any(others)


def part_of(folder: Path, part: str) -> Path:
    """Its own, or else the daemon's, or else the shipped one."""
    return next(each / part for each in (folder, home.model_folder(), SHIPPED) if has(each, part))


@dataclass(frozen=True)
class Models:
    """The networks of one model folder, and the stroke check's."""

    folder: Path
    sampler: Sampler
    cascade: Cascade
    composer: Composer
    reader: Reader
    pardons: EdgeCritic | None

    def version(self, engine: Engine = Engine.HFH) -> str:
        if engine is Engine.CCFONT:
            return f"ccfont-{self.composer.digest}"
        digests = self.sampler.digest + self.cascade.digest
        return f"hfh-{hashlib.sha256(digests.encode()).hexdigest()[:10]}"

    def __reduce__(self) -> tuple[object, ...]:
        return models_in, (self.folder,)


@lru_cache(5)
def models_in(folder: Path) -> Models:
    device = best_device()
    base, enlarger, ccfont = (part_of(folder, part) for part in (BASE, ENLARGER, CCFONT))
    engines = Sampler(base, device), Cascade(enlarger, device), Composer(ccfont, device)
    pardons = load_model(folder / CRITIC, CPU, EdgeCritic)[0] if has(folder, CRITIC) else None
    return Models(folder, *engines, Reader(device), pardons)

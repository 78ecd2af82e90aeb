"""The networks that a fill needs, loaded once in each process."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from glyphfill import home
from glyphfill_daemon.check.reader import Reader
from glyphfill_daemon.models.cascade import Cascade
from glyphfill_daemon.models.hardware import best_device
from glyphfill_daemon.models.sampler import Sampler

SHIPPED = Path(__file__).with_name("weights") / "hfh"
ENLARGER = "enlarger"  # a subfolder of a model


@dataclass(frozen=True)
class Models:
    folder: Path
    sampler: Sampler
    cascade: Cascade
    reader: Reader

    @property
    def version(self) -> str:
        digests = self.sampler.digest + self.cascade.digest
        return f"hfh-{hashlib.sha256(digests.encode()).hexdigest()[:10]}"

    def __reduce__(self) -> tuple[object, ...]:
        return models_in, (self.folder,)


@lru_cache(5)
def models_in(folder: Path) -> Models:
    """A model with no super-resolution of its own takes the daemon's, or else the shipped one."""
    device, places = best_device(), (folder, home.model_folder(), SHIPPED)
    enlarger = next(each / ENLARGER for each in places if (each / ENLARGER).exists())
    return Models(folder, Sampler(folder, device), Cascade(enlarger, device), Reader(device))

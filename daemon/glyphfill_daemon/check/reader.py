"""Read glyphs with the proofreader: for each stroke, the log odds of each fault."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from glyphfill_daemon.check.evidence import ABSENT, CELLS, evidence
from glyphfill_daemon.geometry.arrays import Image, Matrix
from glyphfill_daemon.geometry.nearest import nearest
from glyphfill_daemon.geometry.raster import CANVAS_PX
from glyphfill_daemon.models.faults import Fault
from glyphfill_daemon.models.hardware import in_memory
from glyphfill_daemon.models.loading import load_model
from glyphfill_daemon.models.proofreader import Proofreader
from glyphfill_daemon.references.registration import Registration

WEIGHTS = Path(__file__).parents[1] / "weights" / "check"
_CENTRES = (np.indices((CELLS, CELLS))[::-1].reshape(2, -1).T + 0.5) * (CANVAS_PX / CELLS)


class Reader:
    """The proofreader network, loaded on a device."""

    def __init__(self, device: torch.device, folder: Path = WEIGHTS) -> None:
        self.model, _ = load_model(folder, device, Proofreader)
        self.device = device

    @torch.inference_mode()
    def read(self, images: Sequence[Image], found: Sequence[Registration]) -> list[Matrix]:
        planes = np.array([evidence(*each) for each in zip(images, found, strict=True)])

        def some(rows: slice) -> torch.Tensor:
            given = torch.from_numpy(planes[rows]).to(self.device)
            # A fault is one in the mirror too, and a false alarm often is not.
            plain, mirrored = self.model(torch.cat([given, given.flip(3)])).chunk(2)
            return (plain + mirrored.flip(3)) / 2

        logits = in_memory(some, len(planes))
        readings = []
        for cells, each in zip(logits.flatten(2).mT.cpu().numpy(), found, strict=True):
            strokes = each.bent.labels[nearest(_CENTRES, each.bent.points)[1]]
            readings.append(reading := np.full((len(each.bent), len(Fault)), ABSENT, np.float32))
            np.logaddexp.at(reading, strokes, cells)
        return readings

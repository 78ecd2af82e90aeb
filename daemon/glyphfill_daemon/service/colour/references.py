"""Find a job's coloured references and painter."""

from hashlib import sha256
from pathlib import Path

import torch

from glyphfill.contract import home
from glyphfill.contract.errors import InputError
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.models.loading import load_model
from glyphfill_daemon.models.painter import Painter
from glyphfill_daemon.pipeline.model_set import PAINTER, part_of
from glyphfill_daemon.service.cache import Recent
from glyphfill_daemon.service.colour.painting import Colouring, ColourReferences
from glyphfill_daemon.service.intake import ReceivedJob

STORED = "references.pb"  # beside a learned painter: painted references, which no font holds
_WARM = 3


def _load_painter(folder: Path | None) -> tuple[Painter, str]:
    found = part_of(folder or home.model_folder(), PAINTER)
    return load_model(found, torch.device("cpu"), Painter)


def painter_in(folder: Path | None) -> Painter:
    return _load_painter(folder)[0]


def _stored_references(learned: Path | None) -> list[pb.Reference]:
    if learned and (stored := learned / PAINTER / STORED).exists():
        return list(pb.Coloured.FromString(stored.read_bytes()).references)
    return []


def check_learned(folder: Path) -> None:
    """Raises if what was learned of a font's colours does not load."""
    if (folder / PAINTER).exists():
        painter_in(folder)
        _stored_references(folder)


class ColouringCache:
    """The effects of the latest fonts. One takes seconds to fit."""

    def __init__(self) -> None:
        self.recent: Recent[tuple[object, Colouring]] = Recent(_WARM)

    def of(self, received: ReceivedJob, learned: Path | None) -> Colouring:
        references = received.coloured or _stored_references(learned)
        if not references:
            raise InputError(
                "The font has no coloured reference. Give some drawn glyphs colour layers, with "
                "ufo2ft's colorPalettes and colorLayerMapping, or name a folder with --pictures."
            )
        painter, version = _load_painter(learned)
        key = version, [sha256(each.SerializeToString()).digest() for each in references]
        warm = next((each for each in self.recent.newest_first() if each[0] == key), None)
        found = warm or (key, Colouring(ColourReferences.of(references), painter))
        return self.recent.put(found, warm)[1]

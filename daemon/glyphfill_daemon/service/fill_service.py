"""Take on jobs, with the models and each font's prepared references kept warm."""

import logging
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from google.protobuf.message import DecodeError

from glyphfill.contract import home
from glyphfill.contract.charsets import Region, Script
from glyphfill.contract.errors import InputError
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.geometry.raster import CANVAS_PX
from glyphfill_daemon.models.hardware import choose_device
from glyphfill_daemon.pipeline.model_set import CRITIC, PARTS, Models, has, models_in
from glyphfill_daemon.service.bugs import Bug, guarded_one
from glyphfill_daemon.service.colour.references import ColouringCache, check_learned
from glyphfill_daemon.service.filling import Filling
from glyphfill_daemon.service.helper import Helper
from glyphfill_daemon.service.intake import ReceivedJob
from glyphfill_daemon.service.learn.styles import LearnedStyles
from glyphfill_daemon.service.pixel_fonts import PixelFontCache
from glyphfill_daemon.service.preparing import PreparedFontCache, Purpose
from glyphfill_daemon.service.results import skip
from glyphfill_daemon.service.scoring import scores
from glyphfill_daemon.service.vetting import Vetting
from glyphfill_daemon.service.workers import Helpers, WorkerPool

_COLOUR = 0.3  # of the time to learn, in a font that has colour

log = logging.getLogger(__name__)


class FillService:
    """Owns all that outlives a job: models, caches and workers."""

    def __init__(self) -> None:
        self.models, self.learned = models_in(home.model_folder()), LearnedStyles(home.styles())
        self.device, self.prepared_fonts = self.models.sampler.device, PreparedFontCache()
        self.workers = WorkerPool(8 if self.device.type == "cpu" else 32, self.device)
        self.vetting, self.pixel_fonts = Vetting(), PixelFontCache()
        self.colourings = ColouringCache()

    def fill(self, received: ReceivedJob, early: Helper | None = None) -> Iterator[pb.FillEvent]:
        with self.workers.with_helpers(early=early) as helpers:
            yield from self._fill(received, helpers)

    def _fill(self, received: ReceivedJob, helpers: Helpers) -> Iterator[pb.FillEvent]:
        vetted = self.vetting.vet(received)
        received = vetted.received
        learned, damaged = (None, False) if received.job.unlearned else self._find_learned(received)
        filling = self._filling(received, models_in(learned) if learned else self.models)
        colours = self.colourings.of(received, learned) if received.job.colour else None
        started = pb.Started(
            region=filling.region if received.references.keys() - {Script.THAI} else "",
            model=filling.models.version(received.engine),
            learned=bool(
                learned and (has(learned, PARTS[received.engine]) or has(learned, CRITIC))
            ),
            learned_damaged=damaged,
            left_out=vetted.left_out(),
            notice=choose_device().notice,
        )
        yield pb.FillEvent(started=started)
        for event in filling.events(helpers):
            if event.glyph.drawings:
                vetted.mark(event.glyph)
            if colours and event.glyph.drawings:
                char = chr(event.glyph.code_point)
                if isinstance(bug := guarded_one(char, partial(colours.paint, event.glyph)), Bug):
                    event = skip(char, bug.reason)
            yield event

    def score(self, received: ReceivedJob) -> Iterator[pb.FillEvent]:
        vetted = self.vetting.vet(received)
        for event in scores(self._filling(vetted.received, self.models)):
            if event.HasField("glyph"):
                vetted.mark(event.glyph)
            yield event

    def learn(self, received: ReceivedJob) -> Iterator[pb.FillEvent]:
        job = received.job
        if not job.seconds:
            forgotten = self.learned.forget(received.references.values())
            yield pb.FillEvent(learned=pb.Learned(kept=forgotten))
            return
        self._find_learned(received)  # or its damaged parts would be kept beside the new one
        received = self.vetting.vet(received).received
        deadline, filling = time.monotonic() + job.seconds, self._filling(received, self.models)
        # A fill has no use for the training code, so it is loaded only now.
        from glyphfill_daemon.service.learn.colour import learn_colour
        from glyphfill_daemon.service.learn.critic import learn_critic
        from glyphfill_daemon.service.learn.shapes import ScriptToLearn, held_aside, learn_shapes

        asides = {
            script: aside
            for script, references in received.references.items()
            if script is not Script.THAI
            and (aside := held_aside(references, filling.forms(script)))
        }
        if received.coloured:
            seconds = job.seconds * (_COLOUR if asides else 1)
            if (yield from learn_colour(received, seconds, self.learned)) and not asides:
                return
        scripts = []
        for script, aside in asides.items():
            references = received.references[script]
            purpose = Purpose(self.models, filling.forms(script))
            with self.workers.with_helpers() as helpers:
                rest = references.without(aside)
                prepared = yield from self.prepared_fonts.prepare(rest, purpose, helpers)
            scripts.append(ScriptToLearn(prepared, references, aside, received.engine))
        yield from learn_critic(scripts, self.learned, self.workers.in_batches)
        yield from learn_shapes(scripts, deadline, self.learned, self.workers.in_batches)

    def _filling(self, received: ReceivedJob, models: Models) -> Filling:
        han = received.references.get(Script.HAN)
        if han and han.usable:
            drawn_for = self.prepared_fonts.region_of(han, received.job.editing)
        else:
            drawn_for = Region.JP if Script.KANA in received.references else Region.KR
        region, size_px = received.region or drawn_for, received.job.resolution or CANVAS_PX
        return Filling(
            received,
            models,
            region,
            drawn_for,
            size_px,
            self.prepared_fonts,
            self.pixel_fonts,
            self.workers,
        )

    def _find_learned(self, received: ReceivedJob) -> tuple[Path | None, bool]:
        """The font's learned models, and whether they were damaged and have been set aside."""
        if not (folder := self.learned.find(received.references.values())):
            return None, False
        try:
            models_in(folder)
            check_learned(folder)
        except (InputError, DecodeError, UnicodeDecodeError):
            log.exception("The learned style in %s is damaged", folder)
            self.learned.set_aside(folder)
            return None, True
        return folder, False

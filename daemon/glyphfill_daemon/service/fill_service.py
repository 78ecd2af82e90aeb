"""Take on jobs, with the models and each font's prepared references kept warm."""

import time
from collections.abc import Iterator
from pathlib import Path

from glyphfill.contract import home
from glyphfill.contract.charsets import Region, Script
from glyphfill.contract.errors import InputError
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.geometry.raster import CANVAS_PX, ZOOM
from glyphfill_daemon.pipeline.model_set import PARTS, Models, has, models_in
from glyphfill_daemon.service import colouring
from glyphfill_daemon.service.filling import Filling
from glyphfill_daemon.service.intake import ReceivedJob
from glyphfill_daemon.service.learned import LearnedStyles
from glyphfill_daemon.service.learning import Lesson, held_aside, learn
from glyphfill_daemon.service.preparing import PreparedFontCache, Purpose
from glyphfill_daemon.service.workers import WorkerPool

_COLOUR = 0.3  # of the time to learn, in a font that has colour


class FillService:
    def __init__(self) -> None:
        self.models, self.learned = models_in(home.model_folder()), LearnedStyles(home.styles())
        self.device, self.prepared_fonts = self.models.sampler.device, PreparedFontCache()
        on_cpu = self.device.type == "cpu"
        self.workers, self.size_px = (
            WorkerPool(8 if on_cpu else 32),
            CANVAS_PX * (1 if on_cpu else ZOOM),
        )

    def fill(self, order: ReceivedJob) -> Iterator[pb.FillEvent]:
        learned = None if order.job.unlearned else self.learned.find(order.references.values())
        filling = self._filling(order, self._load(learned) if learned else self.models)
        colours = colouring.of_job(order, learned) if order.job.colour else None
        started = pb.Started(
            region=filling.region if order.references.keys() - {Script.THAI} else "",
            model=filling.models.version(order.engine),
            learned=bool(learned and has(learned, PARTS[order.engine])),
        )
        yield pb.FillEvent(started=started)
        for event in filling.events():
            if colours and event.glyph.drawings:
                colours.paint(event.glyph)
            yield event

    def learn(self, order: ReceivedJob) -> Iterator[pb.FillEvent]:
        job = order.job
        if not job.seconds:
            forgotten = self.learned.forget(order.references.values())
            yield pb.FillEvent(learned=pb.Learned(kept=forgotten))
            return
        deadline, filling = time.monotonic() + job.seconds, self._filling(order, self.models)
        asides = {
            script: aside
            for script, references in order.references.items()
            if script is not Script.THAI
            and (aside := held_aside(references, filling.forms(script)))
        }
        if order.coloured:
            seconds = job.seconds * (_COLOUR if asides else 1)
            if (yield from colouring.learn(order, seconds, self.learned)) and not asides:
                return
        lessons = []
        for script, aside in asides.items():
            references, purpose = (
                order.references[script],
                Purpose(self.models, filling.forms(script)),
            )
            prepared = yield from self.prepared_fonts.prepare(
                references.without(aside), purpose, self.workers.in_batches
            )
            lessons.append(Lesson(prepared, references, aside, order.engine))
        yield from learn(lessons, deadline, self.learned, self.workers.in_batches)

    def _filling(self, order: ReceivedJob, models: Models) -> Filling:
        han = order.references.get(Script.HAN)
        if han and han.usable:
            drawn_for = self.prepared_fonts.region_of(han, order.job.editing)
        else:
            drawn_for = Region.JP if Script.KANA in order.references else Region.KR
        region, size_px = order.region or drawn_for, order.job.resolution or self.size_px
        return Filling(order, models, region, drawn_for, size_px, self.prepared_fonts, self.workers)

    def _load(self, folder: Path) -> Models:
        try:
            return models_in(folder)
        except InputError as error:
            raise InputError(
                f"What was learned of this font is damaged ({error.__cause__}). "
                "Run `glyphfill learn` again, or with --forget."
            ) from error

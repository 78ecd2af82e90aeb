"""Carry out fills, keeping the model and each font's prepared references warm."""

import logging
import time
from collections import defaultdict
from collections.abc import Collection, Generator, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from glyphfill import home
from glyphfill.charsets import Region, Script, script_of
from glyphfill.errors import InputError
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon import engine
from glyphfill_daemon.attempt import Manner
from glyphfill_daemon.kit import Kit, measure, study
from glyphfill_daemon.models.denoiser import Sampling
from glyphfill_daemon.outfit import Models, models_in
from glyphfill_daemon.outlines.metrics import Metrics
from glyphfill_daemon.revision import News, corrected
from glyphfill_daemon.service.crew import Crew, InBatches
from glyphfill_daemon.service.intake import Order, References
from glyphfill_daemon.service.learned import LearnedStyles
from glyphfill_daemon.service.learning import Lesson, held_aside, learn
from glyphfill_daemon.service.results import progress, result, skip
from glyphfill_daemon.service.warmth import Digests, Recent, Warm, nearly
from glyphfill_daemon.structure import content
from glyphfill_daemon.structure.masters import Drawings, same_points
from glyphfill_daemon.structure.raster import CANVAS_PX, ZOOM
from glyphfill_daemon.structure.region import detect_region
from glyphfill_daemon.structure.selection import WORKING_SET, working_set

_WARM_STYLES = 3  # each takes up to 350 MB
_NO_BETTER = "would be no better"

log = logging.getLogger(__name__)


class Studio:
    def __init__(self) -> None:
        self.models, self.learned = models_in(home.model_folder()), LearnedStyles(home.styles())
        self.device = self.models.sampler.device
        on_cpu = self.device.type == "cpu"
        self.crew, self.size_px = Crew(8 if on_cpu else 32), CANVAS_PX * (1 if on_cpu else ZOOM)
        self.styles: Recent[Warm] = Recent(_WARM_STYLES)
        self.regions: Recent[tuple[Digests, Region]] = Recent(16)

    def fill(self, order: Order) -> Iterator[pb.FillEvent]:
        region = order.region or self._region(order)
        learned = None if order.job.unlearned else self.learned.find(order.references.values())
        models = self._load(learned) if learned else self.models
        started = pb.Started(region=region, model=models.version, learned=bool(learned))
        yield pb.FillEvent(started=started)
        wanted: dict[Script | None, list[str]] = defaultdict(list)
        for char in order.wanted:
            if reason := _hindrance(char, order, region):
                yield skip(char, reason)
            elif order.job.dry_run:
                yield pb.FillEvent(glyph=pb.Glyph(code_point=ord(char)))
            else:
                wanted[script_of(char)].append(char)

        total = sum(map(len, wanted.values()))
        with self.crew.with_helpers(total - len(order.job.earlier)) as in_batches:
            done = 0
            for script, references in order.references.items():
                forms, chars = region if script is Script.HAN else Region.KR, wanted[script]
                for event in self._fill(order, references, chars, forms, models, in_batches):
                    if isinstance(event, int):
                        done += event
                        event = progress(pb.Progress.STAGE_DRAWING, done, total)
                    yield event

    def _fill(
        self,
        order: Order,
        references: References,
        chars: list[str],
        forms: Region,
        models: Models,
        in_batches: InBatches,
    ) -> Iterator[pb.FillEvent | int]:
        """One script's events, and after each batch how many characters it held."""
        job = order.job
        warming = job.editing and not job.code_points and references.usable and not job.dry_run
        if not (chars or warming):
            return
        earlier = {chr(each.code_point): each for each in job.earlier}
        changed = {chr(change.code_point) for change in (*job.corrections, *job.news)}
        kit = yield from self.kit(
            references, chars, forms, changed, job.editing, models, in_batches
        )
        sampling, size_px = Sampling(steps=job.steps), job.resolution or self.size_px
        manner = Manner(
            job.seed, sampling, order.outlines, corrected(kit, job.corrections), size_px
        )
        metrics = [Metrics.of(spacings) for spacings in references.spacings]
        begun = [char for char in chars if 0 < len(references.drawn(char)) < len(kit.masters)]
        draw = partial(_draw, kit, [each.only(begun) for each in references.masters], manner)
        news = News(kit, manner, job.news)
        concerned = news.concerning([earlier[char] for char in chars if char in earlier])
        unconcerned = sorted(earlier.keys() & set(chars) - set(concerned))
        yield from (skip(char, _NO_BETTER) for char in unconcerned)
        yield len(unconcerned)
        # In twos, because the designer is waiting to see a correction spread.
        for glyphs in chain(
            self.crew.in_batches(partial(news.revise, draw, earlier), concerned, 2),
            in_batches(draw, [char for char in chars if char not in earlier]),
        ):
            for glyph in glyphs:
                kept = glyph.char in earlier and not glyph.masters
                yield skip(glyph.char, _NO_BETTER) if kept else result(glyph, metrics)
            yield len(glyphs)

    def learn(self, order: Order) -> Iterator[pb.FillEvent]:
        if not order.job.seconds:
            forgotten = self.learned.forget(order.references.values())
            yield pb.FillEvent(learned=pb.Learned(kept=forgotten))
            return
        deadline, region = time.monotonic() + order.job.seconds, order.region or self._region(order)
        lessons = []
        for script, references in order.references.items():
            forms = region if script is Script.HAN else Region.KR
            if aside := held_aside(references, forms):
                kit = yield from self.kit(references.without(aside), [], forms)
                lessons.append(Lesson(kit, references, aside))
        yield from learn(lessons, deadline, self.learned, self.crew.in_batches)

    def _load(self, folder: Path) -> Models:
        try:
            return models_in(folder)
        except InputError as error:
            raise InputError(
                f"What was learned of this font is damaged ({error.__cause__}). "
                "Run `glyphfill learn` again, or with --forget."
            ) from error

    def _region(self, order: Order) -> Region:
        han = order.references.get(Script.HAN)
        if han is None or not han.usable:
            return Region.KR
        for basis, region in self.regions.newest_first():
            if basis == han.usable or (order.job.editing and nearly(basis, han.usable)):
                return region
        region = detect_region({char: han.masters[0].outlines[char] for char in han.usable})
        self.regions.put((han.usable, region))
        return region

    def kit(
        self,
        references: References,
        wanted: list[str],
        region: Region,
        needed: Collection[str] = (),
        editing: bool = False,
        models: Models | None = None,
        in_batches: InBatches | None = None,
    ) -> Generator[pb.FillEvent, None, Kit]:
        """Reports progress, and returns the prepared references."""
        known = {c: d for c, d in sorted(references.usable.items()) if content.glyph_id(c, region)}
        models, in_batches = models or self.models, in_batches or self.crew.in_batches
        warm = [
            each
            for each in self.styles.newest_first()
            if each.kit.style.region is region and each.kit.models is models
        ]
        near = next((each for each in warm if editing and nearly(each.basis, known)), None)
        handy = near.unchanged(known) if near else {}
        chosen = {*working_set(list(known), wanted, WORKING_SET, handy), *known.keys() & needed}
        digests = {char: known[char] for char in sorted(chosen)}
        for each in warm:
            if each.digests == digests and (editing or each.exact):
                return self.styles.put(each, each).kit

        drawn = [master.only(list(digests)) for master in references.masters]
        frames = near.kit.frames if near else measure(drawn, region)
        near = near or next((each for each in warm if each.kit.frames == frames), None)
        studied = {c: s for c, s in (near.unchanged(known) if near else {}).items() if c in chosen}
        left = [char for char in digests if char not in studied]
        for some in in_batches(partial(study, models, drawn, frames, region), left):
            studied |= {each.reference.parts.char: each for each in some}
            yield progress(pb.Progress.STAGE_STUDYING, len(studied), len(digests))
        kept = near if editing else None
        ordered = [studied[char] for char in digests]
        kit = Kit(models, drawn, frames, region, ordered, kept.kit.judges if kept else ())
        return self.styles.put(
            Warm(kit, digests, kept.basis if kept else known, not kept), near
        ).kit


def _hindrance(char: str, order: Order, region: Region) -> str | None:
    script = script_of(char)
    if script is None:
        return "not a Han character or Hangul syllable"
    if not content.glyph_id(char, region):
        return "absent from the content font"
    if script not in order.references:
        return f"the font has no {script.title()} glyph to take a style from"
    if not order.references[script].usable:
        return f"no {script.title()} glyph is drawn compatibly in every master"
    drawn = order.references[script].drawn(char)
    if not all(same_points(drawn[0], other) for other in drawn[1:]):
        return "its drawings in other masters are not compatible with each other"
    return None


def _draw(kit: Kit, drawn: list[Drawings], manner: Manner, chars: list[str]) -> list[engine.Glyph]:
    """One glyph's arithmetic must not stop thousands of others, on this run and every rerun."""
    begun = [char for char in chars if any(char in each.outlines for each in drawn)]
    try:
        completed = [engine.complete(kit, char, drawn) for char in begun]
        return completed + engine.draw(kit, [char for char in chars if char not in begun], manner)
    except (ArithmeticError, ValueError, IndexError):
        if len(chars) > 1:
            return [glyph for char in chars for glyph in _draw(kit, drawn, manner, [char])]
        log.exception("Could not draw U+%04X", ord(chars[0]))
        return [engine.Glyph(chars[0])]

"""Carry out fills, keeping the model and each font's prepared references warm."""

import logging
import os
import time
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

import cv2
import torch

from glyphfill import home
from glyphfill.charsets import Region, Script, script_of
from glyphfill.errors import InputError
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon import engine
from glyphfill_daemon.attempt import Manner
from glyphfill_daemon.check.reader import Reader
from glyphfill_daemon.kit import Kit, Models, measure, study
from glyphfill_daemon.models.hardware import best_device
from glyphfill_daemon.models.sampler import Sampler, Sampling
from glyphfill_daemon.outlines.metrics import Metrics
from glyphfill_daemon.revision import News, corrected
from glyphfill_daemon.service.intake import Order, References
from glyphfill_daemon.service.learned import LearnedStyles
from glyphfill_daemon.service.learning import Lesson, held_aside, learn
from glyphfill_daemon.service.results import progress, result, skip
from glyphfill_daemon.service.warmth import Digests, Recent, Warm, nearly
from glyphfill_daemon.structure import content
from glyphfill_daemon.structure.masters import same_points
from glyphfill_daemon.structure.region import detect_region
from glyphfill_daemon.structure.selection import WORKING_SET, working_set

T = TypeVar("T")

_MOST_WORKERS = 4  # more threads only queue for the interpreter
_WARM_STYLES = 3  # each takes up to 350 MB
_NO_BETTER = "would be no better"

log = logging.getLogger(__name__)


class Studio:
    def __init__(self) -> None:
        cores = os.cpu_count() or 1
        self.workers = min(cores, _MOST_WORKERS)
        # One worker's geometry runs while another is in the model, so they share the cores out.
        torch.set_num_threads(min(cores // self.workers, 4))
        cv2.setNumThreads(0)
        device = best_device()
        self.sampler = Sampler(home.model_folder(), device)
        self.models = Models(self.sampler, Reader(device))
        self.learned, self._models = LearnedStyles(home.styles()), lru_cache(4)(self._load)
        self.batch = 8 if device.type == "cpu" else 32
        self.pool = ThreadPoolExecutor(self.workers)
        self.styles: Recent[Warm] = Recent(_WARM_STYLES)
        self.regions: Recent[tuple[Digests, Region]] = Recent(16)

    def fill(self, order: Order) -> Iterator[pb.FillEvent]:
        region = order.region or self._region(order)
        learned = None if order.job.unlearned else self.learned.find(order.references.values())
        models = self._models(learned) if learned else self.models
        started = pb.Started(region=region, model=models.sampler.version, learned=bool(learned))
        yield pb.FillEvent(started=started)
        wanted: dict[Script | None, list[str]] = defaultdict(list)
        for char in order.wanted:
            if reason := _hindrance(char, order, region):
                yield skip(char, reason)
            elif order.job.dry_run:
                yield pb.FillEvent(glyph=pb.Glyph(code_point=ord(char)))
            else:
                wanted[script_of(char)].append(char)

        job = order.job
        sampling = Sampling(steps=job.steps or Sampling.steps)
        earlier = {chr(each.code_point): each for each in job.earlier}
        done, total = 0, sum(map(len, wanted.values()))
        for script, references in order.references.items():
            chars, warming = wanted[script], job.editing and not job.code_points
            if not (chars or (warming and references.usable and not job.dry_run)):
                continue
            forms = region if script is Script.HAN else Region.KR
            changed = {chr(change.code_point) for change in (*job.corrections, *job.news)}
            kit = yield from self.kit(references, chars, forms, changed, job.editing, models)
            manner = Manner(job.seed, sampling, order.outlines, corrected(kit, job.corrections))
            metrics = [Metrics.of(spacings) for spacings in references.spacings]
            draw, news = partial(_draw, kit, references, manner), News(kit, manner, job.news)
            concerned = news.concerning([earlier[char] for char in chars if char in earlier])
            for char in sorted(earlier.keys() & set(chars) - set(concerned)):
                done += 1
                yield skip(char, _NO_BETTER)
            yield progress(pb.Progress.STAGE_DRAWING, done, total)
            # In twos, because the designer is waiting to see a correction spread.
            for glyphs in chain(
                self.in_batches(partial(news.revise, draw, earlier), concerned, 2),
                self.in_batches(draw, [char for char in chars if char not in earlier]),
            ):
                for glyph in glyphs:
                    kept = glyph.char in earlier and not glyph.masters
                    yield skip(glyph.char, _NO_BETTER) if kept else result(glyph, metrics)
                done += len(glyphs)
                yield progress(pb.Progress.STAGE_DRAWING, done, total)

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
        yield from learn(lessons, deadline, self.learned, self.in_batches)

    def _load(self, folder: Path) -> Models:
        try:
            return Models(Sampler(folder, self.sampler.device), self.models.reader)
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
    ) -> Generator[pb.FillEvent, None, Kit]:
        """Reports progress, and returns the prepared references."""
        known = {c: d for c, d in sorted(references.usable.items()) if content.glyph_id(c, region)}
        models = models or self.models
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
        for some in self.in_batches(partial(study, models, drawn, frames, region), left):
            studied |= {each.reference.parts.char: each for each in some}
            yield progress(pb.Progress.STAGE_STUDYING, len(studied), len(digests))
        kept = near if editing else None
        ordered = [studied[char] for char in digests]
        kit = Kit(models, drawn, frames, region, ordered, kept.kit if kept else None)
        return self.styles.put(
            Warm(kit, digests, kept.basis if kept else known, not kept), near
        ).kit

    def in_batches(
        self, work: Callable[[list[str]], T], chars: list[str], size: int = 0
    ) -> Iterator[T]:
        """In order, and only just ahead: jobs then take turns, and a cancelled one soon stops."""
        ahead: deque[Future[T]] = deque()
        size = size or self.batch
        try:
            for start in range(0, len(chars), size):
                ahead.append(self.pool.submit(work, chars[start : start + size]))
                if len(ahead) > self.workers:
                    yield ahead.popleft().result()
            while ahead:
                yield ahead.popleft().result()
        finally:
            for future in ahead:
                future.cancel()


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


def _draw(kit: Kit, references: References, manner: Manner, chars: list[str]) -> list[engine.Glyph]:
    """One glyph's arithmetic must not stop thousands of others, on this run and every rerun."""
    begun = [char for char in chars if 0 < len(references.drawn(char)) < len(kit.masters)]
    try:
        completed = [engine.complete(kit, char, references.masters) for char in begun]
        return completed + engine.draw(kit, [char for char in chars if char not in begun], manner)
    except (ArithmeticError, ValueError, IndexError):
        if len(chars) > 1:
            return [glyph for char in chars for glyph in _draw(kit, references, manner, [char])]
        log.exception("Could not draw U+%04X", ord(chars[0]))
        return [engine.Glyph(chars[0])]

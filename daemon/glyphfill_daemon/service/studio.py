"""Carry out fills, keeping the model and each font's prepared references warm."""

import logging
import os
import threading
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Generator, Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Generic, TypeVar

import cv2
import torch

from glyphfill import home
from glyphfill.charsets import Region, Script, script_of
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon import engine
from glyphfill_daemon.attempt import Manner
from glyphfill_daemon.check.reader import Reader
from glyphfill_daemon.kit import Kit, Models, Studied, measure, study
from glyphfill_daemon.models.hardware import best_device
from glyphfill_daemon.models.sampler import Sampler, Sampling
from glyphfill_daemon.outlines.metrics import Metrics
from glyphfill_daemon.service.intake import Order, References
from glyphfill_daemon.service.results import progress, result, skip
from glyphfill_daemon.structure import content
from glyphfill_daemon.structure.masters import same_points
from glyphfill_daemon.structure.region import detect_region
from glyphfill_daemon.structure.selection import WORKING_SET, working_set

T = TypeVar("T")

_MOST_WORKERS = 4  # more threads only queue for the interpreter
_WARM_STYLES = 3  # each takes up to 350 MB

log = logging.getLogger(__name__)


class _Recent(Generic[T]):
    def __init__(self, size: int) -> None:
        self.size, self.lock = size, threading.Lock()
        self.items: OrderedDict[Hashable, T] = OrderedDict()

    def get(self, key: Hashable) -> T | None:
        with self.lock:
            if key in self.items:
                self.items.move_to_end(key)
            return self.items.get(key)

    def put(self, key: Hashable, item: T) -> T:
        with self.lock:
            self.items[key] = item
            if len(self.items) > self.size:
                self.items.popitem(last=False)
        return item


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
        self.batch = 8 if device.type == "cpu" else 32
        self.pool = ThreadPoolExecutor(self.workers)
        self.styles: _Recent[Kit] = _Recent(_WARM_STYLES)
        self.regions: _Recent[Region] = _Recent(64)

    def fill(self, order: Order) -> Iterator[pb.FillEvent]:
        region = order.region or self._region(order)
        yield pb.FillEvent(started=pb.Started(region=region, model=self.sampler.version))
        wanted: dict[Script | None, list[str]] = defaultdict(list)
        for char in order.wanted:
            if reason := _hindrance(char, order, region):
                yield skip(char, reason)
            elif order.job.dry_run:
                yield pb.FillEvent(glyph=pb.Glyph(code_point=ord(char)))
            else:
                wanted[script_of(char)].append(char)

        sampling = Sampling(steps=order.job.steps or Sampling.steps)
        manner = Manner(order.job.seed, sampling, order.outlines)
        done, total = 0, sum(map(len, wanted.values()))
        for script, references in order.references.items():
            if not (chars := wanted[script]):
                continue
            kit = yield from self.kit(
                references, chars, region if script is Script.HAN else Region.KR
            )
            metrics = [Metrics.of(spacings) for spacings in references.spacings]
            yield progress(pb.Progress.STAGE_DRAWING, done, total)
            for glyphs in self.in_batches(partial(_draw, kit, references, manner), chars):
                yield from (result(glyph, metrics) for glyph in glyphs)
                done += len(glyphs)
                yield progress(pb.Progress.STAGE_DRAWING, done, total)

    def _region(self, order: Order) -> Region:
        han = order.references.get(Script.HAN)
        if han is None or not han.usable:
            return Region.KR
        key = han.digest(sorted(han.usable))
        outlines = {char: han.masters[0].outlines[char] for char in han.usable}
        return self.regions.get(key) or self.regions.put(key, detect_region(outlines))

    def kit(
        self, references: References, wanted: list[str], region: Region
    ) -> Generator[pb.FillEvent, None, Kit]:
        """Reports progress, and returns the prepared references."""
        known = sorted({char for char in references.usable if content.glyph_id(char, region)})
        chars = sorted(working_set(known, wanted, WORKING_SET))
        key = region, references.digest(chars)
        if warm := self.styles.get(key):
            return warm
        drawn = [master.only(chars) for master in references.masters]
        frames = measure(drawn, region)
        studied: list[Studied] = []
        for some in self.in_batches(partial(study, self.models, drawn, frames, region), chars):
            studied += some
            yield progress(pb.Progress.STAGE_STUDYING, len(studied), len(chars))
        return self.styles.put(key, Kit(self.models, drawn, frames, region, studied))

    def in_batches(self, work: Callable[[list[str]], T], chars: list[str]) -> Iterator[T]:
        """In order, and only just ahead: jobs then take turns, and a cancelled one soon stops."""
        ahead: deque[Future[T]] = deque()
        try:
            for start in range(0, len(chars), self.batch):
                ahead.append(self.pool.submit(work, chars[start : start + self.batch]))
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

"""Carry out fills, keeping the model and each font's prepared references warm."""

import logging
import os
import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Generic, TypeVar

import cv2
import torch

from glyphfill import home
from glyphfill.charsets import Region, Script, script_of
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon import engine
from glyphfill_daemon.models.hardware import best_device
from glyphfill_daemon.models.sampler import Sampler, Sampling
from glyphfill_daemon.outlines.grid import Point
from glyphfill_daemon.outlines.metrics import Metrics
from glyphfill_daemon.service.intake import Order, References
from glyphfill_daemon.structure import content
from glyphfill_daemon.structure.frame import Frame
from glyphfill_daemon.structure.reference import Reference
from glyphfill_daemon.structure.region import detect_region
from glyphfill_daemon.structure.selection import WORKING_SET, working_set
from glyphfill_daemon.structure.style import Style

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
        self.sampler = Sampler(home.model_folder(), best_device())
        self.batch = 8 if self.sampler.device.type == "cpu" else 32
        self.pool = ThreadPoolExecutor(self.workers)
        self.styles: _Recent[tuple[Style, engine.Tokens]] = _Recent(_WARM_STYLES)
        self.regions: _Recent[Region] = _Recent(64)

    def fill(self, order: Order) -> Iterator[pb.FillEvent]:
        region = order.region or self._region(order)
        yield pb.FillEvent(started=pb.Started(region=region, model=self.sampler.version))
        wanted: dict[Script, list[str]] = {script: [] for script in Script}
        for char in order.wanted:
            script = script_of(char)
            if script is None:
                yield _skip(char, "not a Han character or Hangul syllable")
            elif not content.glyph_id(char, region):
                yield _skip(char, "absent from the content font")
            elif script not in order.references:
                yield _skip(char, f"the font has no {script.title()} glyph to take a style from")
            elif order.job.dry_run:
                yield pb.FillEvent(glyph=pb.Glyph(code_point=ord(char)))
            else:
                wanted[script].append(char)

        how = replace(Sampling(), steps=order.job.steps or Sampling.steps)
        done, total = 0, sum(map(len, wanted.values()))
        for script, chars in wanted.items():
            if not chars:
                continue
            references = order.references[script]
            forms = region if script is Script.HAN else Region.KR
            style, tokens = yield from self.style(references, chars, forms)
            metrics = Metrics.of(references.spacings)
            yield _progress(pb.Progress.STAGE_DRAWING, done, total)
            draw = partial(engine.draw, self.sampler, style, tokens, seed=order.job.seed, how=how)
            for glyphs in self.in_batches(partial(_each_if_need_be, draw), chars):
                yield from (result(glyph, metrics) for glyph in glyphs)
                done += len(glyphs)
                yield _progress(pb.Progress.STAGE_DRAWING, done, total)

    def _region(self, order: Order) -> Region:
        han = order.references.get(Script.HAN)
        if han is None:
            return Region.KR
        key = han.digest(sorted(han.outlines))
        return self.regions.get(key) or self.regions.put(key, detect_region(han.outlines))

    def style(
        self, references: References, wanted: list[str], region: Region
    ) -> Generator[pb.FillEvent, None, tuple[Style, engine.Tokens]]:
        """Reports progress, and returns the prepared references."""
        known = sorted(char for char in references.outlines if content.glyph_id(char, region))
        chars = sorted(working_set(known, wanted, WORKING_SET))
        key = region, references.digest(chars)
        if warm := self.styles.get(key):
            return warm
        frame = Frame.measure({char: references.outlines[char] for char in chars}, region)

        def prepare(some: Sequence[str]) -> list[Reference]:
            return [Reference.prepare(c, references.outlines[c], frame, region) for c in some]

        prepared: list[Reference] = []
        for some in self.in_batches(prepare, chars):
            prepared += some
            yield _progress(pb.Progress.STAGE_STUDYING, len(prepared), len(chars))
        style = Style(prepared, frame, region)
        return self.styles.put(key, (style, engine.encode(self.sampler, style)))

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


def _each_if_need_be(
    draw: Callable[[list[str]], list[engine.Glyph]], chars: list[str]
) -> list[engine.Glyph]:
    """One glyph's arithmetic must not stop thousands of others, on this run and every rerun."""
    try:
        return draw(chars)
    except (ArithmeticError, ValueError, IndexError):
        if len(chars) > 1:
            return [glyph for char in chars for glyph in _each_if_need_be(draw, [char])]
        log.exception("Could not draw U+%04X", ord(chars[0]))
        return [engine.Glyph(chars[0], [], 0, [])]


def _skip(char: str, reason: str) -> pb.FillEvent:
    return pb.FillEvent(skip=pb.Skip(code_point=ord(char), reason=reason))


def _progress(stage: pb.Progress.Stage.ValueType, done: int, total: int) -> pb.FillEvent:
    return pb.FillEvent(progress=pb.Progress(stage=stage, done=done, total=total))


def result(glyph: engine.Glyph, metrics: Metrics) -> pb.FillEvent:
    if not glyph.contours:
        return _skip(glyph.char, "nothing usable came of these references")
    return pb.FillEvent(
        glyph=pb.Glyph(
            code_point=ord(glyph.char),
            drawings=[metrics.around([_contour(points) for points in glyph.contours])],
            confidence=glyph.confidence,
            doubtful=glyph.confidence < engine.DOUBTFUL_BELOW,
            references=map(ord, glyph.references),
        )
    )


def _contour(points: list[Point]) -> pb.Contour:
    on_curve = (pb.POINT_TYPE_CORNER, pb.POINT_TYPE_SMOOTH)
    return pb.Contour(
        coordinates=[value for point in points for value in (point.x, point.y)],
        types=[on_curve[p.smooth] if p.on_curve else pb.POINT_TYPE_HANDLE for p in points],
    )

"""Carry out one fill, script by script."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from glyphfill.contract.charsets import NOT_DRAWN, Region, Script, script_of
from glyphfill.contract.options import Effort
from glyphfill.contract.punctuation import is_punctuation
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.characters import content
from glyphfill_daemon.characters.content import ContentSource
from glyphfill_daemon.characters.regional import to_draw
from glyphfill_daemon.compose.masters import Drawings
from glyphfill_daemon.geometry.edge import same_points
from glyphfill_daemon.models.denoiser import Sampling
from glyphfill_daemon.outlines.glyph import Glyph
from glyphfill_daemon.outlines.metrics import Metrics
from glyphfill_daemon.pipeline import engine
from glyphfill_daemon.pipeline.attempt import VARIANTS, DrawOptions
from glyphfill_daemon.pipeline.groundwork import measure
from glyphfill_daemon.pipeline.model_set import Models
from glyphfill_daemon.pipeline.prepared import PreparedFont
from glyphfill_daemon.pipeline.revision import Change, Earlier, ReferenceEdits, corrected, preferred
from glyphfill_daemon.pixels.grid import Grid
from glyphfill_daemon.service import punctuating
from glyphfill_daemon.service.bugs import Bug, guarded, guarded_one
from glyphfill_daemon.service.helper import WORTH_HELP
from glyphfill_daemon.service.intake import ReceivedJob, References
from glyphfill_daemon.service.pixel_fonts import PixelFontCache
from glyphfill_daemon.service.preparing import PreparedFontCache, Purpose
from glyphfill_daemon.service.results import progress, result, skip
from glyphfill_daemon.service.workers import Helpers, InBatches, WorkerPool
from glyphfill_daemon.thai import letters

_NO_BETTER = "would be no better"
_HOME = {Script.HANGUL: Region.KR, Script.KANA: Region.JP}

Events = Iterator[pb.FillEvent | int]  # a number says how many more characters are done
Draw = Callable[[list[str]], list[Glyph]]


@dataclass
class Filling:
    """One job, with the models and regions that were chosen for it."""

    received: ReceivedJob
    models: Models
    region: Region
    drawn_for: Region  # whose forms the references have
    size_px: int
    prepared_fonts: PreparedFontCache
    pixel_fonts: PixelFontCache
    workers: WorkerPool

    def events(self, helpers: Helpers) -> Iterator[pb.FillEvent]:
        job, wanted = self.received.job, defaultdict(list)
        for char in self.received.wanted:
            if reason := self.hindrance(char):
                yield skip(char, reason)
            elif job.dry_run:
                yield pb.FillEvent(glyph=pb.Glyph(code_point=ord(char)))
            else:
                wanted[script_of(char)].append(char)
        if job.editing and not job.code_points and not job.dry_run:
            wanted.update({s: [] for s, each in self.received.references.items() if each.usable})

        done, total = 0, sum(map(len, wanted.values()))
        helpers.start_for(total - len(job.earlier))
        for script in filter(wanted.__contains__, (*Script, None)):
            for event in self._of_script(script, wanted[script], helpers):
                if isinstance(event, int):
                    done += event
                    event = progress(pb.Progress.STAGE_DRAWING, done, total)
                yield event

    def _of_script(self, script: Script | None, chars: list[str], helpers: Helpers) -> Events:
        if script is None:
            return self._punctuation(chars)
        return self._thai(chars) if script is Script.THAI else self._cjk(script, chars, helpers)

    def style_script(self, script: Script) -> Script:
        """The script whose references give the style."""
        return script if script in self.received.references else Script.HAN

    def forms(self, script: Script) -> ContentSource:
        named = self.received.content_font
        return _HOME.get(script) or (named.after(self.region) if named else self.region)

    def hindrance(self, char: str) -> str | None:
        script = script_of(char)
        if is_punctuation(char):
            return punctuating.hindrance(self.received, char)
        if script is None:
            return NOT_DRAWN
        if script is not Script.THAI and not content.glyph_id(char, self.forms(script)):
            return "absent from the content font (--content-font adds another)"
        style_script = self.style_script(script)
        if not (references := self.received.references.get(style_script)):
            names = " or ".join(dict.fromkeys([script.title(), style_script.title()]))
            return f"the font has no {names} glyph to take a style from"
        if not references.usable:
            return f"no {style_script.title()} glyph is drawn compatibly in every master"
        drawn = references.drawn(char)
        if not all(same_points(drawn[0], other) for other in drawn[1:]):
            return "its drawings in other masters are not compatible with each other"
        if script is Script.THAI and 0 < len(drawn) < len(references.masters):
            return "a Thai letter that is drawn in some masters must be drawn in the rest"
        return None

    def prepare(
        self, script: Script, helpers: Helpers
    ) -> Generator[pb.FillEvent, None, PreparedFont]:
        references = self.received.references[self.style_script(script)]
        purpose = self._purpose(script)
        return (yield from self.prepared_fonts.prepare(references, purpose, helpers))

    def _purpose(self, script: Script) -> Purpose:
        job, style_script = self.received.job, self.style_script(script)
        changed = {chr(change.code_point) for change in (*job.corrections, *job.news)}
        changed.update(chr(each.source) for each in job.preferred)
        converts = style_script is Script.HAN and self.drawn_for != self.region
        drawn_for = self.drawn_for if converts else None
        forms = self.forms(style_script)
        return Purpose(self.models, forms, drawn_for, changed, job.editing)

    def metrics(self, script: Script, prepared: PreparedFont) -> list[Metrics]:
        style_script = self.style_script(script)
        metrics = [Metrics.of(each) for each in self.received.references[style_script].spacings]
        if script is Script.HANGUL and style_script is not script:
            return list(map(Metrics.for_hangul, metrics, prepared.frames))
        return metrics

    def _cjk(self, script: Script, chars: list[str], helpers: Helpers) -> Events:
        job, style_script = self.received.job, self.style_script(script)
        references, earlier = self.received.references[style_script], _earlier(job)
        if references.grid:
            yield from self._on_grid(script, references.grid, chars, helpers)
            return
        prepared = yield from self.prepare(script, helpers)
        if lacking := to_draw(prepared.style.planner.parts, prepared.style.planner.barred, chars):
            yield pb.FillEvent(regional=pb.Regional(components=map(ord, lacking)))

        chosen = corrected(prepared, _changes(job.corrections)) + preferred(prepared, _wishes(job))
        options = replace(self._options(), corrected=chosen)
        begun = [char for char in chars if 0 < len(references.drawn(char)) < len(prepared.masters)]
        drawn = [each.only(begun) for each in references.masters]
        draw = partial(_draw, prepared, drawn, options, job.variants)
        edits = ReferenceEdits(prepared, options, _changes(job.news))
        concerned = edits.concerning([earlier[char] for char in chars if char in earlier])
        revise, metrics = partial(edits.revise, draw, earlier), self.metrics(script, prepared)
        yield from self._drawn(script, chars, draw, concerned, revise, metrics, helpers)

    def _on_grid(
        self, script: Script, grid: Grid, chars: list[str], in_batches: InBatches
    ) -> Events:
        job, earlier = self.received.job, _earlier(self.received.job)
        references = self._not_avoided(self.style_script(script))
        purpose = self._purpose(script)
        font = yield from self.pixel_fonts.prepare(references, grid, purpose, in_batches)
        if lacking := to_draw(font.face.planner.boxes, font.face.barred, chars):
            yield pb.FillEvent(regional=pb.Regional(components=map(ord, lacking)))
        chosen, news = font.preferred(_changes(job.corrections), _wishes(job)), _changes(job.news)
        options = replace(self._options(), corrected=chosen)
        draw = partial(font.draw, options, job.variants)
        concerned = font.concerning(news, [earlier[char] for char in chars if char in earlier])
        revise = partial(font.revise, options, news, earlier)
        metrics = list(map(Metrics.of, references.spacings))
        yield from self._drawn(script, chars, draw, concerned, revise, metrics, in_batches)

    def _drawn(
        self,
        script: Script,
        chars: list[str],
        draw: Draw,
        concerned: list[str],
        revise: Draw,
        metrics: list[Metrics],
        in_batches: InBatches,
    ) -> Events:
        """Revise the earlier glyphs that the news concerns, and then draw the new ones."""
        earlier, own_script = _earlier(self.received.job), self.style_script(script) is script
        unconcerned = sorted(earlier.keys() & set(chars) - set(concerned))
        yield from (skip(char, _NO_BETTER) for char in unconcerned)
        yield len(unconcerned)
        new = [char for char in chars if char not in earlier]
        alone = len(new) >= WORTH_HELP
        # In twos, because the designer is waiting to see a correction spread.
        for glyphs in chain(
            self.workers.in_batches(partial(guarded, revise), concerned, 2),
            # The first comes alone, so that a long fill soon shows how it is going.
            in_batches(partial(guarded, draw), new[:alone]),
            in_batches(partial(guarded, draw), new[alone:]),
        ):
            for glyph in glyphs:
                if isinstance(glyph, Glyph) and glyph.char in earlier and not glyph.masters:
                    yield skip(glyph.char, _NO_BETTER)
                else:
                    yield _event(glyph, own_script, metrics, self._first_seed())
            yield len({glyph.char for glyph in glyphs})

    def _options(self) -> DrawOptions:
        job = self.received.job
        return DrawOptions(
            seed=job.seed,
            sampling=Sampling(steps=job.steps),
            outlines=self.received.outlines,
            avoided=frozenset(map(chr, job.avoided)),
            size_px=self.size_px,
            engine=self.received.engine,
            effort=Effort(self.received.options["effort"] or self._usual_effort()),
        )

    def _not_avoided(self, script: Script) -> References:
        references = self.received.references[script]
        rest = references.without({*map(chr, self.received.job.avoided)})
        return rest if rest.usable else references

    def _first_seed(self) -> int:
        job = self.received.job
        return job.seed - job.seed % VARIANTS if job.variants else job.seed

    def _usual_effort(self) -> Effort:
        return Effort.NORMAL if self.models.sampler.device.type == "cpu" else Effort.THOROUGH

    def _punctuation(self, chars: list[str]) -> Events:
        settled = _earlier(self.received.job).keys() & chars  # no one correction bears on a mark
        yield from (skip(char, _NO_BETTER) for char in sorted(settled))
        if wanted := [char for char in chars if char not in settled]:
            marks, metrics = punctuating.measured(self.received, self.region)
            for char in wanted:
                glyph = guarded_one(char, partial(marks.draw, char))
                yield _event(glyph, True, metrics, self._first_seed())
        yield len(chars)

    def _thai(self, chars: list[str]) -> Events:
        job, style_script = self.received.job, self.style_script(Script.THAI)
        # Every letter rests on every reference, so any change to one bears on them all.
        if not any(script_of(chr(change.code_point)) is Script.THAI for change in job.news):
            settled = _earlier(job).keys() & chars
            yield from (skip(char, _NO_BETTER) for char in sorted(settled))
            yield len(settled)
            chars = [char for char in chars if char not in settled]
        if not chars:
            return
        references = self._not_avoided(style_script)
        drawn = [master.only(list(references.usable)) for master in references.masters]
        if own := style_script is Script.THAI:
            masters = letters.from_references(drawn)
        else:
            masters = letters.from_han(measure(drawn, self.region))
        metrics = [Metrics.of(spacings) for spacings in references.spacings]
        for char in chars:
            draw = partial(letters.draw, masters, sorted(references.usable) if own else (), char)
            yield _event(guarded_one(char, draw), own, metrics, self._first_seed())
            yield 1


def _earlier(job: pb.Job) -> dict[str, Earlier]:
    glyphs = (Earlier(chr(e.code_point), [*map(chr, e.sources)], e.doubtful) for e in job.earlier)
    return {glyph.char: glyph for glyph in glyphs}


def _wishes(job: pb.Job) -> list[tuple[str, str]]:
    return [(chr(each.component), chr(each.source)) for each in job.preferred]


def _changes(changes: Iterable[pb.Change]) -> list[Change]:
    return [Change(chr(each.code_point), each.master, list(each.coordinates)) for each in changes]


def _draw(
    prepared: PreparedFont,
    drawn: list[Drawings],
    options: DrawOptions,
    variants: bool,
    chars: list[str],
) -> list[Glyph]:
    begun = [char for char in chars if any(char in each.outlines for each in drawn)]
    completed = [engine.complete(prepared, char, drawn) for char in begun]
    draw = engine.variants if variants else engine.draw
    return completed + draw(prepared, [char for char in chars if char not in begun], options)


def _event(glyph: Glyph | Bug, own_script: bool, metrics: list[Metrics], seed: int) -> pb.FillEvent:
    if isinstance(glyph, Bug):
        return skip(glyph.char, glyph.reason)
    made = glyph if own_script else glyph.across_scripts()
    event = guarded_one(glyph.char, partial(result, made, metrics, seed))
    return skip(event.char, event.reason) if isinstance(event, Bug) else event

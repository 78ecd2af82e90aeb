"""Score glyphs that an earlier release drew, by the standard of the font's references."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

from fontTools.misc.transform import Offset

from glyphfill.contract.charsets import Script, has_critic, script_of
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.geometry.raster import Outline
from glyphfill_daemon.outlines.glyph import Glyph
from glyphfill_daemon.pipeline import engine
from glyphfill_daemon.pipeline.prepared import PreparedFont
from glyphfill_daemon.service.bugs import Bug, guarded
from glyphfill_daemon.service.filling import Events, Filling
from glyphfill_daemon.service.results import progress, score_of, skip
from glyphfill_daemon.service.workers import Helpers


def scores(filling: Filling) -> Iterator[pb.FillEvent]:
    by_script: dict[Script | None, list[str]] = defaultdict(list)
    for char, outlines in filling.received.to_score.items():
        if reason := _hindrance(filling, char, outlines):
            yield skip(char, reason)
        else:
            by_script[script_of(char)].append(char)
    done, total = 0, sum(map(len, by_script.values()))
    with filling.workers.with_helpers(total) as helpers:
        for script in filter(by_script.__contains__, Script):
            for event in _of_script(filling, script, by_script[script], helpers):
                if isinstance(event, int):
                    done += event
                    event = progress(pb.Progress.STAGE_SCORING, done, total)
                yield event


def _hindrance(filling: Filling, char: str, outlines: Mapping[int, Outline]) -> str | None:
    if not has_critic(char):
        return "not Han, Hangul or kana"
    return filling.hindrance(char) if outlines else "it has no ink"


def _of_script(filling: Filling, script: Script, chars: list[str], helpers: Helpers) -> Events:
    prepared = yield from filling.prepare(script, helpers)
    metrics, given = filling.metrics(script, prepared), filling.received.to_score
    outlines = {
        char: {n: each.moved(Offset(-metrics[n].shift, 0)) for n, each in given[char].items()}
        for char in chars
    }
    own_script = filling.style_script(script) is script
    for glyphs in helpers(partial(guarded, partial(_score, prepared, outlines)), chars):
        for glyph in glyphs:
            if isinstance(glyph, Bug):
                yield skip(glyph.char, glyph.reason)
            else:
                scored = glyph if own_script else glyph.across_scripts()
                yield pb.FillEvent(glyph=score_of(scored, metrics))
        yield len(glyphs)


def _score(
    prepared: PreparedFont, outlines: Mapping[str, Mapping[int, Outline]], chars: list[str]
) -> list[Glyph]:
    return [engine.score(prepared, char, outlines[char], earlier_release=True) for char in chars]

"""Draw glyphs in every master: attempt each until it passes the check, and outline the best."""

from collections.abc import Sequence

from scipy.special import expit

from glyphfill_daemon.check.judge import Verdict
from glyphfill_daemon.compose.junctions import flush
from glyphfill_daemon.compose.masters import Drawings
from glyphfill_daemon.geometry.raster import CANVAS_PX, Array, transform
from glyphfill_daemon.outlines.glyph import DOUBTFUL_BELOW, Drawn, Glyph
from glyphfill_daemon.outlines.own import on_grid
from glyphfill_daemon.outlines.trace import trace
from glyphfill_daemon.pipeline.attempt import Attempt, DrawOptions, attempt
from glyphfill_daemon.pipeline.enlarging import to_finest
from glyphfill_daemon.pipeline.prepared import PreparedFont

UNCOVERED = 0.7  # a plan this doubtful has little of the designer in it, whatever the check says
ATTEMPTS = 4
# In log odds, as a verdict's excess is.
SAFE = -2.0
DOUBT = 8.0  # what a wholly doubtful plan costs: the content font's strokes pass any check


def draw(prepared: PreparedFont, chars: Sequence[str], options: DrawOptions) -> list[Glyph]:
    tried: dict[str, list[Attempt]] = {char: [] for char in chars}
    left = list(chars)
    while left and len(tried[left[0]]) < ATTEMPTS:
        made = attempt(prepared, left, options, [tried[char] for char in left])
        for char, each in zip(left, made, strict=True):
            tried[char].append(each)
        left = [char for char in left if tried[char][-1].verdict.excess > SAFE]
    best = {char: min(tried[char], key=_cost) for char in chars}
    roughs = {char: made.rough for char, made in best.items() if made.rough}
    inks = [rough.ink for rough in roughs.values()]
    if options.size_px > CANVAS_PX:
        inks = to_finest(prepared, list(roughs.values()), options.sampling)
    to_trace = dict(zip(roughs, inks, strict=True))
    return [_outlined(prepared, char, best[char], to_trace.get(char)) for char in chars]


def _cost(made: Attempt) -> tuple[bool, float]:
    return made.verdict.doubtful, max(made.verdict.excess, SAFE) + DOUBT * made.doubt


def _outlined(prepared: PreparedFont, char: str, made: Attempt, to_trace: Array | None) -> Glyph:
    masters, verdicts = {}, [made.verdict]
    for number, (master, anchoring) in enumerate(
        zip(prepared.masters, prepared.anchoring, strict=True)
    ):
        draft = master.follow(made.draft, [step.target for step in made.plan])
        to_font, contours = master.frame.to_canvas.inverse(), []
        drawn = [piece.elastic.outline for piece in draft.pieces if piece.elastic]
        for each in zip(flush(draft.pieces, max(draft.stems_px)), drawn, strict=True):
            contours += on_grid(*each, to_font)
        if to_trace is not None:
            contours += trace(to_trace, to_font, master.frame.slant)
        masters[number] = Drawn(contours, anchoring.place(draft))
        if number != prepared.lead:
            verdicts += prepared.check(char, [draft.render()[0]], number)
    by_size = sorted(made.plan, key=lambda step: -step.target.length)
    sources = list(dict.fromkeys(step.source.char for step in by_size if step.source))
    confidence, fault = _judged(verdicts)
    confidence = min(confidence, 1 - (1 - DOUBTFUL_BELOW) * made.doubt / UNCOVERED)
    return Glyph(char, masters, confidence, sorted({*made.shown, *sources}), fault, sources)


def _judged(verdicts: list[Verdict]) -> tuple[float, str]:
    worst = max(verdicts, key=lambda verdict: verdict.excess)
    return float(expit(-worst.excess)), worst.fault.name.lower() if worst.doubtful else ""


def complete(prepared: PreparedFont, char: str, drawn: Sequence[Drawings]) -> Glyph:
    """Draw the masters that lack a glyph, each from the one nearest in weight that has it."""
    have = {n: prepared.masters[n].frame for n, each in enumerate(drawn) if char in each.outlines}
    masters, verdicts, likeness, used = {}, [], 1.0, {char}
    for number, master in enumerate(prepared.masters):
        if number in have:
            continue
        _, base = min((abs(frame.weight - master.frame.weight), n) for n, frame in have.items())
        outline, alike, twins = prepared.twins(base).carry(drawn[base].outlines[char], master)
        to_font = master.frame.to_canvas.inverse()
        across = to_font.transform(have[base].to_canvas)
        anchors = {name: transform(at, across) for name, at in drawn[base].anchors[char].items()}
        masters[number] = Drawn(on_grid(outline, outline, to_font), anchors)
        verdicts += prepared.check(char, [outline.render()], number)
        likeness, used = min(likeness, alike), used | twins
    confidence, fault = _judged(verdicts)
    return Glyph(char, masters, min(confidence, likeness), sorted(used), fault, [char])

"""Draw glyphs in every master: search for each in the leading one, and outline the best."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from glyphfill_daemon.check.critic import WORTH_SHOWING, Review
from glyphfill_daemon.check.judge import Verdict
from glyphfill_daemon.check.reviewing import with_spelling
from glyphfill_daemon.compose.draft import Draft
from glyphfill_daemon.compose.masters import Drawings
from glyphfill_daemon.geometry.arrays import Image
from glyphfill_daemon.geometry.raster import CANVAS_PX, Outline, transform
from glyphfill_daemon.outlines.glyph import DOUBTFUL_BELOW, Drawn, FaultAt, Glyph, Origin
from glyphfill_daemon.outlines.own import on_grid
from glyphfill_daemon.outlines.trace import trace
from glyphfill_daemon.pipeline.attempt import Attempt, DrawOptions
from glyphfill_daemon.pipeline.enlarging import to_finest
from glyphfill_daemon.pipeline.prepared import PreparedFont
from glyphfill_daemon.pipeline.search import search, search_variants
from glyphfill_daemon.references.reference import Reference

Judged = Mapping[int, tuple[Review, Verdict]]  # by master


def draw(prepared: PreparedFont, chars: Sequence[str], options: DrawOptions) -> list[Glyph]:
    return _finished(prepared, search(prepared, chars, options), options)


def variants(prepared: PreparedFont, chars: Sequence[str], options: DrawOptions) -> list[Glyph]:
    """What `draw` gives for each seed of the options' six, from one search."""
    return [
        replace(glyph, rank=rank)
        for found in search_variants(prepared, chars, options)
        for rank, glyph in enumerate(_finished(prepared, found, options))
    ]


def _finished(prepared: PreparedFont, found: list[Attempt], options: DrawOptions) -> list[Glyph]:
    roughs = {n: made.rough for n, made in enumerate(found) if made.rough}
    inks = [rough.ink for rough in roughs.values()]
    if options.size_px > CANVAS_PX:
        inks = to_finest(prepared, list(roughs.values()), options.sampling)
    to_trace = dict(zip(roughs, inks, strict=True))
    drafts = [[master.follow(made.draft) for made in found] for master in prepared.masters]
    judged = [{prepared.lead: made.judged} for made in found]
    for number, followed in enumerate(drafts):
        if followed and number != prepared.lead:
            for each, own in zip(judged, _judged(prepared, followed, number), strict=True):
                each[number] = own
    glyphs = (
        _outlined(prepared, made, [each[n] for each in drafts], to_trace.get(n))
        for n, made in enumerate(found)
    )
    return [_with_faults(prepared, *each) for each in zip(glyphs, judged, strict=True)]


def _judged(
    prepared: PreparedFont, drafts: Sequence[Draft], master: int
) -> Iterator[tuple[Review, Verdict]]:
    chars, images = [each.char for each in drafts], [each.render()[0] for each in drafts]
    verdicts = prepared.check(chars, images, master)
    reviews = prepared.critics[master].of_drafts(drafts)
    return zip(map(with_spelling, reviews, verdicts, drafts), verdicts, strict=True)


def _outlined(
    prepared: PreparedFont, made: Attempt, drafts: Sequence[Draft], to_trace: Image | None
) -> Glyph:
    """Given its draft in each master."""
    masters = {}
    for number, (master, draft) in enumerate(zip(prepared.masters, drafts, strict=True)):
        to_font, contours = master.frame.to_canvas.inverse(), []
        for piece in (piece for piece in draft.pieces if not piece.traced):
            contours += on_grid(piece.outline, piece.lifted.elastic.outline, to_font)
        if to_trace is not None:
            contours += trace(to_trace, to_font, master.frame.slant)
        masters[number] = Drawn(contours, prepared.anchoring[number].place(draft))
    by_size = sorted(made.draft.plan, key=lambda step: -step.target.length)
    sources = list(dict.fromkeys(step.source.char for step in by_size if step.source))
    references, origins = sorted({*made.shown, *sources}), _origins(made.draft)
    return Glyph(made.draft.char, masters, references=references, sources=sources, origins=origins)


def _origins(draft: Draft) -> list[Origin]:
    """Every master has the pieces' contours in the same order."""
    found, start = [], 0
    for piece in (piece for piece in draft.pieces if not piece.traced):
        contours = range(start, start := start + len(piece.outline.ends))
        if source := piece.step.source:
            found.append(Origin(source.char, source.name, contours))
    return found


def _with_faults(prepared: PreparedFont, glyph: Glyph, judged: Judged, most: float = 1) -> Glyph:
    """A glyph is as good as its worst master."""
    review, verdict = max(judged.values(), key=lambda each: each[0].risk)
    confidence, faults = min(review.confidence, most), []
    doubtful = confidence < DOUBTFUL_BELOW
    for number, (own, _) in sorted(judged.items(), key=lambda item: -item[1][0].risk):
        to_font = prepared.frames[number].to_canvas.inverse()
        for rank, spot in enumerate(own.spots()):
            if spot.risk > WORTH_SHOWING or (doubtful and own is review and not rank):
                x, y = transform(spot.at.astype(float), to_font).round().astype(int).tolist()
                faults.append(FaultAt(spot.trouble, x, y, number))
    fault = verdict.fault.name.lower() if verdict.doubtful else faults[0].kind if faults else ""
    return replace(glyph, confidence=confidence, fault=fault if doubtful else "", faults=faults)


def judge(
    prepared: PreparedFont, char: str, outline: Outline, master: int, earlier_release: bool = False
) -> tuple[Review, Verdict]:
    """Of a drawing in font units whose pieces are not known."""
    critic = prepared.critics[master]
    drawing = Reference.prepare(char, outline, prepared.frames[master], prepared.style.region)
    (verdict,) = prepared.check(char, [drawing.contours.outline.render()], master)
    review = critic.of_drawing(drawing, earlier_release)
    return with_spelling(review, verdict, critic.as_draft(drawing)), verdict


def score(
    prepared: PreparedFont, char: str, outlines: Mapping[int, Outline], earlier_release: bool
) -> Glyph:
    """The confidence and faults of a finished glyph, given in font units by master."""
    judged = {n: judge(prepared, char, each, n, earlier_release) for n, each in outlines.items()}
    return _with_faults(prepared, Glyph(char), judged)


def complete(prepared: PreparedFont, char: str, drawn: Sequence[Drawings]) -> Glyph:
    """Draw the masters that lack a glyph, each from the one nearest in weight that has it."""
    have = {n: prepared.masters[n].frame for n, each in enumerate(drawn) if char in each.outlines}
    masters, judged, likeness, used = {}, {}, 1.0, {char}
    for number, master in enumerate(prepared.masters):
        if number in have:
            continue
        _, base = min((abs(frame.weight - master.frame.weight), n) for n, frame in have.items())
        outline, alike, twins = prepared.twins(base).carry(drawn[base].outlines[char], master)
        to_font = master.frame.to_canvas.inverse()
        across = to_font.transform(have[base].to_canvas)
        anchors = {name: transform(at, across) for name, at in drawn[base].anchors[char].items()}
        masters[number] = Drawn(on_grid(outline, outline, to_font), anchors)
        judged[number] = judge(prepared, char, outline.moved(to_font), number)
        likeness, used = min(likeness, alike), used | twins
    glyph = Glyph(char, masters, references=sorted(used), sources=[char])
    return _with_faults(prepared, glyph, judged, likeness)

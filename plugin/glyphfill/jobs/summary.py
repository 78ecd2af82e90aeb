"""Progress and reports, in words."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial

from glyphfill.contract.charsets import NOT_DRAWN, script_of
from glyphfill.contract.punctuation import CJK
from glyphfill.jobs.report import (
    ANOTHER,
    CROSSED_OUT,
    DOUBTFUL,
    Evaluation,
    Filled,
    Imported,
    Learning,
    Progress,
    Report,
    Review,
    Round,
    SetCount,
    Skipped,
    Steering,
    Suggestions,
    Template,
)

_STAGES = {
    "studying": "Studying references",
    "drawing": "Drawing glyphs",
    "learning": "Learning, in seconds",
    "scoring": "Scoring glyphs from an earlier release",
    "reading": "Reading pictures",
    "tracing": "Tracing glyphs",
}
_REGIONS = {"sc": "China", "tc": "Taiwan", "hk": "Hong Kong", "jp": "Japan", "kr": "Korea"}
FAULTS: dict[str | None, str] = {
    "missing": "a missing stroke",
    "extra": "an extra stroke",
    "broken": "a broken stroke",
    "joined": "strokes wrongly joined",
    "clogged": "a clogged counter",
    "misdrawn": "a stroke of the wrong shape",
    "join": "a bad join",
    "collision": "strokes that collide",
    "debris": "a stray bit of ink",
    "shape": "a badly shaped part",
    "weight": "uneven weight",
    "spelling": "a stroke that may be wrong",
    "unscored": "from an earlier release, and not scored",
    "script": "no drawn glyph of their script to go by",
    "pixels": "your glyphs are made of pixels, and these do not keep to the grid",
    "hollow": "your glyphs are hollow or textured, and glyphfill follows only solid strokes",
}
_LEARNED = "Drawn with the model that has learned this font."
_LEARNED_DAMAGED = "The learned style is damaged, so the base model drew. Run `learn` again."
_NAMED = 20


def progress_bar() -> AbstractContextManager[Callable[[Progress], None]]:
    """On standard error. A log gets a line for every tenth instead."""
    return _bar() if sys.stderr.isatty() else nullcontext(partial(_log_tenths, set()))


def _log_tenths(logged: set[tuple[str, int]], now: Progress) -> None:
    if (tenth := (now.stage, 10 * now.done // max(now.total, 1))) not in logged:
        logged.add(tenth)
        print(f"{_STAGES[now.stage]}: {now.done} of {now.total}", file=sys.stderr)


@contextmanager
def _bar() -> Iterator[Callable[[Progress], None]]:
    from rich import progress as bars  # it takes a tenth of a short command to load
    from rich.console import Console

    columns = (bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeRemainingColumn())
    console = Console(stderr=True)
    with bars.Progress("{task.description}", *columns, console=console, transient=True) as bar:
        task, stage = bar.add_task("Reading the font", total=None), None

        def show(now: Progress) -> None:
            nonlocal stage
            if now.stage != stage:
                stage = now.stage
                bar.reset(task, description=_STAGES[stage], total=now.total)
            bar.update(task, completed=now.done)

        yield show


def of_fill(report: Report, font: str, seconds: float, command_line: bool = True) -> str:
    glyphs = _count(len(report.filled)) + (f" in {font}" if font else "")
    lines = [f"Would fill {glyphs}." if report.dry_run else f"Filled {glyphs} in {seconds:.0f} s."]
    if report.region:
        hint = " --region chooses another." if command_line else ""
        lines.append(f"Region: {report.region} ({_REGIONS[report.region]}).{hint}")
    if report.learned_damaged:
        lines.append(_LEARNED_DAMAGED)
    if report.learned:
        lines.append(_LEARNED)
    lines += _warnings(report) + _doubtful(report.filled) + _skipped(report.skipped)
    if lacking := list(report.components_to_draw):
        lines.append(
            f"Components drawn only in another region's form: {_some(lacking, 60)}\n"
            "They were built from strokes. Draw a character with each, and fill again."
        )
    if left := list(report.left_to_draw):
        lines.append(f"Yours to draw: {len(left):,} punctuation, kana and symbols: {_some(left)}")
    unasked = [*left, *(skip.char for skip in report.skipped if skip.reason == NOT_DRAWN)]
    if set(CJK).intersection(unasked):
        name = "--charset punctuation" if command_line else "the set punctuation"
        lines.append(f"Punctuation is filled if you name it by itself, or give {name}.")
    if not report.filled and not report.skipped:
        how = " with --chars or --charset" if command_line else ", or a set"
        lines.append(f"Nothing was asked for. Name characters{how}.")
    return "\n".join(lines)


def of_review(verb: str, review: Review) -> str:
    return "\n".join([f"{verb} {_count(len(review.changed))}.", *_skipped(review.skipped)])


def of_upholding(chars: list[str]) -> str:
    return (
        f"A save had undone your verdict on {_count(len(chars))}, so it was given again. "
        f"Reload the font in your editor: {_some(chars)}"
    )


def of_coming(chars: list[str]) -> str:
    return f"Redrawing {_count(len(chars))}: {_some(chars, 10 * _NAMED)}"


def of_steering(done: Steering) -> str:
    chars, verb = (
        [glyph.char for glyph in done.redrawn],
        "Would redraw" if done.dry_run else "Redrew",
    )
    first = f"{verb} {_count(len(chars))}: {_some(chars, 10 * _NAMED)}"
    nothing = "No generated glyph would change." if done.dry_run else "Noted for later fills."
    doubts = [] if done.dry_run else _doubtful(done.redrawn)
    return "\n".join([first if chars else nothing, *doubts, *_skipped(done.skipped)])


def of_round(outcome: Round, dry_run: bool = False) -> str:
    said = {
        "Filling again {}, dropped by a stale editor. Reload the font there": outcome.dropped,
        "Leaving out {} that you deleted": outcome.deleted,
        "Redrew {} after your changes": [glyph.char for glyph in outcome.redrawn],
        "Would fill {}" if dry_run else "Filled {}": [glyph.char for glyph in outcome.filled],
    }
    lines = [
        f"{what.format(_count(len(each)))}: {_some(each)}" for what, each in said.items() if each
    ]
    if outcome.learned_damaged:
        lines.append(_LEARNED_DAMAGED)
    if outcome.learned and (outcome.filled or outcome.redrawn):
        lines.append(_LEARNED)
    lines += _warnings(outcome)
    lines += _doubtful(outcome.redrawn + outcome.filled) + _skipped(outcome.skipped)
    return "\n".join(lines)


def of_suggestions(found: Suggestions) -> str:
    lines = [f"Your glyphs cover {found.before:.1%} of the wanted components."]
    covered = found.before
    for each in found.suggested:
        covered += each.gain
        lines.append(f"{each.char}  U+{ord(each.char):04X}  +{each.gain:.2%}  {covered:6.1%}")
    if text := found.text:
        lines.append(
            f"You have drawn {text.before:.0%} of the Han in running Chinese text. "
            f"With these, you will have drawn {text.after:.0%}."
        )
    chars = "".join(each.char for each in found.suggested)
    return "\n".join([*lines, f"Draw next: {chars}" if chars else "Nothing would add to that."])


def of_sets(sets: list[SetCount]) -> str:
    lines = [f"{'Set':14}{'Size':>7}{'Drawn':>8}{'Filled':>8}{'Lacking':>9}"]
    for each in sets:
        counts = f"{each.size:7,}{each.drawn:8,}{each.generated:8,}{len(each.lacking):9,}"
        lines.append(f"{each.name:14}{counts}  {_some(list(each.lacking), 10)}".rstrip())
    return "\n".join(lines)


def of_learning(found: Learning) -> str:
    shapes = [
        _gain("the error", found),
        "Later fills of this font will use it." if found.kept else "Not better, so not kept.",
    ]
    colour = (
        [_gain("the error in colour", found.colour), "`fill --colour` will use the better."]
        if found.colour
        else []
    )
    lines = colour + (shapes if found.held_aside else [])
    if found.critic and found.critic.kept:
        lines.append("The critic took some of your habits for faults. It will now allow for them.")
    return "\n".join(lines)


def _gain(what: str, found: Learning) -> str:
    change = found.error_after / max(found.error_before, 1e-9) - 1
    return (
        f"After {found.steps:,} steps, {what} on {_count(found.held_aside)} held aside went "
        f"from {found.error_before:.3f} to {found.error_after:.3f} ({change:+.1%})."
    )


def of_evaluation(found: Evaluation) -> str:
    mean, chars = found.mean, list(found.glyphs)
    return (
        f"Hid {_count(len(chars))}, and filled them from {found.references:,} of the rest.\n"
        f"Ink that overlaps yours: {mean.overlap:.0%}. Points: {mean.points:.2f} times yours. "
        f"Doubtful: {mean.doubtful:.0%}.\n"
        f"At 64 px: RMSE {mean.rmse:.3f}, SSIM {mean.ssim:.3f}.\n"
        f"Furthest from yours: {''.join(chars[:10])}. Nearest: {''.join(chars[:-11:-1])}."
    )


def of_template(made: Template, font: str) -> str:
    sheets = f"{made.sheets:,} sheet{'' if made.sheets == 1 else 's'} of {made.paper.title()}"
    lines = [f"Wrote {made.output}: {len(made.cells):,} boxes on {sheets}."]
    if made.drawn:
        lines.append(f"Already drawn, so `import` will not replace: {_some(list(made.drawn))}")
    lines.append(f"Print, write and take pictures. Then run: glyphfill import {font} PICTURES")
    return "\n".join(lines)


def of_import(done: Imported, font: str) -> str:
    """Every cell and picture is named, since each may need writing or taking again."""
    lines = [f"Imported {_count(len(done.imported))} into {font}."]
    if doubts := [each for each in done.imported if each.check]:
        lines += [f"Check {len(doubts):,} of them:", *(f"  {g.char}: {g.check}" for g in doubts)]
    missed: dict[str, dict[str, str]] = defaultdict(lambda: defaultdict(str))
    for each in done.skipped:
        like = f" (looks like {each.looks_like}) " if each.looks_like else ""
        missed[each.reason][each.picture] += each.char + like
    for reason, pictures in missed.items():
        count = sum(each.reason == reason for each in done.skipped)
        if reason == "already drawn":
            chars = "".join(pictures.values())
            lines.append(f"Skipped {count:,}, {reason}: {_some(list(chars))}")
        else:
            lines.append(f"Skipped {count:,}, {reason}:")
            lines += [f"  {picture}: {chars.strip()}" for picture, chars in pictures.items()]
    if ANOTHER in missed or CROSSED_OUT in missed:
        lines.append(
            "If one of those is right as you wrote it, run this again with --trust and it."
        )
    lines += [f"Could not read {each.picture}: {each.reason}." for each in done.unread]
    return "\n".join(lines)


def fault_named(fault: str | None) -> str:
    return FAULTS.get(fault, "parts that your glyphs lack")


def _count(glyphs: int) -> str:
    return f"{glyphs:,} glyph{'' if glyphs == 1 else 's'}"


def _warnings(report: Report | Round) -> list[str]:
    flawed = defaultdict(list)
    for each in report.left_out:
        flawed[each.reason].append(each.char)
    lines = [report.notice] if report.notice else []
    if latin := report.latin:
        lines.append(
            f"Latin comes from {latin.font}. Check that its licence lets you use it in your font. "
            + (f"It says: {latin.licence}" if latin.licence else "The file names no licence.")
        )
        lines += [latin.advice] if latin.advice else []
    if report.upheld:
        lines.append(of_upholding(report.upheld))
    if flawed:
        lines.append(f"Took nothing from {len(report.left_out):,} of your glyphs. Check them:")
    return lines + [f"  {flaw}: {_some(chars, 5 * _NAMED)}" for flaw, chars in flawed.items()]


def _doubtful(filled: list[Filled]) -> list[str]:
    doubtful = defaultdict(list)
    for glyph in filled:
        if glyph.doubtful:
            doubtful[fault_named(glyph.fault)].append(glyph.char)
    lines = [f"  {fault}: {_some(chars)}" for fault, chars in doubtful.items()]
    count = sum(map(len, doubtful.values()))
    judged = (glyph for glyph in filled if script_of(glyph.char))  # a mark's figure is no chance
    to_mend = round(sum(1 - glyph.confidence for glyph in judged if glyph.confidence is not None))
    expected = [f"Expect to mend about {_count(to_mend)}."] if to_mend else []
    return expected + ([f"Check {count:,} doubtful, marked orange:", *lines] if count else [])


def _skipped(skips: list[Skipped]) -> list[str]:
    skipped = defaultdict(list)
    for skip in skips:
        skipped[skip.reason].append(skip.char)
    return [
        f"Skipped {len(chars):,}, {why}: {_some(chars, _NAMED * (50 if why == DOUBTFUL else 1))}"
        for why, chars in skipped.items()
    ]


def _some(chars: list[str], most: int = _NAMED) -> str:
    return "".join(chars[:most]) + ("…" if len(chars) > most else "")

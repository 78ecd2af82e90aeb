"""A fill's progress and report, for a terminal."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from glyphfill.report import Progress, Report

_STAGES = {"studying": "Studying references", "drawing": "Drawing glyphs"}
_REGIONS = {"sc": "China", "tc": "Taiwan", "hk": "Hong Kong", "jp": "Japan", "kr": "Korea"}
_FAULTS: dict[str | None, str] = {
    "missing": "a missing stroke",
    "extra": "an extra stroke",
    "broken": "a broken stroke",
    "joined": "strokes wrongly joined",
    "clogged": "a clogged counter",
    "misdrawn": "a stroke of the wrong shape",
}
_NAMED = 20


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
    """On standard error. A log gets a line for every tenth instead."""
    columns = (bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeRemainingColumn())
    console, logged = Console(stderr=True), set()
    with bars.Progress(
        "{task.description}",
        *columns,
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task, stage = bar.add_task("Reading the font", total=None), None

        def show(now: Progress) -> None:
            nonlocal stage
            if now.stage != stage:
                stage = now.stage
                bar.reset(task, description=_STAGES[stage], total=now.total)
            bar.update(task, completed=now.done)
            tenth = now.stage, 10 * now.done // max(now.total, 1)
            if not console.is_terminal and tenth not in logged:
                logged.add(tenth)
                print(f"{_STAGES[now.stage]}: {now.done} of {now.total}", file=sys.stderr)

        yield show


def summary(report: Report, font: str, seconds: float) -> str:
    count = len(report.filled)
    glyphs = f"{count:,} glyph{'' if count == 1 else 's'} in {font}"
    lines = [
        f"Would fill {glyphs}." if report.dry_run else f"Filled {glyphs} in {seconds:.0f} s.",
        f"Region: {report.region} ({_REGIONS[report.region]}). --region chooses another.",
    ]
    doubtful = defaultdict(list)
    for glyph in report.filled:
        if glyph.doubtful:
            doubtful[_FAULTS.get(glyph.fault, "parts that your glyphs lack")].append(glyph.char)
    if count := sum(map(len, doubtful.values())):
        lines.append(f"Check {count:,} doubtful, marked orange:")
        lines += [f"  {fault}: {_some(chars)}" for fault, chars in doubtful.items()]
    skipped = defaultdict(list)
    for skip in report.skipped:
        skipped[skip.reason].append(skip.char)
    lines += [f"Skipped {len(chars):,}, {why}: {_some(chars)}" for why, chars in skipped.items()]
    if left := list(report.left_to_draw):
        lines.append(f"Yours to draw: {len(left):,} punctuation, kana and symbols: {_some(left)}")
    if not report.filled and not report.skipped:
        lines.append("Nothing was asked for. Name characters with --chars or --charset.")
    return "\n".join(lines)


def _some(chars: list[str]) -> str:
    return "".join(chars[:_NAMED]) + ("…" if len(chars) > _NAMED else "")

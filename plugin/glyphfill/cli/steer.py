"""`glyphfill prefer` and `avoid`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Unpack

from typer import Option

from glyphfill.cli.arguments import (
    Chars,
    CharsFile,
    Font,
    Json,
    named_text,
    say,
    say_waiting,
    with_options,
)
from glyphfill.commands.steering import REDRAW_OPTIONS, Avoid, Prefer, Wish, steer
from glyphfill.contract.options import FillOptions
from glyphfill.fonts.opening import Source
from glyphfill.jobs import job, summary
from glyphfill.jobs.request import Request
from glyphfill.jobs.summary import progress_bar

Clear = Annotated[bool, Option("--clear", help="Undo it.")]


@with_options(*REDRAW_OPTIONS, "dry_run")
def prefer(
    font: Font,
    component: Annotated[str | None, Option(help="Such as 門.")] = None,
    source: Annotated[str | None, Option("--from", help="Your glyph that has it.")] = None,
    clear: Clear = False,
    as_json: Json = False,
    **options: Unpack[FillOptions],
) -> None:
    """Use one glyph's drawing of a component wherever it fits. With no options, list the wishes."""
    if component is None and source is None and not clear:
        _list(font, as_json)
    else:
        _steer(font, Prefer.of(component, source, clear), as_json, options)


@with_options(*REDRAW_OPTIONS, "dry_run")
def avoid(
    font: Font,
    chars: Chars = None,
    chars_file: CharsFile = None,
    clear: Clear = False,
    as_json: Json = False,
    **options: Unpack[FillOptions],
) -> None:
    """Borrow nothing from some of your glyphs. With no options, list the wishes."""
    if (text := named_text(chars, chars_file)) is None and not clear:
        _list(font, as_json)
    else:
        _steer(font, Avoid.of(text, clear), as_json, options)


def _steer(font: Path, wish: Wish, as_json: bool, options: FillOptions) -> None:
    request, source = Request.of(**options), Source.in_place(font)
    with source.turn(say_waiting), progress_bar() as progress:
        families = zip(source.families, source.ledgers, strict=True)
        jobs = [job.begin(*each, request, progress) for each in families]
        done = steer(jobs, wish, lambda chars: say(summary.of_coming(chars)))
    print(json.dumps(asdict(done)) if as_json else summary.of_steering(done))


def _list(font: Path, as_json: bool) -> None:
    source = Source.in_place(font)
    family, ledger = source.families[0], source.ledgers[0]
    family.look()
    ledger.follow(family.store.font_data, family.survey(), writing=False)
    notes = ledger.read()
    if as_json:
        preferred = [each._asdict() for each in notes.preferred]
        print(json.dumps({"preferred": preferred, "avoided": list(notes.avoided)}))
    else:
        listed = ", ".join(f"{component} from {char}" for component, char in notes.preferred)
        print(f"Preferred: {listed or 'nothing'}\nAvoided: {notes.avoided or 'nothing'}")

"""`glyphfill review`, `accept` and `remove`."""

import json
import threading
from contextlib import suppress
from dataclasses import asdict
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
from glyphfill.colour.colours import Colours
from glyphfill.commands import review as verdicts
from glyphfill.commands.steering import REDRAW_OPTIONS
from glyphfill.contract.options import FillOptions
from glyphfill.fonts.opening import Source
from glyphfill.jobs import summary
from glyphfill.jobs.report import Review
from glyphfill.jobs.request import Request
from glyphfill.jobs.wanted import characters


@with_options(*REDRAW_OPTIONS)
def review(
    font: Font,
    browser: Annotated[bool, Option(help="Open the page in your browser.")] = True,
    **options: Unpack[FillOptions],
) -> None:
    """Look the generated glyphs over in a browser, and give your verdicts. Ctrl-C ends it."""
    from glyphfill.commands.page.review import RunningReview

    request, ended = Request.of(editing=True, **options), threading.Event()
    running = RunningReview.of(Source.in_place(font), request, ended.set)
    with running, suppress(KeyboardInterrupt):
        print(running.address, flush=True)
        say(f"Reviewing {font} at that address, which is for you alone. Press Ctrl-C to stop.")
        if browser:
            running.open_in_browser()
        while not ended.wait(0.25):  # in short waits, because on Windows Ctrl-C interrupts none
            pass


def accept(
    font: Font, chars: Chars = None, chars_file: CharsFile = None, as_json: Json = False
) -> None:
    """Make generated and edited glyphs your own: those named, or else all but the doubtful."""
    named, source = characters(named_text(chars, chars_file), ()), Source.in_place(font)
    with source.turn(say_waiting):
        families = zip(source.families, source.ledgers, strict=True)
        with summary.progress_bar() as progress:
            colours = Colours.of(source)
            reviews = [verdicts.accept(*each, named, colours, progress) for each in families]
        _print_review("Accepted", reviews, as_json)


def remove(
    font: Font, chars: Chars = None, chars_file: CharsFile = None, as_json: Json = False
) -> None:
    """Take back generated glyphs that you have not touched: those named, or else all."""
    named, source = characters(named_text(chars, chars_file), ()), Source.in_place(font)
    with source.turn(say_waiting):
        families = zip(source.families, source.ledgers, strict=True)
        reviews = [verdicts.remove(*each, named, Colours.of(source)) for each in families]
        _print_review("Removed", reviews, as_json)


def _print_review(verb: str, reviews: list[Review], as_json: bool) -> None:
    whole = Review(
        list(dict.fromkeys(char for each in reviews for char in each.changed)),
        list(dict.fromkeys(skip for each in reviews for skip in each.skipped)),
    )
    print(json.dumps(asdict(whole)) if as_json else summary.of_review(verb, whole))

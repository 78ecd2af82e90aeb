"""`glyphfill accept` and `remove`."""

import json
from dataclasses import asdict

from glyphfill.cli.arguments import Chars, CharsFile, Font, Json, named_text, say_waiting
from glyphfill.colour.colours import Colours
from glyphfill.commands import review
from glyphfill.fonts.opening import Source
from glyphfill.jobs import summary
from glyphfill.jobs.report import Review
from glyphfill.jobs.wanted import characters


def accept(
    font: Font, chars: Chars = None, chars_file: CharsFile = None, as_json: Json = False
) -> None:
    """Make generated and edited glyphs your own: those named, or else all but the doubtful."""
    named, source = characters(named_text(chars, chars_file), ()), Source.in_place(font)
    with source.turn(say_waiting):
        families = zip(source.families, source.ledgers, strict=True)
        with summary.progress_bar() as progress:
            colours = Colours.of(source)
            reviews = [review.accept(*each, named, colours, progress) for each in families]
        _print_review("Accepted", reviews, as_json)


def remove(
    font: Font, chars: Chars = None, chars_file: CharsFile = None, as_json: Json = False
) -> None:
    """Take back generated glyphs that you have not touched: those named, or else all."""
    named, source = characters(named_text(chars, chars_file), ()), Source.in_place(font)
    with source.turn(say_waiting):
        families = zip(source.families, source.ledgers, strict=True)
        reviews = [review.remove(*each, named, Colours.of(source)) for each in families]
        _print_review("Removed", reviews, as_json)


def _print_review(verb: str, reviews: list[Review], as_json: bool) -> None:
    whole = Review(
        list(dict.fromkeys(char for each in reviews for char in each.changed)),
        list(dict.fromkeys(skip for each in reviews for skip in each.skipped)),
    )
    print(json.dumps(asdict(whole)) if as_json else summary.of_review(verb, whole))

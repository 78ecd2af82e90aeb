"""What to draw next."""

from itertools import islice

from glyphfill.contract.charsets import is_square
from glyphfill.contract.errors import InputError
from glyphfill.jobs.report import Suggestion, Suggestions
from glyphfill.state.provenance import State
from glyphfill.state.survey import Survey
from glyphfill_daemon.characters.coverage import Coverage


def suggest(font: Survey, wanted: list[str] | None, count: int) -> Suggestions:
    """With no characters named, those of the font's empty and generated glyphs are wanted."""
    if wanted is None:
        wanted = sorted(char for char in font.slots if font.state(char) is not State.DRAWN)
    if not (wanted := list(filter(is_square, wanted))):
        raise InputError(
            "No Han or Hangul characters are wanted. Name them with --charset or --chars."
        )
    coverage = Coverage(wanted, list(filter(is_square, font.references)))
    before = coverage.share
    best = coverage.best_first([char for char in wanted if font.state(char) is not State.DRAWN])
    chosen = [Suggestion(char, round(gain, 5)) for char, gain in islice(best, count)]
    return Suggestions(round(before, 5), round(coverage.share, 5), chosen)

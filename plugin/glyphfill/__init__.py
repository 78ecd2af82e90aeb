"""Fill a font's missing Han and Hangul glyphs in the designer's style."""

from collections.abc import Callable, Iterable
from typing import Any

from glyphfill.errors import DaemonError, FontError, GlyphfillError, InputError, LimitError
from glyphfill.report import Filled, Progress, Report, Skipped

__all__ = [
    "DaemonError",
    "Filled",
    "FontError",
    "GlyphfillError",
    "InputError",
    "LimitError",
    "Progress",
    "Report",
    "Skipped",
    "fill",
]


def fill(
    font: Any,
    chars: Iterable[str] | None = None,
    *,
    charset: str | None = None,
    region: str | None = None,
    outlines: str = "auto",
    seed: int = 0,
    steps: int | None = None,
    dry_run: bool = False,
    progress: Callable[[Progress], object] | None = None,
) -> Report:
    """Fill missing glyphs of an open fontParts font, without saving it.

    With neither `chars` nor `charset`, fills the font's encoded glyphs that are still empty.
    An exception raised by `progress` cancels the job, and the glyphs made so far stay.
    """
    # Importing the package must not load gRPC: its errors and charsets are used without it.
    from glyphfill import job
    from glyphfill.fonts.open_font import OpenFont

    text = None if chars is None else "".join(chars)
    sets = [] if charset is None else [charset]
    request = job.Request.of(text, sets, region, seed, steps, dry_run, outlines)
    return job.run(OpenFont(font), request, progress)

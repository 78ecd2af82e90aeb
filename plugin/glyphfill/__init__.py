"""Fill a font's missing Han, Hangul, kana and Thai glyphs in the designer's style."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from glyphfill.contract.errors import DaemonError, FontError, GlyphfillError, InputError, LimitError
from glyphfill.jobs.report import Filled, Progress, Report, Skipped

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
    references: Iterable[str] | None = None,
    region: str | None = None,
    outlines: str = "auto",
    seed: int = 0,
    steps: int | None = None,
    resolution: int | None = None,
    engine: str = "hfh",
    content_font: str | Path | None = None,
    colour: bool = False,
    pictures: str | Path | None = None,
    dry_run: bool = False,
    progress: Callable[[Progress], object] | None = None,
) -> Report:
    """Fill missing glyphs of an open fontParts font, without saving it.

    With neither `chars` nor `charset`, fills the font's encoded glyphs that are still empty.
    `references` limits the style to the glyphs of those characters.
    An exception raised by `progress` cancels the job, and the glyphs made so far stay.
    """
    # Importing the package must not load gRPC: its errors and charsets are used without it.
    from glyphfill.colour.colours import Colours
    from glyphfill.editors.dispatcher import EditorDispatcher
    from glyphfill.editors.font_parts import FontParts
    from glyphfill.fonts.family import Family
    from glyphfill.fonts.open_font import OpenFont
    from glyphfill.fonts.store import Master
    from glyphfill.jobs import job
    from glyphfill.jobs.request import Request
    from glyphfill.state.ledger import Ledger

    if not hasattr(font, "defaultLayer") or not hasattr(font, "getCharacterMapping"):
        raise InputError(
            f"Expected an open fontParts font, not {type(font).__name__}. "
            "Open one with fontParts.world.OpenFont(path)."
        )
    request = Request.of(
        None if chars is None else "".join(chars),
        [] if charset is None else [charset],
        references=None if references is None else "".join(references),
        region=region,
        seed=seed,
        steps=steps,
        resolution=resolution,
        outlines=outlines,
        engine=engine,
        content_font=content_font,
        dry_run=dry_run,
    )
    store = OpenFont(EditorDispatcher(FontParts(font)), [Master("Regular")])
    folder = None if pictures is None else Path(pictures).expanduser()
    colours = Colours.needed(store, folder) if colour or folder else None
    ledger = Ledger(Path(font.path) if font.path else None)
    return job.run(Family(store), ledger, request, progress, colours)

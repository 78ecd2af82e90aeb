"""Fill a font's missing Han, Hangul, kana and Thai glyphs in the designer's style."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Unpack, get_type_hints

from glyphfill.contract.errors import DaemonError, FontError, GlyphfillError, InputError, LimitError
from glyphfill.contract.faults import Fault
from glyphfill.contract.options import FillOptions, spell_out
from glyphfill.jobs.report import Filled, Progress, Report, Skipped

__all__ = [
    "DaemonError",
    "Fault",
    "FillOptions",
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
    progress: Callable[[Progress], object] | None = None,
    **options: Unpack[FillOptions],
) -> Report:
    """Fill missing glyphs of an open fontParts font, without saving it.

    With neither `chars` nor `charset`, fills the font's encoded glyphs that are still empty.
    The options are those of the command line: `glyphfill fill --help` explains each.
    An exception raised by `progress` cancels the job, and the glyphs made so far stay.
    """
    # Importing the package must not load gRPC: its errors and charsets are used without it.
    from glyphfill.colour.colours import Colours
    from glyphfill.editors.dispatcher import EditorDispatcher
    from glyphfill.editors.font_parts import FontParts
    from glyphfill.fonts.editor.open_font import OpenFont
    from glyphfill.fonts.family import Family
    from glyphfill.fonts.store import Master
    from glyphfill.jobs import job
    from glyphfill.jobs.request import Request
    from glyphfill.state.ledger import Ledger

    if not hasattr(font, "defaultLayer") or not hasattr(font, "getCharacterMapping"):
        raise InputError(
            f"Expected an open fontParts font, not {type(font).__name__}. "
            "Open one with fontParts.world.OpenFont(path)."
        )
    text = None if chars is None else "".join(chars)
    request = Request.of(text, [] if charset is None else [charset], **options)
    store = OpenFont(EditorDispatcher(FontParts(font)), [Master("Regular")])
    colours = Colours.asked_for(store, request.options)
    ledger = Ledger(Path(font.path) if font.path else None)
    return job.run(Family(store), ledger, request, progress, colours)


spell_out(fill, get_type_hints(FillOptions))

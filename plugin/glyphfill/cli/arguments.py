"""Arguments and options that several commands share."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from glyphfill.contract import charsets
from glyphfill.fonts.opening import SOURCES
from glyphfill.jobs.wanted import read_text

Font = Annotated[Path, Argument(help=", ".join(SOURCES), readable=False)]
Chars = Annotated[list[str] | None, Option(help="Text with the characters.")]
CharsFile = Annotated[list[Path] | None, Option(help="The same, in a UTF-8 file.")]
Charset = Annotated[list[str] | None, Option(help=", ".join(charsets.NAMES))]
References = Annotated[str | None, Option(help="Take the style from these characters only.")]
Region = Annotated[
    str | None, Option(help="sc, tc, hk, jp or kr, which the font remembers; or auto.")
]
Engine = Annotated[str, Option(help="hfh or ccfont.")]
ContentFont = Annotated[Path | None, Option(help="A font with rare characters that Noto lacks.")]
Colour = Annotated[bool, Option("--colour", "--color", help="Colour the glyphs like yours.")]
Pictures = Annotated[Path | None, Option(help="A folder of your coloured glyphs, as PNGs.")]
Outlines = Annotated[
    str, Option(help="strokes: your own contours. trace: a merged trace. auto: by part.")
]
Seed = Annotated[int, Option(help="The same seed repeats a result.")]
Steps = Annotated[
    int | None, Option(help="Denoising steps. 1, the default, is the distilled model.")
]
Resolution = Annotated[
    int | None, Option(help="64, 256 or 1024 px, for what is traced. 256 on a CPU, and else 1024.")
]
DryRun = Annotated[bool, Option("--dry-run", help="Only report what would be done.")]
Force = Annotated[bool, Option("--force", help="Replace a file that glyphfill did not write.")]
Json = Annotated[bool, Option("--json", help="Print the report as JSON.")]

say = partial(print, file=sys.stderr)
say_waiting = partial(say, "Waiting for another glyphfill command to finish with this font.")


def named_text(chars: list[str] | None, files: list[Path] | None) -> str | None:
    texts = [*(chars or []), *map(read_text, files or [])]
    return "".join(texts) if texts else None

"""What the designer types in an editor: characters, sets or nothing, and then options."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from glyphfill.contract.errors import InputError
from glyphfill.jobs.request import Request

_OPTIONS = ("region", "engine", "outlines", "content-font", "colour", "pictures")
# macOS makes a dash of two hyphens. Any other dash may be part of some pasted prose.
_OPTION = re.compile(rf"(?:^|\s)(?:--(?=[a-z])|[–—](?=color|{'|'.join(_OPTIONS)}))")


@dataclass(frozen=True)
class Typed:
    request: Request
    colour: bool = False
    pictures: Path | None = None

    @classmethod
    def of(cls, text: str, font: Path | None) -> "Typed":
        """An editor has no working folder that its user knows, so paths start at the font's."""
        text, *options = _OPTION.split(text)
        chosen: dict[str, Any] = {}
        for option in options:
            name, value = re.split(r"[\s=]+|$", option.strip(), maxsplit=1)
            name, value = name.replace("color", "colour"), value.strip("\"'")
            if name not in _OPTIONS:
                known = ", ".join(f"--{each}" for each in _OPTIONS)
                raise InputError(f"Only {known} work here. For --{name}, use the command line.")
            if name == "colour" and value:
                raise InputError(f"Put {value} before --colour, which takes no value.")
            if name != "colour" and not value:
                raise InputError(f"--{name} needs a value after it.")
            if name in ("content-font", "pictures"):
                value = (font.parent if font else Path.home()) / Path(value).expanduser()
            chosen[name.replace("-", "_")] = value
        pictures = chosen.pop("pictures", None)
        colour = chosen.pop("colour", pictures) is not None
        sets = [name for name in text.split(",") if name.strip()] if text.isascii() else []
        request = Request.of(None if text.isascii() else text, sets, editing=True, **chosen)
        return cls(request, colour, pictures)

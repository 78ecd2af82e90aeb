"""What the designer types in an editor: characters, sets or nothing, and then options."""

import re
from pathlib import Path
from typing import Any

from glyphfill.contract.errors import InputError
from glyphfill.contract.options import OPTIONS, flags
from glyphfill.jobs.notation import spelled_out
from glyphfill.jobs.request import Request

# Each option's name, by its flags without their hyphens.
_NAMES = {flag[2:]: name for name in OPTIONS for flag in flags(name)}
# macOS makes a dash of two hyphens. Any other dash may be part of some pasted prose.
_OPTION = re.compile(rf"(?:^|\s)(?:--(?=[a-z])|[–—](?=(?:{'|'.join(_NAMES)})\b))")


def request_from(text: str, font: Path | None) -> Request:
    """An editor has no working folder that its user knows, so paths start at the font's."""
    text, *typed = _OPTION.split(text)
    options = dict(_option(each, font.parent if font else Path.home()) for each in typed)
    text = spelled_out(text)
    sets = [name for name in text.split(",") if name.strip()] if text.isascii() else []
    return Request.of(None if text.isascii() else text, sets, editing=True, **options)


def _option(typed: str, folder: Path) -> tuple[str, Any]:
    flag, value = re.split(r"[\s=]+|$", typed.strip(), maxsplit=1)
    name, value = _NAMES.get(flag), value.strip("\"'")
    if name is None or not OPTIONS[name].in_editors:
        known = ", ".join(flags(each)[0] for each in OPTIONS if OPTIONS[each].in_editors)
        raise InputError(f"Only {known} work here. For --{flag}, use the command line.")
    kind = OPTIONS[name].kind
    if kind is bool:
        if value:
            raise InputError(f"Put {value} before --{flag}, which takes no value.")
        return name, True
    if not value:
        raise InputError(f"--{flag} needs a value after it.")
    if kind is Path:
        return name, folder / Path(value).expanduser()
    try:
        return name, kind(value)
    except ValueError:
        number = "a whole number" if kind is int else "a number"
        raise InputError(f"--{flag} needs {number} after it, and not {value}.") from None

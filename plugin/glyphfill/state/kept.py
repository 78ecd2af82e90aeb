"""Copies of redrawn glyphs that have a verdict, in case a stale save brings back older outlines."""

import gzip
import json
import re
import secrets
import time
import zlib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from glyphfill.contract import files, home, stored

FORMAT = 1
_KEPT_S = 90 * 24 * 3600


def _folder() -> Path:
    (folder := home.ledgers() / "kept").mkdir(exist_ok=True)
    return folder


def keep(glyphs: Mapping[str, Any]) -> str:
    """Returns the name to find them by."""
    _drop_old()
    name, text = secrets.token_hex(8), json.dumps({"format": FORMAT, "glyphs": glyphs})
    files.write(_folder() / name, gzip.compress(text.encode(), 1))
    return name


def find(name: str) -> dict[str, Any]:
    """Empty on another machine, and if the file is damaged."""
    if re.fullmatch("[0-9a-f]+", name):
        with suppress(OSError, EOFError, zlib.error):
            found = stored.loads(gzip.decompress((_folder() / name).read_bytes()))
            if stored.fits(found, {"format": int, "glyphs": dict}) and found["format"] == FORMAT:
                return found["glyphs"]
    return {}


@cache
def _drop_old() -> None:
    """Once in a command."""
    for file in _folder().iterdir():
        with suppress(OSError):  # another command has just dropped it
            if file.stat().st_mtime < time.time() - _KEPT_S:
                file.unlink()

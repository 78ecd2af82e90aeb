"""How common each character is, and which are radicals. `tools/unihan.py` writes the data."""

import json
from functools import cache
from pathlib import Path

from glyphfill.contract.charsets import charset

DATA = Path(__file__).with_name("data") / "unihan.json"


@cache
def _data() -> dict[str, str]:
    return json.loads(DATA.read_bytes())


def by_frequency() -> str:
    """The commonest first. Hangul has no counts, so KS X 1001's syllables follow in their order."""
    return _data()["by_frequency"] + charset("ksx1001")


@cache
def radicals() -> frozenset[str]:
    return frozenset(_data()["radicals"])

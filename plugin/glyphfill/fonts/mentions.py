"""The glyph names that a font's features, kerning and rules use. Without them it will not build."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

_WORD = re.compile(r"""[^\s\[\]{}()<>;,='"\\@#]+""")
_RANGE = re.compile(r"(?=(?<![\w.])([\w.]+)\s*-\s*\\?([\w.]+))")
_INCLUDE = re.compile(r"\binclude\s*\(\s*([^)]+?)\s*\)")


class Mentions:
    """Errs towards finding a name, so it needs no parser and copes with unfinished features."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.words: set[str] = set()
        self.ranges: set[tuple[str, str]] = set()
        for text in texts:
            words = _WORD.findall(text)
            self.words.update([text], words, *(word.split("-") for word in words if "-" in word))
            self.ranges.update(
                ends for ends in _RANGE.findall(text) if len(ends[0]) == len(ends[1])
            )

    def __contains__(self, name: str) -> bool:
        return name in self.words or any(
            len(name) == len(first) and first <= name <= last for first, last in self.ranges
        )


def strings_in(value: Any) -> Iterator[str]:
    """The keys and values of a property list, at any depth."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from strings_in(list(value.items()))
    elif isinstance(value, list | tuple):
        for each in value:
            yield from strings_in(each)


def with_includes(texts: Iterable[str], folder: Path) -> Iterator[str]:
    """An included file is looked for beside the font, and beside the file that includes it."""
    left, seen = [(text, folder) for text in texts], set[Path]()
    while left:
        text, beside = left.pop()
        yield text
        for name in _INCLUDE.findall(text):
            for base in (folder, beside):
                with suppress(OSError, ValueError):
                    if (path := (base / name).resolve()) not in seen and path.is_file():
                        seen.add(path)
                        left.append((path.read_text("utf-8-sig", "replace"), path.parent))

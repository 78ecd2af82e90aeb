"""Where new glyphs go in a font's glyph order."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from html import escape

from fontTools.misc import plistlib

from glyphfill.contract.charsets import script_of

Reorder = Callable[[list[str]], list[str]]

LIB = "lib.plist"
_KEY = "public.glyphOrder"
_ARRAY = re.compile(rb"<key>public\.glyphOrder</key>\s*<array>(.*?)\s*</array>", re.DOTALL)
_ENTRY = re.compile(rb"(\s*)<string>.*?</string>", re.DOTALL)


def with_new(order: Sequence[str], new: Sequence[str], chars: Mapping[str, str]) -> list[str]:
    """Each new name follows the glyph of its script that precedes it in Unicode.

    The others keep their order, and the first of a script goes to the end. `chars` is by name.
    """
    moving = set(new)
    order = [name for name in order if name not in moving]
    listed: dict[object, list[tuple[str, int]]] = defaultdict(list)
    for index, name in enumerate(order):
        if name in chars:
            listed[script_of(chars[name])].append((chars[name], index))
    for each in listed.values():
        each.sort()
    before = defaultdict(list)  # by the index of the listed glyph that comes next
    for name in sorted(moving, key=lambda name: (chars[name], name)):
        peers = listed[script_of(chars[name])]
        if lower := bisect_left(peers, (chars[name], 0)):
            index = peers[lower - 1][1] + 1
            # Alternates, such as uni4E00.vert, stay beside their glyph.
            while index < len(order) and order[index].startswith(f"{order[peers[lower - 1][1]]}."):
                index += 1
        else:
            index = peers[0][1] if peers else len(order)
        before[index].append(name)
    merged = [each for index, name in enumerate(order) for each in (*before[index], name)]
    return merged + before[len(order)]


def order_in(lib: bytes) -> list[str]:
    """Of a UFO's lib.plist."""
    return list(plistlib.loads(lib).get(_KEY, ())) if lib else []


def reordered(lib: bytes, change: Reorder) -> bytes:
    """All else keeps its bytes. A UFO with no glyph order gets none, as editors then sort it."""
    order, found = order_in(lib), _ARRAY.search(lib)
    entries = list(_ENTRY.finditer(found[1])) if found else []
    if not (found and order) or len(entries) != len(order):
        return lib
    spelled = {name: entry[0] for name, entry in zip(order, entries, strict=True)}
    body = b"".join(
        spelled.get(name)
        or b"%b<string>%b</string>" % (entries[-1][1], escape(name, False).encode())
        for name in change(order)
    )
    return lib[: found.start(1)] + body + lib[found.end(1) :]

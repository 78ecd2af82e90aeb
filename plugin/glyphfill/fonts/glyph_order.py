"""Where new glyphs go in a font's glyph order."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence

from glyphfill.contract.charsets import script_of


def with_new(order: Sequence[str], new: Sequence[str], chars: Mapping[str, str]) -> list[str]:
    """Each follows the glyph of its script that precedes it in Unicode. `chars` is by name.

    The glyphs that are listed keep their order, and the first of a script goes to the end.
    """
    listed: dict[object, list[tuple[str, int]]] = defaultdict(list)
    for index, name in enumerate(order):
        if name in chars:
            listed[script_of(chars[name])].append((chars[name], index))
    for each in listed.values():
        each.sort()
    before = defaultdict(list)  # by the index of the listed glyph that comes next
    for name in sorted(set(new) - set(order), key=lambda name: (chars[name], name)):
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

"""The components that a designer would name. To them 言 is one thing, and not 亠, 二 and 口."""

from functools import cache

from glyphfill_daemon.characters.components import rule
from glyphfill_daemon.characters.unihan import radicals

_LONE_STROKES = frozenset("一丨丶丿乀乁乙乚乛亅") | frozenset(map(chr, range(0x31C0, 0x31E4)))


def is_whole(name: str) -> bool:
    """Whether its own parts mean nothing to a designer."""
    return name in radicals()


@cache
def familiar_components(name: str) -> str:
    """At every depth. The two halves of the character come first, if they have names."""
    how = None if is_whole(name) else rule(name)
    halves = (how.first, how.second) if how else ()
    named = "".join(half for half in halves if len(half) == 1 and half not in _LONE_STROKES)
    return "".join(dict.fromkeys(named + "".join(map(familiar_components, halves))))

"""Which parts of a reference have another form in the region that is wanted."""

from collections import Counter
from collections.abc import Iterable, Iterator

from glyphfill_daemon.characters.components import rule
from glyphfill_daemon.characters.parts import Part, stray_px

# Chosen on the content font, where it parts 木 and 日 from 言, 糸 and 礻. It errs towards barring.
OTHER_FORM_PX = 11.5


def foreign(drawn: Part, wanted: Part) -> frozenset[Part]:
    """Given one character's trees. A lone stroke with no name belongs to no region."""
    twins = (each for each in wanted.walk() if each.name == drawn.name)
    if not drawn.name or any(_same(drawn, each) for each in twins):
        return frozenset()
    return frozenset([drawn]).union(*(foreign(child, wanted) for child in drawn.children))


def _same(part: Part, other: Part) -> bool:
    return len(part.strokes) == len(other.strokes) and stray_px(part, other) < OTHER_FORM_PX


def to_draw(parts: Iterable[Part], barred: frozenset[Part], wanted: Iterable[str]) -> list[str]:
    """Components that are wanted, and drawn only in a foreign form. The most wanted come first."""
    have = {part.name for part in parts if part not in barred}
    lost = {part.name for part in barred if len(part.name) == 1 and len(part.strokes) > 1} - have

    def lacking(name: str) -> Iterator[str]:
        if name in lost:
            yield name
        elif name not in have and (how := rule(name)):
            yield from (*lacking(how.first), *lacking(how.second))

    needs = Counter(name for char in (wanted if lost else ()) for name in set(lacking(char)))
    return sorted(needs, key=lambda name: (-needs[name], name))

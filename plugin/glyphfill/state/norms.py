"""What a master's own glyphs show of changes that were made to the whole font."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from glyphfill.contract.charsets import Script, script_of
from glyphfill.state import drawing
from glyphfill.state.difference import Difference
from glyphfill.state.outline_match import Move
from glyphfill.v1 import glyphfill_pb2 as pb


class _ScriptNorms:
    """The vertical metrics and anchors of one script's drawn glyphs."""

    def __init__(self, outlines: list[pb.Drawing]) -> None:
        self.count = len(outlines)
        self.anchors = Counter(anchor.name for each in outlines for anchor in each.anchors)
        self.vertical: dict[str, Counter[float | None]] = {
            "height": Counter(each.vertical_advance for each in outlines),
            "origin": Counter(
                each.vertical_origin if each.HasField("vertical_origin") else None
                for each in outlines
            ),
        }

    def explain(self, found: Difference) -> bool:
        # With only a hash to go by, any value that a fill could have copied will do.
        fewest = 1 if found.by_hash else self.count // 2 + 1
        return all(2 * self.anchors[name] > self.count for name in found.new_anchors) and all(
            isinstance(value, int | float | None) and self.vertical[key][value] >= fewest
            for key, value in found.vertical.items()
        )


class Norms:
    """A difference is no edit if the designer's own glyphs have it too."""

    def __init__(
        self, drawn: Iterable[tuple[str, pb.Drawing]], own: Iterable[str], used: Mapping[str, Any]
    ) -> None:
        """`drawn` has every reference by character, and `own` names those that have no provenance.

        `used` has the hashes that generated glyphs recorded of their references.
        """
        self.used = used
        self.outlines = dict(drawn)
        by_script = defaultdict(list)
        for char in own:
            by_script[script_of(char)].append(self.outlines[char])
        self.scripts = {script: _ScriptNorms(each) for script, each in by_script.items()}
        self._hashes: dict[tuple[str, Move], str] = {}

    def explain(self, found: Difference, record: Mapping[str, Any], chars: Iterable[str]) -> bool:
        references = record.get("references") or self.used  # Thai in a Han font names none
        if found.move and not self._references_moved(references, found.move):
            return False
        if not found.vertical and not found.new_anchors:
            return True
        # A script that had no glyphs at the time of the fill took its metrics from Han.
        own = next(filter(None, map(script_of, chars)), None)
        scripts = [own, Script.HAN] if found.by_hash or own not in self.scripts else [own]
        known = [self.scripts[script] for script in scripts if script in self.scripts]
        if not known:
            return not found.new_anchors and not any(found.vertical.values())
        return any(norms.explain(found) for norms in known)

    def _references_moved(self, references: Mapping[str, Any], move: Move) -> bool:
        """Whether most of a glyph's references are as they were, but for this move."""
        moved = sum(
            self._hash_before(chr(int(str(code), 16)), move) == then
            for code, then in references.items()
        )
        return 2 * moved > len(references)

    def _hash_before(self, char: str, move: Move) -> str | None:
        if char in self.outlines and (char, move) not in self._hashes:
            self._hashes[char, move] = drawing.fingerprint(move.undone(self.outlines[char]))
        return self._hashes.get((char, move))

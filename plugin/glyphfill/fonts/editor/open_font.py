"""A font that is open in an editor or a script, seen through a mirror. We never save it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from glyphfill.contract import limits
from glyphfill.editors.adapter import Snapshots, digest
from glyphfill.fonts.editor.data import Call, OpenFontData
from glyphfill.fonts.glyph_order import Reorder
from glyphfill.fonts.snapshots import SnapshotLayer, apply
from glyphfill.fonts.store import Edit, Glyphs, Master, Touched
from glyphfill.state.provenance import restamp

_AT_ONCE = 100


class OpenFont:
    """A store whose glyphs are an editor's."""

    def __init__(
        self,
        call: Call,
        masters: Sequence[Master],
        sparse: Collection[str] = (),
        in_rules: Collection[str] = (),
    ) -> None:
        self.font_data = OpenFontData(call, in_rules)
        self.call, self.masters, self._sparse = call, masters, set(sparse)
        self.shots: dict[str, Snapshots] = {}
        self.stamps: dict[str, str] = {}
        self.changed: set[str] = set()
        self.layers = [
            SnapshotLayer(self.shots, self.shots.__getitem__, n) for n in range(len(masters))
        ]

    @property
    def sparse(self) -> set[str]:
        held = (name for name, shots in self.shots.items() if shots[0] and shots[0]["sparse"])
        return self._sparse.union(held)

    def begin(self) -> None:
        pass

    def look(self, touched: Touched) -> set[str]:
        names = set(self.call("names"))
        limits.check_font(len(names), 0)
        for name in self.shots.keys() - names:
            self._keep(name, "", [None])
        self.read(names if touched is None else names - self.shots.keys())
        changed, self.changed = self.changed, set()
        return changed

    def read(self, names: Collection[str]) -> None:
        for (name, _), seen in self._each("read", [[n, self.stamps.get(n)] for n in sorted(names)]):
            if seen:
                self._keep(name, *seen)

    def edit(self, edits: Mapping[str, Edit]) -> set[str]:
        written = self._write(edits)
        # A host may store other points than it was given, as a quadratic layer does.
        self._write({name: partial(_restamp, masters) for name, masters in written.items()})
        return set(written)

    def order(self) -> list[str]:
        return []

    def reorder(self, change: Reorder) -> None:
        """The editor keeps its own order."""

    def _write(self, edits: Mapping[str, Edit]) -> dict[str, list[int]]:
        """For each glyph that was written, the masters that got a new outline."""
        changes, drawn, written = [], {}, {}
        for name, edit in edits.items():
            before = self.shots.get(name, [None] * len(self.masters))
            if after := apply(name, before, edit):
                changes.append([name, digest(before), after])
                drawn[name] = [
                    number
                    for number, (old, new) in enumerate(zip(before, after, strict=True))
                    if new and new["record"] and new["contours"] != (old and old["contours"])
                ]
        for (name, *_), (landed, *seen) in self._each("write", changes):
            self._keep(name, *seen)
            if landed:
                written[name] = drawn[name]
        return written

    def _each(self, method: str, items: list[Any]) -> Iterator[tuple[Any, Any]]:
        """The editor answers for as many as it can without stalling."""
        start = 0
        while start < len(items):
            answers = self.call(method, items[start : start + _AT_ONCE])
            yield from zip(items[start : start + len(answers)], answers, strict=True)
            start += len(answers)

    def _keep(self, name: str, stamp: str, shots: Snapshots) -> None:
        self.changed.add(name)
        self.stamps[name], self.shots[name] = stamp, shots
        if not any(shots):
            del self.stamps[name], self.shots[name]


def _restamp(masters: list[int], glyphs: Glyphs) -> bool:
    drawn = [glyphs[number] for number in masters]
    return sum(restamp(glyph) for glyph in drawn if glyph is not None) > 0

"""What every kind of font offers: its glyphs in each master, and a safe way to change them."""

import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

from ufoLib2.objects import Glyph

from glyphfill.contract.errors import UnsettledError
from glyphfill.fonts.glyph_order import Reorder
from glyphfill.state.record import HoldsRecord

T = TypeVar("T")

# One name's glyph in each master. An edit is given them as they are at the last moment. It changes
# the list, or returns False to leave them alone.
Glyphs = list[Glyph | None]
Edit = Callable[[Glyphs], bool]
# The files that may have changed, or None for all.
Touched = Collection[Path] | None

READ_PATIENCE_S, WRITE_PATIENCE_S = 1.0, 20.0
USUAL_EM = 1000.0  # what compilers take, where a font does not say


@dataclass(frozen=True)
class Master:
    """One design of a family."""

    name: str
    between: bool = False  # it lies between the ends of an axis, so it may be sparse


class FontData(HoldsRecord, Protocol):
    """What a font holds beside its glyphs."""

    def ems(self) -> list[float]:
        """Each master's units per em."""

    def mentions(self) -> Iterable[str]:
        """The texts that may name a glyph: features, kerning, rules and the like."""


class Store(Protocol):
    """Masters that interpolate, the default one first."""

    @property
    def masters(self) -> Sequence[Master]: ...

    @property
    def layers(self) -> Sequence[Mapping[str, Glyph]]: ...

    @property
    def sparse(self) -> Collection[str]:
        """The names that are drawn in an intermediate layer."""

    @property
    def font_data(self) -> FontData: ...

    def look(self, touched: Touched) -> set[str]:
        """The names whose glyphs may have changed since the last look. New ones always count."""

    def begin(self) -> None:
        """The job will go ahead. Nothing is written before this."""

    def edit(self, edits: Mapping[str, Edit]) -> set[str]:
        """Returns the names that were not left alone."""

    def order(self) -> Sequence[str]:
        """The default master's glyph order, if it has one that is ours to keep."""

    def reorder(self, change: Reorder) -> None:
        """Change the glyph order of each master that has one."""


def edited(glyphs: Glyphs, edit: Edit) -> Glyphs | None:
    after = deepcopy(glyphs)
    return after if edit(after) else None


def patiently(attempt: Callable[[], T], seconds: float) -> T:
    """Editors do not save atomically, so a font can be missing or half written for a moment."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            return attempt()
        except UnsettledError:
            time.sleep(0.05)
    return attempt()

"""A finished glyph."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from glyphfill_daemon.compose.masters import Anchors
from glyphfill_daemon.outlines.grid import Point

DOUBTFUL_BELOW = 0.5
_BORROWED = 0.4  # the most confidence there can be in a style taken from another script


@dataclass(frozen=True)
class Drawn:
    """A glyph's drawing in one master, in font units."""

    contours: list[list[Point]]
    anchors: Anchors
    advance: int | None = None  # unless it is the font's usual one


class FaultAt(NamedTuple):
    """A spot that probably needs mending, in font units."""

    kind: str
    x: int
    y: int
    master: int


class Origin(NamedTuple):
    """Contours that came from one reference."""

    source: str
    component: str  # as `components` names it. Loose strokes have no name.
    contours: range


@dataclass(frozen=True)
class Glyph:
    """Its drawings by master, with how far to trust them and where they came from."""

    char: str
    masters: Mapping[int, Drawn] = field(default_factory=dict)
    confidence: float = 0
    references: Sequence[str] = ()
    fault: str = ""  # as the contract names them
    sources: Sequence[str] = ()  # the references that gave it ink, the largest share first
    faults: Sequence[FaultAt] = ()  # the worst first
    origins: Sequence[Origin] = ()
    rank: int = 0  # among its variants, when all are asked for

    def across_scripts(self) -> "Glyph":
        """Marked as having taken its style from another script."""
        confidence = _BORROWED * (1 + self.confidence) / 2
        return replace(self, confidence=confidence, fault=self.fault or "script")

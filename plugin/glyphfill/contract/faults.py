"""A spot that the critic has found in a glyph."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Fault:
    """A place that probably needs mending, in font units."""

    kind: str  # join, collision, debris, shape, weight or spelling
    x: int
    y: int
    master: int  # from 0, among the masters that are filled

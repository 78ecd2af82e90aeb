"""What is usual in one master's references, so that a habit of the designer's is no fault."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from glyphfill_daemon.characters.parts import Part
from glyphfill_daemon.check.closeup import ink_edge
from glyphfill_daemon.check.rarity import Rarity
from glyphfill_daemon.compose.demands import Assembly
from glyphfill_daemon.compose.draft import Draft
from glyphfill_daemon.geometry.arrays import Points, Values
from glyphfill_daemon.references.reference import Reference


def displacements(part: Part, lines: Points) -> Values:
    """How far each of a part's drawn strokes lies from the content font's."""
    return np.linalg.norm(lines - part.skeleton.lines[part.strokes], axis=2).mean(1)


@dataclass(frozen=True)
class Standard:
    """Of one master."""

    rarity: Rarity
    displaced_px: float  # few strokes lie further from the content font's
    usual: Mapping[str, float] = field(default_factory=dict)  # of each sign, in a reference
    oddness: float = 1  # what the network finds in the references, over what is usual in a face
    allowances: Values | float = 1  # the same for each kind of risk, in the designer's own drawing

    @classmethod
    def of(cls, references: Sequence[Reference], drafts: Sequence[Draft]) -> "Standard":
        """Given each reference as a draft too."""
        edges, _, roles = zip(*(ink_edge(Assembly(each)) for each in drafts), strict=True)
        displaced = np.concatenate([displacements(each.parts, each.lines) for each in references])
        return cls(Rarity.of(edges, roles), max(float(np.quantile(displaced, 0.8)), 5))

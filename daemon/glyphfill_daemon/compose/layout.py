"""Move drafts to where the model's small images have them."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch

from glyphfill_daemon.compose import joins
from glyphfill_daemon.compose.demands import Demands, System
from glyphfill_daemon.compose.draft import Draft
from glyphfill_daemon.compose.settle import settle
from glyphfill_daemon.compose.spacing import evenly
from glyphfill_daemon.geometry.arrays import Image
from glyphfill_daemon.geometry.edge import AXES, dot
from glyphfill_daemon.geometry.flow import flow
from glyphfill_daemon.geometry.raster import CANVAS_PX

LAYOUT = 0.08  # the weight of the model's image, for every third point
REACHING, OUTER_PX = 0.5, 12.0  # the weight of keeping the nodes that lie so near the outside


def lay_out(
    drafts: Sequence[Draft], layouts: Sequence[Image], device: torch.device | None = None
) -> list[Draft]:
    """Drafts of one master. Each piece moves, and then each stroke."""
    if drafts[0].habits.flat:  # the model takes that for the style, and squashes every glyph
        return list(drafts)
    return list(map(_by_strokes, drafts, settle(drafts, layouts, device), layouts))


def _by_strokes(placed: Draft, settled: Draft, layout: Image) -> Draft:
    system = System(settled)
    system.require([*joins.held(system, joins.holds(system)), *evenly(system)])
    system.meet([*_reaching(system, placed), _towards(system, layout)])
    return system.result()


def _reaching(system: System, placed: Draft) -> Iterator[Demands]:
    """Tips fade out in the model's image, so by itself it would shrink the glyph."""
    before = np.concatenate([piece.edge.points for piece in placed.pieces])
    for axis in (0, 1):
        at = before[:, axis]
        outermost = np.flatnonzero(np.minimum(at - at.min(), at.max() - at) < OUTER_PX)
        outermost = outermost[system.edge.t[outermost] == 0]
        way = np.sign(at[outermost] - at.mean())
        by = way * (at - system.edge.points[:, axis])[outermost]
        yield system.move(outermost, way[:, None] * AXES[axis], by, REACHING, at_least=True)


def _towards(system: System, layout: Image) -> Demands:
    """Each edge goes towards the nearest like edge of the model's image."""
    points = np.arange(0, len(system.edge.points), 3)
    ink = system.draft.small()[0]
    field = flow(layout * np.float32(ink.sum() / max(layout.sum(), 1)), ink) * (
        CANVAS_PX / len(layout)
    )
    x, y = (
        (system.edge.points[points] * (len(layout) / CANVAS_PX))
        .astype(int)
        .clip(0, len(layout) - 1)
        .T
    )
    normals = system.edge.normals[points]
    return system.move(points, normals, dot(field[y, x], normals), LAYOUT)

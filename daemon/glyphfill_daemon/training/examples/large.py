"""An example's planes at 256 px and beyond, for super-resolution and CCFont."""

import io
from collections.abc import Mapping
from pathlib import Path
from random import Random

import numpy as np

from glyphfill_daemon.characters import content
from glyphfill_daemon.compose.component_images import component_images
from glyphfill_daemon.compose.draft import Draft
from glyphfill_daemon.compose.style import Style
from glyphfill_daemon.geometry.arrays import ByteImage
from glyphfill_daemon.geometry.flow import flow, resized, warp
from glyphfill_daemon.geometry.raster import (
    CANVAS_PX,
    ZOOM,
    Outline,
    edge_points,
    shrink,
    to_bytes,
)

FINE_TILE_PX = 96
_WITH_FINE, _FINE_TILES = 0.06, 16  # a render at 1024 px is dear, so a few give many tiles


def unopened(file: Path) -> Mapping[str, ByteImage]:
    """An episode that stays compressed in memory, and unpacks an example when it is drawn."""
    return np.load(io.BytesIO(file.read_bytes()))


def large_planes(
    style: Style, placed: Draft, settled: Draft, true: Outline, chance: Random
) -> dict[str, ByteImage]:
    char, truth = placed.plan[0].target.char, true.render()
    model = content.outline(char, style.region, style.frame.weight).render()
    ink, doubt = settled.closeup()
    # With its edges laid on the draft's, the truth differs only in what there is to mend.
    coarse = flow(shrink(truth), shrink(ink))
    close = flow(*(shrink(image, CANVAS_PX // 2) for image in (warp(truth, coarse), ink)))
    fine = warp(true.render(ZOOM), close + resized(coarse, len(close)))
    planes = {
        "components": np.array([model, *component_images(style.parts(char), placed), truth]),
        "closeup": np.array([ink, doubt, shrink(fine, CANVAS_PX)]),
    }
    if chance.random() < _WITH_FINE and len(edge := edge_points(planes["closeup"][2], 1)[0]):
        whole, reach = np.array([*settled.closeup(ZOOM), fine]), len(fine) - FINE_TILE_PX
        corners = (np.array(chance.choices(edge, k=_FINE_TILES)) - FINE_TILE_PX / ZOOM / 2) * ZOOM
        planes["fine"] = np.array(
            [
                whole[:, y : y + FINE_TILE_PX, x : x + FINE_TILE_PX]
                for x, y in corners.astype(int).clip(0, reach)
            ]
        )
    return {name: to_bytes(each) for name, each in planes.items()}

"""Try other values for the constants of drafting, on corpus faces.

    python -m benchmarks.tuning corpus/droid/*.otf corpus/tw-sung/*.otf
    python -m benchmarks.tuning corpus/droid/*.otf --only layout.LAYOUT

Each constant is halved and doubled in turn. No figure here replaces a blind review.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.common import show
from benchmarks.corpus_faces import glyphs_of, prepared_fonts
from glyphfill_daemon.compose import (
    clearance,
    cover,
    draft,
    freedom,
    joins,
    layout,
    offers,
    plan,
    settle,
    solve,
    stems,
)
from glyphfill_daemon.compose.demands import Assembly
from glyphfill_daemon.geometry import elastic, fairing
from glyphfill_daemon.geometry.blemishes import blemishes, merged
from glyphfill_daemon.geometry.raster import shrink
from glyphfill_daemon.pipeline.attempt import DrawOptions, attempt
from glyphfill_daemon.references import placing

MODULES = (
    placing,
    offers,
    cover,
    plan,
    stems,
    draft,
    elastic,
    fairing,
    freedom,
    solve,
    settle,
    layout,
    joins,
    clearance,
)
GLYPHS = 40


def figures(faces: list) -> dict[str, float]:
    """Of the first attempt at each glyph, so that the search hides nothing."""
    rows = []
    for prepared, true in faces:
        known, options = prepared.style, DrawOptions()
        prepared.style = type(known)(
            known.references.values(), known.frame, known.region
        )  # no caches
        plans = [options.plan(prepared, known.parts(char)) for char in list(true)[:GLYPHS]]
        for made in attempt(prepared, plans, options):
            truth = true[made.draft.char].moved(known.frame.to_canvas).render()
            error = np.sqrt(np.mean(np.square(shrink(made.image - truth))))
            spots = blemishes(merged(Assembly(made.draft).edge))
            rows.append(
                [
                    error,
                    made.image.sum() / truth.sum(),
                    len(spots),
                    len(made.draft.pieces),
                    made.review.confidence,
                ]
            )
    return dict(
        zip(
            ("rmse", "ink", "blemishes", "pieces", "confidence"),
            np.mean(rows, 0).round(4),
            strict=True,
        )
    )


def sweep(faces: list, only: list[str] | None) -> None:
    show("as shipped", figures(faces))
    tables = {module.__name__.rpartition(".")[2]: vars(module) for module in MODULES}
    for prefix, table in (tables | {"costs": offers.COSTS}).items():
        for name, value in list(table.items()):
            label = f"{prefix}.{getattr(name, 'name', name)}"
            if isinstance(value, float) and label in (only or [label]):
                for table[name] in (value / 2, value * 2):
                    show(f"{label}={table[name]:g}", figures(faces))
                table[name] = value


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("faces", type=Path, nargs="+")
    parser.add_argument("--only", nargs="*", help="such as layout.LAYOUT")
    asked, faces = parser.parse_args(), []
    for path in asked.faces:
        region, references, true = glyphs_of(path)
        faces += [(prepared, true) for prepared in prepared_fonts(region, references, (700,))]
    sweep(faces, asked.only)

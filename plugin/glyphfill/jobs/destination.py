"""Where a fill goes: into the font, into a copy of it, or into another kind of file."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from glyphfill.building.binary import SUFFIXES
from glyphfill.building.report import Build
from glyphfill.contract.errors import FontError, InputError
from glyphfill.fonts.location import FontLocation
from glyphfill.fonts.opening import COMPILED, Source, kind_of
from glyphfill.jobs import job
from glyphfill.jobs.request import Request


@dataclass(frozen=True)
class Destination:
    """`built` is complete once the fill is over."""

    source: Source
    built: Build


@contextmanager
def filling(
    font: Path,
    output: Path | None,
    face: int | None,
    request: Request,
    waiting: Callable[[], object],
) -> Iterator[Destination]:
    """What cannot be written is refused here, in a dry run too."""
    if output is None or output.resolve() == font.resolve():
        source = Source.in_place(font, face=face)
    elif _is_copy(place := FontLocation(font, output)):
        source = Source(font, output, face)
    else:
        from glyphfill.building.exporting import exporting  # fontmake is slow to load

        with exporting(place, face, request.dry_run, waiting) as export:
            families = zip(export.source.families, export.source.ledgers, strict=True)
            export.rehearse({n: c for f in families for n, c in job.coming(*f, request).items()})
            yield Destination(export.source, export.report)
        return
    with source.turn(waiting):
        yield Destination(source, Build())


def _is_copy(place: FontLocation) -> bool:
    """Whether the output is of the font's own kind. Raises if it cannot be written at all."""
    kind, output = kind_of(place.source), place.goal
    allowed = (*SUFFIXES, ".ufo" if kind in COMPILED else kind)
    if output.suffix.lower() not in allowed:
        raise InputError(f"The output must be a new {' or '.join(allowed)}, not {output}.")
    if not output.parent.is_dir() or not os.access(output.parent, os.W_OK):
        cause = "is read-only" if output.parent.is_dir() else "does not exist"
        raise FontError(f"Cannot write {output}: its folder {cause}. Choose another output.")
    return kind not in COMPILED and output.suffix.lower() == kind

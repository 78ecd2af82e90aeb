"""Prepare a font in this process, as the daemon does."""

from glyphfill.contract import home
from glyphfill.contract.charsets import Region
from glyphfill.state import drawing
from glyphfill_daemon.compose.masters import Drawings
from glyphfill_daemon.pipeline.groundwork import measure
from glyphfill_daemon.pipeline.model_set import models_in
from glyphfill_daemon.pipeline.prepared import PreparedFont, study
from glyphfill_daemon.service.intake import outline_of


def outlines(font):
    return {chr(g.unicode): outline_of(drawing.read(g, None), g.name) for g in font}


def prepare(font, region=Region.SC):
    models, shapes = models_in(home.model_folder()), outlines(font)
    drawn = [Drawings(shapes, {char: {} for char in shapes})]
    frames = measure(drawn, region)
    return PreparedFont(
        models, drawn, frames, region, study(models, drawn, frames, region, list(shapes))
    )


def review_of(prepared, draft):
    """In the leading master, without its spelling."""
    return prepared.critics[prepared.lead].of_drafts([draft])[0]

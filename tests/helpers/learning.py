"""Learn in this process, for a set number of steps and not for a time."""

from unittest.mock import patch

from glyphfill.jobs.job import references_of
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.service.intake import receive
from glyphfill_daemon.service.learn import shapes
from glyphfill_daemon.training import adapting
from tests.helpers.fonts import surveyed


def received(path, colours=None, **fields):
    references = references_of(surveyed(path).font, colours)
    parts = [pb.FillRequest(reference=each) for each in references]
    return receive(iter([pb.FillRequest(job=pb.Job(**fields)), *parts]))


def learned(events, epochs):
    with patch.object(adapting, "_MOST_EPOCHS", epochs), patch.object(shapes, "_PLANS", 1):
        (found,) = [event.learned for event in events if event.HasField("learned")]
    return found


def raise_waist(font):
    """A habit of layout that no corpus face has, so that there is something to learn."""
    for point in (point for glyph in font for contour in glyph for point in contour):
        point.y += round(0.0009 * max(0, (point.y + 80) * (840 - point.y)))
    return font

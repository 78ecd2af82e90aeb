"""Learn in this process, for a set number of steps and not for a time."""

from unittest.mock import patch

from ufoLib2.objects import Point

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
        *_, found = [event.learned for event in events if event.HasField("learned")]
    return found


def raise_waist(font):
    """A habit of layout that no corpus face has, so that there is something to learn."""
    for point in (point for glyph in font for contour in glyph for point in contour):
        point.y += round(0.0009 * max(0, (point.y + 80) * (840 - point.y)))
    return font


def nick(font):
    """A habit of finish that looks like a fault: a nick in each long, upright edge."""
    for contour in (contour for glyph in font for contour in glyph):
        for number, end in reversed(list(enumerate(contour))):
            start = contour[number - 1]
            if end.type == "line" and start.x == end.x and abs(end.y - start.y) > 150:
                way, middle = (1 if end.y > start.y else -1), (start.y + end.y) // 2
                corners = (0, -12), (-14, 0), (0, 12)
                contour.points[number:number] = [
                    Point(end.x + way * x, middle + way * y, "line") for x, y in corners
                ]
    return font

"""A drawn glyph is preferred to one that was only accepted."""

from glyphfill.jobs import client
from glyphfill.jobs.job import references_of
from glyphfill.v1 import glyphfill_pb2 as pb
from tests.helpers.stores import survey_of


def test_a_component_comes_from_a_drawn_glyph_if_one_has_it(ufo):
    """The outlines stay the same, so a warm daemon must notice the flag alone."""

    def lenders(accepted):
        job = pb.Job(code_points=[ord("洞")], effort="quick", editing=True)
        with client.connect() as daemon:
            events = daemon.fill(job, references_of(survey_of(ufo), accepted=accepted))
            return {chr(code) for event in events for code in event.glyph.sources} & set("江河沐")

    (best,) = lenders("")
    (second,) = lenders(best)
    assert second != best

"""A drawn glyph is preferred to one that was only accepted."""

from dataclasses import replace

import pytest

from demo.cutting import cut
from glyphfill.contract.charsets import Region
from glyphfill_daemon.characters.parts import tree
from glyphfill_daemon.compose.plan import Planner
from glyphfill_daemon.references.frame import Frame
from glyphfill_daemon.references.reference import Reference
from tests.helpers.prepared import outlines


@pytest.fixture(scope="module")
def references(serif):
    shapes = outlines(cut(serif, "江河沐铜"))
    frame = Frame.measure(shapes, Region.SC)
    return [Reference.prepare(char, shape, frame, Region.SC) for char, shape in shapes.items()]


def sources(references, accepted):
    planner = Planner([replace(each, accepted=each.parts.char in accepted) for each in references])
    return {step.source.char for step in planner.plan(tree("洞", Region.SC))}


def test_a_component_comes_from_a_drawn_glyph_if_one_has_it(references):
    (best,) = sources(references, "") - {"铜"}
    (second,) = sources(references, best + "铜") - {"铜"}
    assert second != best
    assert sources(references, "江河沐铜") == {best, "铜"}

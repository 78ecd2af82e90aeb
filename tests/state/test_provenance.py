import pytest
from fontTools.pens.pointPen import ReverseContourPointPen
from ufoLib2.objects import Component, Contour, Glyph, Point

from glyphfill.state import drawing
from glyphfill.state.provenance import KEY, State, fill_glyph, state_of
from glyphfill.v1 import glyphfill_pb2 as pb
from tests.helpers.fonts import result


@pytest.fixture
def glyph():
    made = result("清")
    bowl = pb.Contour(coordinates=[9, 9, 50, 9, 90, 40, 90, 90, 9, 90], types=[0, 2, 2, 0, 0])
    made.glyph.drawings[0].contours.append(bowl)
    return fill_glyph(None, "qing", made, 1000)


def test_the_stored_hash_never_changes(glyph):
    assert glyph.lib[KEY]["hash"] == "7b16fa4a84d0f2319c2f"


def test_a_trip_through_an_editor_is_no_edit(glyph):
    saved = Glyph("qing", width=1000.0, unicodes=glyph.unicodes, lib=glyph.lib)
    for contour in reversed(glyph.contours):
        turned = [Point(float(p.x), float(p.y), p.type) for p in [*contour[2:], *contour[:2]]]
        Contour(turned).drawPoints(ReverseContourPointPen(saved.getPointPen()))
    assert drawing.read(saved, None) != drawing.read(glyph, None)
    assert state_of(saved) is State.GENERATED


@pytest.mark.parametrize(
    "edit",
    [
        lambda glyph: glyph[1][1].move((1, 0)),
        lambda glyph: setattr(glyph, "width", 990),
        lambda glyph: glyph.contours.pop(),
        lambda glyph: glyph.components.append(Component("dot")),
        lambda glyph: glyph.contours.append(Contour([Point(0, 0, "move"), Point(5, 5, "line")])),
        lambda glyph: glyph.lib[KEY].update(format=2),
    ],
)
def test_any_edit_makes_it_the_designers(glyph, edit):
    edit(glyph)
    assert state_of(glyph) is State.DRAWN

"""What ships is what the code finds. If these fail after a change, run `python -m tools.forms`."""

from random import Random

import numpy as np
import pytest
from fontTools.misc.transform import Offset

from glyphfill.contract.charsets import Region, charset
from glyphfill_daemon.characters import shipped
from glyphfill_daemon.characters.parts import find_tree, tree
from glyphfill_daemon.characters.skeleton import find_strokes, stroke_count, thinnest
from glyphfill_daemon.characters.stroke_data import WITHIN_PX, StrokeData
from tools.forms import SETS


def sample(region):
    return Random(0).sample(charset(SETS[region]), 12)


@pytest.mark.parametrize("region", SETS)
def test_the_shipped_strokes_are_those_that_are_found(region):
    for char in sample(region):
        thin = thinnest(char, region)
        row = shipped.row("strokes", shipped.key_of(char, thin))
        ships, found = StrokeData.unpacked(row, thin), find_strokes(thin)
        assert np.hypot(*(ships.points - found.points).T).max() <= WITHIN_PX + 1e-3, char
        assert ships.cutting.contours == found.cutting.contours, char
        assert np.array_equal(ships.cutting.shapes, found.cutting.shapes), char
        for name in ("sizes", "kinds", "element", "hosts", "joins", "owners"):
            ours, theirs = getattr(ships, name), getattr(found, name)
            assert np.array_equal(ours, theirs) and ours.dtype == theirs.dtype, (char, name)


@pytest.mark.parametrize("region", SETS)
def test_the_shipped_trees_are_those_that_are_found(region):
    def spelled(whole):
        return [(part.name, part.members, part.sure) for part in whole.walk()]

    for char in sample(region):
        assert shipped.row("cuts", shipped.key_of(char, thinnest(char, region)))
        assert spelled(tree(char, region)) == spelled(find_tree(char, region))


def test_the_shipped_counts_are_those_of_each_region():
    for region in Region:
        for char in "骨及这":
            assert stroke_count(char, region) == len(find_strokes(thinnest(char, region)).sizes)


def test_nothing_ships_for_another_drawing_of_a_character():
    moved = thinnest("清", Region.SC).moved(Offset(1, 0))
    assert shipped.row("strokes", shipped.key_of("清", moved)) is None

from random import Random

import numpy as np
import pytest

from glyphfill.contract.charsets import Region, charset
from glyphfill_daemon.characters import content
from glyphfill_daemon.references import region

# How much worse each region's forms fit than the best, as measured on real faces.
OLD_BIG5_MING = (0, 0.29, 0.23, 0.22, 0.27)
OLD_KAI = (0, 0.14, 0.14, 0.12, 0.23)
MAINLAND_HEI = (0, 0.51, 0.43, 0.47, 0.52)
TAIWAN_SONG = (0.2, 0, 0.04, 0.36, 0.35)


@pytest.mark.parametrize(
    ("shapes", "name", "count", "right"),
    [
        (OLD_BIG5_MING, "big5-1", 300, "tc hk"),
        (OLD_KAI, "big5-1", 30, "tc hk"),
        (OLD_KAI, "big5", 13053, "tc hk"),
        (OLD_KAI, "gb2312-1", 300, "sc"),
        (OLD_KAI, "gbk", 300, "sc"),
        (OLD_KAI, "gbk", 20923, "sc"),
        (MAINLAND_HEI, "big5-1", 300, "sc"),
        (TAIWAN_SONG, "gbk", 20923, "tc"),
        ((0, 0, 0, 0, 0), "jis-1", 300, "jp"),
    ],
)
def test_the_repertoire_counts_beside_the_shapes(shapes, name, count, right, monkeypatch):
    monkeypatch.setattr(region, "_shape_costs", lambda *_: np.array(shapes))
    assert region.detect_region(dict.fromkeys(Random(1).sample(charset(name), count))) in right


def test_traditional_characters_in_plainly_mainland_forms_are_the_mainlands():
    drawn = {char: content.outline(char, Region.SC, 600) for char in "過這説體遠直骨令線記鐵門"}
    assert region.detect_region(drawn) == Region.SC

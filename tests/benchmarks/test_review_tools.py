"""The finish count and the blind review measure what they say."""

import json

import cv2
import numpy as np
import pytest
from fontTools.misc.transform import Transform

from benchmarks import blind, yardstick
from benchmarks.finish import Finish
from demo.cutting import cut
from tests.conftest import HAN


def bars(*boxes):
    image = np.zeros((400, 400), np.uint8)
    for *box, ink in ((50, 50, 300, 60, 255), *boxes):
        cv2.rectangle(image, box, ink, cv2.FILLED)
    return Finish.of(image)


@pytest.mark.parametrize(
    "fault", [(200, 110, 8, 7, 255), (200, 75, 6, 6, 0), (200, 300, 6, 6, 255), (200, 50, 2, 60, 0)]
)
def test_a_spur_a_pinhole_a_speck_and_a_seam_each_count_once(fault):
    assert bars().is_clean()
    assert len(bars(fault).blemishes) == 1


def test_a_stroke_that_touches_is_a_contact():
    apart, touching = bars((170, 150, 60, 200, 255)), bars((170, 100, 60, 250, 255))
    assert touching.is_clean()
    assert touching.has_more_contacts(apart)
    assert not apart.has_more_contacts(touching)


def test_grades_go_back_to_the_glyphs_that_were_dealt(serif, tmp_path):
    cut(serif, HAN[:6], Transform().scale(0.5, 1)).save(ufo := tmp_path / "Narrow.ufo")
    blind.deal(yardstick.Face(serif, "gb2312", HAN[6:], HAN[:6]), ufo, tmp_path / "review", 1)
    sheet = cv2.imread(str(tmp_path / "review/00.png"), cv2.IMREAD_GRAYSCALE)
    cells = sheet.reshape(2, 500, 3, 500).swapaxes(1, 2).reshape(6, 500, 500)
    grades = ["keep" if cell[:, 300:].min() < 128 else "redraw\tlayout" for cell in cells]
    lines = [f"{number}\t{grade}" for number, grade in enumerate(grades)]
    (tmp_path / "review/grades.tsv").write_text("\n".join(lines))
    found = json.loads(json.dumps(blind.tally(blind.graded(tmp_path / "review"))))
    assert (found["redraw"], found["true_keep"], found["faults"]) == (1, 1, {"layout": 4})

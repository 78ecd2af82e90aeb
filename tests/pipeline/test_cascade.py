"""The shipped super-resolution and one-step models."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from ufoLib2 import Font

from glyphfill.contract.charsets import Region
from glyphfill.contract.options import Outlines
from glyphfill_daemon.characters import content
from glyphfill_daemon.geometry.raster import enlarge, shrink, steep, to_bytes
from glyphfill_daemon.models import cascade, hardware
from glyphfill_daemon.models.cascade import Cascade, Picture
from glyphfill_daemon.models.denoiser import Sampling
from glyphfill_daemon.models.hardware import best_device
from glyphfill_daemon.outlines.trace import trace
from glyphfill_daemon.pipeline.attempt import DrawOptions
from glyphfill_daemon.pipeline.enlarging import to_canvas
from glyphfill_daemon.pipeline.model_set import ENLARGER, SHIPPED, models_in
from glyphfill_daemon.pipeline.search import search
from tests.conftest import fill, refusal
from tests.helpers.prepared import outlines, prepare
from tests.helpers.shapes import overlap

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def shapes(pristine):
    return [each.moved(content.TO_CANVAS) for each in outlines(Font.open(pristine)).values()]


def picture(shapes, zoom, draft):
    truth, shown = shapes[0].render(zoom), np.array([to_bytes(s.render()) for s in shapes[1:7]])
    low = shrink(truth, len(truth) // 4)
    wanted = np.zeros_like(truth)
    wanted[len(truth) // 2 :][:100] = 1
    return Picture(low, draft, 0.1 * draft, steep(enlarge(low)), wanted, shown, 0), truth


@given(st.lists(st.tuples(*[st.integers(0, 255)] * 2), max_size=30))
def test_tiles_cover_what_is_wanted_and_are_few(spots):
    wanted, covered = np.zeros((2, 256, 256), bool)
    for spot in spots:
        wanted[spot] = True
    windows = cascade._cover(wanted)
    for window in windows:
        assert covered[window].shape == (64, 64)
        covered[window] = True
    assert covered[wanted].all()
    assert len(windows) <= min(len(spots), 25)


@pytest.mark.parametrize(("stage", "zoom"), [(0, 1), (1, 4)])
@pytest.mark.parametrize("steps", [0, 4])
def test_each_stage_recovers_detail_and_leaves_the_rest(shapes, stage, zoom, steps):
    given, truth = picture(shapes, zoom, shapes[0].render(zoom))
    (made,) = models_in(SHIPPED).cascade.enlarge([given], stage, Sampling(steps))
    inside = given.wanted > 0
    assert np.array_equal(made[~inside], given.plain[~inside])
    assert np.abs(made - truth)[inside].sum() < 0.6 * np.abs(given.plain - truth)[inside].sum()


def test_the_small_image_overrules_a_wrong_draft(shapes):
    given, truth = picture(shapes, 1, shapes[8].render())
    (made,) = models_in(SHIPPED).cascade.enlarge([given], 0, Sampling())
    assert overlap(made * given.wanted, truth * given.wanted) > 0.75


@pytest.mark.cuda
@pytest.mark.skipif(best_device() == CPU, reason="needs CUDA or MPS")
def test_a_gpu_enlarges_as_the_cpu_does(shapes):
    given, _ = picture(shapes, 1, shapes[0].render())
    on_gpu, on_cpu = (
        Cascade(SHIPPED / ENLARGER, device).enlarge([given], 0, Sampling())[0]
        for device in (best_device(), CPU)
    )
    assert np.abs(on_gpu - on_cpu).mean() < 0.005


@pytest.mark.skipif(not hardware.has_bf16(CPU), reason="this processor has no bf16")
def test_bf16_enlarges_as_fp32_does(shapes, monkeypatch):
    (given, _), cascade = picture(shapes, 1, shapes[0].render()), Cascade(SHIPPED / ENLARGER, CPU)
    (fast,) = cascade.enlarge([given], 0, Sampling())
    monkeypatch.setattr(hardware, "has_bf16", lambda _: False)
    (exact,) = cascade.enlarge([given], 0, Sampling())
    assert 0 < np.abs(fast - exact).mean() < 0.001


def test_a_larger_image_is_fitted_more_closely():
    shape, to_font = content.outline("永", Region.SC), content.TO_CANVAS.inverse()
    found = []
    for zoom in (1, 4):
        contours = trace(shape.render(zoom), to_font)
        points = np.array([point for contour in contours for point in contour], float)
        ends = np.cumsum(list(map(len, contours))) - 1
        again = type(shape)(points[:, :2], 2 - points[:, 2], ends).moved(content.TO_CANVAS)
        found.append(overlap(again.render(4), shape.render(4)))
    assert found[1] > max(found[0], 0.985)


def test_resolution_and_steps_are_options(ufo, tmp_path):
    glyphs = []
    for number, options in enumerate(
        [(), *(("--resolution", n) for n in (64, 1024)), ("--steps", 4)]
    ):
        copy = tmp_path / f"{number}.ufo"
        report = fill(ufo, "--chars", "桐果夫", "--outlines", "trace", "--output", copy, *options)
        assert not report["filled"][0]["doubtful"]
        made = outlines(Font.open(copy))
        glyphs.append(np.array([made[char].moved(content.TO_CANVAS).render() for char in "桐果夫"]))
    for each in glyphs[1:]:
        assert all(
            overlap(usual, glyph) > 0.9 for usual, glyph in zip(glyphs[0], each, strict=True)
        )
    # The 256 px stage runs only round the base model's repairs, and these drafts need none.
    assert overlap(glyphs[0], glyphs[2]) < 1
    assert "64, 256 or 1024" in refusal("fill", ufo, "--resolution", 512)


def test_only_the_ink_round_a_repair_is_drawn_again(pristine):
    prepared = prepare(Font.open(pristine))
    (made,) = search(prepared, "桐", DrawOptions(outlines=Outlines.TRACE))
    ink = made.draft.render()[0]
    ink[120:136, 40:56] = 1 - ink[120:136, 40:56]
    (again,) = to_canvas(prepared, [replace(made.rough, ink=ink)], Sampling())
    changed = np.argwhere(np.abs(again - ink) > 0.05)
    assert len(changed) > 20
    assert np.abs(changed - (128, 48)).max() < 30

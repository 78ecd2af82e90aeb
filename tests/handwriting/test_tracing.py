"""From a blurred picture to fair contours."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from glyphfill.commands.handwriting.evening import Body, places_of
from glyphfill.commands.handwriting.ink import ink_in
from glyphfill.commands.handwriting.models import model_of
from glyphfill.commands.handwriting.restoring import FINE, restored
from glyphfill.commands.handwriting.samples import Sample
from glyphfill.commands.handwriting.tracing import fitted
from glyphfill.contract.charsets import Region
from glyphfill_daemon.characters import content
from glyphfill_daemon.geometry.raster import blur, resample


def traced(polygon, seed, corners=(), by_px=0.3):
    """Its segments, after grain is added. The restorer is taken to have seen the `corners`."""
    true = resample(np.c_[polygon.real, polygon.imag], 1)
    noise = np.random.default_rng(seed).normal(0, by_px, (len(true) + 4, 2))
    ring = (true + np.mean([noise[n : n + len(true)] for n in range(5)], axis=0)) @ (1, 1j)
    chances = sum((0.8 * np.exp(-(abs(ring - at) ** 2) / 4) for at in corners), 0 * ring.real)
    return fitted([ring], [chances], by_pen=False)[0]


def kinks(segments):
    pairs = zip(segments[-1:] + segments, segments, strict=False)
    return [b[0] for a, b in pairs if abs(np.angle((b[1] - b[0]) / (a[-1] - a[-2]))) > 0.01]


def test_the_restorer_undoes_blur_and_finds_corners():
    outline = model_of("中", Region.SC)
    noise = np.random.default_rng(0).normal(0, 0.03, (256, 256))
    darkness = (0.7 * blur(outline.render(), 2) + noise).astype(np.float32)
    coverage, corners = restored(darkness[:251, :253], 0.7)
    ours, true = coverage > 0.5, outline.render(FINE)[: FINE * 251, : FINE * 253] > 0.5
    assert (ours & true).sum() / (ours | true).sum() > 0.96
    assert 8 <= np.count_nonzero(corners > 0.3) < 400


@pytest.mark.parametrize("seed", range(3))
def test_straight_sides_become_lines_between_sharp_corners(seed):
    corners = np.array([0, 120, 120 + 14j, 14 + 14j, 14 + 120j, 120j])
    segments = traced(corners, seed, corners, by_px=0.15)
    assert list(map(len, segments)) == [2] * 6
    found = np.array([(each[0].real, each[0].imag) for each in segments])
    assert cdist(found, np.c_[corners.real, corners.imag]).min(0).max() < 0.6


@pytest.mark.parametrize("radius", [2, 4, 8])
def test_a_stroke_with_round_ends_gets_few_curves_and_no_corner(radius):
    cap = radius * np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 20))
    segments = traced(np.concatenate([60 + cap, -60 - cap]) * np.exp(0.5j), radius)
    assert len(segments) <= 12
    assert not kinks(segments)


def test_the_inside_of_a_wide_bend_stays_round():
    arc = np.exp(1j * np.linspace(np.pi, 1.5 * np.pi, 20))
    bend = np.array([*(18 * arc), 80 - 18j, 80 - 4j, *(4 * arc[::-1]), -4 + 80j, -18 + 80j])
    assert all(abs(each) > 50 for each in kinks(traced(bend, 0, [4 * arc[10]])))


def test_a_side_runs_on_through_a_crossing():
    arm = np.array([6 - 6j, 60 - 6j, 60 + 6j])
    cross = np.concatenate([arm * 1j**turns for turns in range(4)])
    cross[cross.real > 0] += 0.8j  # the right half has slipped
    nodes = np.array([each[0] for each in traced(cross, 0, cross, by_px=0)])
    left, right = (nodes[np.abs(nodes - at).argmin()] for at in (-6 + 6j, 6 + 6j))
    assert abs((right - left).imag) < 0.4


def test_a_heavier_sheet_is_thinned_to_match_the_other():
    samples = [
        Sample(char, None, ink_in(content.outline(char, Region.SC, weight).render()), weight)
        for weight in (400, 470)
        for char in "沐铜永国明河林妈"
    ]
    places = places_of(samples, Body.of({}, 1000, Region.SC), Region.SC)
    pairs = zip(samples, places, strict=True)
    before, bolder = np.transpose([(s.ink.width_px * p.units_per_px, p.bolder) for s, p in pairs])
    after = before * (1 + bolder)
    assert before[8:].mean() > 1.1 * before[:8].mean()
    assert after[8:].mean() == pytest.approx(before[:8].mean(), rel=0.02)

"""`learn` and `evaluate`."""

import json
import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest
import torch
from fontTools.misc.transform import Transform
from ufoLib2 import Font

from demo.cutting import cut
from glyphfill.contract import home
from glyphfill.state.provenance import KEY
from glyphfill_daemon.models.sampler import Sampler
from glyphfill_daemon.pipeline.attempt import DrawOptions
from glyphfill_daemon.pipeline.model_set import models_in
from glyphfill_daemon.pipeline.search import search
from glyphfill_daemon.service.fill_service import FillService
from glyphfill_daemon.service.learn.shapes import Score
from glyphfill_daemon.service.learn.styles import LearnedStyles
from glyphfill_daemon.training import adapting
from tests.conftest import HAN, files, fill, glyphfill, refusal
from tests.helpers.commands import run, start
from tests.helpers.learning import learned, nick, raise_waist, received
from tests.helpers.prepared import outlines, prepare, review_of


def test_learning_a_habit_brings_new_glyphs_nearer_to_it(own_home, serif, tmp_path):
    raise_waist(cut(serif, HAN + "狼猫狗洞好")).save(path := tmp_path / "High.ufo")
    before, found = files(path), run("learn", path)  # so few glyphs take a set number of steps
    assert (found["held_aside"], found["kept"], files(path)) == (6, True, before)
    assert 0.1 < found["error_after"] < 0.95 * found["error_before"] < 0.35
    assert fill(path, "--chars", "清")["learned"]


def test_ccfont_learns_the_habit_for_itself_alone(own_home, serif, tmp_path, monkeypatch):
    """So few glyphs bring its images nearer, but not yet the finished outlines."""
    (font := raise_waist(cut(serif, HAN + "狼猫狗洞好"))).save(path := tmp_path / "High.ufo")
    monkeypatch.setattr(Score, "beats", lambda *_: True)
    service = FillService()
    learned(service.learn(received(path, seconds=600, engine="ccfont")), epochs=10)

    made = adapting.examples(prepare(font).style, outlines(font), True, 0, list(HAN[:8]))
    planes = np.array([each.large["components"] for each in made]) / 255
    before, after = (
        np.abs(models_in(folder).composer.compose(planes[:, :-1], False) - planes[:, -1]).mean()
        for folder in (home.model_folder(), *home.styles().iterdir())
    )
    assert after < 0.9 * before
    for engine in ("ccfont", "hfh"):
        *events, _ = service.fill(received(path, code_points=[ord("清")], engine=engine))
        assert events[0].started.learned == (engine == "ccfont")
        assert any(event.glyph.drawings for event in events)


def test_the_critic_learns_to_pardon_a_habit_but_not_a_collision(own_home, serif, tmp_path):
    (font := nick(cut(serif, HAN + "狼猫狗洞好"))).save(path := tmp_path / "Nicked.ufo")
    service = FillService()
    found = next(e.learned for e in service.learn(received(path, seconds=600)) if e.learned.critic)
    assert found.kept
    assert found.error_after < 0.8 * found.error_before

    started, *_ = service.fill(received(path, code_points=[ord("桐")]))
    before, after = prepare(font), service.prepared_fonts.styles.newest_first()[0].prepared
    assert started.started.learned
    assert after.models.pardons.config.inputs == 32  # more or fewer would need a migration
    sound = search(before, "桐", DrawOptions())[0].draft
    left, *rest = sorted(sound.pieces, key=lambda piece: piece.centre[0])
    crashed = replace(sound, pieces=[replace(left, centre=np.add(left.centre, (22, 0))), *rest])
    rises = [
        review_of(each, crashed).risk - review_of(each, sound).risk for each in (before, after)
    ]
    assert after.critics[0].standard.oddness < 0.5 * before.critics[0].standard.oddness
    assert rises[1] > rises[0] > 0


def test_a_result_that_is_worse_is_not_kept(own_home, ufo, monkeypatch):
    monkeypatch.setattr(adapting, "_RECIPE", replace(adapting._RECIPE, rate=0.3))
    found = learned(FillService().learn(received(ufo, seconds=600)), epochs=1)
    assert found.error_after > found.error_before
    assert not found.kept
    assert not list(home.styles().iterdir())


def test_a_learned_style_follows_its_font_and_no_other(own_home, ufo, serif, tmp_path):
    model = Sampler(home.model_folder(), torch.device("cpu")).model
    model.leave.bias.data += 0.01
    styles = LearnedStyles(home.styles())
    for _ in range(2):
        styles.keep(received(ufo).references.values(), model.half())
    (folder,) = home.styles().iterdir()
    assert json.loads((folder / "style.json").read_bytes())["probes"]["江"] == "d99e905e674c"

    font = Font.open(shutil.copytree(ufo, moved := tmp_path / "Moved.ufo"))
    font["uni6C5F"].move((3, 0))
    for glyph in cut(serif, "狼猫狗"):
        font.addGlyph(glyph)
    font.save()
    assert "has learned this font" in glyphfill("fill", moved, "--chars", "清").stdout
    version = models_in(folder).version()
    assert Font.open(moved)["uni6E05"].lib[KEY]["model"] == version

    watch = start("watch", moved, "--chars", "洞")
    assert "Filled 1" in watch.stdout.readline()
    assert "has learned this font" in watch.stdout.readline()
    watch.terminate()
    watch.wait(60)

    cut(serif, HAN, Transform().scale(0.9)).save(other := tmp_path / "Other.ufo")
    assert not fill(other, "--chars", "清")["learned"]
    assert "Nothing was learned" in glyphfill("learn", other, "--forget").stdout
    assert "Forgot" in glyphfill("learn", moved, "--forget").stdout
    assert not fill(moved, "--chars", "桐")["learned"]


def test_too_little_to_learn_from_or_to_evaluate(serif, tmp_path):
    cut(serif, "江").save(path := tmp_path / "One.ufo")
    assert "needs 20 glyphs" in refusal("learn", path)
    assert "minutes" in refusal("learn", path, "--minutes", "nan")
    assert "Too few" in refusal("evaluate", path)
    assert ".png" in refusal("evaluate", path, "--output", path / "lib.plist")


def test_evaluate_scores_hidden_glyphs(ufo, tmp_path):
    before = files(ufo)
    found = run("evaluate", ufo, "--hide", 4, "--output", sheet := tmp_path / "字.png")
    assert (found["references"], len(found["glyphs"]), files(ufo)) == (len(HAN) - 4, 4, before)
    errors = [each["rmse"] for each in found["glyphs"].values()]
    assert errors == sorted(errors, reverse=True)
    assert found["mean"]["rmse"] == pytest.approx(sum(errors) / 4, abs=0.001)
    # Near the designer's, but not copied from them.
    assert 0.1 < found["mean"]["rmse"] < 0.3 < found["mean"]["overlap"] < 0.9
    assert cv2.imread(str(sheet)).shape == (256, 1280, 3)
    assert run("evaluate", ufo, "--hide", 4, "--keep", 1)["mean"]["rmse"] > found["mean"]["rmse"]

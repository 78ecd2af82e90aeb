"""prefer, avoid, --redraw, and how far a correction spreads."""

import json
import shutil
from copy import deepcopy

import pytest
from fontParts.fontshell import RFont
from typer.testing import CliRunner
from ufoLib2 import Font

import glyphfill
from demo.cutting import cut
from glyphfill.cli import application
from glyphfill.commands.watch.watcher import Watcher
from glyphfill.jobs import job
from glyphfill.jobs.report import Round
from glyphfill.jobs.request import Request
from glyphfill.state.provenance import KEY, Verdict
from glyphfill_daemon.characters.familiar import familiar_components
from glyphfill_daemon.characters.unihan import by_frequency
from tests.conftest import HAN, chars, files
from tests.helpers.stores import changing, name, notes_of, opened, survey_of
from tests.state.test_verdicts import give

WANTED = "清洞桐"


def run(*words):
    done = CliRunner().invoke(application(), [*map(str, words), "--json"], catch_exceptions=False)
    return json.loads(done.stdout)


def fill(path, text=None, **options):
    with opened(path) as both:
        return job.run(*both, Request.of(text, **options))


@pytest.fixture(scope="module")
def master_copy(pristine, tmp_path_factory):
    fill(path := shutil.copytree(pristine, tmp_path_factory.mktemp("filled") / "Font.ufo"), WANTED)
    return path


@pytest.fixture
def filled(master_copy, tmp_path):
    return shutil.copytree(master_copy, tmp_path / "Font.ufo")


def hashes(path, text=WANTED):
    font = survey_of(path)
    return {char: font.hashes(char) for char in text}


def giver(path, char, component):
    pieces = survey_of(path).slots[char].record["pieces"]
    return next(piece["source"] for piece in pieces if piece.get("component") == component)


def test_provenance_names_the_source_of_each_contour(filled):
    font = Font.open(filled)
    glyph = font[name("清")]
    pieces = {piece["component"]: piece for piece in glyph.lib[KEY]["pieces"]}
    assert sorted(n for piece in pieces.values() for n in piece["contours"]) == [*range(len(glyph))]
    assert pieces["氵"]["source"] in "沐江河" and pieces["青"]["source"] in "请晴"
    assert all(glyph[number].getBounds().xMax < 450 for number in pieces["氵"]["contours"])


def test_a_preference_redraws_holds_for_later_fills_and_can_be_cleared(filled):
    before, untouched = hashes(filled), files(filled)
    used = {giver(filled, char, "氵") for char in "清洞"}
    source = next(char for char in "沐江河" if char not in used)
    wish = filled, "--component", "氵", "--from", source
    assert set(chars(run("prefer", *wish, "--dry-run")["redrawn"])) == set("清洞")
    assert files(filled) == untouched
    assert set(chars(run("prefer", *wish)["redrawn"])) == set("清洞")
    fill(filled, "汁")
    assert {giver(filled, char, "氵") for char in "清洞汁"} == {source}
    assert hashes(filled)["桐"] == before["桐"]
    moved = filled.rename(filled.with_name("Moved.ufo"))
    assert run("prefer", moved)["preferred"] == [{"component": "氵", "source": source}]
    run("prefer", moved, "--component", "氵", "--clear")
    assert (hashes(moved), notes_of(moved).preferred) == (before, [])


def test_nothing_is_borrowed_from_an_avoided_glyph(filled):
    before, font = hashes(filled), RFont(str(filled))
    done = glyphfill.avoid(font, "铜")
    glyphfill.fill(font, "筒")
    assert {glyph.char for glyph in done.redrawn} == set("洞桐")
    assert not any("铜" in font[name(char)].lib[KEY]["sources"] for char in "洞桐筒")
    with pytest.raises(glyphfill.InputError, match="is avoided"):
        glyphfill.prefer(font, "同", "铜")
    glyphfill.avoid(font, "铜", clear=True)
    font.save()
    assert hashes(filled) == before


def test_a_wish_that_cannot_be_had_is_refused(filled):
    font = RFont(str(filled))
    for words, wish in {
        "Choose from 氵 工": lambda: glyphfill.prefer(font, "門", "江"),
        "Accept it first": lambda: glyphfill.prefer(font, "氵", "清"),
        "not drawn": lambda: glyphfill.prefer(font, "⾨", "間"),
        "one character": lambda: run("prefer", filled, "--component", "氵"),
        "Nothing was cleared": lambda: glyphfill.prefer(font, "氵", clear=True),
        "no glyph to borrow from": lambda: glyphfill.avoid(font, HAN),
    }.items():
        with pytest.raises(glyphfill.InputError, match=words):
            wish()


def test_redraw_spares_what_was_edited_or_picked(filled):
    with changing(filled) as font:
        font[name("清")][0][0].x += 5
    give(filled, Verdict.PICKED, "桐")
    before, report = hashes(filled), fill(filled, redraw=True, seed=1)
    assert [glyph.char for glyph in report.filled] == ["洞"]
    assert [char for char in WANTED if hashes(filled)[char] != before[char]] == ["洞"]
    assert fill(filled, "桐", redraw=True).filled
    assert (survey_of(filled).slots["桐"].verdict, notes_of(filled).verdicts) == ("", {})


def test_a_correction_spreads_to_its_component_alone_even_if_it_is_pasted(serif, tmp_path):
    cut(serif, HAN + "語話日耳德").save(ufo := tmp_path / "Font.ufo")
    with opened(ufo) as both:
        watcher = Watcher(*both, Request.of("問間閃請記聽站", editing=True, region="tc"))

        def redrawn():
            watcher.look(None)
            watcher.examine(outcome := Round())
            watcher.work(outcome, lambda now: None)
            return {glyph.char for glyph in outcome.redrawn}

        redrawn()
        with changing(ufo) as font:
            glyph, (good,) = font[name("問")], cut(serif, "門")
            mouth = [
                c
                for c in glyph
                if (b := c.getBounds()).xMin > 250 and b.yMax < 420 and b.xMax < 750
            ]
            glyph.contours = [*deepcopy(good.contours), *mouth]
        assert redrawn() == set("間閃")
        assert giver(ufo, "間", "門") == "問"
        with changing(ufo) as font:
            for contour in font[name("語")]:
                if contour.getBounds().xMax < 450:
                    contour.move((-12, 0))
        assert redrawn() == set("請記")


def test_components_and_frequencies_are_as_a_designer_knows_them():
    assert (familiar_components("湖"), familiar_components("言")) == ("氵胡古月十口", "")
    order = by_frequency()
    assert order.index("的") < order.index("們") < order.index("闊") < order.index("鬱")

"""Deletions and corrections travel with the font, and the ledger keeps a second copy."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from ufoLib2 import Font

from demo.cutting import cut
from glyphfill.commands import review
from glyphfill.commands.watch.watcher import Watcher
from glyphfill.contract.errors import FontError
from glyphfill.fonts.ufo.data import PAGES
from glyphfill.jobs.report import Round
from glyphfill.jobs.request import Request
from glyphfill.state.ledger import Ledger
from glyphfill.state.notes import Change
from glyphfill.state.record import Record
from tests.conftest import HAN, files
from tests.helpers.shapes import reverse
from tests.helpers.stores import (
    KINDS,
    RELEASE,
    changing,
    converted,
    fill_made_up,
    name,
    notes_of,
    opened,
    scale,
    survey_of,
)

CORRECTION = Change("河", 0, [116.0, 813.0])


def decide(path, deleted, kind=None):
    with opened(path, kind) as (family, ledger):
        assert review.remove(family, ledger, deleted).changed == list(deleted)
        with ledger.editing() as notes:
            notes.correct([CORRECTION])


def decisions(path, kind=None):
    notes = notes_of(path, kind)
    return "".join(sorted(notes.deleted)), notes.corrections


@pytest.mark.parametrize("kind", KINDS)
def test_decisions_follow_the_font_and_not_its_path(own_home, ufo, pristine, tmp_path, kind):
    path = converted(ufo, kind)
    fill_made_up(path, "清桐", kind)
    decide(path, "桐", kind)
    moved = ufo.parent.rename(tmp_path / "moved") / path.name
    converted(shutil.copytree(pristine, ufo), kind)
    assert decisions(path, kind) == ("", [])
    fill_made_up(path, "清好", kind)
    decide(path, "好", kind)
    assert decisions(path, kind)[0] == "好"
    assert decisions(moved, kind) == ("桐", [CORRECTION])
    shutil.rmtree(own_home)
    assert decisions(moved, kind) == ("桐", [CORRECTION])


@pytest.mark.parametrize("kind", [".ufo", ".glyphspackage"])
def test_two_designers_merge_in_git(ufo, tmp_path, monkeypatch, kind):
    def git(folder, *words):
        who = ["-c", "user.name=a", "-c", "user.email=a@example.invalid"]
        subprocess.run(["git", *who, *words], cwd=folder, check=True, capture_output=True)

    path = converted(ufo, kind)
    fill_made_up(path, "叮好桐汁沽洞清")
    if kind != ".ufo":  # the first decision in a Glyphs source makes room for all later ones
        decide(path, "沽")
    git(path.parent, "init")
    git(path.parent, "add", ".")
    git(path.parent, "commit", "-m", "Fill")
    git(tmp_path, "clone", path.parent, clone := tmp_path / "clone")
    for folder, char, writer in ((path.parent, "叮", "00"), (clone, "清", "01")):
        finish = lambda record, _, w=writer, f=Record.finish_page: f(record, w)  # noqa: E731
        with monkeypatch.context() as patch:
            patch.setattr(Record, "finish_page", finish)
            decide(folder / path.name, char)
        git(folder, "add", ".")
        git(folder, "commit", "-m", "Remove")
    git(clone, "pull", "--no-rebase", "--no-edit")
    assert set(decisions(clone / path.name)[0]) - {"沽"} == {"叮", "清"}


def test_the_latest_decision_wins_and_unknown_ones_are_carried_on():
    later = {"9000000000000-00000000": '{"format":2,"other":1}', "1": "x"}
    (first := Record(later)).put("verdict", "6E05", "mend")
    first.put("deleted", "6E05", True)
    first.finish_page("00")
    (second := Record(first.pages)).put("deleted", "6E05", None)
    second.finish_page("ff")
    merged = Record(second.pages, first.pages)
    assert (merged.get("deleted"), merged.get("verdict")) == ({}, {"6E05": "mend"})
    assert len(merged.pages) == 3


@pytest.fixture
def decided(own_home, ufo):
    fill_made_up(ufo, "清桐好")
    decide(ufo, "桐")
    return ufo


@pytest.mark.parametrize(
    "mishap", [shutil.rmtree, lambda at: [*map(Path.write_text, at.iterdir(), "{{")]]
)
def test_the_ledger_mends_a_record_that_was_lost_or_damaged(decided, mishap):
    before = files(decided)
    mishap(decided / PAGES)
    with opened(decided) as both:
        review.accept(*both, "")
    assert files(decided) == before


@pytest.mark.parametrize(
    "text", ["", "[]", "\0", '{"format": 1}', '{"format": 2, "seen": 3, "pages": [], "inked": {}}']
)
def test_the_record_mends_a_damaged_ledger(decided, text):
    Ledger(decided).file.write_text(text)
    decide(decided, "清")
    shutil.rmtree(decided / PAGES)
    assert decisions(decided) == ("桐清", [CORRECTION])


def test_a_later_release_s_ledger_is_left_alone(decided):
    Ledger(decided).file.write_text('{"format": 3}')
    with pytest.raises(FontError, match="Upgrade"):
        notes_of(decided)


def examined(watcher):
    watcher.look(None)
    watcher.examine(outcome := Round())
    return outcome


def test_a_watch_sees_what_was_deleted_before_a_move(decided, tmp_path):
    with opened(decided) as both:
        examined(Watcher(*both, Request.of()))
    with changing(decided) as font:
        del font[name("江")]
    with opened(decided.rename(tmp_path / "Moved.ufo")) as both:
        assert examined(Watcher(*both, Request.of())).deleted == ["江"]


def test_a_watch_starts_afresh_with_another_font(decided, serif):
    with opened(decided) as both:
        examined(watcher := Watcher(*both, Request.of()))
        cut(serif, "狼猫狗").save(decided, overwrite=True)
        assert examined(watcher).is_empty()
    assert (watcher.removed, decisions(decided)) == (set(), ("", []))


def test_a_new_em_corrects_nothing_and_scales_the_corrections(decided):
    with opened(decided) as both:
        examined(watcher := Watcher(*both, Request.of()))
        with changing(decided) as font:
            scale(font, 2)
        examined(watcher)
    assert decisions(decided) == ("桐", [Change("河", 0, [232, 1626])])


@pytest.fixture
def released(own_home, ufo):
    """As release 0.1 left it, after a fill, a deletion and a correction."""
    with changing(ufo) as font:
        for char in "桐叮洞回":
            font.newGlyph(name(char))
        font.newGlyph("qing")
    shutil.copytree(RELEASE / "glyphs", ufo / "glyphs", dirs_exist_ok=True)
    shutil.copy(RELEASE / "ledger.json", Ledger(ufo).file)
    return ufo


@pytest.mark.parametrize("factor", [1, 2.048])
def test_the_release_s_ledger_moves_into_the_font(released, own_home, tmp_path, factor):
    (stored,) = json.loads((RELEASE / "ledger.json").read_bytes())["corrections"]
    with changing(released) as font:
        scale(font, factor)
    assert notes_of(released).region_given == "1 sc"
    with opened(released) as both:
        assert set(review.remove(*both, None).changed) == set("清桐叮洞回")
    assert Font.open(released)["qing"].unicodes == [ord("清")]
    shutil.rmtree(own_home)
    assert decisions(released.rename(tmp_path / "Moved.ufo")) == ("好", [Change(**stored)])


def test_the_release_s_ledger_is_not_for_another_font(released):
    with changing(released) as font:
        for glyph in font:
            glyph.move((1, 0))
    assert decisions(released) == ("", [])


def test_the_release_s_provenance_shows_what_edits_it_can(released):
    with changing(released) as font:
        reverse(font[name("回")], 1)
        font[name("叮")].height = 1234
        font.addGlyph(twin := font[name("桐")].copy("twin"))
        twin.unicodes = [ord("峒")]
    assert set(survey_of(released).references) == {*HAN, *"回叮桐峒"}
    with opened(released) as both:
        review.accept(*both, "桐")
        assert set(review.remove(*both, None).changed) == set("清洞")

"""Verdicts outlive a stale save, and take nothing of the designer's with them."""

import shutil
from dataclasses import replace
from functools import partial

import pytest

from glyphfill.commands import review
from glyphfill.commands.watch.watcher import Watcher
from glyphfill.fonts.opening import Source
from glyphfill.jobs import job
from glyphfill.jobs.report import Round
from glyphfill.jobs.request import Request
from glyphfill.jobs.verdicts import Judging
from glyphfill.state.ledger_file import Addition
from glyphfill.state.notes import deletion
from glyphfill.state.provenance import State, Verdict
from tests.conftest import files
from tests.helpers.stores import (
    changing,
    converted,
    fill_made_up,
    made_up,
    name,
    notes_of,
    opened,
    survey_of,
)


def give(path, verdict, char, kind=None, redrawn=False):
    with opened(path, kind) as (family, ledger):
        family.look()
        ledger.follow(family.store.font_data, font := family.survey())
        if redrawn:
            family.insert(font, {name(char): replace(made_up("一", font), char=char)})
            family.look()
        judging = Judging(family, verdict)
        assert family.edit({name(char): partial(judging, name(char))})
        ledger.add(Addition(judging.decisions({char: name(char)})))


def upheld(path, kind=None):
    with opened(path, kind) as both:
        return "".join(sorted(job.begin(*both, Request.of()).report.upheld))


def stale_copy(folder):
    """Gives a function that saves the folder as it is now, as an editor that never reloads does."""
    copy = shutil.copytree(folder, folder.with_name("stale"))
    return lambda: (shutil.rmtree(folder), shutil.copytree(copy, folder))


@pytest.mark.parametrize("kind", [".ufo", ".designspace", ".glyphs", ".glyphspackage"])
def test_a_stale_save_undoes_no_verdict(ufo, kind):
    fill_made_up(path := converted(ufo, kind), "清桐好叮洞汁")
    save_stale = stale_copy(path.parent)
    with opened(path) as both:
        review.accept(*both, "清")
        review.remove(*both, "桐")
    give(path, Verdict.MEND, "好")
    give(path, Verdict.PICKED, "叮", redrawn=True)
    give(path, Verdict.ACCEPTED, "洞", redrawn=True)
    judged = survey_of(path).slots
    save_stale()
    assert upheld(path) == "".join(sorted("清桐好叮洞"))
    assert survey_of(path).slots == judged
    assert upheld(path) == ""


def test_an_edit_and_a_new_fill_outweigh_an_old_verdict(ufo):
    fill_made_up(ufo, "清桐好")
    save_stale = stale_copy(ufo)
    with opened(ufo) as both:
        review.remove(*both, "清桐")
    save_stale()
    with changing(ufo) as font:
        font[name("清")][0][0].x += 5
    with opened(ufo) as both:
        (watcher := Watcher(*both, Request.of())).look(None)
        watcher.examine(outcome := Round())
    assert (outcome.upheld, survey_of(ufo).state("清")) == (["桐"], State.DRAWN)
    fill_made_up(ufo, "桐")
    assert upheld(ufo) == ""


def test_what_an_editor_s_undo_brings_back_stays(ufo):
    fill_made_up(ufo, "清桐好")
    undo = stale_copy(ufo)
    with opened(ufo, "open") as both:
        review.accept(*both, "清")
        review.remove(*both, "桐")
    undo()
    assert upheld(ufo) == ""


def test_a_verdict_on_an_edited_glyph_in_an_editor_leaves_it_the_designer_s(ufo):
    fill_made_up(ufo, "清")
    with changing(ufo) as font:
        font[name("清")][0][0].x += 5
    give(ufo, Verdict.MEND, "清", "open")
    assert survey_of(ufo).state("清") is State.DRAWN


def test_a_bare_accept_leaves_what_is_to_mend_and_takes_what_was_picked(ufo):
    fill_made_up(ufo, "清桐好", confidences=dict.fromkeys("清桐好", 0.1))
    give(ufo, Verdict.MEND, "清")
    give(ufo, Verdict.PICKED, "桐")
    with opened(ufo) as both:
        assert review.accept(*both, None).changed == ["桐"]


def test_additions_to_the_ledger_survive_a_torn_line_and_become_one_page(ufo):
    fill_made_up(ufo, "清")
    (family,), (ledger,) = (source := Source(ufo)).families, source.ledgers
    family.look()
    ledger.follow(family.store.font_data, family.survey())
    ledger.add(Addition({}))
    before, whole = files(ufo), ledger.file.read_bytes()
    ledger.add(Addition(deletion("桐", False)))
    with ledger.file.open("ab") as file:
        file.write(b'\n{"decisions": {"del')
    ledger.add(Addition(deletion("好", False)))
    assert (ledger.file.read_bytes()[: len(whole)], files(ufo)) == (whole, before)
    with opened(ufo) as both:
        review.accept(*both, "")
    ledger.file.unlink()
    assert (notes_of(ufo).deleted, len(files(ufo))) == ("桐好", len(before) + 1)

"""A glyph that was accepted is known as such, until it is edited."""

import shutil

import pytest

from glyphfill.commands import review
from glyphfill.jobs import client, job
from glyphfill.jobs.request import Request
from glyphfill.state.accepted import only_accepted
from tests.helpers.stores import (
    KINDS,
    changing,
    converted,
    fill_made_up,
    name,
    notes_of,
    opened,
    scale,
    survey_of,
)


def accept(path, chars, kind=None):
    with opened(path, kind) as both:
        assert review.accept(*both, chars).changed == list(chars)


def accepted(path, kind=None):
    return only_accepted(survey_of(path, kind), notes_of(path, kind))


@pytest.mark.parametrize("kind", KINDS)
def test_the_font_itself_knows_what_was_accepted(own_home, ufo, kind):
    fill_made_up(path := converted(ufo, kind), "清桐", kind)
    accept(path, "清", kind)
    shutil.rmtree(own_home)
    assert accepted(path, kind) == {"清"}


def test_an_edit_in_any_master_makes_it_drawn(ufo):
    fill_made_up(family := converted(ufo, ".designspace"), "清桐好")
    with changing(ufo.with_name("Bold.ufo")) as font:
        font[name("桐")][0][0].move((1, 0))
    accept(family, "清桐好")
    assert accepted(family) == set("清好")
    with changing(ufo.with_name("Bold.ufo")) as font:
        font[name("好")][0][0].move((1, 0))
    assert accepted(family) == {"清"}


@pytest.mark.parametrize("steps", ["scale, accept", "accept, scale"])
def test_a_new_em_is_no_edit(ufo, steps):
    fill_made_up(ufo, "清")
    for step in steps.split(", "):
        if step == "accept":
            accept(ufo, "清")
        else:
            with changing(ufo) as font:
                scale(font, 2.048)
    assert accepted(ufo) == {"清"}


def test_a_fill_tells_the_daemon(ufo, monkeypatch):
    fill_made_up(ufo, "清")
    accept(ufo, "清")
    flagged, send = [], client.Client.fill

    def overheard(daemon, job, references):
        references = list(references)
        flagged.extend(chr(each.code_point) for each in references if each.accepted)
        return send(daemon, job, references)

    monkeypatch.setattr(client.Client, "fill", overheard)
    with opened(ufo) as both:
        job.run(*both, Request.of("桐", dry_run=True))
    assert flagged == ["清"]

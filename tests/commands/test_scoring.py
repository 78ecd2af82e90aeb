"""Faults with their places, and new scores for the glyphs that release 0.1 wrote."""

import shutil
from dataclasses import asdict

import fontParts.fontshell
import pytest
from ufoLib2 import Font

import glyphfill
from glyphfill.commands import review
from glyphfill.commands.proof.sheet import write
from glyphfill.commands.watch.watcher import Watcher
from glyphfill.editors.adapter import DOUBTFUL_COLOUR, MARK_COLOUR
from glyphfill.fonts.opening import Source
from glyphfill.jobs import client, summary
from glyphfill.jobs.job import references_of
from glyphfill.jobs.report import Filled, Report, Round
from glyphfill.jobs.request import Request
from glyphfill.jobs.scoring import Scorer
from glyphfill.state import drawing, scores
from glyphfill.state.provenance import KEY, State, fill_glyph
from glyphfill.v1 import glyphfill_pb2 as pb
from tests.conftest import files
from tests.helpers.fonts import result
from tests.helpers.stores import (
    KINDS,
    RELEASE,
    changing,
    converted,
    name,
    opened,
    scale,
    survey_of,
)

OLD = "清桐叮洞回"
BLOT = pb.Contour(coordinates=[80, 0, 920, 0, 920, 700, 80, 700], types=[0] * 4)


@pytest.fixture
def released(ufo):
    """Its records are the release's own. 桐 is a blot, with the hash that says it is untouched."""
    with changing(ufo) as font:
        for glyph in ("qing", *map(name, OLD[1:])):
            font.newGlyph(glyph)
    shutil.copytree(RELEASE / "glyphs", ufo / "glyphs", dirs_exist_ok=True)
    with changing(ufo) as font:
        (spoilt := font[name("桐")]).clearContours()
        drawing.write(pb.Drawing(contours=[BLOT], advance=1000), spoilt)
        spoilt.lib[KEY]["hash"] = drawing.fingerprint(drawing.read(spoilt, None))
        assert not spoilt.lib[KEY]["doubtful"]
    return ufo


def test_a_fill_reports_and_records_the_same_faults(ufo):
    font = fontParts.fontshell.RFont(str(ufo))
    report = glyphfill.fill(font, "清鬱ก")
    found = {each["char"]: each["faults"] for each in asdict(report)["filled"]}
    assert [font[name(char)].lib[KEY]["faults"] for char in "清鬱"] == [found["清"], found["鬱"]]
    assert {tuple(fault) for fault in found["鬱"]} == {("kind", "x", "y", "master")}
    left, low, right, top = font[name("鬱")].bounds
    assert all(left <= each["x"] <= right and low <= each["y"] <= top for each in found["鬱"])
    assert (found["ก"], "faults" in font[name("ก")].lib[KEY]) == ([], False)
    font.save()
    assert not survey_of(ufo).unscored()


def test_the_summary_counts_what_to_mend_and_names_each_kind():
    kinds = ("join", "collision", "debris", "shape", "weight", "spelling")
    filled = [Filled("清", "qing", 0.25, True, kind) for kind in kinds]
    filled.append(Filled("桐", "tong", 0.6, False))
    said = summary.of_fill(Report(filled=filled), "", 1)
    assert "Expect to mend about 5 glyphs." in said
    assert len({summary.fault_named(kind) for kind in (*kinds, None)}) == 7
    assert "mend" not in summary.of_fill(Report(filled=[Filled("清", "", None, False)]), "", 1)


def test_a_place_follows_its_outline():
    (made := result("清")).glyph.faults.add(kind="join", x=400, y=100)
    glyph = fill_glyph(None, "qing", made, 1000)
    (fault,) = scores.stored_faults(record := glyph.lib[KEY])
    assert scores.followed(fault, record, drawing.read(glyph, None)) == fault
    for point in glyph[0]:
        point.x, point.y = 2 * point.x, 2 * point.y - 30
    moved = scores.followed(fault, record, drawing.read(glyph, None))
    assert moved == glyphfill.Fault("join", 800, 170, 0)


@pytest.mark.parametrize("kind", KINDS)
def test_scores_are_stored_and_nothing_else_changes(released, kind):
    before = survey_of(path := converted(released, kind), kind)
    assert set(before.unscored()) == set(OLD)
    with opened(path, kind) as (family, _):
        family.look()
        assert Scorer().update(family, family.survey())
    after = survey_of(path, kind)
    assert (set(after.generated()), after.unscored()) == (set(OLD), {})
    assert all(after.hashes(char) == before.hashes(char) for char in before.slots)
    assert all(after.state(char) is State.GENERATED for char in OLD)
    blotted, sound = (after.slots[char].record for char in "桐回")
    assert blotted["confidence"] < sound["confidence"]
    assert blotted["doubtful"] and blotted["fault"] and scores.stored_faults(blotted)
    assert blotted["sources"] == before.slots["桐"].record["sources"]


def test_a_bare_accept_goes_by_the_new_scores(released):
    with changing(released) as font:
        scale(font, 2.048)
    with opened(released) as both:
        done = review.accept(*both, None)
    left = survey_of(released).generated()
    assert "桐" in left and {*left, *done.changed} == set(OLD)
    assert all(slot.record["doubtful"] for slot in left.values())
    assert Font.open(released)[name("桐")].markColor == DOUBTFUL_COLOUR


@pytest.mark.parametrize("height", [0, 1000])
def test_what_cannot_be_scored_is_accepted_only_by_name(released, height):
    with changing(released) as font:
        for glyph in [glyph.name for glyph in font if KEY not in glyph.lib]:
            del font[glyph]
        for glyph in font:
            glyph.height = height
    with opened(released) as both:
        done = review.accept(*both, None)
        assert (done.changed, len(done.skipped)) == ([], 5)
        assert "cannot be scored" in done.skipped[0].reason
        proof = released.with_name("proof.html")
        assert height or "5 doubtful" in write(Source(released), proof, None)
        assert review.accept(*both, "桐").changed == ["桐"]


def test_an_editor_accepts_a_newly_doubtful_glyph_only_when_asked_again(released):
    with opened(released, "open") as both:
        (skipped,) = review.accept(*both, "桐", selected=True).skipped
        assert "new score" in skipped.reason
        assert review.accept(*both, "桐", selected=True).changed == ["桐"]


def test_the_proof_shows_new_scores_and_writes_none(released):
    before = files(released)
    write(Source(released), proof := released.with_name("proof.html"), None)
    assert files(released) == before
    page = proof.read_text("utf-8")
    assert page.index("uni6850") == min(page.index(name(char)) for char in OLD[1:])
    assert "0.91" not in page.partition("uni6850")[2][:20]


def test_a_watch_scores_first_and_keeps_the_designers_marks(released):
    with changing(released) as font:
        font[name("回")].markColor = "1,0,0,1"
    with opened(released) as both:
        watcher, outcome = Watcher(*both, Request.of(editing=True)), Round()
        for _ in range(2):
            assert watcher.look(None)
            watcher.examine(outcome)
            watcher.work(outcome, lambda now: None)
        assert not watcher.look(None)
    font = Font.open(released)
    assert outcome.is_empty() and not survey_of(released).unscored()
    assert font[name("回")].markColor == "1,0,0,1"
    assert font[name("桐")].markColor == DOUBTFUL_COLOUR
    assert font["qing"].markColor == (
        DOUBTFUL_COLOUR if font["qing"].lib[KEY]["doubtful"] else MARK_COLOUR
    )


def test_a_doubt_that_an_outline_cannot_show_stays():
    score, outline = pb.Glyph(confidence=0.8), pb.Drawing()
    borrowed, misread = (
        {"confidence": 0.3, "doubtful": True} | f for f in ({}, {"fault": "extra"})
    )
    assert scores.with_score(borrowed, score, outline) == borrowed | {"faults": []}
    cleared = {"confidence": 0.8, "doubtful": False, "faults": []}
    assert scores.with_score(misread, score, outline) == cleared


def test_hangul_and_kana_are_scored_and_thai_is_not(ufo):
    drawings = [pb.Drawing(contours=[BLOT], advance=1000)]
    glyphs = [pb.Reference(code_point=ord(char), drawings=drawings) for char in "간あก"]
    with client.connect() as daemon:
        events = list(daemon.score(pb.Job(), references_of(survey_of(ufo)), glyphs))
    scored = [event.glyph for event in events if event.HasField("glyph")]
    assert [(chr(each.code_point), each.doubtful) for each in scored] == [
        ("간", True),
        ("あ", True),
    ]
    assert [chr(event.skip.code_point) for event in events if event.HasField("skip")] == ["ก"]

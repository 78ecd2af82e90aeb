"""What is studied of a font, and when."""

import errno
import pickle

import pytest

from glyphfill.contract import cache, files
from glyphfill.contract.charsets import Region, Script, charset
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.characters.kept import STUDIES
from glyphfill_daemon.characters.parts import tree
from glyphfill_daemon.characters.skeleton import skeleton
from glyphfill_daemon.pipeline import engine
from glyphfill_daemon.pipeline.attempt import DrawOptions
from glyphfill_daemon.pipeline.groundwork import Groundwork, measure
from glyphfill_daemon.references import relatives
from glyphfill_daemon.references.relatives import Relatives, core_of
from glyphfill_daemon.references.sampling import sample_of
from glyphfill_daemon.service import head_start
from glyphfill_daemon.service.fill_service import FillService
from glyphfill_daemon.service.helper import most_helpers
from tests.conftest import HAN
from tests.helpers.commands import until
from tests.helpers.learning import received


def filled(service, path, text):
    """The glyphs, and whether any reference of the core had to be studied."""
    events = list(service.fill(received(path, code_points=map(ord, text), region=Region.SC)))
    glyphs = {chr(e.glyph.code_point): e.glyph for e in events if e.HasField("glyph")}
    return glyphs, any(e.progress.stage == pb.Progress.STAGE_STUDYING for e in events)


def test_a_new_daemon_studies_nothing_again_and_draws_the_same(own_home, pristine):
    runs = []
    for _ in range(2):
        skeleton.cache_clear(), tree.cache_clear()
        runs.append(filled(FillService(), pristine, "清桐"))
    (first, studied), (second, studied_again) = runs
    assert (studied, studied_again) == (True, False)
    assert first == second


@pytest.mark.skipif(most_helpers() < 1, reason="needs two cores")
def test_a_head_start_does_the_groundwork_that_the_fill_needs(own_home, pristine, monkeypatch):
    monkeypatch.setattr(head_start, "WORTH_HELP", len(HAN))
    job = received(pristine, code_points=[ord("清")])
    drawn = job.references[Script.HAN].masters
    groundwork = Groundwork(drawn[0].outlines, *measure(drawn, Region.SC), Region.SC)
    with head_start.head_start(job) as helper:
        until(lambda: all(STUDIES.has(groundwork.key(char)) for char in HAN))
    assert not helper.process.is_alive()
    with head_start.head_start(job) as again:
        assert again is None

    monkeypatch.delattr(Groundwork, "_prepare")
    assert "清" in filled(FillService(), pristine, "清")[0]


def test_a_full_disk_gets_no_head_start_and_the_same_glyph(own_home, pristine, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(head_start, "WORTH_HELP", len(HAN))
    with monkeypatch.context() as disk:
        disk.setattr(files, "write", full)
        with head_start.head_start(received(pristine, code_points=[ord("清")])) as helper:
            assert helper is None
        without = filled(FillService(), pristine, "清")
    assert not cache.size()
    assert without == filled(FillService(), pristine, "清")


def test_a_large_font_lends_any_glyph_whatever_else_is_asked_for(pristine, monkeypatch):
    monkeypatch.setattr(relatives, "CORE", 3)
    service, core = FillService(), core_of(HAN, ())
    alone, _ = filled(service, pristine, "吗")
    assert "妈" not in core and ord("妈") in alone["吗"].sources
    together, studied = filled(service, pristine, "清吗洞")
    assert together["吗"].pieces == alone["吗"].pieces and not studied
    assert filled(service, pristine, "吗")[0] == alone

    (warm,) = service.prepared_fonts.styles.items
    sent = pickle.loads(pickle.dumps(warm.prepared))
    assert engine.draw(sent, "吗", DrawOptions()) == engine.draw(warm.prepared, "吗", DrawOptions())


@pytest.mark.parametrize(("wanted", "component"), [("贏", "赢嬴羸"), ("鑲", "镶壤攘嚷瓤禳穰")])
def test_a_rare_component_is_found_among_thousands(wanted, component):
    font = charset("gb2312")
    core = core_of(font, ())
    more = Relatives(font, core, ()).of(wanted)
    assert {*more} & {*component}
    assert len(more) <= 30 and core.isdisjoint(more)


def test_a_new_glyph_seldom_changes_the_sample_and_an_accepted_one_never_the_core():
    font, new = dict.fromkeys(charset("gb2312")[:1000]), charset("gb2312")[1000:1100]
    assert sum(sample_of(font | {char: None}, 64) != sample_of(font, 64) for char in new) < 15
    assert core_of([*font, *new], new) == core_of(font, ())

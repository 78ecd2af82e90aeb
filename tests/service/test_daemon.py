"""The daemon's life, its privacy, and its contract."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from ufoLib2 import Font

from glyphfill.contract import home, limits
from glyphfill.contract.charsets import charset
from glyphfill.contract.errors import InputError, LimitError
from glyphfill.jobs import client
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill.v1.glyphfill_pb2_grpc import GlyphfillStub
from tests.conftest import HAN, chars, files, fill, glyphfill, refusal
from tests.helpers.commands import start, status, until
from tests.helpers.fonts import surveyed

MANY = charset("gb2312")[:4] + "清桐"  # the first to be filled, and two from far on


def references(ufo):
    drawn = surveyed(ufo).font.references
    return [pb.Reference(code_point=ord(char), drawings=each) for char, each in drawn.items()]


def never_studied(ufo, shift):
    """The daemon is shared, and keeps what it has studied for other tests."""
    for each in (found := references(ufo)):
        for contour in each.drawings[0].contours:
            contour.coordinates[:] = [value + shift for value in contour.coordinates]
    return found


def test_racing_commands_share_one_private_daemon_and_one_font(own_home, ufo):
    assert status() == {"running": False}
    fills = [start("fill", ufo, "--chars", text) for text in ("清桐", "桐好")]
    racer = "from glyphfill.jobs import client; print(client.connect().status().pid)"
    racers = [subprocess.Popen([sys.executable, "-c", racer], stdout=subprocess.PIPE) for _ in "ab"]
    assert [each.wait() for each in fills] == [0, 0]
    assert len(Font.open(ufo)) == len(HAN) + 3
    now = status()
    assert {int(each.communicate()[0]) for each in racers} == {now["pid"]}
    assert (now["jobs"], now["warm_styles"]) == (0, 1)

    assert home.Endpoint.read().target.startswith("unix:")
    for path in (home.socket_path(), home.socket_path().parent, home.folder()):
        assert path.stat().st_mode & 0o077 == 0
    assert "already running" in refusal("serve")
    assert glyphfill("stop").stdout == "Stopped the daemon.\n"
    assert status() == {"running": False}


@pytest.mark.parametrize("name", ["字 %41?#", "deep/" * 30])
def test_any_home_will_do(own_home, monkeypatch, name):
    monkeypatch.setenv("GLYPHFILL_HOME", str(own_home / name))
    with client.connect() as daemon:
        assert daemon.status().pid != os.getpid()
    assert home.socket_path().is_socket()


def test_a_folder_that_others_could_swap_is_refused(tmp_path, ufo):
    (tmp_path / "run").symlink_to(ufo.parent)
    environment = os.environ | {"GLYPHFILL_HOME": str(tmp_path)}
    assert "GLYPHFILL_HOME" in refusal("fill", ufo, env=environment)


def test_loopback_needs_the_secret_and_ignores_proxies(own_home, monkeypatch, ufo):
    monkeypatch.setenv("GLYPHFILL_TRANSPORT", "loopback")
    monkeypatch.setenv("grpc_proxy", "http://127.0.0.1:9")
    assert chars(fill(ufo, "--chars", "清")["filled"]) == "清"
    endpoint = home.Endpoint.read()
    assert endpoint.target.startswith("127.0.0.1:")
    with grpc.insecure_channel(endpoint.target, [("grpc.enable_http_proxy", 0)]) as channel:
        for secret in ([], [(home.SECRET_HEADER, "guess")]):
            with pytest.raises(grpc.RpcError) as refused:
                GlyphfillStub(channel).Stop(pb.StopRequest(), metadata=secret)
            assert refused.value.code() == grpc.StatusCode.UNAUTHENTICATED
    with client.Client(home.Endpoint(endpoint.target, endpoint.secret, "another's")) as stale:
        assert not stale.answers()


def test_it_exits_when_idle(own_home, monkeypatch):
    monkeypatch.setenv("GLYPHFILL_IDLE_SECONDS", "0.5")
    _, log = start("serve").communicate(timeout=120)
    assert "Listening" in log
    assert "Stopped" in log
    assert home.Endpoint.read() is None


def test_a_daemon_with_other_settings_is_replaced(own_home, monkeypatch, ufo):
    with client.connect() as daemon:
        first = daemon.status().pid
    monkeypatch.setenv("GLYPHFILL_MODEL", str(ufo))
    assert "Cannot load the model" in refusal("fill", ufo, "--chars", "清")
    assert status()["pid"] != first


@pytest.mark.parametrize("victim", ["daemon", "command"])
def test_a_killed_fill_keeps_its_glyphs_and_the_next_finishes(ufo, victim):
    before = files(ufo)
    with client.connect() as daemon:
        pid = daemon.status().pid
    listing = ufo / "glyphs/contents.plist"
    running = start("fill", ufo, "--charset", "gb2312")
    until(lambda: listing.read_bytes() != before[listing.relative_to(ufo)])
    os.kill(pid if victim == "daemon" else running.pid, signal.SIGKILL)
    _, errors = running.communicate()
    assert running.returncode != 0
    if victim == "daemon":
        assert "The daemon stopped" in errors
        assert "Traceback" not in errors
    assert len(Font.open(ufo, lazy=False)) > len(HAN)
    assert all(files(ufo)[file] == data for file, data in before.items() if file.suffix == ".glif")

    report = fill(ufo, "--chars", MANY)
    assert {skip["reason"] for skip in report["skipped"]} == {"already filled"}
    assert set(map(ord, MANY)) <= {glyph.unicode for glyph in Font.open(ufo) if glyph.contours}
    assert list(ufo.parent.iterdir()) == [ufo]


def test_cancelling_ends_the_job_and_references_stay_warm(pristine):
    def kinds(events, last):
        for event in events:
            yield event.progress.stage or event.WhichOneof("event")
            if event.HasField(last):
                return

    job = pb.Job(code_points=map(ord, charset("gbk")), region="hk")
    with client.connect() as daemon:
        for studies in (True, False):
            events = daemon.fill(job, never_studied(pristine, 1))
            seen = list(kinds(events, "glyph"))
            assert (seen[0], pb.Progress.STAGE_STUDYING in seen) == ("started", studies)
            events.close()
            until(lambda: daemon.status().jobs == 0)

    with grpc.insecure_channel(home.Endpoint.read().target) as channel:
        request = health_pb2.HealthCheckRequest(service="glyphfill.v1.Glyphfill")
        reply = health_pb2_grpc.HealthStub(channel).Check(request)
    assert reply.status == health_pb2.HealthCheckResponse.SERVING


def test_the_daemon_checks_requests_itself(pristine):
    lone_handle = pb.Contour(coordinates=[0, 0, 9, 0, 9, 9], types=[0, 2, 0])
    malformed = pb.Reference(code_point=0x4E00, drawings=[pb.Drawing(contours=[lone_handle])])
    with client.connect() as daemon:
        with pytest.raises(InputError, match="cubic"):
            list(daemon.fill(pb.Job(), [malformed]))
        with pytest.raises(InputError, match="not a Unicode character"):
            list(daemon.fill(pb.Job(code_points=[0xD800]), references(pristine)))
        with pytest.raises(LimitError):
            list(daemon.fill(pb.Job(code_points=range(limits.CHARACTERS + 1)), []))


def test_the_stubs_match_the_contract(tmp_path):
    root, stub = Path(__file__).parents[2], "glyphfill/v1/glyphfill_pb2.py"
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "-Iprotos", f"--python_out={tmp_path}"]
    subprocess.run([*protoc, "protos/glyphfill/v1/glyphfill.proto"], cwd=root, check=True)
    assert (tmp_path / stub).read_text() == (root / "plugin" / stub).read_text()


def test_a_small_request_is_answered_during_a_long_fill(ufo):
    with client.connect() as daemon:
        long = daemon.fill(pb.Job(code_points=map(ord, charset("gbk"))), references(ufo))
        next(event for event in long if event.HasField("glyph"))
        assert chars(fill(ufo, "--chars", "清")["filled"]) == "清"
        assert daemon.status().jobs == 1
        long.close()


def test_while_editing_only_the_changed_references_are_studied(pristine):
    def studied(job):
        steps = [e.progress for e in daemon.fill(job, drawn) if e.HasField("progress")]
        return [step.done for step in steps if step.stage == pb.Progress.STAGE_STUDYING]

    drawn, editing = never_studied(pristine, 2), pb.Job(region="tc", editing=True)
    every_one = [len(HAN) - left for left in (16, 8, 0)]
    with client.connect() as daemon:
        assert studied(editing) == every_one
        for contour in drawn[0].drawings[0].contours:
            contour.coordinates[:] = [value * 1.05 for value in contour.coordinates]
        assert studied(editing) == [len(HAN)]
        # A plain fill must not depend on what the daemon has seen before.
        assert studied(pb.Job(region="tc", code_points=[0x6E05])) == every_one
        with pytest.raises(InputError, match="pairs of numbers"):
            studied(pb.Job(news=[pb.Change(code_point=0x6C5F, coordinates=[1])]))

"""Damaged state, a frozen daemon and a bug of ours: the next command gets over each."""

import json
import subprocess
import sys

import psutil
import pytest
import torch

from glyphfill.contract import home
from glyphfill.jobs import client, daemon_process
from glyphfill.jobs.job import references_of
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.models.sampler import Sampler
from glyphfill_daemon.service import filling
from glyphfill_daemon.service.fill_service import FillService
from glyphfill_daemon.service.intake import receive
from tests.helpers.fonts import surveyed


def pid_of_daemon():
    with client.connect() as daemon:
        return daemon.status().pid


@pytest.mark.parametrize(
    "text",
    ["", "[]", '{"target": 1}', '{"target": "example.invalid:1", "secret": "", "proof": ""}'],
)
def test_a_damaged_address_is_no_address(own_home, text):
    (home.folder() / "endpoint.json").write_text(text)
    assert home.Endpoint.read() is None


def test_a_daemon_outlives_its_address_and_a_frozen_one_is_ended(own_home, monkeypatch):
    first = pid_of_daemon()
    (home.folder() / "endpoint.json").write_text("")
    assert pid_of_daemon() == first

    monkeypatch.setattr(client, "_STOP_S", 0.2)
    (frozen := psutil.Process(first)).suspend()
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("GLYPHFILL_HOME", str(own_home / "other"))
        daemon_process.kill()
    assert frozen.status() == psutil.STATUS_STOPPED
    assert client.stop()
    frozen.wait(60)
    assert not client.stop()

    (frozen := psutil.Process(pid_of_daemon())).suspend()
    home.Endpoint.withdraw()
    monkeypatch.setattr(client, "_REACH_S", 0)
    assert pid_of_daemon() != frozen.pid


def test_on_windows_the_daemon_leaves_its_terminal(own_home, monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr(subprocess, "CREATE_NO_WINDOW", 0x08000000, raising=False)
        windows.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
        windows.setattr(subprocess, "Popen", lambda _, **options: options)
        windows.setattr(sys, "platform", "win32")
        options = daemon_process.launch()
    assert (options["creationflags"], "start_new_session" in options) == (0x08000200, False)


@pytest.fixture(scope="module")
def warm_service():
    return FillService()


@pytest.fixture
def service(warm_service, own_home):
    warm_service.learned.folder = home.styles()
    return warm_service


def order(ufo, text=""):
    parts = [pb.FillRequest(reference=each) for each in references_of(surveyed(ufo).font)]
    job = pb.Job(code_points=map(ord, text), region="sc")
    return receive(iter([pb.FillRequest(job=job), *parts]))


@pytest.mark.parametrize(
    ("file", "data"),
    [
        ("diffusion_pytorch_model.safetensors", b"\0" * 9),
        ("config.json", b"[]"),
        ("style.json", json.dumps({"format": 1, "probes": 5}).encode()),
    ],
)
def test_a_damaged_learned_style_gives_way_to_the_base_model(service, pristine, file, data):
    model = Sampler(home.model_folder(), torch.device("cpu")).model
    service.learned.keep(order(pristine).references.values(), model.half())
    (folder,) = home.styles().iterdir()
    (folder / file).write_bytes(data)
    first, second = (next(service.fill(order(pristine))).started for _ in range(2))
    assert (first.learned, first.model) == (False, service.models.version())
    assert (first.learned_damaged, second.learned_damaged) == (file != "style.json", False)


def test_a_bug_costs_one_glyph_and_is_called_ours(service, pristine, monkeypatch, caplog):
    def faulty(*arguments):
        if "桐" in arguments[-1]:
            raise KeyError("a slip")
        return draw(*arguments)

    draw = filling._draw
    monkeypatch.setattr(filling, "_draw", faulty)
    events = list(service.fill(order(pristine, "清桐")))
    assert [chr(e.glyph.code_point) for e in events if e.HasField("glyph")] == ["清"]
    (skip,) = [event.skip for event in events if event.HasField("skip")]
    assert "a bug in glyphfill" in skip.reason
    assert str(home.log_path()) in skip.reason
    assert "a slip" in caplog.text

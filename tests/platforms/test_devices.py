"""What GPUs do differently, stood in for."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from torch.overrides import TorchFunctionMode

from glyphfill.contract import home
from glyphfill.contract.charsets import Region
from glyphfill_daemon.characters import content
from glyphfill_daemon.geometry.raster import shrink
from glyphfill_daemon.models import hardware
from glyphfill_daemon.models.painter import solve
from glyphfill_daemon.pipeline.model_set import models_in
from glyphfill_daemon.references.registration import register
from glyphfill_daemon.service.helper import WORTH_HELP
from glyphfill_daemon.service.workers import WorkerPool

MPS_FULL = "MPS backend out of memory (MPS allocated: 9.06 GB, max allowed: 9.07 GB)."


@pytest.fixture(autouse=True)
def untried():
    hardware._tried.cache_clear()
    yield
    hardware._tried.cache_clear()


def test_apples_gpu_is_not_used_unasked(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert hardware.choose_device() == (hardware.CPU, "")


def test_a_card_without_kernels_gives_way_to_the_cpu(monkeypatch):
    def old_card(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available\nFor debugging, pass...")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", old_card)
    device, notice = hardware.choose_device()
    assert device == hardware.CPU
    assert "cuda does not work (CUDA error: no kernel image is available)" in notice


@pytest.mark.parametrize("name", ["gpu", "cuda:99", "meta"])
def test_a_device_that_is_asked_for_is_tried_too(name, monkeypatch):
    monkeypatch.setenv("GLYPHFILL_DEVICE", name)
    device, notice = hardware.choose_device()
    assert device == hardware.CPU
    assert name in notice


def test_only_a_full_memory_halves_a_batch():
    tried = []

    def broken(rows):
        tried.append(rows)
        raise RuntimeError("a bug")

    with pytest.raises(RuntimeError, match="a bug"):
        hardware.in_memory(broken, 8)
    assert len(tried) == 1


def test_references_are_studied_in_a_small_memory():
    def small_memory(_, inputs):
        if len(inputs[0]) > 2:  # a glyph and its mirror image
            raise RuntimeError(MPS_FULL)

    models, text = models_in(home.model_folder()), "江河海"
    images = [content.outline(char, Region.SC).render() for char in text]
    found = [register(c, Region.SC, 400, image) for c, image in zip(text, images, strict=True)]
    with (
        models.reader.model.register_forward_pre_hook(small_memory),
        models.sampler.model.style_encoder.register_forward_pre_hook(small_memory),
    ):
        assert len(models.reader.read(images, found)) == 3
        assert len(models.sampler.encode(np.array(list(map(shrink, images))))) == 3


def test_float64_never_moves_between_devices():
    class NoFloat64OnTheGpu(TorchFunctionMode):
        def __torch_function__(self, function, types, args=(), kwargs=None):
            if function is torch.Tensor.to and args[0].dtype == torch.float64:
                assert isinstance(args[1], torch.dtype)
            return function(*args, **kwargs or {})

    described = torch.rand(40, 3, requires_grad=True)
    with NoFloat64OnTheGpu():
        solve(described, torch.rand(40, 2)).sum().backward()
    assert described.grad.abs().sum() > 0


def test_all_jobs_share_one_thread_on_apples_gpu():
    workers = WorkerPool(2, torch.device("mps"))

    def job():
        yield threading.get_ident()
        with workers.with_helpers(WORTH_HELP) as in_batches:
            yield from in_batches(lambda _: threading.get_ident(), list("abcdef"))

    with ThreadPoolExecutor(3) as clients:
        seen = list(clients.map(lambda _: list(workers.carry_out(job())), range(3)))
    assert seen == [[seen[0][0]] * 4] * 3


@pytest.mark.parametrize(("free_gb", "helpers"), [(3, 0), (8, 3), (80, 15)])
def test_helpers_start_only_where_the_card_has_room(free_gb, helpers, monkeypatch):
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda _: (free_gb << 30, 80 << 30))
    workers = WorkerPool(32, torch.device("cuda"))
    workers.most_helpers = 15
    assert workers.room_for_helpers() == helpers

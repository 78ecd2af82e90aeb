"""Helper processes."""

import os
import pickle
import signal
import time
from concurrent.futures import CancelledError
from functools import partial

import psutil
import pytest
from ufoLib2 import Font

from glyphfill.contract.charsets import charset
from glyphfill.contract.machine import cores
from glyphfill_daemon.pipeline import engine
from glyphfill_daemon.pipeline.attempt import DrawOptions
from glyphfill_daemon.service.helper import WORTH_HELP
from glyphfill_daemon.service.workers import WorkerPool
from tests.helpers.commands import start, status, until
from tests.helpers.prepared import prepare

pytestmark = pytest.mark.skipif(cores() < 2, reason="needs two cores")


def where(flag, boss, chars):
    """The boss dawdles until a helper has had a turn, and that helper dies on its second."""
    if os.getpid() != boss:
        if flag.exists():
            os._exit(1)
        flag.touch()
    elif not flag.exists():
        time.sleep(0.05)
    return os.getpid(), chars


def test_batches_stay_in_order_and_outlive_a_helper(tmp_path):
    with WorkerPool(1).with_helpers(WORTH_HELP) as in_batches:
        done = list(in_batches(partial(where, tmp_path / "flag", os.getpid()), range(9000)))
    assert [number for _, some in done for number in some] == list(range(9000))
    assert len({pid for pid, _ in done}) > 1


def test_no_batch_is_taken_over_once_its_job_has_ended():
    with WorkerPool(1).with_helpers(WORTH_HELP) as in_batches:
        next(batches := in_batches(sum, range(9000)))
    with pytest.raises(CancelledError):
        list(batches)


def test_a_prepared_font_draws_the_same_once_it_is_sent(pristine):
    prepared = prepare(Font.open(pristine))
    sent = pickle.loads(pickle.dumps(prepared))
    assert engine.draw(sent, "清桐", DrawOptions()) == engine.draw(prepared, "清桐", DrawOptions())


def test_helpers_end_with_a_killed_daemon(own_home, ufo):
    command = start("fill", ufo, "--chars", charset("gb2312")[:2000])
    until(lambda: status().get("jobs"))
    daemon = psutil.Process(status()["pid"])
    until(lambda: len(daemon.children()) > 1)
    helpers = daemon.children()
    daemon.send_signal(signal.SIGKILL)
    command.communicate()
    until(lambda: not any(each.is_running() and each.status() != "zombie" for each in helpers))

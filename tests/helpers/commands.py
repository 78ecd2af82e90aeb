"""Run the command line, and wait for what it does."""

import json
import queue
import subprocess
import threading
import time
from contextlib import contextmanager

from tests.conftest import COMMAND, chars, glyphfill


def status():
    return json.loads(glyphfill("status", "--json").stdout)


def start(*arguments):
    command = [COMMAND, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def run(command, *arguments):
    done = glyphfill(command, "--json", *arguments)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@contextmanager
def watching(font, *options):
    """Gives a function that waits for the next round."""
    process, lines = start("watch", font, "--json", *options), queue.Queue()
    threading.Thread(target=lambda: list(map(lines.put, process.stdout)), daemon=True).start()

    def next_round():
        found = json.loads(lines.get(timeout=120))
        did = {key: chars(found[key]) for key in ("filled", "redrawn", "skipped")}
        did |= {key: "".join(found[key]) for key in ("deleted", "dropped")}
        return {key: "".join(sorted(value)) for key, value in did.items() if value}

    try:
        yield next_round
    finally:
        process.terminate()
    assert process.wait(60) == 0
    assert "Traceback" not in process.stderr.read()

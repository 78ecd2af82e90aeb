"""Kill a fill's command or its daemon at random moments, and look for damage after each."""

import os
import signal
import subprocess
import time
from collections import Counter
from contextlib import suppress
from random import Random

from ufoLib2 import Font

from benchmarks.common import COMMAND, cut, fill, show, stop
from glyphfill.jobs import client

KILLS = 100


def main() -> None:
    _, path = cut("wenkai", 10, "-kills")
    files = [file for file in path.rglob("*") if file.is_file() and file.name != "contents.plist"]
    drawn, chance, moments = list(map(type(path).read_bytes, files)), Random(0), Counter()
    for number in range(KILLS):
        fill(path, "--chars", "清")  # a daemon that is ready, or most kills would find it loading
        with client.connect() as daemon:
            pid = daemon.status().pid
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        command = subprocess.Popen([COMMAND, "fill", path, "--charset", "gbk"], **quiet)
        victim = "daemon" if number % 4 == 3 else "command"
        time.sleep(chance.uniform(0, 3))
        # Writing takes little of the time, so every other kill waits for some to start.
        while number % 2 == 0 and not any(path.parent.glob(f".{path.name}.glyphfill-*/*.glif")):
            time.sleep(0.001)
        time.sleep(chance.uniform(0, 0.02))
        os.kill(pid if victim == "daemon" else command.pid, signal.SIGKILL)
        with suppress(subprocess.TimeoutExpired):
            command.wait(3)
        command.kill()  # if it had not yet reached the daemon, it has started another
        command.wait()
        moments[victim] += 1
        moments["while_writing"] += any(path.parent.glob(f".{path.name}.glyphfill-*"))
        count = len(Font.open(path, lazy=False))
        assert [file.read_bytes() for file in files] == drawn
        if count > 100:
            subprocess.run([COMMAND, "remove", path], check=True, **quiet)
    stop()
    show("kills after which the font opened with its drawings", moments)


if __name__ == "__main__":
    main()

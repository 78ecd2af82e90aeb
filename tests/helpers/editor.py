"""Drive an editor's menu, in a process of its own."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import glyphsLib
from ufoLib2 import Font

from tests.conftest import glyphfill

SYSTEM_PYTHON = "/usr/bin/python3"
EDITOR_PYTHON = os.environ.get("EDITOR_PYTHON", sys.executable)  # with fontParts and glyphsLib
FILL, ACCEPT = "Fill missing glyphs", "Accept selected glyphs"
REMOVE, VARY, WATCH = "Remove selected generated glyphs", "Try another variant", "Watch on or off"


class Editor:
    def __init__(self, host, folder):
        self.host, self.folder = host, folder / "plug-ins 100% '字'"
        assert "Installed" in glyphfill("install", host, "--to", self.folder).stdout
        python = SYSTEM_PYTHON if host == "fontforge" else EDITOR_PYTHON
        command = [
            python,
            "-X",
            "faulthandler",
            Path(__file__).parents[1] / "editors" / "hosts" / f"in_{host}.py",
            self.folder,
        ]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def __getattr__(self, method):
        def call(*arguments):
            self.process.stdin.write(json.dumps([method, *arguments], default=str).encode() + b"\n")
            self.process.stdin.flush()
            return json.loads(self.process.stdout.readline())

        return call

    def load(self, *ufos):
        if self.host == "glyphs":
            font = glyphsLib.to_glyphs([Font.open(str(ufo)) for ufo in ufos])
            font.format_version = 3
            font.save(ufos := ufos[0].with_suffix(".glyphs"))
            ufos = [ufos]
        self.open(*ufos)

    @contextmanager
    def running(self):
        """Its event loop turns while the test does something else."""

        def loop():
            while not done.is_set():
                self.turn()
                time.sleep(0.002)

        done = threading.Event()
        (thread := threading.Thread(target=loop)).start()
        try:
            yield
        finally:
            done.set()
            thread.join()

    def do(self, title, words, selected="", typed=None):
        self.select(selected)
        self.menu(title, typed)
        heard = self.until(words)
        assert not heard["alerts"]
        return heard["said"]

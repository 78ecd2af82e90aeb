"""An editor in a process of its own, worked by a test through lines of JSON.

Each host acts as its user would and looks at glyphs through its own API, never through an adapter.
"""

import json
import runpy
import sys
import threading
import time
from pathlib import Path
from types import ModuleType, SimpleNamespace


def module(name, **members):
    made = sys.modules[name] = ModuleType(name)
    made.__dict__.update(members)
    return made


def area(contours):
    """Of the polygons through all points. Positive when they run counter-clockwise."""
    return sum(p[0] * q[1] - q[0] * p[1] for c in contours for p, q in zip(c, c[1:] + c[:1])) / 2


class Host:
    def __init__(self, installed):
        self.installed, self.timers, self.typed = Path(installed), [], None
        self.said, self.alerts, self.questions = [], [], []
        module("PyObjCTools")
        module("PyObjCTools.AppHelper", callLater=self.call_later)

    def call_later(self, seconds, call):
        assert threading.current_thread() is threading.main_thread()
        self.timers.append((time.monotonic() + seconds, call))

    def ask(self, question):
        self.questions.append(question)
        return self.typed

    def turn(self):
        """One turn of the event loop."""
        for timer in [timer for timer in self.timers if timer[0] <= time.monotonic()]:
            self.timers.remove(timer)
            timer[1]()

    def menu(self, title, typed=None):
        self.typed = typed
        del self.said[:], self.alerts[:], self.questions[:]
        self.choose(title)

    def run_script(self, path):
        runpy.run_path(str(path), run_name="__main__")

    def until(self, words):
        """Runs the event loop until a message has the words, or there is an alert."""
        deadline = time.monotonic() + 120
        while not self.alerts and not any(words in text for text in self.said):
            assert time.monotonic() < deadline, self.said
            self.turn()
            time.sleep(0.001)
        heard = {"said": "\n".join(self.said), "alerts": self.alerts[:], "asked": self.questions[:]}
        del self.said[:], self.alerts[:]
        return heard

    def with_vanilla(self):
        def window(*_, minSize):
            closers = []
            return SimpleNamespace(
                bind=lambda _, call: closers.append(call),
                open=lambda: None,
                close=lambda: closers.pop()(None),
            )

        def button(*_, callback):
            self.press = lambda: callback(None)
            return SimpleNamespace(setTitle=lambda _: None)

        def box(*_, readOnly):
            return SimpleNamespace(set=self.said.append)

        module("vanilla", FloatingWindow=window, TextEditor=box, Button=button).__spec__ = True

    def cancel(self):
        self.menu("Cancel filling")

    def serve(self):
        for line in sys.stdin:
            method, *arguments = json.loads(line)
            print(json.dumps(getattr(self, method)(*arguments)), flush=True)

"""What macOS does differently, stood in for. Windows' Ctrl-C is here too, beside the watch."""

import sys
import threading
import unicodedata
from pathlib import Path
from unittest.mock import Mock

import pytest
from watchdog import events

from glyphfill.commands.install import install
from glyphfill.commands.watch import saves
from glyphfill.commands.watch.rounds import Rounds
from glyphfill.commands.watch.saves import Saves


@pytest.mark.parametrize(
    ("opened", "installed"),
    [([4], [4]), ([3], [3]), ([3, 4], [3, 4]), ([], [3, 4])],
)
def test_the_menu_goes_to_each_version_of_glyphs(opened, installed, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    support = tmp_path / "Library/Application Support"
    for version in opened:
        (support / f"Glyphs {version}").mkdir(parents=True)
    said = install("glyphs", None)
    scripts = sorted(support.glob("*/Scripts/glyphfill/glyphfill_fill.py"))
    assert [script.parents[2].name for script in scripts] == [f"Glyphs {n}" for n in installed]
    assert all(str(script.parent) in said for script in scripts)


@pytest.fixture(autouse=True)
def deaf(monkeypatch):
    """No event comes but those that a test sends."""
    monkeypatch.setattr(saves, "Observer", Mock)
    monkeypatch.setattr(saves, "_POLL_S", 0.01)
    monkeypatch.setattr(saves, "_QUIET_S", 0.01)


@pytest.mark.parametrize("on_disk", [unicodedata.normalize("NFD", "고딕ゴ Font"), "고딕ゴ FONT"])
def test_an_event_may_spell_the_font_another_way(on_disk, tmp_path):
    (font := tmp_path / "고딕ゴ Font.ufo").mkdir()
    with Saves([font]) as heard:
        heard.dispatch(events.FileModifiedEvent(f"{tmp_path}/{on_disk}.ufo/glyphs/A_.glif"))
        assert heard.wait(10)
        assert heard.take() == {font / "glyphs/A_.glif"}


def test_a_save_is_noticed_without_any_event(tmp_path):
    (font := tmp_path / "Font.glyphs").write_text("old")
    with Saves([font]) as heard:
        font.write_text("newer")
        assert heard.wait(10)
        assert heard.take() == {font}
        assert not heard.wait(0.05)


def test_a_folder_that_comes_back_is_watched_again(tmp_path):
    (font := tmp_path / "Font.ufo").mkdir()
    with Saves([font]) as heard:
        font.rename(away := tmp_path / "away")
        heard.dispatch(events.DirDeletedEvent(str(font)))
        assert heard.take() is None
        assert not heard.inner
        away.rename(font)
        assert heard.wait(10)
        assert heard.take() is None
        assert heard.inner


def test_watch_never_waits_long_in_one_call(tmp_path):
    """Windows delivers Ctrl-C only between waits."""
    asked = []

    class Uninterruptible(threading.Event):
        def wait(self, timeout=None):
            asked.append(timeout)
            if len(asked) == 3:
                raise KeyboardInterrupt
            return False

    heard = Saves([tmp_path])
    heard.saved = Uninterruptible()
    rounds = Rounds([], heard, Mock(), Mock(), Mock())
    rounds.run = lambda: None
    with pytest.raises(KeyboardInterrupt):
        rounds.forever()
    assert all(timeout and timeout < 1 for timeout in asked)

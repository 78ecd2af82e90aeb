"""The cache on disk."""

import json
import os
import stat

import numpy as np
import pytest

from glyphfill.contract import cache, home
from tests.conftest import glyphfill


@pytest.fixture
def code(own_home, tmp_path):
    (folder := tmp_path / "code").mkdir()
    (folder / "study.py").write_text("1")
    return folder


def opened(code):
    return cache.Cache(lambda: [code], ["numpy"])


def test_an_entry_rests_on_its_arguments_and_on_the_code(code):
    calls = []

    def total(values):
        calls.append(1)
        return values.sum()

    for values, text, made in (([1], "1", 1), ([1], "1", 1), ([2], "1", 2), ([2], "2", 3)):
        (code / "study.py").write_text(text)
        assert opened(code).keeping(total)(np.array(values)) == values[0]
        assert len(calls) == made


@pytest.mark.parametrize(
    "spoil",
    [
        lambda file: file.write_bytes(b""),
        lambda file: file.write_bytes(file.read_bytes()[:-9]),
        lambda file: file.write_bytes(file.read_bytes().replace(b"glyph", b"glyqh")),
        lambda file: file.chmod(0o666),
        lambda file: (file.unlink(), file.parent.rmdir()),
    ],
)
def test_an_entry_that_cannot_be_trusted_is_absent(code, spoil):
    kept = opened(code)
    kept.put("key", "glyph")
    (file,) = home.cache().iterdir()
    assert [stat.S_IMODE(each.stat().st_mode) for each in (file, file.parent)] == [0o600, 0o700]
    spoil(file)
    assert kept.get("key") is None
    kept.put("key", "glyph")
    assert kept.get("key") == "glyph"


def test_an_entry_cannot_name_a_function(code):
    kept = opened(code)
    for value in (os.getcwd, home.cache):
        kept.put("key", value)
        assert kept.get("key") is None


def test_the_entries_that_were_used_last_stay_within_the_limit(code, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 100_000)
    kept = opened(code)
    for number in range(100):
        kept.put(number, bytes(3000))
        os.utime(kept._path(number), (number, number))
        assert kept.get(0)
        assert cache.size() <= 100_000
    assert [bool(kept.get(number)) for number in (1, 99)] == [False, True]


def test_the_limit_holds_while_every_core_writes(code, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 100_000)
    monkeypatch.setattr(cache, "cores", lambda: 8)
    writers = [opened(code) for _ in range(8)]
    for number in range(300):
        writers[number % 8].put(number, bytes(500))
        assert cache.size() <= 100_000


def test_the_command_counts_and_clears(code):
    opened(code).put("key", bytes(3000))
    assert json.loads(glyphfill("cache", "--json").stdout)["bytes"] > 3000
    assert "Cleared" in glyphfill("cache", "--clear").stdout
    assert not list(home.cache().iterdir())

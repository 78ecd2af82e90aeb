"""Compiled code that is kept on disk."""

import importlib
import sys

import glyphfill_daemon.geometry  # noqa: F401

HEAD = "from numba import njit\n{}\n@njit(cache=True)\ndef {}():\n    return {}\n"


def test_it_follows_what_its_file_imports(tmp_path, monkeypatch):
    def result(constant, called):
        """As after an upgrade that leaves the caller's file as it was."""
        (tmp_path / "constant.py").write_text(f"STEP = {constant}\n")
        (tmp_path / "called.py").write_text(
            HEAD.format("from constant import STEP", "part", called)
        )
        importlib.invalidate_caches()
        whole = importlib.import_module("caller").whole
        found = whole(), bool(whole.stats.cache_hits)
        for name in ("caller", "called", "constant"):
            del sys.modules[name]
        return found

    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "caller.py").write_text(HEAD.format("from called import part", "whole", "part()"))
    assert result(1, "STEP") == (1, False)
    assert result(1, "STEP") == (1, True)
    assert result(2, "STEP") == (2, False)
    assert result(2, "STEP + 1") == (3, False)

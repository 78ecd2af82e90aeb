from pathlib import Path

import pytest

from glyphfill.contract import files
from glyphfill.contract.errors import InputError
from glyphfill.fonts.outputs import Output


def test_only_a_file_that_is_as_glyphfill_wrote_it_is_replaced(tmp_path):
    Output(first := tmp_path / "a.html").write(b"one")
    Output(path := first.rename(tmp_path / "b.html")).write(b"two")
    assert path.read_bytes() == b"two"
    path.write_bytes(b"two, with my notes")
    with pytest.raises(InputError, match="--force"):
        Output(path).write(b"three")
    assert path.read_bytes() == b"two, with my notes"
    Output(path, force=True).write(b"three")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"three"]


def test_a_folder_is_refused_even_by_force(tmp_path):
    with pytest.raises(InputError, match="not a file"):
        Output(tmp_path, force=True).check()
    with pytest.raises(InputError, match="no folder"):
        Output(tmp_path / "absent" / "a.pdf").check()


def test_a_rename_waits_for_a_virus_scanner(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(13, "in use")] * 2, Path.replace

    def held(staged, target):
        if refusals:
            raise refusals.pop()
        return replace(staged, target)

    monkeypatch.setattr(Path, "replace", held)
    files.write(tmp_path / "ledger.json", b"{}")
    assert (tmp_path / "ledger.json").read_bytes() == b"{}"

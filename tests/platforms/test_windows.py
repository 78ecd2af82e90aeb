"""What Windows does differently, stood in for."""

import os
import shutil
import stat
from pathlib import Path

import freetype
import pytest

from glyphfill.contract import renaming
from glyphfill.contract.charsets import Region, Script
from glyphfill.contract.errors import FontError
from glyphfill.fonts.location import FontLocation
from glyphfill_daemon.characters import content
from glyphfill_daemon.thai import content as thai
from glyphfill_daemon.training.faces import Face


def test_fonts_open_under_a_name_that_is_not_ascii(serif, tmp_path, monkeypatch):
    monkeypatch.setattr(freetype, "FT_New_Face", lambda *_: 1)  # "cannot open resource"
    path = shutil.copy(serif.reader.file.name, tmp_path / "张三.otf")
    with pytest.raises(freetype.FT_Exception):
        freetype.Face(str(path))
    assert content._face.__wrapped__(Region.SC).get_char_index(ord("永"))
    assert thai._face.__wrapped__(True).get_char_index(ord("ก"))
    assert content.FallbackContentFont.at(str(path)).path == str(path)
    assert Face(path).has(Script.HAN)


@pytest.fixture
def font(tmp_path):
    (path := tmp_path / "Font.glyphs").write_bytes(b"old")
    return path


def hold(monkeypatch, tries, meanwhile=lambda: None):
    """Another program has the file open for some tries."""
    replace, left = os.replace, iter(range(tries))

    def refusing(source, target):
        if next(left, None) is not None:
            meanwhile()
            raise PermissionError(13, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(renaming, "_PAUSES_S", [0] * 5)


def test_a_rename_waits_for_a_virus_scanner(font, monkeypatch):
    hold(monkeypatch, 3)
    FontLocation(font).replace(b"old", b"new")
    hold(monkeypatch, 3)
    FontLocation(font, copy := font.with_stem("Copy")).begin()
    assert font.read_bytes() == copy.read_bytes() == b"new"


def test_a_save_made_while_we_wait_is_kept(font, monkeypatch):
    def save():
        font.unlink()
        font.write_bytes(b"the designer's")

    hold(monkeypatch, 1, save)
    with pytest.raises(FontError, match="keeps changing"):
        FontLocation(font).replace(b"old", b"new")
    assert font.read_bytes() == b"the designer's"


def test_a_file_that_is_never_released_is_left_whole(font, monkeypatch):
    hold(monkeypatch, 100)
    with pytest.raises(FontError, match="Access is denied"):
        FontLocation(font).replace(b"old", b"new")
    assert [path.read_bytes() for path in font.parent.iterdir()] == [b"old"]


def test_staged_files_get_no_owner_only_access_list(font, monkeypatch):
    """Python gives one to a folder that is made with mode 0o700, and to no other."""
    mkdir, modes = os.mkdir, {}

    def recording(path, mode=0o777):
        modes[Path(path)] = mode
        mkdir(path, mode)

    monkeypatch.setattr(os, "mkdir", recording)
    with FontLocation(font).staging() as staging:
        assert modes[staging] != 0o700
        assert stat.S_IMODE(staging.stat().st_mode) == 0o700

"""One clear message, a non-zero exit, and a font that is as it was."""

import resource
import signal

import pytest
from ufoLib2 import Font
from ufoLib2.objects import Component, Contour, Point

from glyphfill.contract import limits
from tests.conftest import files, fill, refusal


def test_what_is_not_a_ufo(tmp_path):
    assert "no font at" in refusal("fill", tmp_path / "Gone.ufo")
    (binary := tmp_path / "Font.ttf").write_bytes(b"\0\1\0\0")
    assert "--output" in refusal("fill", binary)
    assert "Cannot read" in refusal("fill", binary, "--output", tmp_path / "New.ttf")
    for name in ("Font.ufoz", "Font.glyphs"):
        assert "Cannot read" in refusal("fill", binary.replace(binary := tmp_path / name))
    assert "not a kind of font" in refusal("fill", binary.replace(tmp_path / "Font.sfd"))
    (tmp_path / "Font.ufo").mkdir()
    assert "not a UFO" in refusal("fill", tmp_path / "Font.ufo")


@pytest.mark.parametrize(
    "file", ["metainfo.plist", "fontinfo.plist", "glyphs/contents.plist", "glyphs/uni6C_5F_.glif"]
)
def test_a_half_written_file(ufo, file):
    (ufo / file).write_bytes((ufo / file).read_bytes()[:200])
    before = files(ufo)
    assert file.rpartition("/")[2] in refusal("fill", ufo, "--chars", "清")
    assert files(ufo) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--charset", "gb9999"], "Choose from gb2312"),
        (["--region", "cn"], "Choose from sc"),
        (["--seed", "-1"], "seed"),
        (["--steps", "0"], "steps"),
        (["--chars-file", "absent.txt"], "Cannot read absent.txt"),
        (["--output", "Font.glyphs"], "must be a new .ttf or .otf or .woff2 or .ufo"),
        (["--references", "清"], "None of the chosen"),
    ],
)
def test_bad_options(ufo, arguments, cause):
    assert cause in refusal("fill", ufo, *arguments)


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-16-le"])
def test_text_in_another_encoding(ufo, tmp_path, encoding):
    (text := tmp_path / "list.txt").write_text("一丁\n", encoding)
    assert "Save it as plain text in UTF-8" in refusal("fill", ufo, "--chars-file", text)


def test_an_output_is_never_overwritten(ufo, pristine):
    before = files(ufo)
    assert "already exists" in refusal("fill", pristine, "--chars", "清", "--output", ufo)
    assert files(ufo) == before


def one_glyph(path, points=(), components=()):
    font = Font()
    glyph = font.newGlyph("one")
    glyph.unicodes = [0x4E00]
    glyph.components += components
    if points:
        glyph.contours.append(Contour([Point(*point) for point in points]))
    font.save(path)
    return path


@pytest.mark.parametrize(
    "drawing",
    [
        {},
        {"points": [(0, 0, "move"), (500, 0, "line"), (500, 500, "line")]},
        {"points": [(0, 0, "line"), (500, 0, "line"), (900, 0, "line")]},
        {"components": [Component("absent")]},
        {"components": [Component("one")]},
    ],
    ids=["empty", "open", "flat", "missing base", "its own base"],
)
def test_no_usable_reference(tmp_path, drawing):
    font, copy = one_glyph(tmp_path / "Font.ufo", **drawing), tmp_path / "Copy.ufo"
    assert "Draw a few" in refusal("fill", font, "--chars", "清", "--output", copy)
    assert not copy.exists()


def test_a_coordinate_that_is_no_number(ufo):
    glif = ufo / "glyphs/uni6C_5F_.glif"
    glif.write_text(glif.read_text().replace('<point x="', '<point x="9e9', 1))
    assert "U+6C5F" in refusal("fill", ufo, "--chars", "清")


def test_limits(ufo, tmp_path):
    many = [(i % 900, i % 7, "line") for i in range(limits.POINTS_IN_GLYPH + 2)]
    assert "points in the glyph one" in refusal("fill", one_glyph(tmp_path / "Big.ufo", many))
    text = "".join(map(chr, range(0x10000, 0x10001 + limits.CHARACTERS)))
    (tmp_path / "all.txt").write_text(text, "utf-8")
    assert "200,000" in refusal("fill", ufo, "--chars-file", tmp_path / "all.txt")


def test_a_disk_that_takes_no_more(ufo):
    def tiny_files_only():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    fill(ufo, "--dry-run")  # the daemon must not inherit the limit
    before = files(ufo)
    assert "Cannot write" in refusal("fill", ufo, "--chars", "清", preexec_fn=tiny_files_only)
    assert files(ufo) == before
    assert list(ufo.parent.iterdir()) == [ufo]

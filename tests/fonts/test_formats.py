"""Zipped UFOs, Glyphs sources and compiled fonts."""

import difflib
import shutil
from zipfile import ZipFile

import glyphsLib
import pytest
import ufo2ft
from fontTools.pens.areaPen import AreaPen
from fontTools.pens.recordingPen import RecordingPen
from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont
from glyphsLib.classes import GSComponent, GSGlyph, GSSmartComponentAxis
from ufoLib2 import Font

from demo.cutting import noto_serif
from glyphfill.state.provenance import State, state_of
from tests.conftest import HAN, chars, files, fill, refusal
from tests.helpers.commands import run, watching
from tests.helpers.fonts import WEIGHTS, glyphs_source, surveyed, write
from tests.helpers.shapes import distance, picture


@pytest.fixture(scope="module")
def expected(pristine, tmp_path_factory):
    fill(pristine, "--chars", "清桐", "--output", path := tmp_path_factory.mktemp("x") / "X.ufo")
    return Font.open(path)


def test_a_zipped_ufo(ufo, expected):
    font = Font.open(ufo)
    font.data["notes/私.txt"] = b"mine"
    font.save(zipped := ufo.with_suffix(".ufoz"), structure="zip")

    def members():
        with ZipFile(zipped) as archive:
            return {info.filename: archive.read(info) for info in archive.infolist()}

    before = members()
    fill(zipped, "--chars", "清桐")
    assert sum(data != before.get(member) for member, data in members().items()) == 3
    assert Font.open(zipped)["uni6E05"] == expected["uni6E05"]
    run("remove", zipped)
    assert members() == before


def as_ufos(path):
    return glyphsLib.to_ufos(glyphsLib.load(str(path)), minimal=False)


@pytest.mark.parametrize(
    ("suffix", "version", "windows"),
    [(".glyphs", 2, False), (".glyphs", 3, True), (".glyphspackage", 3, False)],
)
def test_a_glyphs_source_changes_only_in_its_new_glyphs(ufo, expected, suffix, version, windows):
    (folder := ufo.parent / "source").mkdir()
    path = glyphs_source([ufo], folder / f"Font{suffix}", version)
    if windows:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    before = files(folder)
    assert [glyph["name"] for glyph in fill(path, "--chars", "清桐")["filled"]] == [
        "qing-han",
        "uni6850",
    ]
    lines = (
        b"\n".join(each[f] for f in sorted(before)).splitlines() for each in (before, files(folder))
    )
    lost = {
        line[1:]
        for line in difflib.diff_bytes(difflib.unified_diff, *lines, n=0)
        if line[:1] == b"-"
    }
    assert lost <= {b"-- \n", b"color = 9;", b"width = 600;", b"}", b'"qing-han"'}

    (font,) = as_ufos(path)
    assert font["qing-han"].contours == expected["uni6E05"].contours
    assert (font["uni6850"].unicodes, font["uni6850"].width) == ([0x6850], 1000)
    assert surveyed(path).font.state("桐") is State.GENERATED
    assert len(run("remove", path)["changed"]) == 2
    assert files(folder) == before


def test_every_master_of_a_glyphs_source_is_filled_and_built(tmp_path):
    write(tmp_path, WEIGHTS)
    ufos = [tmp_path / f"W{weight}.ufo" for weight in WEIGHTS]

    def add_axis(font):
        for master, weight in zip(font.masters, WEIGHTS, strict=True):
            master.weightValue, master.name = weight, f"W{weight}"

    path = glyphs_source(ufos, tmp_path / "Family.glyphs", change=add_axis)
    before = path.read_bytes()
    fill(path, "--chars", "清桐", "--output", tmp_path / "Family.ttf")
    font = TTFont(tmp_path / "Family.ttf")
    assert all(font["gvar"].variations[font.getBestCmap()[ord(char)]] for char in "清桐")
    assert path.read_bytes() == before


def test_smart_components_are_references_and_twin_names_are_kept(ufo, expected):
    def assemble(font):
        glyph, master = font.glyphs["uni6C5F"], font.masters[0].id
        font.glyphs.append(part := GSGlyph("_part.jiang"))
        part.smartComponentAxes.append(axis := GSSmartComponentAxis())
        axis.name, axis.bottomValue, axis.topValue = "Shift", 0, 100
        for pole, shift in ((1, -100), (2, 100)):
            layer = glyphsLib.loads(glyphsLib.dumps(font)).glyphs["uni6C5F"].layers[master]
            layer.layerId, layer.name = master if pole == 1 else "far", "far" * (pole - 1)
            layer.associatedMasterId, layer.smartComponentPoleMapping["Shift"] = master, pole
            for node in (node for path in layer.paths for node in path.nodes):
                node.position.x += shift
            part.layers.append(layer)
        glyph.layers[master].shapes = [component := GSComponent("_part.jiang")]
        component.smartComponentValues["Shift"] = 50
        font.glyphs["uni6CB3"].name = "uni6C90"

    path = glyphs_source([ufo], ufo.with_suffix(".glyphs"), change=assemble)
    references = surveyed(path).font.references
    assert references == surveyed(ufo).font.references
    assert chars(fill(path, "--chars", "清河沐")["filled"]) == "清"
    assert path.read_text("utf-8").count("glyphname = uni6C90;") == 2


@pytest.fixture(scope="module")
def binaries(pristine, tmp_path_factory):
    folder, font = tmp_path_factory.mktemp("binaries"), Font.open(pristine)
    font.newGlyph("blank").unicodes = list(map(ord, "清桐叮"))
    font.features.text = "feature ss01 { sub uni6C5F by uni6CB3; } ss01;"
    for glyph in font:
        glyph.height, glyph.verticalOrigin = 1000, 880
    font.info.openTypeVheaVertTypoAscender, font.info.openTypeVheaVertTypoLineGap = 500, 0
    font.info.openTypeVheaVertTypoDescender = -500
    ufo2ft.compileTTF(font).save(folder / "Font.ttf")
    ufo2ft.compileOTF(font).save(folder / "Font.otf")
    (subsetter := Subsetter(Options(layout_features=["*"]))).populate(text=HAN + "，")
    subsetter.subset(keyed := noto_serif())
    keyed.save(folder / "Keyed.otf")
    return folder


def recorded(font, char):
    font.getGlyphSet()[font.getBestCmap()[ord(char)]].draw(pen := RecordingPen())
    return pen


@pytest.mark.parametrize(
    ("source", "suffix"),
    [
        ("Font.ttf", ".ttf"),
        ("Font.otf", ".otf"),
        ("Keyed.otf", ".otf"),
        ("Font.ttf", ".otf"),
        ("Keyed.otf", ".ttf"),
    ],
)
def test_a_compiled_font_gains_glyphs_and_keeps_the_rest(
    binaries, expected, tmp_path, source, suffix
):
    rare, before = "𠮷", (binaries / source).read_bytes()
    fill(
        binaries / source, "--chars", f"清桐{rare}", "--output", output := tmp_path / f"New{suffix}"
    )
    old, new = TTFont(binaries / source), TTFont(output)
    assert (binaries / source).read_bytes() == before
    assert ("glyf" in new, "CFF " in new) == (suffix == ".ttf", suffix == ".otf")
    assert all(new.reader[tag] == old.reader[tag] for tag in ("name", "GSUB"))
    if source.endswith(suffix):
        assert all(recorded(new, char).value == recorded(old, char).value for char in HAN)
    assert ord("叮") not in new.getBestCmap()
    for char in f"清桐{rare}江":
        name = new.getBestCmap()[ord(char)]
        recorded(new, char).replay(area := AreaPen())
        assert (area.value < 0, new["hmtx"][name][0], new["vmtx"][name][0]) == (
            suffix == ".ttf",
            1000,
            1000,
        )
        if char != rare:
            recorded(new, char).replay((font := Font()).newGlyph(f"uni{ord(char):04X}").getPen())
            # Quadratic references are cut at other nodes, so the fills are alike but not equal.
            assert distance(picture(font, char), picture(expected, char)) < 0.09
            assert new["vmtx"][name][1] == pytest.approx(
                880 - font[f"uni{ord(char):04X}"].getBounds().yMax, abs=3
            )


def test_a_compiled_font_becomes_a_ufo(binaries, tmp_path):
    fill(binaries / "Font.ttf", "--output", tmp_path / "New.ufo")
    states = {chr(g.unicode): state_of(g) for g in Font.open(tmp_path / "New.ufo") if g.unicode}
    assert states == dict.fromkeys(HAN, State.DRAWN) | dict.fromkeys("清桐叮", State.GENERATED)
    assert "never changed" in refusal("watch", binaries / "Font.ttf")


@pytest.mark.parametrize("suffix", [".ttf", ".otf"])
def test_a_ufo_becomes_an_installable_font(ufo, suffix):
    (ufo.parent / "shared.fea").write_text("feature ss01 { sub uni6C5F by uni6CB3; } ss01;")
    (ufo / "features.fea").write_text("include(shared.fea);")
    before = files(ufo.parent)
    fill(ufo, "--chars", "清", "--output", output := ufo.with_suffix(suffix))
    font = TTFont(output)
    assert (set(font.getBestCmap()), "GSUB" in font) == (set(map(ord, HAN + "清 \u3000")), True)
    output.unlink()
    assert files(ufo.parent) == before


@pytest.mark.parametrize("suffix", [".ufoz", ".glyphs", ".glyphspackage"])
def test_watch_hears_of_a_save(ufo, suffix, tmp_path):
    path, newer = ufo.with_suffix(suffix), tmp_path / f"Newer{suffix}"
    if suffix == ".ufoz":
        Font.open(ufo).save(path, structure="zip")
    else:
        glyphs_source([ufo], path)
    (shutil.copytree if path.is_dir() else shutil.copy)(path, newer)
    with watching(path, "--chars", "桐") as next_round:
        assert next_round() == {"filled": "桐"}
        path.rename(tmp_path / "Older")
        newer.rename(path)
        assert next_round() == {"deleted": "桐"}

"""Glyphs 4: its file format, after the SDK's description, and the app's shapes."""

from types import SimpleNamespace

import pytest
from fontTools.ttLib import TTFont
from glyphsLib.classes import GSLayer, GSNode, GSPath

from glyphfill.contract.errors import FontError
from glyphfill.editors import glyphs_app
from glyphfill.editors.adapter import MARK_COLOUR
from glyphfill.fonts.family import Family
from glyphfill.fonts.glyphs import loading
from glyphfill.fonts.glyphs import plist_text as plist
from glyphfill.fonts.glyphs.glyph_text import GlyphsFormat
from glyphfill.fonts.glyphs.source import GlyphsFile
from glyphfill.fonts.location import FontLocation
from glyphfill.state.provenance import State
from tests.conftest import glyphfill

NODES = "(60,340,l),(940,340,lX),(940,420,lsX),(60,420,ltR,{userData = {a = 1;};}),"
BAR = f"{{closed = 1; nodes = ({NODES});}}"
HIDDEN = "{attr = {hidden = 1;}; closed = 1; nodes = ((0,0,l),(900,0,l),(0,900,l));}"
IN_HIDDEN_GROUP = HIDDEN.replace("hidden = 1", "group = g2") + (
    ",{attr = {group = g1;}; groupId = g2;},{attr = {hidden = 1;}; groupId = g1;}"
)
IMAGE = '{imagePath = "sketch.png";}'
HOBBY = "{closed = 1; nodes = ((0,0,h),(900,0,h),(0,900,h));}"
INFO = {
    ".formatVersion": "4",
    ".appVersion": '"4012"',
    "fontMaster": "({id = m01; name = Regular;})",
    "properties": "({key = familyNames; values = ({language = dflt; value = Four;});})",
    "unitsPerEm": "1000",
}


def glyph(*shapes, char="一", **more):
    layer = {"layerId": "m01", "width": "1000"}
    layer["shapes"] = plist.array(list(shapes), True) if shapes else None
    own = {"glyphname": f"uni{ord(char):04X}", "unicode": str(ord(char))}
    layers = plist.array([plist.changed("{}", layer)], True)
    return plist.changed("{}", own | {"layers": layers} | more)


def source(*glyphs, **more):
    return plist.changed("{}", INFO | {"glyphs": plist.array(list(glyphs), True)} | more)


def survey(tmp_path, *glyphs):
    (path := tmp_path / "Font.glyphs").write_text(source(*glyphs))
    (family := Family(GlyphsFile(FontLocation(path)))).look()
    return family.survey()


@pytest.mark.parametrize(
    "other",
    [HIDDEN, IN_HIDDEN_GROUP, IMAGE, "{groupId = g1;}", "{closed = 0; nodes = ((0,0,m),(9,0,l));}"],
)
def test_what_is_no_ink_is_not_read_as_ink(other, tmp_path):
    (drawing,) = survey(tmp_path, glyph(BAR, other, color="(p,1,1)")).references["一"]
    assert [len(contour.types) for contour in drawing.contours] == [4]


def test_a_nodes_flags_are_read():
    (shot,) = GlyphsFormat(4, ["m01"]).read(glyph(BAR))
    assert [smooth for *_, smooth in shot["contours"][0]] == [True, False, False, True]


@pytest.mark.parametrize(
    "shapes",
    [
        [HIDDEN],
        [BAR, HOBBY],
        [BAR, HIDDEN.replace("hidden = 1", "mask = 2")],
        [BAR, "{piece = {Width = 5;}; ref = uni4E8C;}"],
    ],
)
def test_ink_that_cannot_be_computed_is_drawn_but_no_reference(shapes, tmp_path):
    smart = glyph(BAR, char="二", axes="({name = Width;})")
    font = survey(tmp_path, glyph(*shapes), smart)
    assert font.state("一") is State.DRAWN
    assert "一" not in font.references


@pytest.mark.parametrize("colour", ["(p,1,0.5)", "(0.50196,0.2,0,1)", "(0.5,1)", "7"])
def test_a_placeholder_comes_back_as_it_was(colour):
    form, text = GlyphsFormat(4, ["m01"]), glyph(IMAGE, color=colour)
    (empty,) = form.read(text)
    assert not empty["contours"]
    triangle = [[0, 0, "line", False], [9, 0, "line", False], [0, 9, "line", False]]
    filled = form.write("", text, [empty], [empty | {"contours": [triangle], "mark": MARK_COLOUR}])
    assert IMAGE in filled
    assert form.read(filled)[0]["contours"] == [triangle]
    assert form.write("", filled, form.read(filled), [empty]) == text


def test_a_package_builds_with_its_kerning_and_features(tmp_path):
    root = tmp_path / "Font.glyphspackage"
    files = {
        "fontinfo.plist": source(glyphs=None, features='({file = "ss01.fea"; tag = ss01;})'),
        "order.plist": "(\nuni4E00,\nuni4E8C,\n)",
        "kerning.plist": "{kerningLTR = {m01 = {uni4E00 = {uni4E8C = -50;};};};}",
        "features/ss01.fea": "sub uni4E00 by uni4E8C;",
        "glyphs/one.glyph": glyph(IMAGE, IN_HIDDEN_GROUP, BAR, color="(p,1,1)"),
        "glyphs/two.glyph": glyph("{ref = uni4E00;}", char="二", color="(0.5,0.5,0,1)"),
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    done = glyphfill("build", root, "--output", tmp_path / "Font.ttf")
    assert done.returncode == 0, done.stderr
    font = TTFont(tmp_path / "Font.ttf")
    records = [r for tag in ("GSUB", "GPOS") for r in font[tag].table.FeatureList.FeatureRecord]
    assert {"ss01", "kern"} <= {record.FeatureTag for record in records}
    assert font["name"].getBestFamilyName() == "Four"
    assert font["glyf"]["uni4E00"].yMax == 420


def test_what_only_glyphs_can_draw_is_not_built():
    with pytest.raises(FontError, match="uni4E00 has Hobby"):
        loading.loads(source(glyph(HOBBY)))
    assert len(loading.loads(source(glyph(HOBBY, export="0"))).glyphs) == 1


def test_a_later_format_is_refused():
    with pytest.raises(FontError, match="format 5"):
        loading.loads(source(**{".formatVersion": "5"}))


@pytest.mark.parametrize(
    ("attributes", "flat"), [({}, None), ({"strokeWidth": 60}, []), ({"mask": 1}, [])]
)
def test_in_the_app_strokes_and_masks_are_not_read_as_ink(attributes, flat):
    (layer := GSLayer()).shapes.append(path := GSPath())
    path.nodes, path.attributes = [GSNode((0, 0)), GSNode((9, 0)), GSNode((0, 9))], attributes
    font = glyphs_app.GlyphsFont(SimpleNamespace(), None)
    assert font._snapshot(layer, False)["flat"] == flat


def test_the_app_is_given_only_labels():
    marks = ("0.8,0.2,0.1,1", MARK_COLOUR, "p,1,1", None)
    assert list(map(glyphs_app._label, marks)) == [0, 6, None, None]

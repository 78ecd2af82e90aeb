"""What is filled, and what is said of the rest."""

import ufoLib2

from tests.conftest import chars, fill


def test_signs_are_filled_and_stray_points_are_named(ufo):
    font = ufoLib2.Font.open(ufo)
    font["uni6C5F"].unicodes = [0x2E80, 0x6C5F]
    font.newGlyph("tree").unicodes = [ord("⽊"), ord("木")]
    for char in "々〇⺈ㇰ十":
        font.newGlyph(f"uni{ord(char):04X}").unicodes = [ord(char)]
    pen = font["uni5341"].getPen()
    pen.moveTo((300, 300))
    pen.endPath()
    font.save()

    report = fill(ufo)
    assert set(chars(report["filled"])) == set("木々〇⺈ㇰ")
    assert "stray point" in {skip["char"]: skip["reason"] for skip in report["skipped"]}["十"]
    font = ufoLib2.Font.open(ufo)
    assert [len(contour) for contour in font["uni5341"]] == [1]
    assert len(font["uni3007"]) == 2
    assert font["uni31F0"].getBounds(font).yMax < 0.9 * font["uni3007"].getBounds(font).yMax
    # A glyph that a radical shares is a reference for its ideograph.
    assert chars(fill(ufo, "--references", "江", "--chars", "汁", "--dry-run")["filled"]) == "汁"

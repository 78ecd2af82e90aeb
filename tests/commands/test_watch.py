"""`glyphfill watch`, beside editors that save as the real ones do."""

import os
import shutil
import signal
import time
from contextlib import contextmanager

import defcon
import pytest
from fontTools.misc import plistlib
from hypothesis import given
from hypothesis import strategies as st
from ufoLib2 import Font

from demo.cutting import cut
from glyphfill.fonts.ufo.reader import _differing, parse_contents
from glyphfill.jobs import client
from glyphfill.state.ledger import Ledger
from glyphfill.state.provenance import KEY
from tests.conftest import chars, files, fill, glyphfill
from tests.helpers.commands import watching
from tests.helpers.fonts import WEIGHTS, compiled, write

WANTED = "清洞汁桐好叮"


def name(char):
    return f"uni{ord(char):04X}"


def only(**did):
    return {key: "".join(sorted(value)) for key, value in did.items()}


@contextmanager
def editing(ufo):
    yield (font := defcon.Font(ufo))
    font.save()


def top_dot(glyph):
    return max((c for c in glyph if c.bounds[0] < 200), key=lambda contour: contour.bounds[1])


def enlarge_top_dot(glyph):
    dot = top_dot(glyph)
    left, bottom, *_ = dot.bounds
    for point in dot:
        point.x, point.y = (
            round(left + 1.4 * (point.x - left)),
            round(bottom + 1.4 * (point.y - bottom)),
        )
    dot.postNotification("Contour.PointsChanged")
    dot.dirty = True


def dot_sizes(ufo, text):
    font = defcon.Font(ufo)
    return {char: abs(top_dot(font[name(char)]).area) for char in text}


@pytest.mark.parametrize("corrected", ["河", "清"], ids=["a reference", "a generated glyph"])
def test_a_correction_spreads_to_its_component_and_no_further(ufo, corrected):
    followers = "清洞汁".replace(corrected, "")
    with watching(ufo, "--chars", WANTED) as next_round:
        assert next_round() == only(filled=WANTED)
        sizes = dot_sizes(ufo, followers)
        with editing(ufo) as font:
            enlarge_top_dot(font[name(corrected)])
        before = files(ufo)
        assert next_round() == only(redrawn=followers)
        assert all(dot_sizes(ufo, char)[char] > 1.3 * sizes[char] for char in followers)
        changed = [file.suffix for file, data in files(ufo).items() if data != before.get(file)]
        assert sorted(changed) == [".glif"] * len(followers) + [".json"]

        # Had it reacted to its own writes, that would be the next round.
        with editing(ufo) as font:
            del font[name("好")]
        assert next_round() == only(deleted="好")
    fill(ufo, "--chars", "沽")
    assert corrected in Font.open(ufo)[name("沽")].lib[KEY]["sources"]


def test_a_new_glyph_improves_only_those_that_lacked_its_component(ufo, serif):
    with watching(ufo, "--chars", "狗猫清") as next_round:
        next_round()
        # The glyph's file comes first, and the listing only after a pause.
        (glyph,) = cut(serif, "狼")
        (other := Font()).addGlyph(glyph)
        other.save(path := ufo.with_name("Other.ufo"))
        (glif,) = path.glob("glyphs/*.glif")
        shutil.copy(glif, ufo / "glyphs")
        time.sleep(0.6)
        listing = plistlib.loads((ufo / "glyphs/contents.plist").read_bytes())
        (ufo / "glyphs/contents.plist").write_bytes(
            plistlib.dumps(listing | {glyph.name: glif.name})
        )
        assert next_round() == only(redrawn="狗猫")


def test_a_deletion_is_remembered_until_the_character_is_named(ufo, tmp_path):
    with watching(ufo, "--chars", WANTED + "江") as next_round:
        next_round()
        with editing(ufo) as font:
            del font[name("清")], font[name("江")]
            font[name("桐")].clearContours()
        assert next_round() == only(deleted="清江桐")
    with editing(ufo) as font:
        del font[name("好")]
    with watching(ufo, "--chars", WANTED + "江沽") as next_round:
        assert next_round() == only(deleted="好", filled="沽", skipped="清江桐好")
    assert "deleted" in fill(ufo)["skipped"][0]["reason"]
    assert chars(fill(ufo, "--chars", "清桐")["filled"]) == "清桐"
    assert sorted(Ledger(ufo).read().deleted) == sorted("江好")


@pytest.mark.parametrize("whole_folder", [False, True])
def test_what_a_stale_editor_drops_is_filled_again(ufo, whole_folder):
    stale = Font.open(ufo, lazy=False)
    with watching(ufo, "--chars", WANTED) as next_round:
        next_round()
        for _ in range(2):
            stale.save(*[ufo] * whole_folder, overwrite=whole_folder)
            assert next_round() == only(dropped=WANTED, filled=WANTED)
        with editing(ufo) as font:
            enlarge_top_dot(font[name("河")])
        older = Font.open(ufo, lazy=False)
        assert next_round() == only(redrawn="清洞汁")
        older.save(*[ufo] * whole_folder, overwrite=whole_folder)
        assert next_round() == only(redrawn="清洞汁")


def test_it_survives_a_half_written_save_and_a_daemon_restart(ufo):
    with watching(ufo) as next_round:
        for char in "清桐":
            listing = ufo / "glyphs/contents.plist"
            whole = listing.read_bytes()
            listing.write_bytes(whole[:300])
            time.sleep(0.6)
            listing.write_bytes(whole)
            with editing(ufo) as saved:
                saved.newGlyph(name(char)).unicode = ord(char)
            assert next_round() == only(filled=char)
            with client.connect() as daemon:
                os.kill(daemon.status().pid, signal.SIGKILL)


def test_what_remove_takes_back_stays_away_and_edits_while_away_are_followed(ufo):
    fill(ufo, "--chars", "清洞好")
    with editing(ufo) as font:
        enlarge_top_dot(font[name("清")])
    with watching(ufo, "--chars", "清洞好") as next_round:
        assert next_round() == only(redrawn="洞")
        assert "Removed 2" in glyphfill("remove", ufo).stdout
        with editing(ufo) as font:
            del font[name("到")]
        assert next_round() == only(deleted="到")
    assert chars(fill(ufo, "--chars", "洞")["filled"]) == "洞"


def test_a_save_cuts_into_a_long_round(ufo):
    with watching(ufo, "--chars", "清洞", "--charset", "gb2312") as next_round:
        while name("洞") not in plistlib.loads((ufo / "glyphs/contents.plist").read_bytes()):
            time.sleep(0.05)
        (glif := ufo / "glyphs/uni6C_B_3.glif").write_text(
            glif.read_text().replace('x="1', 'x="2', 1)
        )
        assert len(next_round()["filled"]) < 6000


def test_a_correction_in_one_master_spreads(tmp_path):
    family = write(tmp_path, WEIGHTS)
    with watching(family, "--chars", "清洞桐") as next_round:
        next_round()
        with editing(tmp_path / "W100.ufo") as font:
            top_dot(font[name("河")]).move((-20, 0))
        assert next_round() == only(redrawn="清洞")
        with editing(tmp_path / "W100.ufo") as font:
            top_dot(font[name("清")]).move((30, 0))
        time.sleep(1)
        glyphfill("accept", family, "--chars", "清")
        assert next_round() == only(redrawn="洞")
    assert compiled(family)["gvar"].variations[name("洞")]


@given(st.sets(st.integers(0, 400), max_size=6), st.sets(st.integers(0, 400), max_size=6))
def test_a_listing_is_read_by_its_differences(first, second):
    old, new = (
        {f"g{n:03}": f"g{n}.glif" for n in range(401) if n not in s} for s in (first, second)
    )
    if old != new:
        gone, come = map(parse_contents, _differing(plistlib.dumps(old), plistlib.dumps(new)))
        assert {name: file for name, file in old.items() if name not in gone} | come == new
        if len(first ^ second) == 1:
            assert len(come) < 100

"""How soon watch follows a save, what noticing one costs, and how a small request fares."""

import shutil
import subprocess
import time
from pathlib import Path
from statistics import median

import defcon
from fontTools.misc import plistlib

from benchmarks.common import COMMAND, cut, fill, show, stop
from glyphfill.commands.watch.saves import Saves
from glyphfill.fonts.opening import Source
from glyphfill_daemon.characters.components import rule


def stamps(ufo: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in ufo.glob("glyphs/*.glif")}


def following() -> None:
    face, path = cut("wenkai", 775, "-watch")
    options = ("--chars", face.targets)
    fill(path, *options)
    watch = subprocess.Popen([COMMAND, "watch", path, "--json", *options], stdout=subprocess.PIPE)
    time.sleep(20)
    seconds, counts = [], []
    for radical in "氵口木扌亻":
        char = next(c for c in face.references if (rule(c) or ())[:2] == ("a", radical))
        font = defcon.Font(path)
        min(font[f"uni{ord(char):04X}"], key=lambda contour: contour.bounds[0]).move((-6, 0))
        font.save()
        began, before = time.monotonic(), stamps(path)
        while stamps(path) == before:
            time.sleep(0.1)
        seconds.append(round(time.monotonic() - began, 1))
        watch.stdout.readline()
        counts.append(sum(before[file] != stamp for file, stamp in stamps(path).items()))
        time.sleep(2)
    watch.terminate()
    show("a save to the first redrawn glyph", {"seconds": seconds, "redrawn": counts})

    other = shutil.copytree(path, path.with_name("wenkai-other.ufo"), dirs_exist_ok=True)
    seconds = [timed_fill(path, "滮"), timed_fill(path, "滫")][1:]
    long = subprocess.Popen([COMMAND, "fill", other, "--charset", "gbk"], stderr=subprocess.DEVNULL)
    time.sleep(20)
    seconds.append(timed_fill(path, "滱"))
    long.terminate()
    long.wait()
    shutil.rmtree(other)
    show("filling one glyph", dict(zip(("alone_s", "beside_a_long_fill_s"), seconds, strict=True)))


def timed_fill(path: Path, char: str) -> float:
    began = time.monotonic()
    assert fill(path, "--chars", char)["filled"]
    return round(time.monotonic() - began, 1)


def noticing(count: int) -> None:
    """Processor time from a save to knowing what it changed, for an edit and for a new glyph."""
    _, path = cut("wenkai", 1, f"-{count}")
    (model,) = path.glob("glyphs/*.glif")
    text, code, listing = model.read_text(), model.stem.replace("_", "")[3:], {}

    def write(number: int, extra: str = "") -> None:
        listing[name := f"u{0x20000 + number:X}"] = f"{number}.glif"
        glif = text.replace(f"uni{code}", name).replace(f'"{code}"', f'"{name[1:]}"')
        (path / "glyphs" / listing[name]).write_text(glif.replace('width="', f'width="{extra}'))

    for number in range(count):
        write(2 * number)
    (path / "glyphs/contents.plist").write_bytes(plistlib.dumps(listing))
    (family,) = Source(path).families
    family.look()
    figures = {}
    with Saves([path.resolve()]) as saves:
        for kind, odd in (("edit_ms", 0), ("new_glyph_ms", 1)):
            costs = []
            for turn in range(1, 10):
                write(2 * (turn * count // 10) + odd, "1")
                data, version = plistlib.dumps(listing), family.version
                (path / "glyphs/contents.plist").write_bytes(data)
                began = time.process_time()
                family.look(saves.take())
                costs.append(time.process_time() - began)
                assert family.version == version + 1
            figures[kind] = round(1000 * median(costs), 1)
    shutil.rmtree(path)
    show(f"noticing, in {count} glyphs", figures)


if __name__ == "__main__":
    following()
    stop()
    noticing(3000)
    noticing(30000)

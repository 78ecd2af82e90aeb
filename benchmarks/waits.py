"""Time what a designer waits for, in release 2f2c266 and in the checkout, by turns.

python -m benchmarks.waits [ROW...] [--release FOLDER | --no-release]

The release is installed from git into build/bench/release, unless FOLDER has it with its `.venv`.
Each figure is the wall time of a whole command, with the processor time of it and the daemon.
"""

import argparse
import compileall
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

import numpy as np
import psutil
from fontTools.designspaceLib import DesignSpaceDocument
from fontTools.ttLib import TTFont

from benchmarks.common import COMMAND, OUT, cut, show
from benchmarks.review import lacking, large_font, smiley_sans
from benchmarks.yardstick import noto_path
from demo import cutting
from glyphfill.contract.charsets import charset

RELEASE = "2f2c266"
TIMES = 3


class Time(NamedTuple):
    wall_s: float
    cpu_s: float


@dataclass
class Version:
    """An installation, with a home and a daemon of its own."""

    name: str
    command: Path

    @property
    def home(self) -> Path:
        return (OUT / f"home-{self.name}").resolve()

    def start(self, *arguments: object) -> subprocess.Popen:
        env = os.environ | {"GLYPHFILL_HOME": str(self.home)}
        quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        return subprocess.Popen([self.command, *map(str, arguments)], env=env, **quiet)

    def run(self, *arguments: object) -> bytes:
        with self.start(*arguments) as command:
            printed = command.communicate()[0]
        assert command.returncode == 0, (self.name, arguments)
        return printed

    def daemon(self) -> psutil.Process | None:
        pid = json.loads(self.run("status", "--json")).get("pid")
        return pid and psutil.Process(pid)

    def daemon_cpu_s(self) -> float:
        """With that of its helpers, which end with their job."""
        return sum(daemon.cpu_times()[:4]) if (daemon := self.daemon()) else 0

    def timed(self, verb: str, font: Path, chars: str, *options: str) -> Time:
        before, own, began = self.daemon_cpu_s(), sum(os.times()[2:4]), time.monotonic()
        report = json.loads(self.run(verb, font, "--chars", chars, "--json", *options))
        wall_s, own = time.monotonic() - began, sum(os.times()[2:4]) - own
        assert report.get("filled") or report.get("changed"), report
        return Time(wall_s, own + self.daemon_cpu_s() - before)

    def reset(self) -> None:
        self.run("stop")
        shutil.rmtree(self.home, ignore_errors=True)

    def copy_of(self, font: Path) -> Path:
        shutil.rmtree(path := OUT / f"{self.name}-{font.name}", ignore_errors=True)
        return shutil.copytree(font, path)


def installed(folder: Path) -> Version:
    if not (command := folder / ".venv" / "bin" / "glyphfill").exists():
        folder.mkdir(parents=True, exist_ok=True)
        archive = subprocess.run(["git", "archive", RELEASE], check=True, capture_output=True)
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
        subprocess.run([sys.executable, "-m", "venv", ".venv"], cwd=folder, check=True)
        pip = [".venv/bin/pip", "install", "--quiet", "--constraint", "constraints.txt", "."]
        subprocess.run(pip, cwd=folder, check=True)
    return Version("release", command.resolve())


Rows = Iterator[tuple[str, Time]]


def first(version: Version) -> Rows:
    face, font = cut("wenkai", 775, "-waits")
    if version.name != "release":
        version.timed("fill", cut("wenkai", 30)[1], face.targets[:8])  # compiles the geometry
    version.reset()
    yield "The first glyph from 775 references", version.timed("fill", font, face.targets[0])
    version.run("stop")
    version.run("remove", font)
    yield "The same after the daemon has exited", version.timed("fill", font, face.targets[0])


def large(version: Version) -> Rows:
    font = smiley_sans(f"{version.name}-smiley.ufo")
    warming, *chars = Random(0).sample(lacking(font, charset("big5")), TIMES + 1)
    yield "The first character in Smiley Sans", version.timed("fill", font, warming)
    yield "One more, the slowest of three", max(version.timed("fill", font, c) for c in chars)


def one(version: Version) -> Rows:
    # The release takes ten times as long with 18,000.
    for count in (1_800,) if version.name == "release" else (1_800, 18_000):
        font = version.copy_of(large_font(count))
        warming, *chars = lacking(font, charset("gbk"))[-TIMES - 1 :]
        version.timed("fill", font, warming)
        for verb in ("fill", "accept"):
            times = [version.timed(verb, font, char) for char in chars]
            yield f"{verb} one glyph among {count:,}", Time(*map(median, zip(*times, strict=True)))


def many(version: Version) -> Rows:
    for options in [()] if version.name == "release" else [(), ("--effort", "quick")]:
        _, font = cut("wenkai", 775, "-waits")
        warming, *chars = Random(0).sample(lacking(font, charset("gb2312")), 2001)
        version.timed("fill", font, warming)
        took = version.timed("fill", font, "".join(chars), *options)
        yield " ".join(["2,000 glyphs, warm", *options]), took


def three_masters() -> Path:
    """256 syllables of the content font, which has compatible masters."""
    font, document = TTFont(noto_path(), fontNumber=1), DesignSpaceDocument()
    chars = "".join(Random(0).sample(charset("ksx1001"), 256))
    document.addAxisDescriptor(name="Weight", tag="wght", minimum=200, default=500, maximum=800)
    for weight in (200, 500, 800):
        path = OUT / f"hangul-{weight}.ufo"
        cutting.cut(font, chars, weight=weight).save(path, overwrite=True)
        document.addSourceDescriptor(path=str(path.resolve()), location={"Weight": weight})
    document.write(path := OUT / "hangul.designspace")
    return path


def whole_set(version: Version, font: Path, master: Path, wanted: str, most: int | None) -> None:
    """In a random order, so that the first tenth is as hard as the rest."""
    chars = list(lacking(master, charset(wanted)))
    Random(0).shuffle(chars)
    (text := OUT / "wanted.txt").write_text("".join(chars[:most]), "utf-8")
    version.reset()
    listing, began = master / "glyphs" / "contents.plist", time.monotonic()
    drawn, landed, peak, daemon = listing.read_bytes().count(b"<key>"), {}, 0, None
    with version.start("fill", font, "--chars-file", text) as command:
        is_over, own = False, psutil.Process(command.pid)
        while not is_over:
            with suppress(subprocess.TimeoutExpired):
                is_over = bool(command.communicate(timeout=1))
            count = listing.read_bytes().count(b"<key>") - drawn
            landed.setdefault(count, time.monotonic() - began)
            daemon = daemon or version.daemon()
            with suppress(psutil.Error):
                everything = [own, daemon, *daemon.children()] if daemon else []
                peak = max(peak, sum(each.memory_info().rss for each in everything))
    counts, times = np.array(sorted(each for each in landed.items() if each[0])).T
    tenth = np.interp(counts[0] + np.ptp(counts) / 10, counts, times) - times[0]
    figures = {
        "glyphs": int(counts[-1]),
        "total_s": round(times[-1]),
        "drawing_over_first_tenth": round(np.ptp(times) / tenth, 1),
        "peak_gb": round(peak / 1e9, 2),
    }
    show(wanted, figures)
    version.run("stop")


COMPARED: dict[str, Callable[[Version], Rows]] = {f.__name__: f for f in (first, large, one, many)}


def compare(row: Callable[[Version], Rows], versions: list[Version]) -> None:
    """Prints each time as it comes. The release's must come first."""
    of_release: dict[str, Time] = {}
    for version in versions:
        version.reset()
        for label, took in row(version):
            figures = {"wall_s": round(took.wall_s, 2), "cpu_s": round(took.cpu_s, 2)}
            if version.name == "release":
                of_release[label] = took
            elif label in of_release:
                figures["times_as_fast"] = round(of_release[label].wall_s / took.wall_s, 1)
            show(f"{label}, {version.name}", figures)
        version.run("stop")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    known = [*COMPARED, "gb2312", "gbk", "hangul"]
    parser.add_argument("rows", nargs="*", help=f"of {', '.join(known)}; by default the first 3")
    parser.add_argument("--release", type=Path, default=OUT / "release")
    parser.add_argument("--no-release", action="store_true")
    parser.add_argument("--most", type=int, help="glyphs of a whole set, for a shorter run")
    asked = parser.parse_args()
    if unknown := set(asked.rows) - set(known):
        parser.error(f"no such row: {', '.join(unknown)}")
    OUT.mkdir(parents=True, exist_ok=True)
    for package in ("plugin", "daemon"):  # as pip does when it installs
        compileall.compile_dir(package, quiet=1)
    ours = Version("checkout", Path(COMMAND))
    for name in asked.rows or known[:3]:
        if name in ("gb2312", "gbk"):
            _, font = cut("wenkai", 775, "-waits")
            whole_set(ours, font, font, name, asked.most)
        elif name == "hangul":
            whole_set(ours, three_masters(), OUT / "hangul-500.ufo", name, asked.most)
        else:
            others = [] if asked.no_release else [installed(asked.release)]
            compare(COMPARED[name], [*others, ours])


if __name__ == "__main__":
    main()

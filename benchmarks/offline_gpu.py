"""Check, time and train on a GPU machine that has no network.

    python -m benchmarks.offline_gpu pack CORPUS            # fills build/kit, 36 MiB
    python -m benchmarks.offline_gpu check RESULTS [COUNT]  # there: the GPU against the CPU
    python -m benchmarks.offline_gpu train RESULTS OPTION…  # there: as `glyphfill train`

The machine needs Python 3.12 on x86-64, with torch, accelerate, numba, OpenCV, SciPy, contourpy,
Pillow, fontTools, attrs, regex, requests, typer and rich. `train` resumes, and leaves the model in
RESULTS.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from importlib.metadata import version
from pathlib import Path
from random import Random

KIT = Path("build/kit/kit.txz").resolve()
WORK = Path(tempfile.gettempdir(), "glyphfill-kit")
CARRIED = (
    "diffusers filelock freetype-py glyphsLib grpcio grpcio-health-checking importlib_metadata "
    "manimgx-fonts-cjk openstep-plist platformdirs protobuf psutil pyclipper pylopdf-fonts-th "
    "shapely skia-pathops ufoLib2 zipp"
)
LEFT_OUT = frozenset({"source-han-serif", "zen-gothic", "yomogi", "gowun-batang", "poor-story"})
GLYPHS = 600  # of each face: what fits


def install(site: Path) -> None:
    """What the machine lacks. One archive of it all is a third smaller than the wheels."""
    wanted = [f"{name}=={version(name)}" for name in CARRIED.split()]
    platforms = [f"--platform=manylinux{tag}_x86_64" for tag in ("2014", "_2_17", "_2_28")]
    target = ["--only-binary=:all:", "--python-version=3.12", *platforms, "--target", site]
    pip = [sys.executable, "-m", "pip", "--quiet", "install", "--no-deps", "--no-compile"]
    subprocess.run([*pip, *target, *wanted], check=True)
    # glyphfill runs from its source there, and only needs to know its version.
    (about := site / "glyphfill.dist-info").mkdir()
    (about / "METADATA").write_text(f"Name: glyphfill\nVersion: {version('glyphfill')}\n")


def pack(corpus: Path) -> None:
    from fontTools import subset
    from fontTools.ttLib import TTFont

    from demo.cutting import cut, noto_serif
    from glyphfill.contract.charsets import charset
    from glyphfill_daemon.training.faces import Face, lineages

    KIT.parent.mkdir(parents=True, exist_ok=True)
    common = set(charset("gb2312") + charset("jis-1") + charset("ksx1001"))
    options = subset.Options(hinting=False, layout_features=[])
    options.drop_tables += ["gasp", "GDEF", "GPOS", "GSUB", "vhea", "vmtx"]  # some are malformed
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(KIT, "w:xz") as data:
        install(site := Path(scratch, "site"))
        data.add(site, site.name)
        cut(noto_serif(), charset("gb2312-1")[::10]).save(ufo := Path(scratch, "Font.ufo"))
        data.add(ufo, ufo.name)
        for lineage in lineages(corpus, LEFT_OUT):
            path = next((face for face in lineage.faces if face.is_file()), None)
            if path is None:
                continue
            chars = [char for char in Face(path).chars(lineage.script) if char in common]
            cutter = subset.Subsetter(options)
            cutter.populate(text="".join(Random(path.name).sample(chars, min(GLYPHS, len(chars)))))
            cutter.subset(font := TTFont(path, fontNumber=0))
            font.flavor = None
            font.save(small := Path(scratch, "face.otf"))
            data.add(small, f"fonts/{lineage.name}/{lineage.script}.otf")
    print(f"{KIT} has {KIT.stat().st_size / 2**20:.1f} MiB.")


def unpack() -> None:
    """Once for each kit. A run that was begun stays."""
    with KIT.open("rb") as file:
        done = WORK / f"unpacked-{hashlib.file_digest(file, 'sha256').hexdigest()}"
    if not done.exists():
        for old in ("site", "fonts", "Font.ufo"):
            shutil.rmtree(WORK / old, ignore_errors=True)
        shutil.unpack_archive(KIT, WORK, "xztar", filter="data")
        done.touch()


def glyphfill(*arguments: object, **settings: str) -> str:
    folders = (str(Path(each).resolve()) for each in ("plugin", "daemon", WORK / "site"))
    settings |= {"PYTHONPATH": os.pathsep.join(folders), "GLYPHFILL_HOME": str(WORK / "home")}
    command = [sys.executable, "-m", "glyphfill", *map(str, arguments)]
    return subprocess.check_output(command, env=os.environ | settings, text=True)


def check(results: Path, count: str = "256") -> None:
    """The same glyphs on the best device and on the CPU."""
    unpack()
    text = "".join(map(chr, range(0x5400, 0x5400 + int(count))))
    found = {}
    for name, settings in (("best", {}), ("cpu", {"GLYPHFILL_DEVICE": "cpu"})):
        shutil.rmtree(copy := WORK / f"{name}.ufo", ignore_errors=True)
        glyphfill("fill", WORK / "Font.ufo", "--chars", "永", "--output", copy, **settings)
        began = time.monotonic()
        asked = "--chars", text, "--effort", "normal"  # a GPU would try harder by default
        report = json.loads(glyphfill("fill", copy, *asked, "--json", **settings))
        filled = report["filled"]
        found[name] = {
            "device": json.loads(glyphfill("status", "--json"))["device"],
            "filled": len(filled),
            "glyphs_a_second": round(len(filled) / (time.monotonic() - began), 1),
            "mean_confidence": round(sum(each["confidence"] for each in filled) / len(filled), 3),
        }
        glyphfill("stop")
        shutil.make_archive(str(results / name), "xztar", WORK, copy.name)
    print(json.dumps(found))
    assert abs(found["best"]["mean_confidence"] - found["cpu"]["mean_confidence"]) < 0.02


def train(results: Path, *options: str) -> None:
    unpack()
    glyphfill("train", WORK / "fonts", "--output", WORK / "run", *options)
    shutil.copytree(WORK / "run/model", results / "model", dirs_exist_ok=True)


if __name__ == "__main__":
    {"pack": pack, "check": check, "train": train}[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])

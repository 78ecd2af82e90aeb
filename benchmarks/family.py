"""Fill a copy of a designspace's empty glyphs, test that they interpolate, and compile it.

python -m benchmarks.family Family.designspace
"""

import shutil
import sys
import time
from collections import Counter
from pathlib import Path

import ufo2ft
from fontTools.designspaceLib import DesignSpaceDocument
from fontTools.varLib import interpolatable
from ufoLib2 import Font

from benchmarks.common import OUT, fill, show, stop


def main(source: Path) -> None:
    shutil.rmtree(folder := OUT / "family", ignore_errors=True)
    folder.mkdir(parents=True)
    stop()
    began = time.monotonic()
    report = fill(source, "--output", str(copy := folder / source.name))
    names, seconds = [each["name"] for each in report["filled"]], time.monotonic() - began
    stop()
    faults = Counter(each["fault"] for each in report["filled"] if each["doubtful"])
    show("filled", {"glyphs": len(names), "seconds": round(seconds), "doubtful": dict(faults)})
    show("skipped", Counter(each["reason"] for each in report["skipped"]))

    document = DesignSpaceDocument.fromfile(copy)
    masters = document.loadSourceFonts(Font.open)
    problems = interpolatable.test([font.layers.defaultLayer for font in masters], names)
    kinds = Counter(kind for each in problems.values() for kind in {p["type"] for p in each})
    show("new glyphs that varLib.interpolatable names", kinds)
    font = ufo2ft.compileVariableTTF(
        document, useProductionNames=False, featureWriters=[], skipFeatureCompilation=True
    )
    font.save(folder / "Variable.ttf")
    show("compiled", {"new_glyphs_that_vary": sum(bool(font["gvar"].variations[n]) for n in names)})


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Fetch a benchmark face from Debian or npm."""

import subprocess
import tarfile
import tempfile
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

CACHE = Path.home() / ".cache" / "glyphfill-yardstick"


def fetched(package: str, name: str, chars: str) -> Path:
    """The file of that name in the cache. One from npm ends in its weight, and has only `chars`."""
    path = CACHE / name
    if path.exists():
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        if package.startswith("npm:"):
            weight = int(path.stem.rsplit("-", 1)[1])
            slices = _slices(package.removeprefix("npm:"), Path(scratch))
            _instance(slices, weight, chars).save(path)
        else:
            subprocess.run(["apt-get", "download", "-qq", package], cwd=scratch, check=True)
            subprocess.run(["dpkg", "-x", *Path(scratch).glob("*.deb"), CACHE], check=True)
    return path


def _slices(package: str, folder: Path) -> list[TTFont]:
    """Fontsource cuts a variable font into numbered files."""
    subprocess.run(["npm", "pack", "--silent", "--ignore-scripts", package], cwd=folder, check=True)
    with tarfile.open(*folder.glob("*.tgz")) as archive:
        archive.extractall(folder, filter="data")
    return [TTFont(file) for file in sorted(folder.glob("package/files/*[0-9]-wght-normal.woff2"))]


def _instance(slices: list[TTFont], weight: int, chars: str) -> FontBuilder:
    """One static font. Its strokes still overlap, as the designer drew them."""
    glyphs, widths, cmap = {".notdef": TTGlyphPen(None).glyph()}, {".notdef": 0}, {}
    for font in slices:
        names, at_weight = font.getBestCmap(), font.getGlyphSet(location={"wght": weight})
        for code in map(ord, chars):
            if code in names and code not in cmap:
                source, name = at_weight[names[code]], f"uni{code:04X}"
                source.draw(recording := DecomposingRecordingPen(at_weight))
                recording.replay(pen := TTGlyphPen(None))
                cmap[code], glyphs[name], widths[name] = name, pen.glyph(), round(source.width)
    builder = FontBuilder(slices[0]["head"].unitsPerEm)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(cmap)
    builder.setupGlyf(glyphs)  # this gives each its bounds
    builder.setupHorizontalMetrics({name: (widths[name], glyphs[name].xMin) for name in glyphs})
    hhea = slices[0]["hhea"]
    builder.setupHorizontalHeader(ascent=hhea.ascent, descent=hhea.descent)
    builder.setupPost()
    return builder

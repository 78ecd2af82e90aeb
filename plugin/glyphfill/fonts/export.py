"""Write a filled font as another kind of file."""

from pathlib import Path

import extractor
import glyphsLib
import ufo2ft
import ufoLib2
from fontTools.designspaceLib import DesignSpaceDocument

from glyphfill.fonts.compiled import Compiled
from glyphfill.fonts.grafting import graft


def compile_source(source: Path, target: Path, includes: Path) -> None:
    """One master gives a static font without overlaps, and several give a variable one."""
    kind, truetype = source.suffix.lower(), target.suffix.lower() == ".ttf"
    if kind in (".ufo", ".ufoz"):
        masters = [ufoLib2.Font.open(source, validate=False)]
    else:
        if kind == ".designspace":
            document = DesignSpaceDocument.fromfile(source)
            document.loadSourceFonts(ufoLib2.Font.open, validate=False)
        else:
            document = glyphsLib.to_designspace(glyphsLib.load(str(source)), minimal=True)
        masters = [each.font for each in document.sources]
    if len(masters) > 1:
        build = ufo2ft.compileVariableTTF if truetype else ufo2ft.compileVariableCFF2
        font = build(document, feaIncludeDir=includes)
    else:
        build = ufo2ft.compileTTF if truetype else ufo2ft.compileOTF
        font = build(
            masters[0], removeOverlaps=True, overlapsBackend="pathops", feaIncludeDir=includes
        )
    font.save(target)


def write_compiled(store: Compiled, target: Path) -> None:
    kind = target.suffix.lower()
    if kind == ".ufo":
        extractor.extractUFO(str(store.place.source), ufo := ufoLib2.Font())
        codes = {code for glyph in store.filled.values() for code in glyph.unicodes}
        for glyph in ufo:
            glyph.unicodes = [code for code in glyph.unicodes if code not in codes]
        for name, glyph in store.filled.items():
            ufo[name] = glyph
        ufo.save(target, validate=False)
    else:
        graft(store.font, store.filled.values(), truetype=kind == ".ttf")
        store.font.save(target)

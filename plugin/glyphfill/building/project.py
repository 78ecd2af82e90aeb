"""A source of any kind, read into memory as a designspace. Nothing here is ever saved."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import glyphsLib
from fontTools.designspaceLib import DesignSpaceDocument
from fontTools.designspaceLib.split import splitInterpolable, splitVariableFonts
from ufoLib2 import Font
from ufoLib2.objects import Glyph, Layer

from glyphfill.contract import limits
from glyphfill.contract.errors import FontError
from glyphfill.fonts.glyphs import loading
from glyphfill.fonts.location import reading
from glyphfill.fonts.opening import kind_of


@dataclass(frozen=True)
class Masters:
    """Sources that interpolate, or a single one."""

    space: DesignSpaceDocument

    @property
    def default(self) -> Font:
        return self.sources[0].font

    @property
    def sources(self) -> list[Any]:
        """The default one comes first."""
        if len(self.space.sources) == 1:
            return list(self.space.sources)
        if not (default := self.space.findDefault()):
            raise FontError(
                "No master lies at the default location. Set each axis's default to a master's."
            )
        return sorted(self.space.sources, key=lambda source: source is not default)

    @property
    def ufos(self) -> list[Font]:
        return list({id(source.font): source.font for source in self.sources}.values())

    @property
    def layers(self) -> list[Layer]:
        """Sparse ones too."""
        return [
            each.font.layers[each.layerName or each.font.layers.defaultLayer.name]
            for each in self.sources
        ]

    def encoded(self) -> dict[str, Glyph]:
        """The default master's glyphs, by character."""
        return {chr(code): glyph for glyph in self.default for code in glyph.unicodes}


@dataclass(frozen=True)
class Target:
    """One font that a project gives."""

    name: str
    masters: Masters


class Project:
    """`includes` is the folder where the feature file's `include` statements start."""

    def __init__(self, path: Path, includes: Path | None = None) -> None:
        self.path, kind = path, kind_of(path)
        with reading(path):
            if kind.startswith(".glyphs"):
                self.document = _from_glyphs(path)
            elif kind == ".designspace":
                self.document = DesignSpaceDocument.fromfile(path)
                limits.check_masters(len({source.path for source in self.document.sources}))
                self.document.loadSourceFonts(_open)
            else:
                self.document = DesignSpaceDocument()
                self.document.addSourceDescriptor(name=path.stem, font=_open(path))
            if not self.document.sources:
                raise FontError(f"{path} lists no masters. Add its sources, or build a .ufo.")
            spaces = splitInterpolable(self.document, makeNames=False)
            self.families = [Masters(space) for _, space in spaces if space.sources]
            self.targets = list(self._targets())
        if not self.targets:
            raise FontError(f"No font of {path} has a master. Check the ranges of its axes.")
        default = self.families[0].sources[0]
        self.includes = includes or (Path(default.path) if kind == ".designspace" else path).parent

    def _targets(self) -> Iterator[Target]:
        """In the designspace's order."""
        if len(self.document.sources) == 1:
            yield Target(self.path.stem, self.families[0])
            return
        spaces = dict(each for family in self.families for each in splitVariableFonts(family.space))
        for font in self.document.getVariableFonts():
            if font.name in spaces and spaces[font.name].sources:
                yield Target(font.name, Masters(spaces[font.name]))

    def outputs(self, first: Path) -> list[Path]:
        """A path for each target. The later ones lie beside the first, and add their names."""
        paths = [first]
        for target in self.targets[1:]:
            # fontTools calls one that the designspace does not name Family-VF-ital1.0.
            name = re.sub(r"^-VF|\.0\b", "", target.name.removeprefix(self.path.stem))
            stem = "-".join([first.stem, *re.findall(r"\w+", name)])
            while f"{stem}{first.suffix}".casefold() in (path.name.casefold() for path in paths):
                stem += f"-{len(paths) + 1}"
            paths.append(first.with_name(stem + first.suffix))
        return paths


def _open(path: Path | str) -> Font:
    return Font.open(path, lazy=False, validate=False)


def _from_glyphs(path: Path) -> DesignSpaceDocument:
    """With the options that fontmake uses."""
    font = loading.load(path)
    limits.check_masters(len(font.masters))
    document = glyphsLib.to_designspace(
        font, write_skipexportglyphs=True, store_editor_state=False, minimal=True
    )
    ufos = [source.font for source in document.sources if not source.layerName]
    for master, ufo in zip(font.masters, ufos, strict=True):
        _use_han_metrics(master, ufo)
    return document


def _use_han_metrics(master: Any, ufo: Font) -> None:
    """glyphsLib sets text vertically by the Latin ascender and descender, and not by Han's."""
    han = {
        metric.type: value.position
        for metric, value in zip(master.font.metrics, master.metrics, strict=False)
        if re.fullmatch(r"script\s*==\s*[\"']han[\"']", metric.filter or "")
    }
    if not {"ascender", "descender"} <= han.keys():
        return
    ascender = master.customParameters["typoAscender"] or master.ascender
    descender = master.customParameters["typoDescender"] or master.descender
    for glyph in (glyph for layer in ufo.layers for glyph in layer):
        if glyph.height in (0, ascender - descender):
            glyph.height = han["ascender"] - han["descender"]
        shift = 0 if glyph.verticalOrigin is None else glyph.verticalOrigin - ascender
        glyph.verticalOrigin = han["ascender"] + shift

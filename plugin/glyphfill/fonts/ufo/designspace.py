"""A designspace's UFO masters. Only the UFOs are written, unless the fill goes to a copy."""

from pathlib import Path

from fontTools.designspaceLib import DesignSpaceDocument, SourceDescriptor
from fontTools.designspaceLib.split import splitInterpolable

from glyphfill.contract import limits
from glyphfill.contract.errors import FontError
from glyphfill.fonts.location import FontLocation, reading
from glyphfill.fonts.ufo.folders import Ufos
from glyphfill.fonts.ufo.reader import drawn_in


class Space:
    """Masters that interpolate, the default one first."""

    def __init__(self, space: DesignSpaceDocument) -> None:
        default = space.findDefault()
        sources = sorted(space.sources, key=lambda source: source is not default)
        if sources[0].layerName:
            raise FontError(
                f"The default master is the layer {sources[0].layerName!r}. "
                "Export the masters as one UFO each, and fill those."
            )
        self.ufos = list(dict.fromkeys(_path(each) for each in sources if not each.layerName))
        self.layers = [(_path(each), each.layerName) for each in sources if each.layerName]
        self.in_rules = {name for rule in space.rules for pair in rule.subs for name in pair}
        places = [each.getFullDesignLocation(space) for each in sources]
        self.between = {
            _path(source)
            for source, place in zip(sources, places, strict=True)
            for axis, value in place.items()
            if min(p[axis] for p in places) < value < max(p[axis] for p in places)
            and value != places[0][axis]
            and not source.layerName
        }

    def sparse(self) -> set[str]:
        return {name for layer in self.layers for name in drawn_in(*layer)}


def spaces(path: Path) -> list[Space]:
    """Upright and italic need not interpolate, so each is a family of its own."""
    with reading(path):
        split = splitInterpolable(DesignSpaceDocument.fromfile(path), makeNames=False)
        return [Space(space) for _, space in split if space.sources]


class Designspace:
    """The file, its masters, and the families that they form."""

    def __init__(self, place: FontLocation) -> None:
        self.place, source = place, place.source
        self.output = place.goal if place.goal != source else None
        with reading(source):
            self.document = DesignSpaceDocument.fromfile(source)
            paths = list(dict.fromkeys(map(_path, self.document.sources)))
        if not paths:
            raise FontError(f"{source} lists no masters. Add its sources, or fill a .ufo.")
        limits.check_masters(len(paths))
        if zipped := next((path for path in paths if path.is_file()), None):
            raise FontError(f"The master {zipped} is not a UFO folder. Save it as a .ufo.")
        copies = _copies(paths, source, self.output) if self.output else {}
        self.ufos = {path: FontLocation(path, copies.get(path)) for path in paths}
        self.stores = [
            Ufos(
                [self.ufos[path] for path in space.ufos],
                [self.ufos[path] for path in space.between],
                space.sparse(),
                self.begin,
                in_rules=space.in_rules,
            )
            for space in spaces(source)
        ]

    def begin(self) -> None:
        for ufo in self.ufos.values():
            ufo.begin()
        if self.output and not self.place.begun:
            copy = self.document.deepcopyExceptFonts()
            for source in copy.sources:
                source.path = str(self.ufos[_path(source)].path)
            for instance in copy.instances:
                instance.path = None  # or the copy would build over the original's instances
            copy.write(self.output)
        self.place.begun = True


def _path(source: SourceDescriptor) -> Path:
    return Path(source.path).resolve()


def _copies(ufos: list[Path], source: Path, output: Path) -> dict[Path, Path]:
    """They all lie beside the output, so two that came from different folders may need numbers."""
    copies: dict[Path, Path] = {}
    for number, ufo in enumerate(ufos, 1):
        beside = output.parent in (source.parent, ufo.parent)
        copy = output.with_name(f"{output.stem}-{ufo.name}" if beside else ufo.name)
        while copy.name.casefold() in (each.name.casefold() for each in copies.values()):
            copy = copy.with_stem(f"{copy.stem}-{number}")
        copies[ufo] = copy
    return copies

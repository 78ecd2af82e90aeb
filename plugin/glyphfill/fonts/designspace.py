"""A designspace's UFO masters. Only the UFOs are written, unless the fill goes to a copy."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from fontTools.designspaceLib import DesignSpaceDocument, SourceDescriptor
from fontTools.designspaceLib.split import splitInterpolable

from glyphfill import limits
from glyphfill.errors import FontError, InputError
from glyphfill.family import Family, merge
from glyphfill.fonts.ufo import UfoFolder, check_output
from glyphfill.fonts.ufo_reader import drawn_in, reading
from glyphfill.survey import Survey

SUFFIX = ".designspace"


class Designspace:
    def __init__(self, source: Path, output: Path | None = None) -> None:
        if not source.exists():
            raise FontError(f"There is no font at {source}. Check the path.")
        with reading(source):
            self.document = DesignSpaceDocument.fromfile(source)
            # Upright and italic need not interpolate, so each is a family of its own.
            spaces = [space for _, space in splitInterpolable(self.document, makeNames=False)]
            paths = list(dict.fromkeys(map(_path, self.document.sources)))
        if not paths:
            raise FontError(f"{source} lists no masters. Add its sources, or fill a .ufo.")
        limits.check_masters(len(paths))
        self.output = output if output and output.resolve() != source.resolve() else None
        if self.output:
            check_output(self.output, SUFFIX)
        copies = [_copy_of(path, source, self.output) for path in paths]
        if self.output and len(set(copies)) < len(copies):
            raise InputError("Two masters have one file name. Copy the project, and fill the copy.")
        self.ufos = {path: UfoFolder(path, copy) for path, copy in zip(paths, copies, strict=True)}
        self.begun = False
        self.hosts = [_Space(self, space) for space in spaces if space.sources]

    @contextmanager
    def turn(self, waiting: Callable[[], object]) -> Iterator[None]:
        with ExitStack() as turns:
            # In one order, or two designspaces that share masters could wait for each other.
            for ufo in sorted(self.ufos.values(), key=lambda ufo: ufo.path):
                turns.enter_context(ufo.turn(waiting))
            yield

    def begin(self) -> None:
        if self.begun:
            return
        self.begun = True
        for ufo in self.ufos.values():
            ufo.begin()
        if self.output:
            copy = self.document.deepcopyExceptFonts()
            for source in copy.sources:
                source.path = str(self.ufos[_path(source)].path)
            for instance in copy.instances:
                instance.path = None  # or the copy would build over the original's instances
            copy.write(self.output.resolve())


def _path(source: SourceDescriptor) -> Path:
    return Path(source.path).resolve()


def _copy_of(ufo: Path, source: Path, output: Path | None) -> Path | None:
    if output is None:
        return None
    beside = output.parent.resolve() in (source.parent.resolve(), ufo.parent)
    return output.with_name(f"{output.stem}-{ufo.name}" if beside else ufo.name)


class _Space(Family):
    """Masters that interpolate. A sparse one, which holds only corrections, is not filled."""

    def __init__(self, designspace: Designspace, space: DesignSpaceDocument) -> None:
        self.designspace, self.space = designspace, space
        default = space.findDefault()
        self.sources = sorted(space.sources, key=lambda source: source is not default)
        if self.sources[0].layerName:
            raise FontError(
                f"The default master is the layer {self.sources[0].layerName!r}. "
                "Export the masters as one UFO each, and fill those."
            )

    def survey(self) -> Survey:
        full: dict[UfoFolder, Survey] = {}
        sparse: set[str] = set()
        for source in self.sources:
            ufo, first = self.designspace.ufos[_path(source)], next(iter(full.values()), None)
            if source.layerName:
                sparse |= drawn_in(ufo.source, source.layerName)
                continue
            ufo.encoding = first.encoding() if first else {}
            found = ufo.survey()
            if (
                first
                and len(found.references) < len(first.references) / 2
                and self._between(source)
            ):
                sparse |= drawn_in(ufo.source, None)
            else:
                full[ufo] = found
        self.masters = list(full)
        family = merge([ufo.name for ufo in full], list(full.values()))
        family.hindrances |= dict.fromkeys(sparse, "drawn in a sparse master, which it must match")
        return family

    def begin(self) -> None:
        self.designspace.begin()

    def _between(self, source: SourceDescriptor) -> bool:
        places = [each.getFullDesignLocation(self.space) for each in self.sources]
        return any(
            min(p[axis] for p in places) < value < max(p[axis] for p in places)
            and value != places[0][axis]
            for axis, value in source.getFullDesignLocation(self.space).items()
        )

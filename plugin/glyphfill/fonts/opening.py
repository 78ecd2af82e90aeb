"""From the paths that a user gives to the families in them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from glyphfill.contract.errors import FontError, InputError
from glyphfill.fonts.family import Family
from glyphfill.fonts.location import FontLocation
from glyphfill.fonts.store import Store
from glyphfill.fonts.ufo.designspace import Designspace
from glyphfill.fonts.ufo.folders import Ufos
from glyphfill.fonts.ufo.zipped import Ufoz
from glyphfill.state.ledger import Ledger

SOURCES = (".ufo", ".ufoz", ".designspace", ".glyphs", ".glyphspackage")
COMPILED = (".ttf", ".otf", ".woff", ".woff2", ".ttc", ".otc")


def kind_of(path: Path) -> str:
    if (kind := path.suffix.lower()) in (*SOURCES, *COMPILED):
        return ".ufoz" if kind == ".ufo" and path.is_file() else kind
    if (path / "metainfo.plist").exists():
        return ".ufo"
    raise FontError(
        f"{path} is not a kind of font that glyphfill opens. "
        f"Save or export it as one of {', '.join((*SOURCES, *COMPILED))}."
    )


class Source:
    """A font on disk, or a copy of it that is made once a job goes ahead."""

    def __init__(self, font: Path, output: Path | None = None, face: int | None = None) -> None:
        self.place = place = FontLocation(font, output)
        self.places, self.kind = [place], kind_of(place.source)
        if face is not None and self.kind not in COMPILED:
            raise InputError(f"--face chooses a face of a collection, and {font} is a source.")
        stores: Sequence[Store]
        if self.kind == ".designspace":
            designspace = Designspace(place)
            stores, self.places = designspace.stores, list(designspace.ufos.values())
        elif self.kind in COMPILED:
            from glyphfill.fonts.compiled import Compiled

            stores = [Compiled(place, face)]
        elif self.kind.startswith(".glyphs"):
            # Other kinds of font should not wait for glyphsLib to load.
            from glyphfill.fonts.glyphs.source import GlyphsFile, GlyphsPackage

            stores = [(GlyphsPackage if place.source.is_dir() else GlyphsFile)(place)]
        else:
            stores = [Ufoz(place) if self.kind == ".ufoz" else Ufos([place])]
        self.families = list(map(Family, stores))
        self.ledgers = [Ledger(place.source, n, place.goal) for n in range(len(stores))]

    @classmethod
    def in_place(cls, font: Path, copy: Path | None = None, face: int | None = None) -> "Source":
        if font.suffix.lower() in COMPILED:
            raise InputError(
                f"{font} is a compiled font, which is never changed. "
                "Fill a copy, with `glyphfill fill --output` and a new .ttf, .otf, .woff2 or .ufo."
            )
        if copy and font.exists() and copy.suffix.lower() != kind_of(font):
            raise InputError(f"The output must be a new {kind_of(font)}, not {copy}.")
        return cls(font, copy, face)

    @contextmanager
    def turn(self, waiting: Callable[[], object]) -> Iterator[None]:
        with ExitStack() as turns:
            # In one order, or two designspaces that share masters could wait for each other.
            for place in sorted(self.places, key=lambda place: place.goal):
                turns.enter_context(place.turn(waiting))
            yield

"""From the paths that a user gives to the families in them."""

import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from glyphfill.contract.errors import DaemonError, FontError, InputError, LimitError
from glyphfill.fonts.designspace import Designspace
from glyphfill.fonts.family import Family
from glyphfill.fonts.location import FontLocation, check_new
from glyphfill.fonts.store import Store
from glyphfill.fonts.ufo import Ufos
from glyphfill.fonts.ufoz import Ufoz
from glyphfill.state.ledger import Ledger

SOURCES = (".ufo", ".ufoz", ".designspace", ".glyphs", ".glyphspackage")
COMPILED = (".ttf", ".otf")


def _kind(path: Path) -> str:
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

    def __init__(self, font: Path, output: Path | None = None) -> None:
        self.place = place = FontLocation(font, output)
        self.places, self.kind = [place], _kind(place.source)
        stores: Sequence[Store]
        if self.kind == ".designspace":
            designspace = Designspace(place)
            stores, self.places = designspace.stores, list(designspace.ufos.values())
        elif self.kind in COMPILED:
            from glyphfill.fonts.compiled import Compiled

            stores = [Compiled(place)]
        elif self.kind.startswith(".glyphs"):
            # Other kinds of font should not wait for glyphsLib to load.
            from glyphfill.fonts.glyphs_source import GlyphsFile, GlyphsPackage

            stores = [(GlyphsPackage if place.source.is_dir() else GlyphsFile)(place)]
        else:
            stores = [Ufoz(place) if self.kind == ".ufoz" else Ufos([place])]
        self.families = list(map(Family, stores))
        self.ledgers = [Ledger(place.source, n, place.goal) for n in range(len(stores))]

    @classmethod
    def in_place(cls, font: Path, copy: Path | None = None) -> "Source":
        if font.suffix.lower() in COMPILED:
            raise InputError(
                f"{font} is a compiled font, which is never changed. "
                f"Fill a copy, with `glyphfill fill --output` and a new {font.suffix} or .ufo."
            )
        if copy and font.exists() and copy.suffix.lower() != _kind(font):
            raise InputError(f"The output must be a new {_kind(font)}, not {copy}.")
        return cls(font, copy)

    @contextmanager
    def turn(self, waiting: Callable[[], object]) -> Iterator[None]:
        with ExitStack() as turns:
            # In one order, or two designspaces that share masters could wait for each other.
            for place in sorted(self.places, key=lambda place: place.goal):
                turns.enter_context(place.turn(waiting))
            yield


@contextmanager
def filling(
    font: Path, output: Path | None, dry_run: bool, waiting: Callable[[], object]
) -> Iterator[Source]:
    """The font to fill. An output of another kind is written at the end."""
    if output is None or output.resolve() == font.resolve():
        source = Source(font) if dry_run else Source.in_place(font)
        with source.turn(waiting):
            yield source
        return
    place = FontLocation(font, output)
    kind, wanted = _kind(place.source), output.suffix.lower()
    allowed = (*COMPILED, ".ufo" if kind in COMPILED else kind)
    if wanted not in allowed:
        raise InputError(f"The output must be a new {' or '.join(allowed)}, not {output}.")
    if dry_run or (kind in SOURCES and wanted in SOURCES):
        source = Source(font, None if dry_run else output)
        with source.turn(waiting):
            yield source
    else:
        with place.turn(waiting):
            place.sweep()
            with place.staging() as staging:
                yield from _exporting(place, staging)


def _exporting(place: FontLocation, staging: Path) -> Iterator[Source]:
    from glyphfill.fonts import export
    from glyphfill.fonts.compiled import Compiled

    (work := staging / "sources").mkdir()
    source = Source(place.source, work / place.source.name)
    source.ledgers = [Ledger(place.source, n, place.goal) for n in range(len(source.families))]
    if len(source.families) > 1:
        raise InputError("This designspace gives several fonts. Fill it, and build those yourself.")
    store, staged = source.families[0].store, staging / place.goal.name
    try:
        yield source
    except (KeyboardInterrupt, DaemonError, LimitError):
        # An interrupted fill keeps what it made, here as well.
        if not (store.filled if isinstance(store, Compiled) else any(work.iterdir())):
            raise
        stopped: BaseException | None = sys.exception()
    else:
        stopped = None
    try:
        if isinstance(store, Compiled):
            export.write_compiled(store, staged)
        else:
            export.compile_source(source.place.goal, staged, source.places[0].source.parent)
    except OSError:
        raise
    except Exception as error:
        cause, kept = (
            " ".join(str(error).split()),
            place.goal.with_name(f"{place.goal.name}-sources"),
        )
        remedy = "Check that the font is whole, or choose a .ufo as the output."
        if not isinstance(store, Compiled) and not kept.exists():
            remedy = (
                f"The filled sources are in {work.rename(kept)}: correct them, and build those."
            )
        raise FontError(f"Cannot build {place.goal}: {cause}. {remedy}") from error
    if place.is_private():
        staged.chmod(staged.stat().st_mode & stat.S_IRWXU)
    check_new(place.goal)
    staged.rename(place.goal)
    if stopped:
        raise stopped

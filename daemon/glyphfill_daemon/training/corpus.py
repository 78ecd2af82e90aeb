"""Fetch the freely licensed faces of `corpus.tsv` into a folder that `glyphfill train` reads."""

import csv
import hashlib
import shutil
import subprocess
import tarfile
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fontTools.ttLib import TTFont

from glyphfill.contract.errors import GlyphfillError
from glyphfill.contract.renaming import rename

LIST = Path(__file__).with_name("corpus.tsv")
SLICES = ".slices"  # a folder so named holds one face, cut into many files


@dataclass(frozen=True)
class Entry:
    """One row of the list. `lineage` and `genre` are model-labelled."""

    registry: str
    package: str
    version: str
    path: str
    face_index: str
    family: str
    style: str
    lineage: str
    genre: str
    licence: str
    sha256: str

    def place(self, folder: Path) -> Path:
        suffix = SLICES if "*" in self.path else ".otf"
        return folder / self.lineage / f"{self.family}-{self.style}{suffix}".replace(" ", "")


def entries() -> list[Entry]:
    with LIST.open(encoding="utf-8") as table:
        return [Entry(**row) for row in csv.DictReader(table, delimiter="\t")]


def fetch(folder: Path) -> Iterator[Entry]:
    """Download what the folder lacks, yielding each face once it is in place."""
    packages: dict[tuple[str, str, str], list[Entry]] = defaultdict(list)
    for entry in entries():
        if entry.place(folder).exists():
            yield entry
        else:
            packages[entry.registry, entry.package, entry.version].append(entry)
    folder.mkdir(parents=True, exist_ok=True)
    for package, faces in packages.items():
        with tempfile.TemporaryDirectory(dir=folder, prefix=".") as scratch:
            root = _unpack(*package, Path(scratch))
            for entry in faces:
                install(entry, root, folder)
                yield entry


def _unpack(registry: str, package: str, version: str, scratch: Path) -> Path:
    if registry == "debian":
        _run(["apt-get", "download", f"{package}={version}"], scratch)
        _run(["dpkg-deb", "-x", next(scratch.glob("*.deb")).name, "package"], scratch)
    else:
        _run(["npm", "pack", "--ignore-scripts", f"{package}@{version}"], scratch)
        with tarfile.open(next(scratch.glob("*.tgz"))) as archive:
            archive.extractall(scratch, filter="data")
    return scratch / "package"


def _run(command: list[str], folder: Path) -> None:
    if not shutil.which(command[0]):
        raise GlyphfillError(
            f"Fetching the corpus needs {command[0]}. Run it on Debian 12 with npm."
        )
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise GlyphfillError(
            f"`{' '.join(command)}` failed: {done.stderr.strip()}\n"
            "Run `apt-get update`, check the network and fetch again: finished faces are kept."
        )


def install(entry: Entry, root: Path, folder: Path) -> None:
    """Check a face in an unpacked package, and move it into the corpus."""
    files = sorted(root.glob(entry.path))
    if hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest() != entry.sha256:
        raise GlyphfillError(f"{entry.path} in {entry.package} does not match its checksum.")
    place = entry.place(folder)
    staged = root.parent / place.name
    if place.suffix == SLICES:
        staged.mkdir()
        for file in files:
            _save_plain(file, 0, staged / f"{file.stem}.otf")
    else:
        _save_plain(files[0], int(entry.face_index), staged)
    place.parent.mkdir(exist_ok=True)
    rename(staged, place)


def _save_plain(source: Path, index: int, target: Path) -> None:
    """One face, uncompressed: freetype-py's FreeType is built without WOFF2."""
    with TTFont(source, fontNumber=index, recalcBBoxes=False, recalcTimestamp=False) as font:
        font.flavor = None
        font.save(target)

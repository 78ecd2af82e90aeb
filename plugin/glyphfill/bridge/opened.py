"""Find the masters of the font that an editor has open."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from glyphfill.contract.errors import FontError, InputError
from glyphfill.fonts.store import Master
from glyphfill.fonts.ufo.designspace import spaces


@dataclass(frozen=True)
class Opened:
    """The font that an editor has open: its masters, and where it is saved."""

    masters: list[Master]
    home: Path | None  # what the command line would be given for this font
    paths: list[str] = field(default_factory=list)  # of the masters, as the editor spells them
    family: int = 0
    sparse: set[str] = field(default_factory=set)
    in_rules: set[str] = field(default_factory=set)  # the names in the designspace's rules

    @classmethod
    def of(cls, facts: dict[str, Any]) -> "Opened":
        """`facts` are what the editor's adapter describes."""
        path = Path(facts["path"]).resolve() if facts["path"] else None
        if "masters" in facts:
            return cls(list(map(Master, facts["masters"])), path)
        found = path and _in_designspace(path, {Path(p).resolve(): p for p in facts["open"]})
        return found or cls([Master("Regular")], path)

    @property
    def files(self) -> list[Path]:
        return [Path(path).resolve() for path in self.paths] or ([self.home] if self.home else [])


def _in_designspace(ufo: Path, open_fonts: dict[Path, str]) -> Opened | None:
    """Of the designspaces beside the UFO or a folder up, the one that gives it most masters."""
    listing = []
    for path in sorted(p for folder in ufo.parents[:2] for p in folder.glob("*.designspace")):
        with suppress(FontError):  # it may be another font's
            listing += [(path, n, s) for n, s in enumerate(spaces(path)) if ufo in s.ufos]
    if not listing:
        return None
    path, number, space = max(listing, key=lambda each: len(each[2].ufos))
    if closed := [each.name for each in space.ufos if each not in open_fonts]:
        raise InputError(
            f"This font is a master of {path.name}, whose new glyphs must interpolate. "
            f"Open {', '.join(closed)} too."
        )
    masters = [Master(each.name, each in space.between) for each in space.ufos]
    paths = [open_fonts[each] for each in space.ufos]
    return Opened(masters, path, paths, number, space.sparse(), space.in_rules)

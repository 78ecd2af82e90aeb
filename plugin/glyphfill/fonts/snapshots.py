"""Between glyphs and their snapshots, the plain data that `editors.adapter` defines."""

from collections.abc import Callable, Collection, Iterator, Mapping
from copy import deepcopy

from fontTools.misc.transform import Transform
from ufoLib2.objects import Anchor, Component, Contour, Glyph, Image, Point

from glyphfill.editors.adapter import MAPPING, Snapshot, Snapshots, blank
from glyphfill.fonts.store import Edit, edited
from glyphfill.state.drawing import BASES, VERTICAL_ORIGIN
from glyphfill.state.provenance import KEY, MARK

_FLAT = "\0"  # ends the name of a hidden base, which holds the ink that a host has assembled
_LIB = {
    "origin": VERTICAL_ORIGIN,
    "mark": MARK,
    "record": KEY,
    "mapping": MAPPING,
    "extras": "org.glyphfill.extras",
}


def _contours(contours: list[list[list[object]]]) -> list[Contour]:
    return [Contour([Point(*point) for point in contour]) for contour in contours]  # type: ignore[arg-type]


def _glyph(name: str, shot: Snapshot) -> Glyph:
    glyph = Glyph(name, shot["width"], shot["height"], list(shot["unicodes"]))
    glyph.lib = {
        key: deepcopy(shot[field]) for field, key in _LIB.items() if shot[field] is not None
    }
    glyph.anchors = [Anchor(x, y, label) for label, (x, y) in shot["anchors"].items()]
    if shot["image"]:
        glyph.image = Image(shot["image"][0], Transform(*shot["image"][1]))
    if shot["flat"] is None:
        glyph.contours = _contours(shot["contours"])
        glyph.components = [Component(base, Transform(*move)) for base, move in shot["components"]]
    else:
        glyph.components = [Component(name + _FLAT)]
        glyph.lib[BASES] = [base for base, _ in shot["components"]]
    return glyph


def plain_contours(glyph: Glyph) -> list[object]:
    return [[[p.x, p.y, p.type, p.smooth] for p in contour] for contour in glyph]


def snapshot_of(glyph: Glyph) -> Snapshot:
    return blank(
        unicodes=glyph.unicodes,
        width=glyph.width,
        height=glyph.height,
        contours=plain_contours(glyph),
        anchors={anchor.name: [anchor.x, anchor.y] for anchor in glyph.anchors},
        image=[glyph.image.fileName, list(glyph.image.transformation)] if glyph.image else None,
        **{field: glyph.lib.get(key) for field, key in _LIB.items()},
    )


def redraw_as(glyph: Glyph, shot: Snapshot) -> None:
    """Give a generated glyph the outline and provenance of another drawing of it."""
    other = _glyph(str(glyph.name), shot)
    glyph.contours, glyph.width, glyph.height = other.contours, other.width, other.height
    glyph.lib |= {key: other.lib[key] for key in (KEY, VERTICAL_ORIGIN) if key in other.lib}
    for anchor in glyph.anchors:
        anchor.x, anchor.y = shot["anchors"].get(anchor.name, (anchor.x, anchor.y))


def _changed(shot: Snapshot | None, then: Glyph | None, now: Glyph) -> Snapshot:
    """What the edit left alone stays as the host gave it, such as an edited glyph's components."""
    new = snapshot_of(now)
    if shot is None or then is None:
        return new
    old = snapshot_of(then)
    return shot | {field: value for field, value in new.items() if value != old[field]}


def apply(name: str, before: Snapshots, edit: Edit) -> Snapshots | None:
    """A master that the edit does not change keeps its very snapshot."""
    old = [None if shot is None else _glyph(name, shot) for shot in before]
    if (new := edited(old, edit)) is None:
        return None
    return [
        shot if now == then else None if now is None else _changed(shot, then, now)
        for shot, then, now in zip(before, old, new, strict=True)
    ]


class SnapshotLayer(Mapping[str, Glyph]):
    """One master's snapshots, seen as UFO glyphs."""

    def __init__(self, names: Collection[str], read: Callable[[str], Snapshots], master: int):
        self.names, self.read, self.master = names, read, master

    def _shot(self, name: str) -> Snapshot | None:
        name = name.removesuffix(_FLAT)
        return self.read(name)[self.master] if name in self.names else None

    def __contains__(self, name: object) -> bool:
        return self._shot(str(name)) is not None

    def __getitem__(self, name: str) -> Glyph:
        if (shot := self._shot(name)) is None:
            raise KeyError(name)
        if name.endswith(_FLAT):
            return Glyph(name, contours=_contours(shot["flat"]))
        return _glyph(name, shot)

    def __iter__(self) -> Iterator[str]:
        return (name for name in self.names if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

"""FontForge: its fonts, its dialogs and its Tools menu."""

from __future__ import annotations

import ctypes
import os
import tempfile
import time
from pathlib import Path
from typing import Any, Callable

import fontforge

from .adapter import (
    RECORD,
    FontPerMaster,
    Snapshot,
    blank,
    channels,
    digest,
    join_note,
    note_with_pages,
    pages_in_note,
    plain,
    spell_colour,
    split_note,
)
from .menu import TITLES, Menu
from .session import Ui

_FORE = 1
_ANCHORS = {"base": "", "basemark": "", "mark": "_"}
_OURS = {RECORD, "public.markColor", "public.verticalOrigin"}


def _points(contour: Any) -> list[list[Any]]:
    points, curve = list(contour), "qcurve" if contour.is_quadratic else "curve"
    found = [
        [p.x, p.y, (curve, "line")[bool(before.on_curve)], p.type != fontforge.splineCorner]
        if p.on_curve
        else [p.x, p.y, None, False]
        for before, p in zip(points[-1:] + points, points)
    ]
    if found and not contour.closed:
        found[0][2] = "move"
    return found


def _layer(contours: list[list[list[Any]]], reverse: bool) -> Any:
    layer = fontforge.layer()
    layer.is_quadratic = any(point[2] == "qcurve" for points in contours for point in points)
    for points in contours:
        layer += _contour(points[:1] + points[:0:-1] if reverse else points, layer.is_quadratic)
    return layer


def _contour(points: list[list[Any]], is_quadratic: bool) -> Any:
    contour = fontforge.contour()
    contour.is_quadratic = is_quadratic
    for x, y, kind, smooth in points:
        shape = fontforge.splineCurve if smooth else fontforge.splineCorner
        contour += fontforge.point(x, y, bool(kind), shape)
    contour.closed = True
    return contour


def _anchors(old: Any, wanted: dict[str, list[float]]) -> list[Any]:
    """A UFO tells a mark's anchors by their names, and FontForge by their kinds."""
    kinds = {_ANCHORS[kind] + label: kind for label, kind, *_ in old if kind in _ANCHORS}
    usual = "basemark" if any(name.startswith("_") for name in wanted) else "base"
    found = [each for each in old if each[1] not in _ANCHORS]
    for name, at in wanted.items():
        kind = kinds.get(name, "mark" if name.startswith("_") else usual)
        found.append((name[len(_ANCHORS[kind]) :], kind, *at))
    return found


def _record_in(lib: dict[str, Any]) -> Any:
    """Release 20230101 reads an empty string in a UFO's lib as a list."""
    record = plain(lib.get(RECORD))
    for key in ("region", "sources") if isinstance(record, dict) else ():
        if isinstance(record.get(key), list):
            record[key] = ""
    return record


def _is_empty(glyph: Any) -> bool:
    return glyph.foreground.isEmpty() and not glyph.references


class FontForge(FontPerMaster):
    """The adapter for a font in FontForge."""

    def __init__(self, font: Any) -> None:
        super().__init__(font)
        self.replaced: set[str] = set()  # digests of the outlines that were written over

    def fonts(self) -> list[Any]:
        return list(fontforge.fonts())

    def path_of(self, font: Any) -> str | None:
        path = font.sfd_path or font.path
        return str(Path(path).resolve()) if path and Path(path).exists() else None

    def names_in(self, font: Any) -> list[str]:
        # A cell that was only looked at has a blank glyph, which is not part of the font.
        return [glyph.glyphname for glyph in font.glyphs() if glyph.isWorthOutputting()]

    def ems(self) -> list[float | None]:
        return [font.em for font in self.masters]

    # The comment is the one place for such data that survives both saving and export.
    def pages(self) -> dict[str, str]:
        return {n: text for font in self.masters for n, text in pages_in_note(font.comment).items()}

    def add_pages(self, pages: dict[str, str]) -> None:
        font = self.masters[0]
        font.comment, font.changed = note_with_pages(font.comment, pages), True

    def mentions(self) -> list[Any]:
        found = []
        with tempfile.TemporaryDirectory() as folder:
            for font in self.masters:
                for lookup in (*font.gsub_lookups, *font.gpos_lookups):
                    font.generateFeatureFile(str(path := Path(folder, "a.fea")), lookup)
                    found.append(path.read_text("utf-8", "replace"))
        return found

    def selection(self) -> dict[str, bool]:
        font, found = self.font, {}
        by_unicode = font.encoding.startswith("Unicode")
        for slot in font.selection:
            if by_unicode and slot <= 0x10FFFF and slot not in font:
                found[chr(slot)] = True
            elif (glyph := font.createMappedChar(slot)).unicode > 0:
                found[chr(glyph.unicode)] = _is_empty(glyph)
        return {char: empty for char, empty in found.items() if not "\ud800" <= char <= "\udfff"}

    def read_from(self, font: Any, name: str) -> Snapshot | None:
        if name not in font or not (glyph := font[name]).isWorthOutputting():
            return None
        (words, record), rgb = (
            split_note(glyph.comment),
            (glyph.color & 0xFFFFFF).to_bytes(3, "big"),
        )
        # FontForge reads a UFO's glyph lib into this.
        lib = glyph.persistent if isinstance(glyph.persistent, dict) else {}
        known = [each for each in glyph.anchorPoints if each[1] in _ANCHORS]
        anchors = {_ANCHORS[kind] + label: [x, y] for label, kind, x, y, *_ in known}
        layers = [glyph.layers[n] for n in range(glyph.layer_cnt) if n != _FORE]
        own = words or lib.keys() - _OURS or any(map(len, layers))
        others = [code for code, selector, _ in glyph.altuni or () if selector < 0]
        return blank(
            unicodes=[code for code in (glyph.unicode, *others) if code >= 0],
            width=glyph.width,
            height=glyph.vwidth if font.hasvmetrics else 0,
            contours=[_points(contour) for contour in glyph.foreground],
            components=[[each[0], list(each[1])] for each in glyph.references],
            anchors=anchors,
            mark=spell_colour([*(v / 255 for v in rgb), 1]) if glyph.color >= 0 else None,
            record=record or _record_in(lib),
            extras=bool(own or len(anchors) < len(glyph.anchorPoints)) or None,
        )

    def write_to(self, font: Any, name: str, old: Snapshot | None, new: Snapshot | None) -> None:
        if old:
            self.replaced.add(digest(old["contours"]))
        if new is None:
            font.removeGlyph(font[name])
            return
        glyph = font[name] if old else font.createChar(new["unicodes"][0], name)
        if not old:
            # It gives any glyph that has the code point or the name, and that may be a drawn one.
            if not _is_empty(glyph):
                return
            glyph.glyphname, glyph.unicode = name, new["unicodes"][0]
        old = old or blank()
        if new["contours"] != old["contours"]:
            glyph.preserveLayerAsUndo(_FORE)
            # Outer contours run clockwise here. Those that an undo puts back stay as they were.
            layer = _layer(new["contours"], reverse=digest(new["contours"]) not in self.replaced)
            glyph.setLayer(layer, _FORE, ("select_smooth",))
        glyph.width = round(new["width"])
        if new["height"]:
            glyph.vwidth = round(new["height"])
        if new["anchors"] != old["anchors"]:
            glyph.anchorPoints = _anchors(glyph.anchorPoints, new["anchors"])
        if new["mark"] != old["mark"]:
            rgb = bytes(round(255 * value) for value in channels(new["mark"] or "0")[:3])
            glyph.color = int.from_bytes(rgb, "big") if new["mark"] else -1
        # Not in `persistent`. In release 20230101 that is left out of an exported UFO, and crashes
        # any Python script that opens or saves the font.
        glyph.comment = join_note(split_note(glyph.comment)[0], new["record"])
        if isinstance(glyph.persistent, dict):
            glyph.persistent.pop(RECORD, None)
        font.changed = True


class _Ui(Ui):
    """FontForge's Python has no timer, so we use that of GLib, which runs its windows."""

    _TIMER = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)

    def __init__(self) -> None:
        self.glib = ctypes.PyDLL("libglib-2.0-0.dll" if os.name == "nt" else None)
        self.due: tuple[float, Callable[[], None]] | None = None
        self.timer, self.looping = self._TIMER(self._fire), False

    def has_timer(self) -> bool:
        return hasattr(self.glib, "g_main_depth") and bool(self.glib.g_main_depth())

    def later(self, seconds: float, call: Callable[[], None]) -> None:
        self.due = seconds, call
        if self.has_timer():
            self.glib.g_timeout_add(round(1000 * seconds), self.timer, None)
        elif not self.looping:  # a script, or a build without GLib's loop: work to the end
            self.looping = True
            while self.due:
                (seconds, call), self.due = self.due, None
                time.sleep(seconds)
                call()
            self.looping = False

    def _fire(self, _: object) -> int:
        # In a nested loop, FontForge is in the middle of saving the font or of some other task.
        if self.glib.g_main_depth() > 1:
            self.glib.g_timeout_add(200, self.timer, None)
        elif self.due:
            (_, call), self.due = self.due, None
            call()
        return 0

    def ask(self, question: str) -> str | None:
        return fontforge.askString("glyphfill", _literal(question))

    def alert(self, text: str) -> None:
        fontforge.postError("glyphfill", _literal(text))

    def tell(self, text: str) -> None:
        fontforge.logWarning(_literal(text))

    def progress(self, text: str | None, cancel: Callable[[], None]) -> None:
        if text:
            self.tell(text)


def _literal(text: str) -> str:
    """Some releases hand the text to printf as its format."""
    return text.replace("%", "％")


MENU = Menu(FontForge, _Ui)


def register() -> None:
    for name, title in TITLES.items():
        fontforge.registerMenuItem(MENU.run, None, name, "Font", None, "glyphfill", title)

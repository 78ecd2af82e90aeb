"""A draft at the sizes of super-resolution, with the places where cutting may have spoilt it."""

import cv2
import numpy as np

from glyphfill_daemon.compose.draft import Draft, Piece
from glyphfill_daemon.geometry.raster import CANVAS_PX, ZOOM, Array, enlarge, steep

_SEAM = np.ones((9, 9), np.uint8)
_PIECE_DOUBT = 0.4  # of a seam's


def closeup(draft: Draft, zoom: int = 1) -> tuple[Array, Array]:
    """The ink, at the canvas's size or `ZOOM` times that, and how far to doubt it."""
    ink = np.zeros((CANVAS_PX * zoom,) * 2, np.float32)
    doubt = np.zeros((CANVAS_PX,) * 2, np.float32)
    for piece in draft.pieces:
        image = piece.image(draft.stems_px)
        ink += image if zoom == 1 else _finely(piece, draft.stems_px)
        np.maximum(doubt, image * np.float32(_PIECE_DOUBT * piece.doubt), out=doubt)
        if piece.cut_from and not piece.outline:
            cut, left = _cut_and_left(piece, piece.cut_from.render())
            seams = cut * cv2.dilate((left > 0.5).astype(np.uint8), _SEAM)
            moved = piece.render(CANVAS_PX, draft.stems_px, seams[_window(piece)])
            np.maximum(doubt, moved, out=doubt)
    return ink.clip(0, 1), (doubt.clip(0, 1) if zoom == 1 else enlarge(doubt))


def _finely(piece: Piece, stems_px: tuple[float, float]) -> Array:
    """Edges come from the designer's curves, and only the cuts from the canvas's pixels."""
    if piece.outline:
        return piece.outline.render(ZOOM)
    if piece.cut_from is None:
        return steep(enlarge(piece.image(stems_px)))
    cut, left = _cut_and_left(piece, piece.cut_from.render())
    kept = steep(enlarge((cut - left + 1) / 2)) if left.any() else 1
    ink = piece.cut_from.render(ZOOM) * np.where(enlarge(left) > 0.02, kept, 1)
    return piece.render(CANVAS_PX * ZOOM, stems_px, ink[_window(piece, ZOOM)])


def _cut_and_left(piece: Piece, whole: Array) -> tuple[Array, Array]:
    cut = np.zeros_like(whole)
    cut[_window(piece)] = piece.ink
    return cut, (whole - cut).clip(0)


def _window(piece: Piece, zoom: int = 1) -> tuple[slice, ...]:
    corner = np.rint(piece.origin + piece.anchor).astype(int)[::-1]
    return tuple(map(slice, zoom * corner, zoom * (corner + piece.ink.shape)))

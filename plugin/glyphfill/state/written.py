"""A generated glyph as it was written. Provenance keeps it, so that any later edit shows."""

import json
import zlib
from base64 import b64decode, b64encode
from dataclasses import dataclass

from ufoLib2.objects import Glyph

from glyphfill.state import drawing
from glyphfill.state.drawing import Point
from glyphfill.v1 import glyphfill_pb2 as pb

Ring = list[float]  # x, y and 1 for a handle or else 0, for each point of a contour
_MOST_BYTES = 1 << 22


@dataclass(frozen=True)
class Written:
    """All that an edit can change. Fonts store the fields in this order."""

    hash: str
    em: float
    unicodes: list[int]
    advance: float
    height: float
    origin: float | None
    anchors: dict[str, Point]
    contours: list[Ring]

    @classmethod
    def of(cls, glyph: Glyph, outline: pb.Drawing, em: float, unicodes: list[int]) -> "Written":
        origin = glyph.lib.get(drawing.VERTICAL_ORIGIN)
        return cls(
            drawing.fingerprint(outline),
            _short(em),
            sorted(unicodes),
            _short(glyph.width),
            _short(glyph.height),
            _short(origin) if isinstance(origin, int | float) else None,
            {name: (_short(x), _short(y)) for name, (x, y) in anchors_of(glyph).items()},
            [list(map(_short, ring)) for ring in rings_of(outline)],
        )

    def packed(self) -> str:
        text = json.dumps(list(vars(self).values()), separators=(",", ":"))
        return b64encode(zlib.compress(text.encode(), 9)).decode()

    @classmethod
    def unpacked(cls, text: str) -> "Written | None":
        """None if it is damaged, which zlib's checksum shows."""
        try:
            unpacker = zlib.decompressobj()
            data = unpacker.decompress(b64decode(text), _MOST_BYTES)
            return cls(*json.loads(data)) if unpacker.eof else None
        except (ValueError, TypeError, zlib.error):
            return None


def anchors_of(glyph: Glyph) -> dict[str, Point]:
    return {anchor.name or "": (anchor.x, anchor.y) for anchor in glyph.anchors}


def rings_of(outline: pb.Drawing) -> list[Ring]:
    rings = []
    for contour in outline.contours:
        ring: Ring = [0] * (3 * len(contour.types))
        ring[0::3], ring[1::3] = contour.coordinates[0::2], contour.coordinates[1::2]
        ring[2::3] = [int(kind == pb.POINT_TYPE_HANDLE) for kind in contour.types]
        rings.append(ring)
    return rings


def _short(number: float) -> float:
    return round(number) if number == round(number) else round(number, 3)

"""What the stroke check's network takes in, and what it tells apart."""

from enum import IntEnum

PLANES = 9  # of evidence on a glyph


class Fault(IntEnum):
    """What may be wrong with a stroke. Each is one plane of the network's output."""

    MISSING = 0
    EXTRA = 1
    BROKEN = 2
    JOINED = 3
    CLOGGED = 4
    MISDRAWN = 5  # another stroke in its place, or one of the wrong length: 未 for 末

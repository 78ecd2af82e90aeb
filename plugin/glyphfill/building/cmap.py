"""Write a cmap of any size.

Format 4, which Windows requires, holds 64 KiB: too little for Big5 and KS X 1001 together. It then
gets as much as fits, and format 12 gets everything.
"""

import struct
from bisect import bisect_left
from collections.abc import Mapping

from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable

from glyphfill.contract.charsets import Script, script_of

_LAST_IN_FORMAT_4 = 0xFFFF
_ENCODINGS = {4: ((0, 3), (3, 1)), 12: ((0, 4), (3, 10))}  # for Unicode's platform and Windows
_WINDOWS_SYMBOL = (3, 0)
_VARIATION_SEQUENCES = 14


def set_cmap(font: TTFont, names: Mapping[int, str]) -> None:
    """Variation sequences and old encodings stay as they are."""
    left_out = overflow(font, names)
    narrow = {c: n for c, n in names.items() if c <= _LAST_IN_FORMAT_4 and c not in left_out}
    wanted = {4: narrow} if len(narrow) == len(names) else {4: narrow, 12: dict(names)}
    cmap = font["cmap"]
    cmap.tables = [
        table
        for table in cmap.tables
        if not table.isUnicode()
        or table.format == _VARIATION_SEQUENCES
        or (table.platformID, table.platEncID) == _WINDOWS_SYMBOL
    ]
    for form, mapping in wanted.items():
        cmap.tables += [_subtable(form, mapping, encoding) for encoding in _ENCODINGS[form]]


def overflow(font: TTFont, names: Mapping[int, str]) -> set[int]:
    """The code points that format 4 has no room for. The last ideographs go first."""
    codes = [code for code in names if code <= _LAST_IN_FORMAT_4]
    codes.sort(key=lambda code: (script_of(chr(code)) is Script.HAN, code))

    def is_too_many(count: int) -> bool:
        try:
            _subtable(4, {code: names[code] for code in codes[:count]}).compile(font)
        except (struct.error, OverflowError):
            return True
        return False

    if not is_too_many(len(codes)):
        return set()
    return set(codes[bisect_left(range(len(codes)), True, key=is_too_many) - 1 :])


def _subtable(form: int, names: dict[int, str], encoding: tuple[int, int] = (3, 1)) -> CmapSubtable:
    table = CmapSubtable.newSubtable(form)
    table.platformID, table.platEncID = encoding
    table.language, table.cmap = 0, names
    return table

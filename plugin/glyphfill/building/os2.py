"""What the OS/2 table says of a font: the languages that it serves, and how far its ink reaches."""

import math
from collections.abc import Collection
from unicodedata import category

from fontTools.ttLib import TTFont
from fontTools.ttLib.tables.O_S_2f_2 import calcCodePageRanges, intersectUnicodeRanges

from glyphfill.contract.charsets import Script, charset, is_sign, script_of

LATIN, THAI, JAPANESE, SIMPLIFIED, WANSUNG, TRADITIONAL, JOHAB = 0, 16, 17, 18, 19, 20, 21
# In fsSelection. Without it, Windows spaces lines by the clipping metrics, unlike other systems.
USE_TYPO_METRICS = 7
# For each code page, its whole set of ideographs and the common ones.
_IDEOGRAPHS = {
    JAPANESE: ("jis", "jis-1"),
    SIMPLIFIED: ("gb2312", "gb2312-1"),
    TRADITIONAL: ("big5", "big5-1"),
}
# No whole set has this share of another's common characters.
_COVERED = 0.9


def declare(font: TTFont, generated: Collection[str], stated: bool) -> None:
    """Add the code pages and Unicode ranges that the cmap earns. Word chooses fonts by them.

    `stated` says that the font's code pages are the designer's, and not a compiler's guess.
    """
    os2, codes = font["OS/2"], set(font.getBestCmap())
    chars = set(map(chr, codes))
    if stated:
        # Chinese and Korean sets have kana too, so a designer may have left Japanese out.
        chars -= {c for c in chars if script_of(c) is Script.KANA and c not in generated}
        pages = os2.getCodePageRanges()
    else:
        # fontTools decides each Asian page by one character, such as 央 for Big5.
        pages = calcCodePageRanges(codes) - set(range(THAI, JOHAB + 1))
    os2.setCodePageRanges(pages | _asian_pages(chars) or {LATIN})
    # The ranges of other scripts are as the designer or the compiler gave them.
    ours = {code for code in codes if script_of(chr(code))}
    os2.setUnicodeRanges(os2.getUnicodeRanges() | intersectUnicodeRanges(ours))


def _asian_pages(chars: set[str]) -> set[int]:
    # Only letters count: many a Latin font has the baht sign.
    scripts = {script_of(char) for char in chars if category(char) == "Lo" and not is_sign(char)}
    by_script = {Script.THAI: THAI, Script.KANA: JAPANESE, Script.HANGUL: WANSUNG}
    pages = {page for script, page in by_script.items() if script in scripts}
    if _share(chars, "hangul") == 1:
        pages.add(JOHAB)
    pages |= {page for page, (_, common) in _IDEOGRAPHS.items() if _share(chars, common) > _COVERED}
    # An unfinished font is on its way to the set that holds the most of its ideographs.
    held = {page: len(chars & set(charset(whole))) for page, (whole, _) in _IDEOGRAPHS.items()}
    most = max(held.values())
    if not most or (WANSUNG in pages and len(chars & set(charset("ksx1001-hanja"))) >= most):
        return pages
    return pages | {page for page, count in held.items() if count == most}


def _share(chars: set[str], name: str) -> float:
    wanted = charset(name)
    return len(chars.intersection(wanted)) / len(wanted)


def unclip(font: TTFont, bottom: float, top: float) -> bool:
    """Windows cuts off ink beyond these metrics. Returns whether they had to grow."""
    os2 = font["OS/2"]
    before = os2.usWinAscent, os2.usWinDescent
    os2.usWinAscent = max(os2.usWinAscent, math.ceil(top))
    os2.usWinDescent = max(os2.usWinDescent, math.ceil(-bottom))
    return before != (os2.usWinAscent, os2.usWinDescent)

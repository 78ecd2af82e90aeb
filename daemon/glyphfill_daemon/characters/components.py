"""What a character is made of, by name: cjk-decomp for Han, arithmetic for Hangul."""

import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
_BEFORE_FINALS = 0x11A7  # finals go by their conjoining jamo, as many hands write them differently
_UNDER = "ㅗㅛㅜㅠㅡ"
_DIPHTHONGS = dict(
    re.findall(r"(\S)=(\S\S)", "ㅘ=ㅗㅏ ㅙ=ㅗㅐ ㅚ=ㅗㅣ ㅝ=ㅜㅓ ㅞ=ㅜㅔ ㅟ=ㅜㅣ ㅢ=ㅡㅣ")
)
_CLUSTERS = (
    "ㄲ:ra(ㄱ) ㄸ:ra(ㄷ) ㅃ:ra(ㅂ) ㅆ:ra(ㅅ) ㅉ:ra(ㅈ) "
    "ᆩ:ra(ᆨ) ᆻ:ra(ᆺ) ᆪ:a(ᆨ,ᆺ) ᆬ:a(ᆫ,ᆽ) ᆭ:a(ᆫ,ᇂ) ᆰ:a(ᆯ,ᆨ) ᆱ:a(ᆯ,ᆷ) "
    "ᆲ:a(ᆯ,ᆸ) ᆳ:a(ᆯ,ᆺ) ᆴ:a(ᆯ,ᇀ) ᆵ:a(ᆯ,ᇁ) ᆶ:a(ᆯ,ᇂ) ᆹ:a(ᆸ,ᆺ)"
)
# The data has these side by side, so their 門 would not be found.
_ERRATA = "問:st(門,口) 閄:st(門,人) 𡭜:st(门,小) 𡮉:st(門,小) 𫔤:st(門,㪯)"
_REPEATS = {"ra": ("a", 2), "rd": ("d", 2), "r3a": ("a", 3), "r3d": ("d", 3)}


class Rule(NamedTuple):
    """Two components, and how they lie: `a` across, `d` down, `s…` surround, `w` within."""

    layout: str
    first: str
    second: str


@cache
def _table() -> dict[str, str]:
    text = Path(__file__).with_name("data").joinpath("cjk-decomp.txt").read_text("utf-8")
    return dict(line.split(":", 1) for line in f"{text} {_CLUSTERS} {_ERRATA}".split())


def _parse(formula: str) -> tuple[str, list[str]]:
    code, _, names = formula.partition("(")
    return code.partition("/")[0], names[:-1].split(",")


def is_syllable(name: str) -> bool:
    return len(name) == 1 and "가" <= name <= "힣"


@cache
def rule(name: str) -> Rule | None:
    """How a component splits in two. A run with no name of its own is named by its formula."""
    if is_syllable(name):
        return _hangul_rule(ord(name))
    if len(name) == 1 and "ぁ" <= name <= "ヾ":
        kana, *voicing = list(unicodedata.normalize("NFD", name))
        return Rule("sbl", kana, chr(ord(voicing[0]) + 2)) if voicing else None
    name = unicodedata.normalize("NFC", name)  # a compatibility ideograph is built like its twin
    layout, names = _parse(name if "(" in name else _table().get(name, "c()"))
    if layout in _REPEATS:
        layout, count = _REPEATS[layout]
        names *= count
    elif layout == "r3tr":
        return Rule("d", names[0], f"ra({names[0]})")
    elif layout == "r4sq":
        return Rule("d", f"ra({names[0]})", f"ra({names[0]})")
    elif layout == "me":
        return rule(names[0])
    if len(names) > 2 and layout in ("a", "d"):
        return Rule(layout, names[0], f"{layout}({','.join(names[1:])})")
    if len(names) != 2:
        return None
    return Rule(layout if re.fullmatch("a|d|s[tblr]*", layout) else "w", *names)


def halves_touch(name: str) -> bool:
    """Whether the data says that they touch or overlap, though it gives them a plain layout."""
    return bool(re.match(r"\w+/[tos]", _table().get(name, "")))


def vowel_and_final(code: Any) -> tuple[Any, Any]:
    """Their numbers in a syllable, or in an array of them. Final 0 is none."""
    return divmod((code - 0xAC00) % 588, 28)


def _hangul_rule(code: int) -> Rule:
    number, final = vowel_and_final(code)
    vowel = VOWELS[number]
    if final:
        return Rule("d", chr(code - final), chr(_BEFORE_FINALS + final))
    if vowel in _DIPHTHONGS:
        under, beside = _DIPHTHONGS[vowel]
        return Rule("a", chr(code + 28 * (VOWELS.index(under) - number)), beside)
    return Rule("d" if vowel in _UNDER else "a", INITIALS[(code - 0xAC00) // 588], vowel)


@cache
def components(name: str, depth: int = 3) -> tuple[str, ...]:
    """Each component with its place in its parent, such as `a0氵`; the largest come first."""
    found, level = [], [name]
    for _ in range(depth):
        rules = [each for each in map(rule, level) if each]
        found += [f"{r.layout}{side}{r[side + 1]}" for r in rules for side in (0, 1)]
        level = [child for r in rules for child in r[1:]]
    return tuple(dict.fromkeys(found))


def within(name: str) -> set[str]:
    """A character and its components, at every depth."""
    how = rule(name)
    return {name} | (within(how.first) | within(how.second) if how else set())

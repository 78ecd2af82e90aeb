"""Real text to set glyphs in: old books, and sentences that were written for glyphfill.

In a file of `texts`, each line is a paragraph. A line with {} is a sentence about any character.
"""

import re
import unicodedata
from collections.abc import Collection, Container, Iterable, Sequence
from functools import cache
from pathlib import Path

from glyphfill.contract.charsets import Script, script_of

_OF_SCRIPT = {Script.HANGUL: ["kr"], Script.KANA: ["jp"], Script.THAI: ["thai"]}
_OF_REGION = {"tc": "tc", "hk": "tc", "kr": "tc", "jp": "jp"}
_SENTENCE = re.compile(r".+?(?:[。！？.]+[”」]?\s*|$)")
_MOSTLY = 0.8  # of a text's letters, which the font must have for the text to be of use
_PARAGRAPHS, _NAMED = 4, 6  # in a proof, for each script


@cache
def _lines(language: str) -> list[str]:
    text = (Path(__file__).with_name("texts") / f"{language}.txt").read_text("utf-8")
    return [line for line in text.splitlines() if not line.startswith("#")]


def _languages(char: str, region: str) -> list[str]:
    """The likeliest first."""
    han = list(dict.fromkeys([_OF_REGION.get(region, "sc"), "sc", "tc", "jp"]))
    return _OF_SCRIPT.get(script_of(char) or Script.HAN, han)


def _paragraphs(languages: Iterable[str]) -> list[str]:
    return [line for language in languages for line in _lines(language) if "{}" not in line]


def _share_set(text: str, inked: Container[str]) -> float:
    letters = [char in inked for char in text if script_of(char)]
    return sum(letters) / len(letters)


def _naming(char: str, language: str, inked: Container[str]) -> str:
    shown = "ก" + char if unicodedata.category(char) == "Mn" else char  # a mark needs a base
    sentences = (line.format(shown) for line in _lines(language) if "{}" in line)
    return max(sentences, key=lambda sentence: _share_set(sentence, inked))


def sentence_with(char: str, region: str, inked: Container[str]) -> str:
    """One that uses the character if the font can set most of it, or else one that names it."""
    languages = _languages(char, region)
    using = [s for p in _paragraphs(languages) for s in _SENTENCE.findall(p) if char in s]
    naming = _naming(char, languages[0], inked)
    best = max(using, key=lambda sentence: _share_set(sentence, inked), default=naming)
    enough = min(_MOSTLY, _share_set(naming, inked))
    return best.strip() if _share_set(best, inked) >= enough else naming


def paragraphs_with(generated: Sequence[str], region: str, inked: Collection[str]) -> list[str]:
    """Those that show most of these characters, and sentences for the first that they lack."""
    found = []
    for script in Script:
        if not (chars := [char for char in generated if script_of(char) is script]):
            continue
        languages, new = _languages(chars[0], region), set(chars)
        useful = [p for p in _paragraphs(languages) if _share_set(p, inked) >= _MOSTLY]
        useful.sort(key=lambda paragraph: -len(new.intersection(paragraph)))
        chosen = [p for p in useful[:_PARAGRAPHS] if new.intersection(p) and p not in found]
        lacking = [char for char in chars[:_NAMED] if char not in "".join(chosen)]
        space = "" if script in (Script.HAN, Script.KANA) else " "
        found += [*chosen, space.join(sentence_with(char, region, inked) for char in lacking)]
    return list(filter(None, found))

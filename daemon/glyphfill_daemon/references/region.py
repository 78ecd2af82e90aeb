"""Work out whose forms a font follows: China's, Taiwan's, Hong Kong's, Japan's or Korea's.

Both the shapes and the repertoire count against a region. All costs are in the unit of the first:
the logarithm of how badly the region's content glyphs fit.
"""

from collections.abc import Iterable, Mapping, Set
from functools import cache
from itertools import islice

import numpy as np

from glyphfill.contract.charsets import Region, charset, is_sign
from glyphfill_daemon.characters import content
from glyphfill_daemon.characters.kept import STUDIES
from glyphfill_daemon.characters.skeleton import stroke_count
from glyphfill_daemon.geometry.arrays import Values
from glyphfill_daemon.geometry.raster import Outline
from glyphfill_daemon.references.frame import Frame
from glyphfill_daemon.references.registration import register
from glyphfill_daemon.references.sampling import sample_of, shuffled

_SETS = {
    Region.SC: "gb2312",
    Region.TC: "big5",
    Region.HK: "big5",
    Region.JP: "jis",
    Region.KR: "ksx1001-hanja",
}
_LOOKED_AT, _MEASURED = 300, 32
_LANGUAGE = 0.85  # old Chinese print looks Korean by its shapes
# For a font with only Traditional or only Simplified characters. By their shapes, older Big5 faces
# lean to China's forms by up to 0.29, and faces that really have those forms by 0.43 or more.
_WRITING = 0.36
_PLAINLY_WRITTEN = 0.15  # a share of the characters; in a Big5 or GB 2312 font it is over 0.3
_RARER = 0.03  # Hong Kong shares Taiwan's set and most of its forms, and has far fewer fonts
_DOUBTFUL_BELOW = 4  # telling references
_FIRST_LOOK, _CLEAR = 8, 0.5  # so few settle it, if one region then leads by this much


@cache
def standard_set(region: Region) -> frozenset[str]:
    return frozenset(charset(_SETS[region]))


def detect_region(outlines: Mapping[str, Outline], compared: int = 32) -> Region:
    """The region that suits the Han references best. A tie goes to the first."""
    ideographs = {char: shape for char, shape in outlines.items() if not is_sign(char)}
    repertoire = _repertoire_costs(ideographs.keys())
    costs = _shape_costs(ideographs, min(_FIRST_LOOK, compared)) + repertoire
    best, second = np.sort(costs)[:2]
    if second - best < _CLEAR:
        costs = _shape_costs(ideographs, compared) + repertoire
    return list(Region)[int(np.argmin(costs))]


def likely_region(chars: Iterable[str]) -> Region:
    """By the repertoire alone."""
    return list(Region)[int(np.argmin(_repertoire_costs({c for c in chars if not is_sign(c)})))]


def _shape_costs(outlines: Mapping[str, Outline], compared: int) -> Values:
    usable = {c: o for c, o in outlines.items() if content.glyph_id(c, Region.SC)}
    telling = _telling(shuffled(usable)[:_LOOKED_AT], compared)
    if not telling:
        return np.zeros(len(Region))
    frame = _frame_of(sample_of(usable, _MEASURED))
    misfit = sum((_misfit(c, usable[c], frame) for c in telling), np.full(len(Region), 0.01))
    return np.log(misfit) * len(telling) / (len(telling) + _DOUBTFUL_BELOW)


def _forms(char: str) -> list[int]:
    return [content.glyph_id(char, region) for region in Region]


@STUDIES.keeping
def _telling(chars: list[str], most: int) -> list[str]:
    """Forms that differ in whole strokes outweigh those that differ in a stroke's end."""
    forms = {char: _forms(char) for char in chars}
    telling = [char for char in chars if len(set(forms[char])) > 1 and all(forms[char])]
    telling.sort(key=lambda char: -len(set(forms[char])))
    differing = (
        char
        for char in telling
        if any(stroke_count(char, r) != stroke_count(char, Region.SC) for r in Region)
    )
    return list(dict.fromkeys([*islice(differing, most), *telling]))[:most]


@STUDIES.keeping
def _frame_of(outlines: Mapping[str, Outline]) -> Frame:
    return Frame.measure(outlines, Region.SC)


@STUDIES.keeping
def _misfit(char: str, outline: Outline, frame: Frame) -> Values:
    """Of each region's content glyph."""
    image, forms = outline.moved(frame.to_canvas).render(), _forms(char)
    distinct = dict(zip(forms, Region, strict=True))
    found = {form: register(char, r, frame.weight, image) for form, r in distinct.items()}
    return np.array([found[form].misfit.sum() for form in forms])


def _repertoire_costs(drawn: Set[str]) -> Values:
    simplified, traditional = standard_set(Region.SC), standard_set(Region.TC)
    chinese = max(_belonging(drawn, each) for each in (simplified, traditional))
    chinese = max(chinese, _belonging(drawn, simplified | traditional))
    # A font that has both kinds of character, as GBK does, leans to neither.
    lean = _presence(drawn, traditional - simplified) - _presence(drawn, simplified - traditional)
    for_traditional = _WRITING * max(-lean, 0) - _LANGUAGE * chinese
    costs = {
        Region.SC: _WRITING * max(lean, 0) - _LANGUAGE * chinese,
        Region.TC: for_traditional,
        Region.HK: for_traditional + _RARER,
        Region.JP: -_LANGUAGE * _belonging(drawn, standard_set(Region.JP)),
        Region.KR: -_LANGUAGE * _belonging(drawn, standard_set(Region.KR)),
    }
    return np.array([costs[region] for region in Region])


def _belonging(drawn: Set[str], standard: Set[str]) -> float:
    """1 for a font that keeps within the set, and for one that has all of it."""
    return len(drawn & standard) / max(min(len(drawn), len(standard)), 1)


def _presence(drawn: Set[str], kind: Set[str]) -> float:
    """From 0 to 1. A few such characters may be a name or a logo, and say little."""
    count = len(drawn & kind)
    return count / (count + 2) * min(count / max(len(drawn), 1) / _PLAINLY_WRITTEN, 1)

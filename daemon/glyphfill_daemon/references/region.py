"""Work out whose forms a font follows: China's, Taiwan's, Hong Kong's, Japan's or Korea's."""

from collections.abc import Mapping
from functools import cache
from random import Random

import numpy as np

from glyphfill.contract.charsets import Region, charset
from glyphfill_daemon.characters import content
from glyphfill_daemon.geometry.raster import Outline
from glyphfill_daemon.references.frame import Frame
from glyphfill_daemon.references.registration import register

_SETS = {
    Region.SC: "gb2312",
    Region.TC: "big5",
    Region.HK: "big5",
    Region.JP: "jis",
    Region.KR: "ksx1001-hanja",
}
_LOOKED_AT = 300
# Which characters were drawn says much about the language: old Chinese print looks Korean by its
# shapes. Between the Chinese regions it says little, as each has forms for the others' characters.
_LANGUAGE, _STANDARD = 0.7, 0.15
_RARER = 0.03  # Hong Kong shares Taiwan's set and most of its forms, and has far fewer fonts
_DOUBTFUL_BELOW = 4  # telling references


@cache
def standard_set(region: Region) -> frozenset[str]:
    return frozenset(charset(_SETS[region]))


def detect_region(outlines: Mapping[str, Outline], compared: int = 32) -> Region:
    """The region whose content glyphs fit the Han references best. A tie goes to the first."""
    usable = {c: o for c, o in outlines.items() if content.glyph_id(c, Region.SC)}
    chars = Random(0).sample(sorted(usable), min(len(usable), _LOOKED_AT))
    forms = {char: [content.glyph_id(char, region) for region in Region] for char in chars}
    telling = [char for char in chars if len(set(forms[char])) > 1 and all(forms[char])]
    # Forms that differ in whole strokes outweigh those that differ in a stroke's end.
    telling.sort(
        key=lambda c: (len({content.stroke_count(c, r) for r in Region}) == 1, -len(set(forms[c])))
    )
    del telling[compared:]

    misfit = np.full(len(Region), 0.01)
    if telling:
        frame = Frame.measure({char: usable[char] for char in chars[:compared]}, Region.SC)
        for char in telling:
            image = usable[char].moved(frame.to_canvas).render()
            distinct = dict(zip(forms[char], Region, strict=True))
            found = {form: register(char, r, frame.weight, image) for form, r in distinct.items()}
            misfit += [found[form].misfit.sum() for form in forms[char]]
    shapes = np.log(misfit) * len(telling) / (len(telling) + _DOUBTFUL_BELOW)
    sets = [standard_set(region).intersection(outlines) for region in Region]
    chinese = sets[0] | sets[1]
    languages = [
        each if r in (Region.JP, Region.KR) else chinese
        for r, each in zip(Region, sets, strict=True)
    ]
    native = [_LANGUAGE * len(a) + _STANDARD * len(b) for a, b in zip(languages, sets, strict=True)]
    rarity = [_RARER * (region is Region.HK) for region in Region]
    return list(Region)[int(np.argmin(shapes - np.divide(native, len(outlines)) + rarity))]

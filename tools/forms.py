"""Write the strokes and the part trees that ship for the common characters.

python -m tools.forms; it takes about five minutes. Run it after a change to how either is found.
"""

import numpy as np

from glyphfill.contract.charsets import Region, charset
from glyphfill_daemon.characters import content, shipped
from glyphfill_daemon.characters.components import within
from glyphfill_daemon.characters.parts import find_tree, packed_cuts
from glyphfill_daemon.characters.skeleton import find_strokes, thinnest

SETS = {Region.SC: "gb2312", Region.TC: "big5-1", Region.JP: "jis-1", Region.KR: "ksx1001"}


def with_components(chars: str) -> set[str]:
    """The tree of a rarer character is found by its components."""
    return {name for char in chars for name in within(char) if len(name) == 1}


def main() -> None:
    common = {region: with_components(charset(name)) for region, name in SETS.items()}
    keys, strokes, counts = {}, {}, {}
    for char in sorted(set().union(*common.values())):
        found = {}
        for region in (each for each in Region if content.glyph_id(char, each)):
            thin = thinnest(char, region)
            keys[char, region] = key = shipped.key_of(char, thin)
            found[key] = found.get(key) or find_strokes(thin)
            # A font's region is told by the characters whose counts differ.
            counts[key] = [np.array([len(found[key].sizes)])]
            if char in common.get(region, ()) and key not in strokes:
                strokes[key] = found[key].packed()
    shipped.write("strokes", strokes)
    shipped.write("counts", counts)

    cuts = {key: [np.zeros(0, int)] * len(Region) for key in strokes}
    for (char, region), key in keys.items():
        if key in cuts:
            packed = packed_cuts(find_tree(char, region))
            cuts[key][list(Region).index(region)] = np.array(packed, int)
    shipped.write("cuts", cuts)
    print(f"{len(strokes):,} forms")


if __name__ == "__main__":
    main()

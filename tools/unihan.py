"""Write what glyphfill ships of the Unihan database: how common characters are, and the radicals.

python -m tools.unihan [FOLDER]; by default the folder of Debian's unicode-data, release 15.0.
"""

import bz2
import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

from glyphfill_daemon.characters.unihan import DATA

FILES = ("DictionaryLikeData", "IRGSources", "OtherMappings", "Readings")
# Characters that no count covers are ranked by how many of these lists have them.
LISTS = ("kGradeLevel", "kTGH", "kJoyoKanji", "kJinmeiyoKanji", "kKoreanEducationHanja", "kIICore")


def read(folder: Path) -> dict[str, dict[str, str]]:
    """By field, and then by character."""
    fields: dict[str, dict[str, str]] = defaultdict(dict)
    for name in FILES:
        with bz2.open(folder / f"Unihan_{name}.txt.bz2", "rt", encoding="utf-8") as lines:
            for code, field, value in (line.split("\t") for line in lines if line[:2] == "U+"):
                fields[field][chr(int(code[2:], 16))] = value.strip()
    return fields


def by_frequency(fields: dict[str, dict[str, str]]) -> str:
    """kHanyuPinlu counts uses in a corpus. kFrequency only grades them, but has more characters."""
    counts: dict[str, float] = {
        char: sum(map(int, re.findall(r"\((\d+)\)", value)))
        for char, value in fields["kHanyuPinlu"].items()
    }
    graded = defaultdict(list)
    for char, grade in fields["kFrequency"].items():
        graded[grade].append(counts.get(char, 0))
    typical = {grade: median(each) for grade, each in graded.items()}
    counts = {char: typical[grade] for char, grade in fields["kFrequency"].items()} | counts

    def order(char: str) -> tuple[float, int, str]:
        listed = sum(char in fields[name] for name in ("kFrequency", *LISTS))
        return -counts.get(char, 0), -listed, char

    return "".join(sorted({*counts, *(char for name in LISTS for char in fields[name])}, key=order))


def radicals(fields: dict[str, dict[str, str]]) -> str:
    """The characters that are a radical and no stroke more, in any of its forms."""
    found = fields["kRSUnicode"].items()
    return "".join(sorted(char for char, value in found if re.match(r"\d+'?\.0\b", value)))


def main(folder: Path) -> None:
    fields = read(folder)
    data = {
        "source": "Derived from the Unihan database by tools/unihan.py. See unihan-licence.txt.",
        "by_frequency": by_frequency(fields),
        "radicals": radicals(fields),
    }
    DATA.write_text(json.dumps(data, ensure_ascii=False, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "/usr/share/unicode"))

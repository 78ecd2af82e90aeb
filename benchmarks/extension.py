"""Extend fonts to other regions and scripts. Pictures go to build/bench."""

import sys

from benchmarks import yardstick
from benchmarks.common import OUT, cut, fill, show, stop
from benchmarks.quality import measure
from benchmarks.setting import compiled, line, save
from benchmarks.yardstick import FACES

JAPANESE = "滑値解近読綜飲冷蕉雪紹悦社述認真"
THAI = "เป็นมนุษย์สุดประเสริฐเลิศคุณค่า ปี่ ฝั่ง น้ำ ที่ผู้ใหญ่"
SCRIPTS = "한글도 같은 손으로 쓴 글꼴입니다", "ひらがなとカタカナもこのとおりです", THAI


def regions() -> None:
    lines = []
    for region in ("jp", "sc"):
        face, path = cut("klee", 775, f"-{region}")
        text = "".join(char for char in JAPANESE if char not in face.references)
        report = fill(path, "--chars", text, "--region", region)
        show(f"klee for {region}", {"components_to_draw": report["components_to_draw"]})
        lines.append(line(compiled(path), text))
    save(lines, OUT / "regions.png")


def scripts() -> None:
    measure("wenkai-tc", 775)
    face = yardstick.Face.load("wenkai-tc", FACES)
    fonts = compiled(OUT / "wenkai-tc-775.ufo"), compiled(face.font)
    lines = [line(font, face.targets[:17]) * ink for font, ink in zip(fonts, (1, 0.4), strict=True)]
    for name in ("sungti", "smiley"):
        face, path = cut(name, 200, "-scripts")
        filled = fill(path, "--chars", "".join(SCRIPTS) + "ํา")["filled"]
        show(f"{name}, other scripts", {"most_confidence": max(g["confidence"] for g in filled)})
        font = compiled(path)
        lines += [line(font, face.references[198:200] + text, 70) for text in SCRIPTS]
    save(lines, OUT / "scripts.png")


def thai() -> None:
    measure("norasi", 16)
    face, path = cut("norasi", 16, "-whole")
    fill(path, "--charset", "thai")
    fonts = compiled(path), compiled(face.font)
    pairs = [
        (font, text, ink)
        for text in (face.targets[:26], THAI)
        for font, ink in zip(fonts, (1, 0.4), strict=True)
    ]
    save([line(font, text, 72, room=0.4) * ink for font, text, ink in pairs], OUT / "thai.png")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("regions", "scripts", "thai"):
        globals()[part]()
    stop()

"""CCFont on the four faces, beside what `benchmarks.quality` has filled with HFH-Font."""

from benchmarks import yardstick
from benchmarks.common import FOUR, OUT, cut, fill, show, stop
from benchmarks.setting import compiled, line, save
from benchmarks.yardstick import mean

if __name__ == "__main__":
    rows, lines = {"auto": [], "trace": []}, []
    for name in FOUR:
        fonts = [compiled(OUT / f"{name}-775.ufo")]
        for outlines, scores in rows.items():
            face, path = cut(name, 775, f"-ccfont-{outlines}")
            fill(path, "--chars", face.targets, "--engine", "ccfont", "--outlines", outlines)
            scores.append(yardstick.score(face, path, None))
            show(f"{name}, ccfont, {outlines}", scores[-1])
            fonts.append(compiled(path))
        if name in FOUR[:2]:
            lines += [line(font, face.targets[:17]) for font in fonts]
            lines.append(0.4 * line(compiled(face.font), face.targets[:17]))
    for outlines, scores in rows.items():
        show(f"mean of four, ccfont, {outlines}", mean(scores))
    save(lines, OUT / "engines.png")
    stop()

"""Fill each face with default settings, and score it. Sheets go to build/bench."""

from benchmarks import yardstick
from benchmarks.common import FOUR, SOURCES, cut, fill, listed, mean, show, stop

OTHERS = {"yen": 775, "klee": 775, "myeongjo": 256, "pilgi": 256}


def measure(name: str, references: int) -> dict[str, float]:
    face, path = cut(name, references)
    report = fill(path, "--chars", face.targets)
    figures = yardstick.score(face, path, path.with_suffix(".png"))
    figures["doubtful"] = sum(glyph["doubtful"] for glyph in report["filled"]) / len(face.targets)
    show(f"{name}, {references} references, region {report['region']}", figures)
    return figures


if __name__ == "__main__":
    for count in (775, 100, 10, 1):
        show(f"mean of four, {count} references", mean([measure(name, count) for name in FOUR]))
    for name, count in (OTHERS | SOURCES).items():
        if listed(name):
            measure(name, count)
    stop()

"""Fill each face with default settings, and score it. Sheets go to build/bench."""

from benchmarks import finish, yardstick
from benchmarks.common import FOUR, SOURCES, cut, fill, listed, show, stop
from benchmarks.yardstick import mean

OTHERS = {"yen": 775, "klee": 775, "myeongjo": 256, "pilgi": 256, "unifont": 300}
OTHERS |= dict.fromkeys(
    ("serif-source", "serif-black-source", "wenkai-simple", "sungti-simple"), 775
)


def measure(name: str, references: int) -> dict[str, float]:
    face, path = cut(name, references)
    report = fill(path, "--chars", face.targets)
    figures = yardstick.score(face, path, path.with_suffix(".png"))
    figures |= finish.score(face, path, path.with_suffix(".finish.png"))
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

"""Write the proof of a font with many generated glyphs, and open it in Chromium.

python -m benchmarks.proof [FONT]; by default, 100 generated glyphs repeated to make 10,000.
"""

import shutil
import subprocess
import sys
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.common import COMMAND, OUT, show
from benchmarks.review import large_font

PAINTED = """async () => {
    await new Promise(requestAnimationFrame);
    await document.fonts.ready;
    await new Promise(requestAnimationFrame);
}"""


def main(font: Path) -> None:
    OUT.mkdir(parents=True, exist_ok=True)
    for output in (OUT / "proof.pdf", proof := OUT / "proof.html"):
        began = time.monotonic()
        subprocess.run([COMMAND, "proof", font, "--output", output], check=True)
        size = round(output.stat().st_size / 1e6, 1)
        show(output.name, {"written_s": round(time.monotonic() - began), "mb": size})
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        began = time.monotonic()
        page.goto(proof.resolve().as_uri())
        page.evaluate(PAINTED)
        opened, jumps = time.monotonic() - began, []
        for share in (0.25, 0.5, 0.75, 1):
            began = time.monotonic()
            page.evaluate(f"scrollTo(0, {share} * document.body.scrollHeight)")
            page.evaluate(PAINTED)
            jumps.append(time.monotonic() - began)
        show("in Chromium", {"opened_s": round(opened, 1), "slowest_jump_s": round(max(jumps), 2)})


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else large_font(10_000))

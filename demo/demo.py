"""Cut Noto Serif SC down to 500 glyphs, fill a poem back in, and show it above the true glyphs."""

import subprocess
import sys
from pathlib import Path

from ufoLib2 import Font

from demo.cutting import cut, noto_serif
from demo.sheet import BLACK, GREY, line, stack
from glyphfill.contract.charsets import charset
from glyphfill_daemon.compose.selection import working_set

# The opening of Zhang Ruoxu's "Spring, river, flowers, moon, night".
POEM = (
    "春江潮水连海平海上明月共潮生",
    "滟滟随波千万里何处春江无月明",
    "江流宛转绕芳甸月照花林皆似霰",
)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    font, wanted, ufo = noto_serif(), "".join(dict.fromkeys("".join(POEM))), folder / "Demo.ufo"
    # Chosen to cover the commonest components, with no regard to the poem but to leave it out.
    common = [char for char in charset("gb2312-1") if char not in wanted]
    cut(font, "".join(working_set(common, common, 500))).save(ufo, overwrite=True)
    command = Path(sys.executable).with_name("glyphfill")
    subprocess.run([command, "fill", ufo, "--chars", wanted], check=True)

    fonts = ((Font.open(ufo), BLACK), (cut(font, wanted), GREY))
    picture = stack([line(each, verse, colour) for verse in POEM for each, colour in fonts])
    picture.convert("L").save(folder / "demo.png", optimize=True)
    print(f"Wrote {folder / 'demo.png'}: generated glyphs in black, the true ones in grey.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

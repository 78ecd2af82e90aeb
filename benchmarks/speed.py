"""Cut wenkai to 775 references, fill GB 2312 level 1 from a cold start, compile it and set text."""

import subprocess
import time
from pathlib import Path

import psutil
import ufo2ft
from PIL import Image, ImageDraw, ImageFont
from ufoLib2 import Font

from benchmarks.common import COMMAND, OUT, cut, show, stop
from glyphfill import client

# The opening of Tao Yuanming's "Peach Blossom Spring". Spaces stand for punctuation.
TEXT = """晋太元中 武陵人捕鱼为业 缘溪行 忘路之远近 忽逢桃花林
夹岸数百步 中无杂树 芳草鲜美 落英缤纷 渔人甚异之 复前行
欲穷其林 林尽水源 便得一山 山有小口 仿佛若有光 便舍船
从口入 初极狭 才通人 复行数十步 豁然开朗 土地平旷 屋舍俨然
有良田美池桑竹之属 阡陌交通 鸡犬相闻 其中往来种作 男女衣着
悉如外人 黄发垂髫 并怡然自乐"""


def main() -> None:
    _, path = cut("wenkai", 775, "-gb2312")
    stop()
    listing = path / "glyphs/contents.plist"
    size, began = listing.stat().st_size, time.monotonic()
    fill = subprocess.Popen([COMMAND, "fill", path, "--charset", "gb2312-1", "--chars", TEXT])
    first, peak, daemon = 0.0, 0, None
    while fill.poll() is None:
        time.sleep(0.2)
        if daemon:
            peak = max(peak, daemon.memory_info().rss)
        elif found := client.running():
            with found:
                daemon = psutil.Process(found.status().pid)
        if not first and listing.stat().st_size != size:
            first = time.monotonic() - began
    total = time.monotonic() - began
    stop()
    font = Font.open(path)
    figures = {
        "glyphs": len(font) - 775,
        "first_glyph_s": round(first),
        "total_s": round(total),
        "glyphs_a_second": round((len(font) - 775) / (total - first), 1),
        "daemon_peak_mb": peak // 10**6,
    }
    show("wenkai, GB 2312 level 1", figures)

    space = font.newGlyph("space")
    space.unicodes, space.width = [0x20], font.info.unitsPerEm // 2
    ufo2ft.compileOTF(font, optimizeCFF=0).save(compiled := OUT / "wenkai-filled.otf")
    set_text(compiled)


def set_text(compiled: Path) -> None:
    page = Image.new("L", (1380, 660), 255)
    for top, size_px in ((10, 44), (440, 22)):
        face = ImageFont.truetype(compiled, size_px)
        ImageDraw.Draw(page).multiline_text((16, top), TEXT, 0, face, spacing=size_px // 3)
    page.save(OUT / "paragraph.png", optimize=True)


if __name__ == "__main__":
    main()

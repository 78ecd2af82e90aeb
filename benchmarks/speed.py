"""Cut wenkai to 775 references, fill GB 2312 level 1 from a cold start, compile it and set text.

Then time the baseline: eager fp32, a glyph at a time, ten guided steps, and potrace.
It traces whole glyphs, where a fill traces only what the designer's contours do not cover.
Last, fill all of GB 2312 from 2,000 references.
"""

import subprocess
import time
from contextlib import suppress
from pathlib import Path
from random import Random
from unittest.mock import patch

import numpy as np
import psutil
import torch
import ufo2ft
from PIL import Image, ImageDraw, ImageFont
from ufoLib2 import Font

from benchmarks.common import COMMAND, OUT, cut, show, stop
from benchmarks.potrace import potrace
from benchmarks.prepared import Prepared
from glyphfill.contract.charsets import charset
from glyphfill.contract.machine import cores
from glyphfill.contract.options import Outlines
from glyphfill.jobs import client
from glyphfill_daemon.models import hardware
from glyphfill_daemon.models.denoiser import Sampling
from glyphfill_daemon.pipeline import enlarging
from glyphfill_daemon.pipeline.attempt import DrawOptions, attempt
from glyphfill_daemon.service.fill_service import FillService

# The opening of Tao Yuanming's "Peach Blossom Spring". Spaces stand for punctuation.
TEXT = """晋太元中 武陵人捕鱼为业 缘溪行 忘路之远近 忽逢桃花林
夹岸数百步 中无杂树 芳草鲜美 落英缤纷 渔人甚异之 复前行
欲穷其林 林尽水源 便得一山 山有小口 仿佛若有光 便舍船
从口入 初极狭 才通人 复行数十步 豁然开朗 土地平旷 屋舍俨然
有良田美池桑竹之属 阡陌交通 鸡犬相闻 其中往来种作 男女衣着
悉如外人 黄发垂髫 并怡然自乐"""
BASELINES = (
    ("to 256 px", 256, 256),
    ("to 256 px on only the tiles that we choose", 256, enlarging.REACH_PX),
    ("to 64 px", 64, 0),
)


def timed(path: Path, wanted: str) -> dict[str, float]:
    listing, began = path / "glyphs/contents.plist", time.monotonic()
    drawn = listing.read_bytes().count(b"<key>")
    fill = subprocess.Popen([COMMAND, "fill", path, "--charset", wanted, "--chars", TEXT])
    landed, peak, daemon = {}, 0, None
    while True:
        time.sleep(0.25)
        ended = fill.poll() is not None
        landed.setdefault(listing.read_bytes().count(b"<key>") - drawn, time.monotonic() - began)
        if ended:
            break
        if daemon:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(p.memory_info().rss for p in (daemon, *daemon.children())))
        elif found := client.running():
            with found:
                daemon = psutil.Process(found.status().pid)
    counts, times = np.array(sorted(landed.items())[1:]).T
    tenth = np.interp(counts[0] + np.ptp(counts) / 10, counts, times) - times[0]
    return {
        "glyphs": int(counts[-1]),
        "first_glyph_s": round(times[0]),
        "total_s": round(times[-1]),
        "glyphs_a_second": round(np.ptp(counts) / np.ptp(times), 1),
        "time_over_first_tenth": round(np.ptp(times) / tenth, 1),
        "daemon_peak_mb": peak // 10**6,
    }


def baseline(case: Prepared, size_px: int, chars: str) -> float:
    """Glyphs a second, on all cores, with no second attempt."""
    options = DrawOptions(
        0, Sampling(10, content_scale=2, style_scale=2), Outlines.TRACE, (), size_px
    )
    torch.set_num_threads(cores())
    case.prepared.tokens = {char: each.float() for char, each in case.prepared.tokens.items()}
    began = time.monotonic()
    with patch.object(hardware, "has_bf16", lambda _: False):
        for char in chars:
            (made,) = attempt(
                case.prepared,
                [options.plan(case.prepared, case.prepared.style.parts(char))],
                options,
            )
            potrace(made.rough.ink)
    return len(chars) / (time.monotonic() - began)


def main() -> None:
    _, path = cut("wenkai", 775, "-gb2312")
    stop()
    figures = timed(path, "gb2312-1") | {"bf16": hardware.has_bf16(hardware.best_device())}
    stop()
    font = Font.open(path)
    show("wenkai, GB 2312 level 1", figures)
    case = Prepared(FillService(), "wenkai", 775)
    for number, (name, size_px, reach_px) in enumerate(BASELINES):
        with patch.object(enlarging, "REACH_PX", reach_px):
            rate = baseline(case, size_px, case.face.targets[number::3][:16])
        times = round(figures["glyphs_a_second"] / rate, 1)
        show(f"baseline, {name}", {"glyphs_a_second": round(rate, 2), "ours_times": times})

    space = font.newGlyph("space")
    space.unicodes, space.width = [0x20], font.info.unitsPerEm // 2
    ufo2ft.compileOTF(font, optimizeCFF=0).save(compiled := OUT / "wenkai-filled.otf")
    set_text(compiled)


def largest() -> None:
    _, path = cut("wenkai", 2000, chosen="".join(Random(0).sample(charset("gb2312"), 2000)))
    show("wenkai, 2,000 references, GB 2312", timed(path, "gb2312"))
    stop()


def set_text(compiled: Path) -> None:
    page = Image.new("L", (1380, 660), 255)
    for top, size_px in ((10, 44), (440, 22)):
        face = ImageFont.truetype(compiled, size_px)
        ImageDraw.Draw(page).multiline_text((16, top), TEXT, 0, face, spacing=size_px // 3)
    page.save(OUT / "paragraph.png", optimize=True)


if __name__ == "__main__":
    main()
    largest()

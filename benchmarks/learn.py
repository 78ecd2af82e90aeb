"""Learn each face from its 775 references for the default time, and then fill and score it."""

import json
import subprocess
import sys
import time

from benchmarks import yardstick
from benchmarks.common import COMMAND, FOUR, cut, fill, show, stop

if __name__ == "__main__":
    for name in sys.argv[1:] or FOUR:
        face, path = cut(name, 775, "-learned")
        began = time.monotonic()
        learned = json.loads(subprocess.check_output([COMMAND, "learn", path, "--json"]))
        show(f"learning {name}", learned | {"seconds": round(time.monotonic() - began)})
        try:
            fill(path, "--chars", face.targets)
        finally:
            # Or the other benchmarks would use it.
            subprocess.run([COMMAND, "learn", path, "--forget"], check=True, capture_output=True)
        show(f"{name}, learned", yardstick.score(face, path, path.with_suffix(".png")))
    stop()

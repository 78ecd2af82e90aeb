import json
import os
import sys
import threading
import traceback

from glyphfill.bridge.channel import BridgeChannel, Cancelled
from glyphfill.contract.errors import GlyphfillError


def _work(line: BridgeChannel) -> None:
    # The editor waits for our first answer, so the slow imports come after it.
    try:
        from glyphfill.bridge.commands import Commands
    except ImportError:
        traceback.print_exc()
        os._exit(1)

    commands = Commands(line)
    while True:
        command = line.next_command()
        try:
            commands.run(**command)
        except Cancelled:
            line.notify("tell", "Cancelled. Glyphs filled so far are kept.")
        except (GlyphfillError, OSError) as error:
            line.notify("alert", str(error))
        except Exception as error:
            traceback.print_exc()
            line.notify("alert", f"glyphfill failed ({error!r}). Your drawings are as they were.")


def main() -> None:
    line, replies = BridgeChannel(), sys.stdout
    sys.stdout = sys.stderr  # or a library that prints would garble a reply
    threading.Thread(target=_work, args=[line], daemon=True).start()
    for message in sys.stdin.buffer:
        print(json.dumps(line.exchange(json.loads(message))), file=replies, flush=True)
    os._exit(0)  # the editor has gone, and the worker may be waiting for it


if __name__ == "__main__":
    main()

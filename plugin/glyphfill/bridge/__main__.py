"""The bridge process: one thread answers the editor, and another works."""

import json
import os
import sys
import threading
import traceback

from glyphfill.bridge.channel import BridgeChannel, Cancelled
from glyphfill.contract.errors import GlyphfillError


def _work(channel: BridgeChannel) -> None:
    # The editor waits for our first answer, so the slow imports come after it.
    try:
        from glyphfill.bridge.commands import Commands
    except ImportError:
        traceback.print_exc()
        os._exit(1)

    commands = Commands(channel)
    while True:
        command = channel.next_command()
        try:
            commands.run(**command)
        except Cancelled:
            channel.notify("tell", "Cancelled. Glyphs filled so far are kept.")
        except (GlyphfillError, OSError) as error:
            channel.notify("alert", str(error))
        except Exception as error:
            traceback.print_exc()
            channel.notify(
                "alert", f"glyphfill failed ({error!r}). Your drawings are as they were."
            )


def main() -> None:
    channel, replies = BridgeChannel(), sys.stdout
    sys.stdout = sys.stderr  # or a library that prints would garble a reply
    threading.Thread(target=_work, args=[channel], daemon=True).start()
    for message in sys.stdin.buffer:
        print(json.dumps(channel.exchange(json.loads(message))), file=replies, flush=True)
    os._exit(0)  # the editor has gone, and the worker may be waiting for it


if __name__ == "__main__":
    main()

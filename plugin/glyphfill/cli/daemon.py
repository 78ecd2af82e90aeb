"""`glyphfill serve`, `status` and `stop`."""

import json
from typing import Annotated

from typer import Option

from glyphfill.jobs import client, daemon_process


def serve() -> None:
    """Run the daemon in this terminal. Commands that need it start it by themselves."""
    from glyphfill_daemon.service.server import main

    main(in_terminal=True)


def status(as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False) -> None:
    """Say whether the daemon is running, and what it is doing."""
    facts: dict[str, object] = {"running": False}
    text = "The daemon is not running."
    if daemon := client.running():
        with daemon:
            now = daemon.status()
        shown = ("pid", "version", "model", "device", "jobs", "warm_styles")
        facts = {"running": True} | {name: getattr(now, name) for name in shown}
        model = f"{now.model} on {now.device}" if now.model else "loading"
        text = (
            f"The daemon is running: version {now.version}, pid {now.pid}.\n"
            f"Model: {model}. Jobs: {now.jobs}. Styles kept warm: {now.warm_styles}."
        )
    elif not daemon_process.is_gone():
        facts["answering"] = False
        text = "A daemon is there, but does not answer. `glyphfill stop` ends it."
    print(json.dumps(facts) if as_json else text)


def stop() -> None:
    """Stop the daemon, and any fill that it is working on."""
    print("Stopped the daemon." if client.stop() else "The daemon is not running.")

"""The command line. Only `serve` and `train` load torch."""

import gc
import signal
import sys
from importlib.metadata import version
from pkgutil import resolve_name
from typing import Annotated

import typer
from typer import Option

from glyphfill.contract.errors import GlyphfillError

# In the order of the help, each as its module and function.
_COMMANDS = {
    "fill": "fill:fill",
    "build": "build:build",
    "watch": "watch:watch",
    "review": "review:review",
    "accept": "review:accept",
    "remove": "review:remove",
    "prefer": "steer:prefer",
    "avoid": "steer:avoid",
    "suggest": "suggest:suggest",
    "template": "handwriting:template",
    "import": "handwriting:import_",
    "proof": "proof:proof",
    "learn": "learn:learn",
    "evaluate": "evaluate:evaluate",
    "install": "install:install",
    "serve": "daemon:serve",
    "status": "daemon:status",
    "stop": "daemon:stop",
    "cache": "cache:cache",
    "fetch-corpus": "train:fetch_corpus",
    "train": "train:train",
}


def _print_version(asked: bool) -> None:
    if asked:
        print(f"glyphfill {version('glyphfill')}")
        raise typer.Exit


def _options(
    _: Annotated[
        bool, Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Fill a font's missing Han, Hangul, kana and Thai glyphs in the designer's style."""


def application(asked: str = "") -> typer.Typer:
    """With only the command that is asked for, since each takes time to load; or else with all."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_options)
    for name in [asked] if asked in _COMMANDS else _COMMANDS:
        app.command(name)(resolve_name(f"{__name__}.{_COMMANDS[name]}"))
    return app


def main() -> None:
    # A termination then unwinds like Ctrl-C: finished glyphs land, and staging is cleared.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    gc.disable()  # modules are many objects, and none of them is garbage
    from glyphfill.cli.sets import with_list

    app = application(*sys.argv[1:2])
    gc.freeze()
    gc.enable()
    try:
        app(with_list(sys.argv[1:]))
    except (GlyphfillError, OSError) as error:
        sys.exit(f"glyphfill: {error}")
    finally:
        gc.freeze()  # or Python would search all that was read for cycles, only to exit

"""The command line. Only `serve` and `train` load torch."""

import json
import logging
import signal
import sys
import time
from dataclasses import asdict, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from glyphfill import charsets, client, job
from glyphfill.errors import GlyphfillError, InputError
from glyphfill.fonts.designspace import SUFFIX, Designspace
from glyphfill.fonts.ufo import UfoFolder
from glyphfill.summary import progress_bar, summary
from glyphfill.wanted import read_text

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"glyphfill {version('glyphfill')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Fill a font's missing Han and Hangul glyphs in the designer's style."""


@app.command()
def fill(
    font: Annotated[Path, Argument(help="A .ufo or a .designspace.", readable=False)],
    chars: Annotated[list[str] | None, Option(help="Text with the wanted characters.")] = None,
    chars_file: Annotated[list[Path] | None, Option(help="The same, in a UTF-8 file.")] = None,
    charset: Annotated[list[str] | None, Option(help=", ".join(charsets.NAMES))] = None,
    output: Annotated[Path | None, Option(help="Fill a new copy of the font.")] = None,
    region: Annotated[
        str | None, Option(help="sc, tc, hk, jp or kr. By default, what the references follow.")
    ] = None,
    outlines: Annotated[
        str, Option(help="strokes: your own contours. trace: a merged trace. auto: by part.")
    ] = "auto",
    seed: Annotated[int, Option(help="The same seed repeats a result.")] = 0,
    steps: Annotated[int | None, Option(help="Denoising steps.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only report what would be done.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Fill missing glyphs: those named, or else the encoded glyphs that are still empty."""
    began = time.monotonic()
    texts = [*(chars or []), *map(read_text, chars_file or [])]
    text = "".join(texts) if texts else None
    request = job.Request.of(text, charset or [], region, seed, steps, dry_run, outlines)
    opened = (Designspace if font.suffix.lower() == SUFFIX else UfoFolder)(font, output)
    waiting = partial(print, "Waiting for another fill of this font.", file=sys.stderr)
    try:
        with opened.turn(waiting), progress_bar() as progress:
            report, *others = [job.run(host, request, progress) for host in opened.hosts]
    except KeyboardInterrupt:
        print(f"Stopped. Glyphs filled so far are kept in {output or font}.", file=sys.stderr)
        raise
    for other in others:
        report.add(other)
    name, seconds = str(output or font), time.monotonic() - began
    print(json.dumps(asdict(report)) if as_json else summary(report, name, seconds))


@app.command()
def serve() -> None:
    """Run the daemon in this terminal. Commands that need it start it by themselves."""
    from glyphfill_daemon.service.server import main

    main()


@app.command()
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
    print(json.dumps(facts) if as_json else text)


@app.command()
def stop() -> None:
    """Stop the daemon, and any fill that it is working on."""
    if daemon := client.running():
        with daemon:
            daemon.stop()
    print("Stopped the daemon." if daemon else "The daemon is not running.")


@app.command()
def fetch_corpus(folder: Annotated[Path, Argument(help="Where the fonts go.")]) -> None:
    """Download the 190 free faces of the training corpus. Needs Debian 12 and npm."""
    from glyphfill_daemon.training.corpus import fetch

    for entry in fetch(folder):
        print(f"{entry.family} {entry.style} ({entry.licence})")


@app.command()
def train(
    fonts: Annotated[Path, Argument(help="A folder of fonts; a subfolder groups relatives.")],
    output: Annotated[Path, Option(help="The run's folder. A run found there resumes.")] = Path(
        "glyphfill-run"
    ),
    preset: Annotated[str, Option(help="tiny, small (a CPU), base (a GPU) or check.")] = "small",
    steps: Annotated[int | None, Option(min=1, help="Steps in all.")] = None,
    turns: Annotated[int | None, Option(min=1, help="Episodes for each lineage.")] = None,
    leave_out: Annotated[list[str] | None, Option(help="A subfolder not to train on.")] = None,
    minutes: Annotated[float | None, Option(help="Save and stop after this long.")] = None,
    save_every: Annotated[float, Option(help="Seconds between checkpoints.")] = 60,
) -> None:
    """Train a model on a folder of fonts."""
    from glyphfill_daemon.training import run
    from glyphfill_daemon.training.presets import PRESETS

    if preset not in PRESETS:
        raise InputError(f"Unknown preset {preset!r}. Choose from {', '.join(PRESETS)}.")
    recipe = PRESETS[preset]
    recipe = replace(recipe, steps=steps or recipe.steps, turns=turns or recipe.turns)
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    model = run.train(fonts, output, recipe, frozenset(leave_out or []), minutes, save_every)
    print(f"Wrote the model to {model}.")
    if not recipe.proofreader:
        print(f"To fill with it, set GLYPHFILL_MODEL={model.resolve()}")


def main() -> None:
    # A termination then unwinds like Ctrl-C: finished glyphs land, and staging is cleared.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except (GlyphfillError, OSError) as error:
        sys.exit(f"glyphfill: {error}")

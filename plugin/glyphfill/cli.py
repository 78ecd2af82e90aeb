"""The command line. Only `serve` and `train` load torch."""

import json
import logging
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from glyphfill import charsets, client, job, review, summary
from glyphfill.colour.colours import Colours
from glyphfill.errors import GlyphfillError
from glyphfill.fonts.opening import COMPILED, SOURCES, Source, filling
from glyphfill.ledger import Ledger
from glyphfill.report import Progress, Review, Round
from glyphfill.request import Request
from glyphfill.summary import progress_bar
from glyphfill.wanted import characters, read_text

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
    """Fill a font's missing Han, Hangul, kana and Thai glyphs in the designer's style."""


Font = Annotated[Path, Argument(help=", ".join(SOURCES), readable=False)]
Chars = Annotated[list[str] | None, Option(help="Text with the characters.")]
CharsFile = Annotated[list[Path] | None, Option(help="The same, in a UTF-8 file.")]
Charset = Annotated[list[str] | None, Option(help=", ".join(charsets.NAMES))]
References = Annotated[str | None, Option(help="Take the style from these characters only.")]
Region = Annotated[
    str | None, Option(help="sc, tc, hk, jp or kr, which the font remembers; or auto.")
]
Engine = Annotated[str, Option(help="hfh or ccfont.")]
ContentFont = Annotated[Path | None, Option(help="A font with rare characters that Noto lacks.")]
Colour = Annotated[bool, Option("--colour", "--color", help="Colour the glyphs like yours.")]
Pictures = Annotated[Path | None, Option(help="A folder of your coloured glyphs, as PNGs.")]
Outlines = Annotated[
    str, Option(help="strokes: your own contours. trace: a merged trace. auto: by part.")
]
Seed = Annotated[int, Option(help="The same seed repeats a result.")]
Steps = Annotated[
    int | None, Option(help="Denoising steps. 1, the default, is the distilled model.")
]
Resolution = Annotated[
    int | None, Option(help="64, 256 or 1024 px, for what is traced. 256 on a CPU, and else 1024.")
]
DryRun = Annotated[bool, Option("--dry-run", help="Only report what would be done.")]
Json = Annotated[bool, Option("--json", help="Print the report as JSON.")]

_say = partial(print, file=sys.stderr)
_waiting = partial(_say, "Waiting for another glyphfill command to finish with this font.")


def _text(chars: list[str] | None, files: list[Path] | None) -> str | None:
    texts = [*(chars or []), *map(read_text, files or [])]
    return "".join(texts) if texts else None


@app.command()
def fill(
    font: Annotated[Path, Argument(help=", ".join((*SOURCES, *COMPILED)), readable=False)],
    chars: Chars = None,
    chars_file: CharsFile = None,
    charset: Charset = None,
    output: Annotated[
        Path | None, Option(help="Fill a new copy. A .ttf or .otf is an installable font.")
    ] = None,
    references: References = None,
    region: Region = None,
    outlines: Outlines = "auto",
    seed: Seed = 0,
    steps: Steps = None,
    resolution: Resolution = None,
    engine: Engine = "hfh",
    content_font: ContentFont = None,
    colour: Colour = False,
    pictures: Pictures = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Fill missing glyphs: those named, or else the encoded glyphs that are still empty."""
    began, name = time.monotonic(), output or font
    request = Request.of(
        _text(chars, chars_file),
        charset or [],
        references=references,
        region=region,
        seed=seed,
        steps=steps,
        resolution=resolution,
        engine=engine,
        content_font=content_font,
        outlines=outlines,
        dry_run=dry_run,
    )
    try:
        with filling(font, output, dry_run, _waiting) as source, progress_bar() as progress:
            families = zip(source.families, source.ledgers, strict=True)
            colours = Colours.needed(source, pictures) if colour or pictures else None
            report, *others = [job.run(*each, request, progress, colours) for each in families]
    except KeyboardInterrupt:
        _say(f"Stopped. Glyphs filled so far are kept in {name}." if name.exists() else "Stopped.")
        raise
    for other in others:
        report.add(other)
    seconds = time.monotonic() - began
    print(json.dumps(asdict(report)) if as_json else summary.of_fill(report, str(name), seconds))


@app.command()
def watch(
    font: Font,
    chars: Chars = None,
    chars_file: CharsFile = None,
    charset: Charset = None,
    output: Annotated[Path | None, Option(help="Make a new copy, and watch that.")] = None,
    references: References = None,
    region: Region = None,
    outlines: Outlines = "auto",
    seed: Seed = 0,
    steps: Steps = None,
    resolution: Resolution = None,
    engine: Engine = "hfh",
    content_font: ContentFont = None,
    colour: Colour = False,
    pictures: Pictures = None,
    dry_run: DryRun = False,
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON for each round.")] = False,
) -> None:
    """Fill, and after each save fill again and spread your corrections. Ctrl-C ends it."""
    from glyphfill.watch.rounds import Rounds
    from glyphfill.watch.saves import Saves
    from glyphfill.watch.watcher import Watcher

    request = Request.of(
        _text(chars, chars_file),
        charset or [],
        references=references,
        region=region,
        seed=seed,
        steps=steps,
        resolution=resolution,
        engine=engine,
        content_font=content_font,
        outlines=outlines,
        dry_run=dry_run,
        editing=True,
    )
    source = Source.in_place(font, None if dry_run else output)
    ledgers = [Ledger(None) for _ in source.ledgers] if dry_run else source.ledgers
    colours = Colours.needed(source, pictures) if colour or pictures else None
    families = zip(source.families, ledgers, strict=True)
    watchers = [Watcher(*each, request, colours=colours) for each in families]
    if not dry_run:
        with source.turn(_waiting):
            source.families[0].store.begin()

    def tell(outcome: Round) -> None:
        print(json.dumps(asdict(outcome)) if as_json else summary.of_round(outcome, dry_run))
        sys.stdout.flush()

    @contextmanager
    def turn() -> Iterator[Callable[[Progress], None]]:
        with source.turn(_waiting), progress_bar() as progress:
            yield progress

    with Saves([place.path for place in source.places]) as saves, suppress(KeyboardInterrupt):
        _say(f"Watching {source.place.goal}. Press Ctrl-C to stop.")
        Rounds(watchers, saves, turn, tell, lambda error: _say(f"glyphfill: {error}")).forever()


@app.command()
def accept(
    font: Font, chars: Chars = None, chars_file: CharsFile = None, as_json: Json = False
) -> None:
    """Make generated glyphs your own: those named, or else all but the doubtful."""
    named, source = characters(_text(chars, chars_file), ()), Source.in_place(font)
    with source.turn(_waiting):
        reviews = [review.accept(each, named, Colours.of(source)) for each in source.families]
        _print_review("Accepted", reviews, as_json)


@app.command()
def remove(
    font: Font, chars: Chars = None, chars_file: CharsFile = None, as_json: Json = False
) -> None:
    """Take back generated glyphs that you have not touched: those named, or else all."""
    named, source = characters(_text(chars, chars_file), ()), Source.in_place(font)
    with source.turn(_waiting):
        families = zip(source.families, source.ledgers, strict=True)
        reviews = [review.remove(*each, named, Colours.of(source)) for each in families]
        _print_review("Removed", reviews, as_json)


def _print_review(verb: str, reviews: list[Review], as_json: bool) -> None:
    whole = Review(
        list(dict.fromkeys(char for each in reviews for char in each.changed)),
        list(dict.fromkeys(skip for each in reviews for skip in each.skipped)),
    )
    print(json.dumps(asdict(whole)) if as_json else summary.of_review(verb, whole))


@app.command()
def suggest(
    font: Font,
    chars: Chars = None,
    chars_file: CharsFile = None,
    charset: Charset = None,
    count: Annotated[int, Option(min=1, help="How many to suggest.")] = 20,
    as_json: Json = False,
) -> None:
    """Name the characters to draw next: those that cover most of what is still missing."""
    from glyphfill.suggest import suggest

    wanted, family = characters(_text(chars, chars_file), charset or []), Source(font).families[0]
    family.look()
    found = suggest(family.survey(), wanted, count)
    print(json.dumps(asdict(found)) if as_json else summary.of_suggestions(found))


@app.command()
def proof(
    font: Font,
    output: Annotated[Path, Option(help="An .html or a .pdf.")],
    text: Annotated[Path | None, Option(help="A UTF-8 file of running text to set.")] = None,
) -> None:
    """Write a sheet of the generated glyphs, beside the references that they came from."""
    from glyphfill.proof.sheet import write

    print(write(Source(font), output, None if text is None else read_text(text)))


@app.command()
def learn(
    font: Font,
    minutes: Annotated[float, Option(help="How long it may take.")] = 10,
    region: Region = None,
    engine: Engine = "hfh",
    pictures: Pictures = None,
    forget: Annotated[bool, Option("--forget", help="Drop what was learned.")] = False,
    as_json: Json = False,
) -> None:
    """Adapt the model to this font. Later fills use the result, if it is better."""
    from glyphfill import learning

    if forget:
        had = [learning.forget(family) for family in Source(font).families]
        print("Forgot what was learned." if any(had) else "Nothing was learned of this font.")
        return
    request, source = Request.of(region=region, engine=engine), Source(font)
    colours = Colours.needed(source, pictures) if pictures else Colours.of(source)
    each_takes = minutes / len(source.families)
    with progress_bar() as progress:
        found = [learning.learn(f, request, each_takes, progress, colours) for f in source.families]
    for each in found:
        print(json.dumps(asdict(each)) if as_json else summary.of_learning(each))


@app.command()
def evaluate(
    font: Font,
    hide: Annotated[int, Option(min=1, help="How many glyphs to hide.")] = 100,
    keep: Annotated[
        int | None, Option(min=1, help="How many of the rest to use. By default, all.")
    ] = None,
    output: Annotated[Path | None, Option(help="A .png of each beside your own.")] = None,
    region: Region = None,
    outlines: Outlines = "auto",
    engine: Engine = "hfh",
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Hide some drawn glyphs, fill them, and score the result. The font is not changed."""
    from glyphfill.evaluation import evaluate

    request = Request.of(region=region, outlines=outlines, seed=seed, engine=engine)
    with progress_bar() as progress:
        found = evaluate(Source(font), request, hide, keep, output, progress)
    print(json.dumps(asdict(found)) if as_json else summary.of_evaluation(found))


@app.command()
def install(
    editor: Annotated[str, Argument(help="robofont, glyphs or fontforge.")],
    to: Annotated[Path | None, Option(help="Another folder than the editor's own.")] = None,
) -> None:
    """Add glyphfill's commands to an editor's menu."""
    from glyphfill.install import install

    print(install(editor, to))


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
    preset: Annotated[
        str, Option(help="tiny, small (a CPU), base (a GPU), paper, latent or check.")
    ] = "small",
    engine: Engine = "hfh",
    stage: Annotated[
        str, Option(help="base, student, enlarger, enlarger-student, painter, or all in turn.")
    ] = "base",
    start_from: Annotated[
        Path | None, Option(help="A model folder to go on from, and not from nothing.")
    ] = None,
    steps: Annotated[int | None, Option(min=1, help="Steps in all.")] = None,
    turns: Annotated[int | None, Option(min=1, help="Episodes for each lineage.")] = None,
    leave_out: Annotated[list[str] | None, Option(help="A subfolder not to train on.")] = None,
    minutes: Annotated[float | None, Option(help="Save and stop after this long.")] = None,
    save_every: Annotated[float, Option(help="Seconds between checkpoints.")] = 60,
) -> None:
    """Train a model on a folder of fonts."""
    from glyphfill_daemon.training import run
    from glyphfill_daemon.training.presets import preset_named

    recipe = preset_named(preset, Request.of(engine=engine).engine)
    recipe = replace(recipe, turns=turns or recipe.turns)
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    course = run.Course(recipe, stage, steps, minutes, save_every, start_from)
    model = run.train(fonts, frozenset(leave_out or []), output, course)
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

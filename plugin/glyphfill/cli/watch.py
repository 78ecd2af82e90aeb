"""`glyphfill watch`."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Unpack

from typer import Option

from glyphfill.cli.arguments import (
    Chars,
    Charset,
    CharsFile,
    Font,
    named_text,
    say,
    say_waiting,
    with_options,
)
from glyphfill.colour.colours import Colours
from glyphfill.contract.options import FillOptions
from glyphfill.fonts.opening import Source
from glyphfill.jobs import summary
from glyphfill.jobs.report import Progress, Round
from glyphfill.jobs.request import Request
from glyphfill.jobs.summary import progress_bar
from glyphfill.state.ledger import Ledger


@with_options()
def watch(
    font: Font,
    chars: Chars = None,
    chars_file: CharsFile = None,
    charset: Charset = None,
    output: Annotated[Path | None, Option(help="Make a new copy, and watch that.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON for each round.")] = False,
    **options: Unpack[FillOptions],
) -> None:
    """Fill, and after each save fill again and spread your corrections. Ctrl-C ends it."""
    from glyphfill.commands.watch.rounds import Rounds
    from glyphfill.commands.watch.saves import Saves
    from glyphfill.commands.watch.watcher import Watcher

    request = Request.of(named_text(chars, chars_file), charset or [], editing=True, **options)
    dry_run = request.dry_run
    source = Source.in_place(font, None if dry_run else output)
    ledgers = [Ledger(None) for _ in source.ledgers] if dry_run else source.ledgers
    colours = Colours.asked_for(source, request.options)
    families = zip(source.families, ledgers, strict=True)
    watchers = [Watcher(*each, request, colours=colours) for each in families]
    if not dry_run:
        with source.turn(say_waiting):
            source.families[0].store.begin()

    def tell(outcome: Round) -> None:
        print(json.dumps(asdict(outcome)) if as_json else summary.of_round(outcome, dry_run))
        sys.stdout.flush()

    @contextmanager
    def turn() -> Iterator[Callable[[Progress], None]]:
        with source.turn(say_waiting), progress_bar() as progress:
            yield progress

    with Saves([place.path for place in source.places]) as saves, suppress(KeyboardInterrupt):
        say(f"Watching {source.place.goal}. Press Ctrl-C to stop.")
        Rounds(watchers, saves, turn, tell, lambda error: say(f"glyphfill: {error}")).forever()

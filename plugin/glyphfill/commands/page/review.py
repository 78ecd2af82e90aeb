"""A review under way: its server, the font's thread, and the watch on the font's files."""

import secrets
import threading
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NoReturn, Self

from glyphfill.colour.colours import Colours
from glyphfill.commands.page.api import Api
from glyphfill.commands.page.catalogue import Catalogue
from glyphfill.commands.page.followed import Busy, FollowedFont, Reviewed
from glyphfill.commands.page.server import Server
from glyphfill.commands.page.worker import FontWorker, in_a_thread
from glyphfill.commands.watch.saves import Saves
from glyphfill.contract import files, home
from glyphfill.fonts.opening import Source
from glyphfill.jobs.request import Request
from glyphfill.jobs.summary import FAULTS

_WAIT_S = 0.25
_FORWARD = '<!doctype html><meta http-equiv="refresh" content="0; url={0}"><a href="{0}">Review</a>'


def _refuse_to_wait() -> NoReturn:
    raise Busy("Another glyphfill command is changing this font. Try again when it has finished.")


class RunningReview:
    """It serves from entry to exit. `on_end` is called if the designer ends it from the page."""

    def __init__(
        self,
        title: str,
        families: Sequence[Reviewed],
        paths: Sequence[Path],
        request: Request,
        on_end: Callable[[], object],
    ) -> None:
        self._server, self._paths, self._request, self._on_end = Server(), paths, request, on_end
        self._fonts = [FollowedFont(each, Catalogue(self._server.note_change)) for each in families]
        self._stack, self._ended = ExitStack(), threading.Event()
        self.address = self._server.address
        for font in self._fonts:
            font.catalogue.put(
                title=title,
                families=[each.family.store.masters[0].name for each in families],
                inEditor=font.family.is_in_editor,
                faults=FAULTS,
            )

    @classmethod
    def of(cls, source: Source, request: Request, on_end: Callable[[], object]) -> "RunningReview":
        turn, colours = partial(source.turn, _refuse_to_wait), Colours.of(source)
        pairs = zip(source.families, source.ledgers, strict=True)
        families = [Reviewed(*pair, colours, turn) for pair in pairs]
        paths = [place.path for place in source.places]
        return cls(source.place.source.name, families, paths, request, on_end)

    def __enter__(self) -> Self:
        server, stack = self._server, self._stack
        saves = stack.enter_context(Saves(self._paths))  # first, so that no save is missed
        worker = FontWorker(self._fonts)
        stack.callback(worker.close)
        self._apis = [Api(font, worker, self._request) for font in self._fonts]
        in_a_thread(partial(self._follow, saves, worker))
        serving = in_a_thread(partial(server.run, self._apis, self._on_end))
        stack.callback(serving.result)
        stack.callback(server.stop)
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        for api in self._apis:
            api.is_closed = True
        self._stack.close()

    def _follow(self, saves: Saves, worker: FontWorker) -> None:
        while not self._ended.is_set():
            if saves.wait(_WAIT_S):
                touched = saves.take()
                for font in self._fonts:
                    worker.submit(partial(font.note_save, touched))

    def open_in_browser(self) -> None:
        """By way of a private file, since every user of a machine can read a command line."""
        forward = home.folder() / f"review-{secrets.token_hex(4)}.html"
        files.write(forward, _FORWARD.format(self.address).encode())
        self._stack.callback(forward.unlink, missing_ok=True)
        in_a_thread(partial(webbrowser.open, forward.as_uri()))  # some browsers never return

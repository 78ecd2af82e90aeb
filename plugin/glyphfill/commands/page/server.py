"""Serve the page to its user alone: on loopback, under a secret, and to no other site."""

import asyncio
import hmac
import secrets
import socket
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from aiohttp import web

from glyphfill.commands.page.api import Api
from glyphfill.commands.page.worker import failure
from glyphfill.commands.specimen import THEME
from glyphfill.contract import stored
from glyphfill.contract.errors import GlyphfillError

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]

_STATIC = Path(__file__).with_name("static")
# Not from `mimetypes`, which on Windows reads a registry that may call a script plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_REQUEST_BYTES = 8 << 20  # a verdict on the most glyphs that a font may have
_POLL_S, _GATHER_S = 20.0, 0.02


class Server:
    """The address is known at once. All else happens on `loop`."""

    def __init__(self) -> None:
        self.loop, self._changed = asyncio.new_event_loop(), asyncio.Event()
        self._stopping = asyncio.Event()
        self._socket = socket.create_server(("127.0.0.1", 0))
        self._host = f"127.0.0.1:{self._socket.getsockname()[1]}"
        self._secret = secrets.token_urlsafe(24)
        self.address = f"http://{self._host}/{self._secret}/"
        files = {path.relative_to(_STATIC).as_posix(): path for path in _STATIC.rglob("*.*")}
        self._files = files | {"": files["index.html"], THEME.name: THEME}

    def note_change(self) -> None:
        """Any thread may call it."""
        with suppress(RuntimeError):  # the loop is closed
            self.loop.call_soon_threadsafe(self._wake)

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def run(self, apis: Sequence[Api], end: Callable[[], object]) -> None:
        """Until `stop`. `end` is called if the page asks for that."""
        self._apis, self._end = apis, end
        with asyncio.Runner(loop_factory=lambda: self.loop) as runner:
            runner.run(self._serve())

    def stop(self) -> None:
        self.loop.call_soon_threadsafe(self._stopping.set)

    async def _serve(self) -> None:
        app = web.Application(middlewares=[self._guard], client_max_size=_REQUEST_BYTES)
        app.router.add_post(r"/{secret}/{family:\d{1,4}}/{call}", self._call)
        app.router.add_get("/{secret}/{file:.*}", self._file)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
        await runner.setup()
        await web.SockSite(runner, self._socket).start()
        await self._stopping.wait()
        await runner.cleanup()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        given = request.raw_path.partition("?")[0].split("/")[1:2]
        # A browser names the origin of every POST, and of no address that the user opens.
        origin = request.headers.get("Origin", f"http://{self._host}" * (request.method != "POST"))
        if not (
            request.headers.get("Host") == self._host
            and origin == f"http://{self._host}"
            and hmac.compare_digest("".join(given).encode(errors="replace"), self._secret.encode())
        ):
            text = "Open the whole address that `glyphfill review` printed."
            return web.Response(status=403, text=text, headers=_HEADERS)
        response = await handler(request)
        response.headers.update(_HEADERS)
        return response

    async def _file(self, request: web.Request) -> web.Response:
        path = self._files.get(request.match_info["file"])
        if not path or path.suffix not in _TYPES:
            return web.Response(status=404, text="There is no such file.")
        kind = _TYPES[path.suffix]
        return web.Response(body=path.read_bytes(), content_type=kind, charset="utf-8")

    async def _call(self, request: web.Request) -> web.Response:
        family, call = int(request.match_info["family"]), request.match_info["call"]
        shape = (Api.CALLS | {"changes": {"since": int}, "end": {}}).get(call)
        given = stored.loads(await request.read())
        if shape is None or family >= len(self._apis) or not stored.fits(given, shape):
            return _error(400, "The page and glyphfill do not agree. Reload the page.")
        api, arguments = self._apis[family], {key: given[key] for key in shape}
        try:
            if call == "changes":
                return web.json_response(await self._changes(api, **arguments))
            if call == "end":
                self.loop.call_later(_GATHER_S, self._end)
                return web.json_response(None)
            return web.json_response(await getattr(api, call)(**arguments))
        except (GlyphfillError, OSError) as error:
            return _error(409, str(error))
        except Exception as error:
            return _error(500, failure(error))

    async def _changes(self, api: Api, since: int) -> dict[str, Any]:
        """Waits until there are some."""
        if api.catalogue.revision <= since:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _POLL_S)
            await asyncio.sleep(_GATHER_S)
        return api.catalogue.since(since)


def _error(status: int, text: str) -> web.Response:
    return web.json_response({"error": text}, status=status)

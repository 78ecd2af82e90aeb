"""The daemon's life: one for each user, private, and gone when long idle."""

import gc
import logging
import os
import secrets
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn
from urllib.parse import quote

import grpc
from filelock import FileLock, Timeout
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

from glyphfill.contract import home
from glyphfill.contract.errors import DaemonError, InputError
from glyphfill.contract.machine import BETWEEN_COLLECTIONS
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill.v1.glyphfill_pb2_grpc import add_GlyphfillServicer_to_server

if TYPE_CHECKING:
    from glyphfill_daemon.service.fill_service import FillService

SERVICE = pb.DESCRIPTOR.services_by_name["Glyphfill"].full_name
_IDLE_S = 1800
_CHECK_S = 1  # how often it looks whether commands can still find it
_HANDOVER_S = 5  # the last daemon may still be on its way out
_OPTIONS = [
    ("grpc.so_reuseport", 0),  # or another user's server could share the port
    ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
]

log = logging.getLogger(__name__)


def main(in_terminal: bool = False) -> NoReturn:
    os.umask(0o077)
    handlers: list[logging.Handler] = [logging.StreamHandler()]
    if in_terminal:  # otherwise standard error is the log
        handlers.append(logging.FileHandler(home.log_path(), encoding="utf-8"))
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", handlers=handlers)
    # The workers fill the cores by themselves. These must be set before numpy and torch load.
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    try:
        idle_s = float(os.environ.get("GLYPHFILL_IDLE_SECONDS", _IDLE_S))
    except ValueError:
        raise InputError("Set GLYPHFILL_IDLE_SECONDS to a number, or unset it.") from None
    # gRPC would silently take over the socket of a live daemon, so the lock comes first.
    lock = FileLock(home.daemon_lock_path())
    try:
        lock.acquire(_HANDOVER_S)
    except Timeout:
        raise DaemonError("A daemon is already running. `glyphfill stop` ends it.") from None
    has_lock = partial(_is_same_file, home.daemon_lock_path(), home.daemon_lock_path().stat())
    try:
        _serve(idle_s, has_lock)
    finally:
        if has_lock():
            home.Endpoint.withdraw()
    # Nothing is left to save, and an orderly exit would wait for torch to finish loading.
    os._exit(0)


def _is_same_file(path: Path, then: os.stat_result) -> bool:
    """Once the lock's file has been deleted, another daemon may have taken our place."""
    try:
        return os.path.samestat(path.stat(), then)
    except OSError:
        return False


def _load() -> "FillService":
    try:
        from glyphfill_daemon.service.fill_service import FillService

        return FillService()
    finally:
        gc.freeze()
        gc.set_threshold(BETWEEN_COLLECTIONS)
        gc.enable()


def _serve(idle_s: float, has_lock: Callable[[], bool]) -> None:
    gc.disable()  # until all is loaded: modules are many objects, and none of them is garbage
    from glyphfill_daemon.service.servicer import RequireSecret, Servicer

    socket = home.socket_path()
    secret = "" if socket else secrets.token_hex()
    guards = [RequireSecret(secret)] if secret else []
    server = grpc.server(ThreadPoolExecutor(32), interceptors=guards, options=_OPTIONS)
    service = ThreadPoolExecutor(1).submit(_load)
    servicer, checks = Servicer(service, secrets.token_hex()), health.HealthServicer()
    add_GlyphfillServicer_to_server(servicer, server)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    states = health_pb2.HealthCheckResponse
    checks.set(SERVICE, states.NOT_SERVING)
    service.add_done_callback(lambda done: done.exception() or checks.set(SERVICE, states.SERVING))

    if socket:
        target = f"unix:{quote(bytes(socket))}"
        server.add_insecure_port(target)
    else:
        target = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    server.start()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: servicer.stopping.set())
    endpoint = home.Endpoint(target, secret, servicer.proof)
    endpoint.publish()
    log.info("Listening on %s", target)
    while servicer.idle_s() < idle_s and not servicer.stopping.wait(min(idle_s, _CHECK_S)):
        if not has_lock():
            if not servicer.jobs:
                break
        elif home.Endpoint.read() != endpoint:
            with suppress(OSError):  # as on a full disk, which must not end the jobs under way
                endpoint.publish()
    server.stop(grace=0.5).wait()
    log.info("Stopped")

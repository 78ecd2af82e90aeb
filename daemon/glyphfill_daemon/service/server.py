"""The daemon's life: one for each user, private, and gone when long idle."""

import logging
import os
import secrets
import signal
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, NoReturn
from urllib.parse import quote

import grpc
from filelock import FileLock, Timeout
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

from glyphfill.contract import home
from glyphfill.contract.errors import DaemonError, InputError
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill.v1.glyphfill_pb2_grpc import add_GlyphfillServicer_to_server

if TYPE_CHECKING:
    from glyphfill_daemon.service.fill_service import FillService

SERVICE = pb.DESCRIPTOR.services_by_name["Glyphfill"].full_name
_IDLE_S = 1800
_HANDOVER_S = 5  # the last daemon may still be on its way out
_OPTIONS = [
    ("grpc.so_reuseport", 0),  # or another user's server could share the port
    ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
]

log = logging.getLogger(__name__)


def main() -> NoReturn:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    os.umask(0o077)
    # The workers fill the cores by themselves. This must be set before numpy loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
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
    try:
        _serve(idle_s)
    finally:
        home.Endpoint.withdraw()
    # Nothing is left to save, and an orderly exit would wait for torch to finish loading.
    os._exit(0)


def _load() -> "FillService":
    from glyphfill_daemon.service.fill_service import FillService

    return FillService()


def _serve(idle_s: float) -> None:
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
    home.Endpoint(target, secret, servicer.proof).publish()
    log.info("Listening on %s", target)
    while servicer.idle_s() < idle_s and not servicer.stopping.wait(min(idle_s, 5)):
        pass
    server.stop(grace=0.5).wait()
    log.info("Stopped")

"""The gRPC methods."""

import hmac
import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import grpc

from glyphfill.contract import home
from glyphfill.contract.errors import InputError, LimitError
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill.v1.glyphfill_pb2_grpc import GlyphfillServicer
from glyphfill_daemon.service.head_start import head_start
from glyphfill_daemon.service.intake import ReceivedJob, receive

if TYPE_CHECKING:
    from glyphfill_daemon.service.fill_service import FillService

log = logging.getLogger(__name__)


class Servicer(GlyphfillServicer):
    """Answers the calls, and turns errors into status codes. The models may still be loading."""

    def __init__(self, service: "Future[FillService]", proof: str) -> None:
        self.service, self.proof, self.build = service, proof, home.build()
        self.stopping = threading.Event()
        self.jobs: set[object] = set()
        self.used = time.monotonic()

    def idle_s(self) -> float:
        return 0 if self.jobs else time.monotonic() - self.used

    def Fill(self, requests: Iterator[pb.FillRequest], context: Any) -> Iterator[pb.FillEvent]:
        return self._job(self._fill, requests, context)

    def Learn(self, requests: Iterator[pb.FillRequest], context: Any) -> Iterator[pb.FillEvent]:
        return self._job(self._learn, requests, context)

    def Score(self, requests: Iterator[pb.FillRequest], context: Any) -> Iterator[pb.FillEvent]:
        return self._job(self._score, requests, context)

    def _fill(self, received: ReceivedJob) -> Iterator[pb.FillEvent]:
        with head_start(received) as early:
            service = self.service.result()
            yield from service.workers.carry_out(service.fill(received, early))

    def _learn(self, received: ReceivedJob) -> Iterator[pb.FillEvent]:
        service = self.service.result()
        return service.workers.carry_out(service.learn(received))

    def _score(self, received: ReceivedJob) -> Iterator[pb.FillEvent]:
        service = self.service.result()
        return service.workers.carry_out(service.score(received))

    def _job(
        self,
        work: Callable[[ReceivedJob], Iterator[pb.FillEvent]],
        requests: Iterator[pb.FillRequest],
        context: Any,
    ) -> Iterator[pb.FillEvent]:
        self.jobs.add(context)
        try:
            yield from work(receive(requests))
        except LimitError as error:
            context.abort(grpc.StatusCode.OUT_OF_RANGE, str(error))
        except InputError as error:
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, str(error))
        except grpc.RpcError:
            pass  # the client went away while it was sending
        except Exception as error:
            log.exception("A job failed")
            context.abort(grpc.StatusCode.INTERNAL, repr(error))
        finally:
            self.used = time.monotonic()
            self.jobs.discard(context)

    def Status(self, request: pb.StatusRequest, context: Any) -> pb.StatusReply:
        self.used = time.monotonic()  # a client asks this just before it sends a job
        reply = pb.StatusReply(
            version=version("glyphfill"),
            pid=os.getpid(),
            jobs=len(self.jobs),
            build=self.build,
            proof=self.proof,
        )
        if self.service.done() and not self.service.exception():
            service = self.service.result()
            reply.model, reply.device = service.models.version(), str(service.device)
            reply.warm_styles = len(service.prepared_fonts.styles.items)
        return reply

    def Stop(self, request: pb.StopRequest, context: Any) -> pb.StopReply:
        self.stopping.set()
        return pb.StopReply()


class RequireSecret(grpc.ServerInterceptor):
    """Any user can reach a loopback port, but only ours can read the secret."""

    def __init__(self, secret: str) -> None:
        self.secret = secret.encode()

    def intercept_service(self, continuation: Callable[[Any], Any], details: Any) -> Any:
        shown = dict(details.invocation_metadata).get(home.SECRET_HEADER, "")
        if hmac.compare_digest(shown.encode(), self.secret):
            return continuation(details)
        return grpc.stream_stream_rpc_method_handler(
            lambda _, context: context.abort(grpc.StatusCode.UNAUTHENTICATED, "Wrong secret.")
        )

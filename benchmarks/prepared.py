"""A face, prepared in this process just as the daemon prepares it."""

from benchmarks.common import cut
from glyphfill.contract.charsets import Region
from glyphfill.fonts.opening import Source
from glyphfill.jobs.job import references_of
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.outlines.metrics import Metrics
from glyphfill_daemon.service.fill_service import FillService
from glyphfill_daemon.service.intake import receive
from glyphfill_daemon.service.preparing import Purpose

REGIONS = {"gb2312": Region.SC, "big5": Region.TC, "jis": Region.JP, "hangul": Region.KR}


class Prepared:
    def __init__(self, service: FillService, name: str, count: int) -> None:
        self.service = service
        self.face, self.path = cut(name, count, "-prepared")
        (family,) = Source(self.path).families
        family.look()
        requests = [pb.FillRequest(job=pb.Job())]
        requests += [pb.FillRequest(reference=each) for each in references_of(family.survey())]
        (references,) = receive(iter(requests)).references.values()
        self.metrics = [Metrics.of(references.spacings[0])]

        purpose = Purpose(service.models, REGIONS[self.face.charset])

        def prepare():
            self.prepared = yield from service.prepared_fonts.prepare(references, purpose)

        list(prepare())

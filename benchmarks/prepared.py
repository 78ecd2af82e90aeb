"""A face, prepared in this process just as the daemon prepares it."""

from benchmarks.common import cut
from glyphfill.charsets import Region
from glyphfill.fonts.opening import Source
from glyphfill.job import references_of
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.outlines.metrics import Metrics
from glyphfill_daemon.service.intake import receive
from glyphfill_daemon.service.kits import Purpose
from glyphfill_daemon.service.studio import Studio

REGIONS = {"gb2312": Region.SC, "big5": Region.TC, "jis": Region.JP, "hangul": Region.KR}


class Prepared:
    def __init__(self, studio: Studio, name: str, count: int) -> None:
        self.studio = studio
        self.face, self.path = cut(name, count, "-prepared")
        (family,) = Source(self.path).families
        family.look()
        requests = [pb.FillRequest(job=pb.Job())]
        requests += [pb.FillRequest(reference=each) for each in references_of(family.survey())]
        (references,) = receive(iter(requests)).references.values()
        self.metrics = [Metrics.of(references.spacings[0])]

        purpose = Purpose(studio.models, REGIONS[self.face.charset])

        def prepare():
            self.kit = yield from studio.kits.prepare(references, purpose, studio.crew.in_batches)

        list(prepare())

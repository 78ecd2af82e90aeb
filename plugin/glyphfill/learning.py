"""Have the daemon adapt its model to a font."""

from contextlib import closing

from glyphfill import client, limits
from glyphfill.errors import InputError
from glyphfill.family import Family
from glyphfill.job import OnProgress, progress_of, references_of
from glyphfill.report import Learning
from glyphfill.request import Request
from glyphfill.v1 import glyphfill_pb2 as pb


def learn(family: Family, request: Request, minutes: float, progress: OnProgress) -> Learning:
    if not 0 < minutes <= limits.MINUTES:
        raise InputError(f"The minutes must be more than 0, and at most {limits.MINUTES:,}.")
    found = _run(family, pb.Job(region=request.region, seconds=60 * minutes), progress)
    errors = round(found.error_before, 4), round(found.error_after, 4)
    return Learning(found.kept, found.held_aside, found.steps, *errors)


def forget(family: Family) -> bool:
    """Returns whether anything had been learned."""
    return _run(family, pb.Job(), None).kept


def _run(family: Family, job: pb.Job, progress: OnProgress) -> pb.Learned:
    family.look()
    family.check_masters(font := family.survey())
    with client.connect() as daemon, closing(daemon.learn(job, references_of(font))) as events:
        for event in events:
            if progress and event.HasField("progress"):
                progress(progress_of(event.progress))
    return event.learned

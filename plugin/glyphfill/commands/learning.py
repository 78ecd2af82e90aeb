"""Have the daemon adapt its model to a font."""

from contextlib import closing
from dataclasses import replace

from glyphfill.colour.colours import Colours
from glyphfill.contract import limits
from glyphfill.contract.errors import InputError
from glyphfill.fonts.family import Family
from glyphfill.jobs import client
from glyphfill.jobs.job import OnProgress, progress_of, references_of
from glyphfill.jobs.report import Learning
from glyphfill.jobs.request import Request
from glyphfill.v1 import glyphfill_pb2 as pb


def learn(
    family: Family,
    request: Request,
    minutes: float,
    progress: OnProgress,
    colours: Colours | None = None,
) -> Learning:
    if not 0 < minutes <= limits.MINUTES:
        raise InputError(f"The minutes must be more than 0, and at most {limits.MINUTES:,}.")
    job = request.job(seconds=60 * minutes)
    found = {
        "colour" if each.colour else "critic" if each.critic else "shapes": _learning(each)
        for each in _run(family, job, progress, colours)
    }
    shapes = found.get("shapes", Learning(False, 0, 0, 0, 0))
    return replace(shapes, colour=found.get("colour"), critic=found.get("critic"))


def forget(family: Family) -> bool:
    """Returns whether anything had been learned."""
    return _run(family, pb.Job(), None, None)[0].kept


def _learning(found: pb.Learned) -> Learning:
    errors = round(found.error_before, 4), round(found.error_after, 4)
    return Learning(found.kept, found.held_aside, found.steps, *errors)


def _run(
    family: Family, job: pb.Job, progress: OnProgress, colours: Colours | None
) -> list[pb.Learned]:
    family.look()
    family.check_masters(font := family.survey())
    references, found = references_of(font, colours), []
    with client.connect() as daemon, closing(daemon.learn(job, references)) as events:
        for event in events:
            if event.HasField("learned"):
                found.append(event.learned)
            elif progress and event.HasField("progress"):
                progress(progress_of(event.progress))
    return found

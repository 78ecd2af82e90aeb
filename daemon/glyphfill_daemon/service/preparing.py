"""Prepare a font's references, and keep them warm for its next job."""

from collections import deque
from collections.abc import Collection, Generator, Mapping
from dataclasses import dataclass, replace

from glyphfill.contract.charsets import Region
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.characters import content
from glyphfill_daemon.characters.content import ContentSource
from glyphfill_daemon.characters.kept import STUDIES
from glyphfill_daemon.pipeline.groundwork import lead_of, measure
from glyphfill_daemon.pipeline.model_set import Models
from glyphfill_daemon.pipeline.prepared import FurtherReferences, PreparedFont
from glyphfill_daemon.pipeline.studying import Studied, Studies
from glyphfill_daemon.references.region import detect_region
from glyphfill_daemon.references.relatives import CORE, Relatives, core_of
from glyphfill_daemon.service.cache import CachedFont, Digests, Recent, nearly
from glyphfill_daemon.service.intake import References
from glyphfill_daemon.service.results import progress
from glyphfill_daemon.service.workers import Helpers

_WARM_STYLES = 3  # each takes up to 250 MB
_TOLD_EVERY = 8  # references


@dataclass(frozen=True)
class Purpose:
    """What a font is to be prepared for."""

    models: Models
    region: ContentSource
    drawn_for: Region | None = None  # the references' own region, if it is another
    needed: Collection[str] = ()  # references that must be in the core
    editing: bool = False


class PreparedFontCache:
    """The prepared references and the detected regions of the latest fonts."""

    def __init__(self) -> None:
        self.styles: Recent[CachedFont] = Recent(_WARM_STYLES)
        self.regions: Recent[tuple[Digests, Region]] = Recent(16)

    def region_of(self, han: References, editing: bool) -> Region:
        for basis, region in self.regions.newest_first():
            if basis == han.usable or (editing and nearly(basis, han.usable)):
                return region
        region = detect_region({char: han.masters[0].outlines[char] for char in han.usable})
        self.regions.put((han.usable, region))
        return region

    def prepare(
        self, references: References, purpose: Purpose, helpers: Helpers | None = None
    ) -> Generator[pb.FillEvent, None, PreparedFont]:
        """Reports progress, and returns the prepared references."""
        models, region, editing = purpose.models, purpose.region, purpose.editing
        known = {c: d for c, d in sorted(references.usable.items()) if content.glyph_id(c, region)}
        accepted = references.accepted & known.keys()
        known |= {char: known[char] + b"accepted" for char in accepted}
        warm = [
            each
            for each in self.styles.newest_first()
            if (each.prepared.style.region, each.drawn_for) == (region, purpose.drawn_for)
            and each.prepared.models is models
        ]
        near = next((each for each in warm if editing and nearly(each.basis, known)), None)
        chosen = core_of(known, accepted)
        if near and len(known) > CORE:  # one new glyph may change the choice of many
            chosen = near.prepared.studied.keys() & known.keys()
        core = sorted(chosen | (known.keys() & purpose.needed))
        for each in warm:
            is_same = each.digests == known and list(each.prepared.studied) == core
            if is_same and (editing or each.exact):
                return self.styles.put(each, each).prepared

        drawn = [master.only(list(known)) for master in references.masters]
        frames = near.prepared.frames if near else measure(drawn, region, accepted)
        lead = lead_of(frames)
        studies = Studies(
            models, drawn[lead].outlines, frames[lead], region, purpose.drawn_for, accepted
        )
        kept, near = near, near or next((e for e in warm if e.prepared.frames == frames), None)
        at_hand = near.unchanged(known) if near else {}
        studied = yield from _study(studies, core, at_hand, helpers)

        further = None
        if len(core) < len(known):
            further = FurtherReferences(studies, Relatives(known, set(core), accepted))
        how = frames, region, purpose.drawn_for, models.reader.device.type
        key = (
            "standards",
            {char: known[char] for char in core},
            how,
            models.pardons and models.folder.name,
        )
        standards = kept.prepared.standards if kept else STUDIES.get(key)
        prepared = PreparedFont(models, drawn, frames, region, studied, standards, further)
        if not standards:
            STUDIES.put(key, prepared.standards)
        basis = kept.basis if kept else known
        return self.styles.put(
            CachedFont(prepared, known, basis, not kept, purpose.drawn_for), near
        ).prepared


def _study(
    studies: Studies, chars: list[str], at_hand: Mapping[str, Studied], helpers: Helpers | None
) -> Generator[pb.FillEvent, None, list[Studied]]:
    """Helpers do the groundwork from the first on. When none is ready, we take the last."""
    studied = {c: found for c in chars if (found := at_hand.get(c) or studies.kept(c))}
    left = deque(char for char in chars if char not in studied)
    groundwork = replace(studies.groundwork, outlines={c: studies.outlines[c] for c in left})
    if helpers:
        helpers.meanwhile(groundwork.keep, list(left))
    while left:
        ready = groundwork.kept(left[0])
        char = left.popleft() if ready else left.pop()
        studied[char] = studies.finish(ready or groundwork.reference(char))
        if len(left) % _TOLD_EVERY == 0:
            yield progress(pb.Progress.STAGE_STUDYING, len(studied), len(chars))
    return [studied[char] for char in chars]

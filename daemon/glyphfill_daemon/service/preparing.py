"""Prepare a font's references, and keep them warm for its next job."""

from collections.abc import Collection, Generator
from dataclasses import dataclass
from functools import partial

from glyphfill.contract.charsets import Region
from glyphfill.v1 import glyphfill_pb2 as pb
from glyphfill_daemon.characters import content
from glyphfill_daemon.characters.content import ContentSource
from glyphfill_daemon.compose.selection import WORKING_SET, working_set
from glyphfill_daemon.pipeline.model_set import Models
from glyphfill_daemon.pipeline.prepared import PreparedFont, measure, study
from glyphfill_daemon.references.region import detect_region
from glyphfill_daemon.service.cache import CachedFont, Digests, Recent, nearly
from glyphfill_daemon.service.intake import References
from glyphfill_daemon.service.results import progress
from glyphfill_daemon.service.workers import InBatches

_WARM_STYLES = 3  # each takes up to 350 MB


@dataclass(frozen=True)
class Purpose:
    """What a font is to be prepared for."""

    models: Models
    region: ContentSource
    drawn_for: Region | None = None  # the references' own region, if it is another
    wanted: Collection[str] = ()
    needed: Collection[str] = ()  # references that must be among those chosen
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
        self, references: References, purpose: Purpose, in_batches: InBatches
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
        handy = near.unchanged(known) if near else {}
        chosen = {*working_set(list(known), purpose.wanted, WORKING_SET, handy)}
        chosen |= known.keys() & purpose.needed
        digests = {char: known[char] for char in sorted(chosen)}
        for each in warm:
            if each.digests == digests and (editing or each.exact):
                return self.styles.put(each, each).prepared

        drawn = [master.only(list(digests)) for master in references.masters]
        frames = near.prepared.frames if near else measure(drawn, region)
        near = near or next((each for each in warm if each.prepared.frames == frames), None)
        studied = {c: s for c, s in (near.unchanged(known) if near else {}).items() if c in chosen}
        work = partial(
            study, models, drawn, frames, region, drawn_for=purpose.drawn_for, accepted=accepted
        )
        for some in in_batches(work, [char for char in digests if char not in studied]):
            studied |= {each.reference.parts.char: each for each in some}
            yield progress(pb.Progress.STAGE_STUDYING, len(studied), len(digests))
        kept = near if editing else None
        ordered = [studied[char] for char in digests]
        prepared = PreparedFont(
            models,
            drawn,
            frames,
            region,
            ordered,
            *((kept.prepared.judges, kept.prepared.critics) if kept else ()),
        )
        basis = kept.basis if kept else known
        return self.styles.put(
            CachedFont(prepared, digests, basis, not kept, purpose.drawn_for), near
        ).prepared

"""Have the daemon score glyphs whose confidence, from an earlier release, meant only spelling."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial

from glyphfill.contract.charsets import Region
from glyphfill.contract.errors import InputError
from glyphfill.fonts.family import Family
from glyphfill.fonts.store import Glyphs
from glyphfill.jobs import client
from glyphfill.jobs.job import OnProgress, progress_of, references_of
from glyphfill.jobs.request import Request
from glyphfill.state.provenance import State, record_of, store_score
from glyphfill.state.scores import trusted, with_score
from glyphfill.state.survey import Entry, Slot, Survey
from glyphfill.v1 import glyphfill_pb2 as pb

Scores = dict[str, pb.Glyph]  # by character

_AT_ONCE = 500  # so that a command that is stopped keeps most of what it has scored


@dataclass
class Scorer:
    """Remembers its scores, since a stale editor may save the older ones again and again."""

    request: Request = field(default_factory=Request.of)
    _known: dict[tuple[str, ...], pb.Glyph] = field(default_factory=dict)

    def update(
        self,
        family: Family,
        font: Survey,
        progress: OnProgress = None,
        only: Iterable[str] | None = None,
    ) -> bool:
        """Store the scores that the font lacks. Returns whether `font` is now out of date."""
        slots, stored = font.unscored(), False
        if only is not None:
            names = set(map(font.name_for, only))
            slots = {char: slot for char, slot in slots.items() if slot.name in names}
        for scores in self.batches(font, slots, progress):
            stored |= bool(store(family, slots, scores))
        return stored

    def as_scored(self, font: Survey, progress: OnProgress = None) -> Survey:
        """To show. Nothing is written, and a glyph that cannot be scored is doubtful."""
        slots = font.unscored()
        scores = {c: s for some in self.batches(font, slots, progress) for c, s in some.items()}

        def shown(char: str, entry: Entry | None) -> Entry | None:
            if not entry or entry.state is not State.GENERATED:
                return entry
            if char in scores:
                return replace(entry, record=with_score(entry.record, scores[char], entry.outline))
            return replace(entry, record=trusted(char, entry.record))

        scored = {
            char: Slot(slot.name, tuple(shown(char, entry) for entry in slot.entries))
            for char, slot in slots.items()
        }
        return replace(font, slots=font.slots | scored)

    def batches(
        self, font: Survey, slots: Mapping[str, Slot], progress: OnProgress = None
    ) -> Iterator[Scores]:
        """Without those that cannot be scored. It touches no file, so any thread may call it."""
        keys = {char: (char, *slot.checksums) for char, slot in slots.items()}
        batch = {char: self._known[key] for char, key in keys.items() if key in self._known}
        by_region: dict[str, list[pb.Reference]] = defaultdict(list)
        for char, slot in slots.items():
            if char not in batch and font.references:
                # The strokes to look for are those of the region that it was drawn for.
                region = slot.record.get("region", "")
                by_region[region if region in list(Region) else ""].append(_to_score(char, slot))
        for region, glyphs in by_region.items():
            for score in self._ask(font, region, glyphs, progress):
                char = chr(score.code_point)
                batch[char] = self._known[keys[char]] = score
                if len(batch) >= _AT_ONCE:
                    yield batch
                    batch = {}
        if batch:
            yield batch

    def _ask(
        self, font: Survey, region: str, glyphs: list[pb.Reference], progress: OnProgress
    ) -> Iterator[pb.Glyph]:
        job = self.request.job(region=region, colour=False)
        with (
            client.connect() as daemon,
            closing(daemon.score(job, references_of(font), glyphs)) as events,
            suppress(InputError),  # no reference is usable, so they stay unscored
        ):
            for event in events:
                if event.HasField("glyph"):
                    yield event.glyph
                elif progress and event.HasField("progress"):
                    progress(progress_of(event.progress))


def _to_score(char: str, slot: Slot) -> pb.Reference:
    drawings = [
        entry.outline if entry and entry.state is State.GENERATED else pb.Drawing()
        for entry in slot.entries
    ]
    return pb.Reference(code_point=ord(char), drawings=drawings)


def store(family: Family, slots: Mapping[str, Slot], scores: Scores) -> set[str]:
    """In the glyphs that are still as `slots` has them. Returns their names."""
    family.store.begin()
    return family.edit(
        {slots[c].name: partial(_scoring, family, slots[c], score) for c, score in scores.items()}
    )


def _scoring(family: Family, slot: Slot, score: pb.Glyph, glyphs: Glyphs) -> bool:
    changed = False
    for entry, glyph, state in zip(slot.entries, glyphs, family.states(glyphs), strict=True):
        if not entry or glyph is None or not (state is entry.state is State.GENERATED):
            continue
        if record_of(glyph) != entry.record:
            return False
        store_score(glyph, with_score(entry.record, score, entry.outline))
        changed = True
    return changed

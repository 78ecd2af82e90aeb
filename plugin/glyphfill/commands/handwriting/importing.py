"""`import`: from pictures to glyphs in a font."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

from glyphfill.commands.handwriting import storing
from glyphfill.commands.handwriting.code import Unreadable
from glyphfill.commands.handwriting.crossing import is_crossed_out
from glyphfill.commands.handwriting.evening import Body, places_of
from glyphfill.commands.handwriting.files import files_in, pictures_in
from glyphfill.commands.handwriting.reading import read
from glyphfill.commands.handwriting.samples import Sample, samples_in
from glyphfill.commands.handwriting.tracing import drawing_of
from glyphfill.contract.charsets import Region
from glyphfill.contract.errors import InputError
from glyphfill.fonts.family import Family
from glyphfill.fonts.opening import Source
from glyphfill.fonts.store import USUAL_EM
from glyphfill.jobs.job import OnProgress
from glyphfill.jobs.report import (
    ANOTHER,
    CROSSED_OUT,
    Imported,
    Missed,
    Progress,
    Stage,
    Traced,
    Unread,
)
from glyphfill.jobs.verdicts import CHANGED
from glyphfill.jobs.wanted import characters
from glyphfill.state.survey import Survey

_NO_OUTLINE = "too thin or too faint to trace"
_NAMED = 10  # pictures, in an error


def into_file(
    font: Path,
    paths: Sequence[Path],
    trust: str,
    region: Region | None,
    progress: OnProgress,
    waiting: Callable[[], object],
) -> Imported:
    """The font is made if need be, but only when there is something to put in it."""
    if font.exists():
        _survey(_only_family(Source.in_place(font)))
    else:
        storing.check_can_make(font)
    job = Import(paths, trust, region, progress)
    if not font.exists():
        if not job.chosen:
            return job.report
        storing.make_font(font)
    source = Source.in_place(font)
    with source.turn(waiting):
        return job.into(_only_family(source))


def _only_family(source: Source) -> Family:
    if sum(len(family.store.masters) for family in source.families) > 1:
        raise InputError(
            f"{source.place.source.name} has several masters, and traced glyphs would not "
            "interpolate. Import into a font of one master."
        )
    return source.families[0]


def _survey(family: Family) -> Survey:
    family.look()
    return family.survey()


class Import:
    """The pictures are read when it is made. The characters of `trust` are taken as they are."""

    def __init__(
        self,
        paths: Sequence[Path],
        trust: str,
        region: Region | None,
        progress: OnProgress,
    ) -> None:
        self.report, self.progress = Imported(), progress
        samples = self._samples(paths)
        regions = Counter(each.region for each in samples if each.region)
        self.region = region or max(sorted(regions), key=regions.__getitem__, default=Region.SC)
        self.chosen = self._choose(samples, set(characters(trust, ()) or ()))

    def _counted(self, stage: Stage, total: int) -> Iterator[int]:
        for done in range(total + 1):
            if self.progress:
                self.progress(Progress(stage, done, total))
            if done < total:
                yield done

    def _samples(self, paths: Sequence[Path]) -> list[Sample]:
        pictures, found, unread = [], [], self.report.unread
        for file in files_in(paths):
            try:
                pictures += pictures_in(file)
            except Unreadable as why:
                unread.append(Unread(str(file), str(why)))
        for picture in map(pictures.__getitem__, self._counted("reading", len(pictures))):
            try:
                samples, missed, failures = samples_in(picture)
            except Unreadable as why:
                samples, missed, failures = [], [], [str(why)]
            found += samples
            self.report.skipped += missed
            unread += [Unread(str(picture), why) for why in failures]
        if not found and not self.report.skipped:
            reasons = "".join(f"\n  {each.picture}: {each.reason}" for each in unread[:_NAMED])
            more = f"\n  and {len(unread) - _NAMED:,} more" if len(unread) > _NAMED else ""
            raise InputError(
                "Nothing could be imported. Name pictures of sheets from `glyphfill template`, "
                f"or pictures that are named for their characters.{reasons}{more}"
            )
        return found

    def _choose(self, samples: list[Sample], trusted: Collection[str]) -> dict[Sample, str | None]:
        """One sound sample of each character, with any reason to look at it."""
        sound: list[tuple[Sample, str | None]] = []
        readings = read([s.char for s in samples], [s.ink for s in samples], self.region)
        for sample, (wrong, doubtful, rival) in zip(samples, readings, strict=True):
            char, picture = sample.char, str(sample.picture)
            if char in trusted:
                sound.append((sample, None))
            elif is_crossed_out(char, sample.ink, self.region, wrong or doubtful):
                self.report.skipped.append(Missed(char, CROSSED_OUT, picture))
            elif wrong:
                self.report.skipped.append(Missed(char, ANOTHER, picture, rival or None))
            elif sample.ink.runs_out:
                sound.append((sample, "cut off where it leaves its box"))
            else:
                unlike = f"looks more like {rival}" if rival else "unlike its model"
                sound.append((sample, unlike if doubtful else None))
        # The order of the pictures makes no difference.
        sound.sort(key=lambda each: (not each[1], each[0].detail, str(each[0].picture)))
        best = {sample.char: (sample, doubt) for sample, doubt in sound}
        self.report.skipped = [each for each in self.report.skipped if each.char not in best]
        return dict(best[sample.char] for sample in samples if sample.char in best)

    def into(self, family: Family) -> Imported:
        font, samples, skipped = _survey(family), list(self.chosen), self.report.skipped
        if not samples:
            return self.report
        body = Body.of(font.references, font.em or USUAL_EM, self.region)
        places, drawings = places_of(samples, body, self.region), {}
        for index in self._counted("tracing", len(samples)):
            sample = samples[index]
            if not (reason := storing.why_not(font, sample.char)):
                drawing = drawing_of(
                    sample.char, sample.ink, places[index], body, bool(sample.region)
                )
                if drawing.contours:
                    drawings[sample.char] = drawing
                    continue
            skipped.append(Missed(sample.char, reason or _NO_OUTLINE, str(sample.picture)))
        names = storing.store(family, drawings) if drawings else {}
        for sample, doubt in self.chosen.items():
            char, picture = sample.char, str(sample.picture)
            if char in names:
                self.report.imported.append(Traced(char, names[char], picture, doubt))
            elif char in drawings:
                skipped.append(Missed(char, CHANGED, picture))
        return self.report

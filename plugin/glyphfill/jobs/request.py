"""What the user asks for, checked."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from glyphfill.contract import charsets, limits
from glyphfill.contract.errors import InputError
from glyphfill.contract.options import Engine, Outlines, check_resolution
from glyphfill.jobs.wanted import characters

AUTO = "auto"


@dataclass(frozen=True)
class Request:
    wanted: list[str] | None  # None is the font's empty glyphs
    named: frozenset[str]  # one by one, and not as part of a set
    companions: str
    references: frozenset[str] | None
    region: str  # AUTO asks to forget one that was given before
    seed: int
    steps: int
    resolution: int
    outlines: Outlines
    dry_run: bool
    editing: bool  # as the contract's `Job` has it
    engine: Engine
    content_font: str

    @classmethod
    def of(
        cls,
        chars: str | None = None,
        sets: Sequence[str] = (),
        *,
        references: str | None = None,
        region: str | None = None,
        seed: int = 0,
        steps: int | None = None,
        resolution: int | None = None,
        outlines: str = "auto",
        dry_run: bool = False,
        editing: bool = False,
        engine: str = "hfh",
        content_font: str | Path | None = None,
    ) -> "Request":
        if not 0 <= seed < 2**63:
            raise InputError("The seed must be a whole number from 0 to 2**63 - 1.")
        if steps is not None and not 1 <= steps <= limits.STEPS:
            raise InputError(f"The steps must be a whole number from 1 to {limits.STEPS}.")
        check_resolution(resolution)
        return cls(
            characters(chars, sets),
            frozenset(characters(chars, ()) or ()),
            "".join(dict.fromkeys("".join(map(charsets.companions, sets)))),
            None if references is None else frozenset(characters(references, ()) or ()),
            ""
            if region is None
            else AUTO
            if region.strip().lower() == AUTO
            else charsets.region_named(region),
            seed,
            steps or 0,
            resolution or 0,
            Outlines.named(outlines),
            dry_run,
            editing,
            Engine.named(engine),
            str(Path(content_font).expanduser().resolve()) if content_font else "",
        )

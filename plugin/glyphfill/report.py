"""What a fill tells its caller."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Filled:
    char: str
    name: str
    confidence: float | None  # None in a dry run, which draws nothing
    doubtful: bool


@dataclass(frozen=True)
class Skipped:
    char: str
    reason: str


@dataclass
class Report:
    region: str = ""
    filled: list[Filled] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    # The charset's punctuation, kana and symbols that the font still lacks.
    left_to_draw: str = ""
    dry_run: bool = False


@dataclass(frozen=True)
class Progress:
    stage: Literal["studying", "drawing"]
    done: int
    total: int

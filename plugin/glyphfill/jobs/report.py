"""What a fill tells its caller."""

from dataclasses import dataclass, field
from typing import Literal

from glyphfill.contract.faults import Fault

Stage = Literal["studying", "drawing", "learning", "scoring", "reading", "tracing"]
DOUBTFUL = "doubtful; name it to accept it"  # why a bare `accept` skips a glyph
CROSSED_OUT, ANOTHER = "crossed out", "another character"  # why `import` skips a cell


@dataclass(frozen=True)
class Filled:
    """A glyph that was filled."""

    char: str
    name: str
    confidence: float | None  # None in a dry run, which draws nothing
    doubtful: bool
    fault: str | None = None  # why it is doubtful
    faults: list[Fault] = field(default_factory=list, hash=False)  # the worst first


@dataclass(frozen=True)
class Skipped:
    """A character that was left alone, and why."""

    char: str
    reason: str


@dataclass(frozen=True)
class Taken:
    """The font that Latin was taken from."""

    font: str
    licence: str  # the start of what that font says of it
    advice: str  # for people, if its weight does not suit


class _HowDrawn:
    """What a report says of the daemon's choices."""

    region: str
    learned: bool
    learned_damaged: bool

    def note_how_drawn(self, other: "_HowDrawn") -> None:
        self.region = other.region or self.region
        self.learned_damaged |= other.learned_damaged
        self.learned |= other.learned


@dataclass
class Report(_HowDrawn):
    """What a fill did."""

    region: str = ""
    filled: list[Filled] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    # The charset's punctuation, kana and symbols that the font still lacks.
    left_to_draw: str = ""
    dry_run: bool = False
    learned: bool = False  # the model was one that `learn` had adapted to this font
    # Those that the font has only in another region's form, the most wanted first.
    components_to_draw: str = ""
    learned_damaged: bool = False  # so it was set aside, and the base model drew
    left_out: list[Skipped] = field(default_factory=list)  # references, each with its fault
    notice: str = ""  # why the CPU was used in place of another device
    upheld: list[str] = field(default_factory=list)  # verdicts that a stale save had undone
    latin: Taken | None = None

    def add(self, other: "Report") -> None:
        """Take in the fill of another family. A character is listed once, as its worst outcome."""
        by_doubt = sorted(
            self.filled + other.filled, key=lambda g: (g.doubtful, -(g.confidence or 0))
        )
        worst = {glyph.char: glyph for glyph in by_doubt}
        self.filled = list({g.char: worst[g.char] for g in self.filled + other.filled}.values())
        self.components_to_draw = self.components_to_draw or other.components_to_draw
        self.learned |= other.learned
        self.learned_damaged |= other.learned_damaged
        self.left_out = list(dict.fromkeys(self.left_out + other.left_out))
        self.notice = self.notice or other.notice
        self.latin = self.latin or other.latin
        self.upheld = list(dict.fromkeys(self.upheld + other.upheld))
        self.skipped = list(dict.fromkeys(self.skipped + other.skipped))
        self.left_to_draw = "".join(dict.fromkeys(self.left_to_draw + other.left_to_draw))


@dataclass(frozen=True)
class Progress:
    """How far a stage of a job has come."""

    stage: Stage
    done: int
    total: int


@dataclass
class Review:
    """What `accept` or `remove` did."""

    changed: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


@dataclass
class Steering:
    """What `prefer` or `avoid` did, or in a dry run would do."""

    redrawn: list[Filled] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    dry_run: bool = False


@dataclass
class Round(_HowDrawn):
    """What a watch did about one save."""

    region: str = ""
    learned: bool = False
    filled: list[Filled] = field(default_factory=list)
    redrawn: list[Filled] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)  # by the designer, and so left missing
    dropped: list[str] = field(default_factory=list)  # by a stale editor, and so filled again
    learned_damaged: bool = False
    left_out: list[Skipped] = field(default_factory=list)  # references, when first found bad
    notice: str = ""  # as in a report, and given once
    upheld: list[str] = field(default_factory=list)  # as in a report
    latin: Taken | None = None

    def is_empty(self) -> bool:
        listed = any(value for value in vars(self).values() if isinstance(value, list))
        return not listed and not self.learned_damaged and not self.notice


@dataclass(frozen=True)
class Suggestion:
    """A character to draw, and the coverage that it adds."""

    char: str
    gain: float


@dataclass(frozen=True)
class TextShare:
    """How much of the Han in running text the designer has drawn, and will have."""

    before: float
    after: float


@dataclass(frozen=True)
class Suggestions:
    """Shares of the wanted characters' components that references cover, from 0 to 1."""

    before: float
    after: float
    suggested: list[Suggestion]
    text: TextShare | None = None  # where frequencies are known


@dataclass(frozen=True)
class SetCount:
    """A standard set, and what the font has of it."""

    name: str
    size: int
    drawn: int
    generated: int
    lacking: str


@dataclass(frozen=True)
class Learning:
    """What `learn` did. The errors are on the glyphs that were held aside."""

    kept: bool
    held_aside: int
    steps: int
    error_before: float
    error_after: float
    colour: "Learning | None" = None  # in a font that has coloured references
    critic: "Learning | None" = None  # in one whose own glyphs the critic finds fault with


@dataclass(frozen=True)
class Score:
    """Of a generated glyph against the designer's, or the mean of many."""

    rmse: float
    ssim: float
    overlap: float  # ink in both, over ink in either
    points: float  # over the designer's
    doubtful: float


@dataclass(frozen=True)
class Evaluation:
    """What `evaluate` found."""

    region: str
    references: int
    mean: Score
    glyphs: dict[str, Score]  # the worst first


@dataclass(frozen=True)
class Cell:
    """A box to write in. Its top left corner is measured from the paper's."""

    char: str
    sheet: int  # from 1
    x_mm: float
    y_mm: float
    size_mm: float


@dataclass(frozen=True)
class Template:
    """What `template` wrote."""

    output: str
    paper: str
    sheets: int
    cells: list[Cell]
    drawn: str  # those of its characters that the font has, and that `import` will not replace


@dataclass(frozen=True)
class Traced:
    """A glyph that was imported."""

    char: str
    name: str
    picture: str
    check: str | None = None  # why to look at it


@dataclass(frozen=True)
class Missed:
    """A cell, or a picture of one character, that gave no glyph."""

    char: str
    reason: str
    picture: str
    looks_like: str | None = None


@dataclass(frozen=True)
class Unread:
    """A picture that could not be read at all."""

    picture: str
    reason: str


@dataclass
class Imported:
    """What `import` did."""

    imported: list[Traced] = field(default_factory=list)
    skipped: list[Missed] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)

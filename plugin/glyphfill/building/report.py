"""What a build tells its caller."""

from dataclasses import dataclass, field

_MOST_WARNINGS = 5


@dataclass
class Build:
    """The files that were written, and what the designer should know of them."""

    fonts: list[str] = field(default_factory=list)
    placeholders: str = ""  # characters with an empty glyph, which other fonts will show
    supplied: list[str] = field(default_factory=list)  # what the source did not say
    to_do: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # the compiler's

    def summary(self) -> str:
        lines = [f"Built {font}." for font in self.fonts]
        warnings = self.warnings[:_MOST_WARNINGS]
        if more := len(self.warnings) - len(warnings):
            warnings.append(f"{more:,} more, which --json lists")
        for heading, items in (
            ("Supplied in the built font:", self.supplied),
            ("The compiler warns:", warnings),
            ("Left to do:", self.to_do),
        ):
            if items:
                lines += [heading, *(f"  {item}" for item in dict.fromkeys(items))]
        return "\n".join(lines)

    def leave_out(self, placeholders: str) -> None:
        self.placeholders = "".join(sorted(set(placeholders)))
        if placeholders:
            self.to_do.append(
                "Draw or fill the empty glyphs, which other fonts will stand in for "
                + counted(self.placeholders)
            )


def counted(chars: str, most: int = 20) -> str:
    return f"({len(chars):,}): {chars[:most]}{'…' if len(chars) > most else ''}"

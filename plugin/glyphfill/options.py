"""Choices that the client and the daemon both know."""

from enum import StrEnum

from glyphfill.errors import InputError


class Outlines(StrEnum):
    AUTO = "auto"  # the designer's contours, and a trace of what they do not cover
    STROKES = "strokes"
    TRACE = "trace"

    @classmethod
    def named(cls, name: str) -> "Outlines":
        try:
            return cls(name.strip().lower())
        except ValueError:
            raise InputError(f"Unknown outlines {name!r}. Choose from {', '.join(cls)}.") from None

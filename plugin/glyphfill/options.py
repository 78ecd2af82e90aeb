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


RESOLUTIONS = (64, 256, 1024)


def check_resolution(size_px: int | None) -> None:
    if size_px is not None and size_px not in RESOLUTIONS:
        raise InputError(f"The resolution must be 64, 256 or 1024, and not {size_px}.")

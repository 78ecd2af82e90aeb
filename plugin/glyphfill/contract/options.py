"""Choices that the client and the daemon both know."""

from enum import StrEnum
from typing import Self

from glyphfill.contract.errors import InputError


class _Choice(StrEnum):
    @classmethod
    def named(cls, name: str) -> Self:
        try:
            return cls(name.strip().lower())
        except ValueError:
            kind = cls.__name__.lower()
            raise InputError(f"Unknown {kind} {name!r}. Choose from {', '.join(cls)}.") from None


class Outlines(_Choice):
    AUTO = "auto"  # the designer's contours, and a trace of what they do not cover
    STROKES = "strokes"
    TRACE = "trace"


class Engine(_Choice):
    HFH = "hfh"
    CCFONT = "ccfont"


RESOLUTIONS = (64, 256, 1024)


def check_resolution(size_px: int | None) -> None:
    if size_px is not None and size_px not in RESOLUTIONS:
        raise InputError(f"The resolution must be 64, 256 or 1024, and not {size_px}.")

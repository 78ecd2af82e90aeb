"""Turn what the compilers log and raise into a report and one message."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path

from glyphfill.building.report import Build
from glyphfill.contract.errors import FontError, GlyphfillError

_MOST_RECORDS, _MOST_ERRORS = 1 << 30, 3


@contextmanager
def explained(output: Path, remedy: str, report: Build | None = None) -> Iterator[None]:
    """Compilers meet a faulty source with almost any kind of exception."""
    log = BufferingHandler(_MOST_RECORDS)
    log.setLevel(logging.WARNING)
    logging.root.addHandler(log)
    try:
        yield
    except GlyphfillError:
        raise
    except Exception as error:
        # fontmake names the glyphs that do not interpolate only in its log.
        errors = _messages(each for each in log.buffer if each.name.startswith("fontmake"))
        if len(errors) > _MOST_ERRORS:
            errors[_MOST_ERRORS:] = [f"and {len(errors) - _MOST_ERRORS:,} more"]
        cause = "; ".join([_one_line(str(error)) or type(error).__name__, *errors])
        raise FontError(f"Cannot build {output}: {cause.rstrip('.')}. {remedy}") from error
    finally:
        logging.root.removeHandler(log)
    if report is not None:
        report.warnings += _messages(log.buffer)


def _messages(records: Iterable[logging.LogRecord]) -> list[str]:
    return list(dict.fromkeys(_one_line(record.getMessage()) for record in records))


def _one_line(text: str) -> str:
    return " ".join(text.split())

"""Every error that a user should read. A message names the cause and the next step."""


class GlyphfillError(Exception):
    """The job could not run."""


class InputError(GlyphfillError):
    """The request cannot be met as it stands: a bad option, or nothing to learn a style from."""


class LimitError(InputError):
    """The request is past a limit in `glyphfill.limits`."""


class FontError(GlyphfillError):
    """The font cannot be read or written."""


class UnsettledError(FontError):
    """The font is damaged or keeps changing, as it does while an editor saves it."""


class DaemonError(GlyphfillError):
    """The daemon did not start, or stopped during the job."""

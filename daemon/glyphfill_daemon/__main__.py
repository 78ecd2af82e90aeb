"""Run the daemon, as a client does when it finds none."""

import sys

from glyphfill.contract.errors import GlyphfillError
from glyphfill_daemon.service.server import main

try:
    main()
except (GlyphfillError, OSError) as error:
    sys.exit(str(error))

"""What this computer has to work with."""

import psutil

# New objects. With Python's 700, looking for cycles takes a twentieth of a fill.
BETWEEN_COLLECTIONS = 50_000


def cores() -> int:
    me = psutil.Process()
    return len(me.cpu_affinity()) if hasattr(me, "cpu_affinity") else psutil.cpu_count() or 1

"""What this computer has to work with."""

import psutil


def cores() -> int:
    me = psutil.Process()
    return len(me.cpu_affinity()) if hasattr(me, "cpu_affinity") else psutil.cpu_count() or 1

"""Choose the device and the precision by what this machine has."""

import os
from collections.abc import Callable
from typing import Any

import psutil
import torch
from torch import Tensor


def cores() -> int:
    me = psutil.Process()
    return len(me.cpu_affinity()) if hasattr(me, "cpu_affinity") else psutil.cpu_count() or 1


def best_device() -> torch.device:
    if chosen := os.environ.get("GLYPHFILL_DEVICE"):
        return torch.device(chosen)
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def place(model: Any, device: torch.device) -> Any:
    """Channels-last is the layout that fast convolutions use, on CPUs and GPUs alike."""
    return model.to(device).to(memory_format=torch.channels_last)


def has_bf16(device: torch.device) -> bool:
    """Without the instructions bf16 is emulated, and can be 70 times slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bf16(device))


def in_memory(work: Callable[[slice], Tensor], count: int) -> Tensor:
    """All the rows at once or, where the device runs out of memory, in ever smaller batches."""
    size = count
    while True:
        try:
            return torch.cat([work(slice(start, start + size)) for start in range(0, count, size)])
        except torch.OutOfMemoryError:
            if size == 1:
                raise
            size = (size + 1) // 2

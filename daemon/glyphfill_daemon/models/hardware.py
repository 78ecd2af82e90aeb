"""Choose the device and the precision by what this machine has."""

import logging
import os
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

CPU = torch.device("cpu")

log = logging.getLogger(__name__)


class DeviceChoice(NamedTuple):
    """The device to use, and what to tell the user if it is not the one that was meant."""

    device: torch.device
    notice: str = ""


def choose_device() -> DeviceChoice:
    """Apple's GPU (`mps`) has never been tested, so it is used only when it is asked for."""
    usual = "cuda" if torch.cuda.is_available() else "cpu"
    return _tried(os.environ.get("GLYPHFILL_DEVICE") or usual)


def best_device() -> torch.device:
    return choose_device().device


@cache
def _tried(name: str) -> DeviceChoice:
    """torch calls a card available even when it has no code for it, or the card is full."""
    try:
        device = torch.device(name)
        ones = torch.ones(1, 2, 4, 4, device=device)
        if (F.conv2d(ones, ones) @ ones[..., :1, :1]).sum().item() != 64:
            raise RuntimeError("it computes wrongly")
    except Exception as error:  # each backend has kinds of its own
        cause = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
        notice = (
            f"The device {name} does not work ({cause}), so the CPU is used. "
            "Set GLYPHFILL_DEVICE=cpu to choose that without this message."
        )
        log.warning(notice)
        return DeviceChoice(CPU, notice)
    return DeviceChoice(device)


def place(model: Any, device: torch.device) -> Any:
    """Channels-last is the layout that fast convolutions use, on CPUs and GPUs alike."""
    to = torch.nn.Module.to  # diffusers' own would import torch's compiler, which takes a second
    return to(to(model, device), memory_format=torch.channels_last)  # type: ignore[call-overload]


def has_bf16(device: torch.device) -> bool:
    """Without the instructions bf16 is emulated, and can be 70 times slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bf16(device))


def in_memory(work: Callable[[slice], Tensor], count: int) -> Tensor:
    """All the rows at once or, where the device runs out of memory, in ever smaller batches."""
    size = count
    while True:
        try:
            return torch.cat([work(slice(start, start + size)) for start in range(0, count, size)])
        except RuntimeError as error:
            # Only CUDA has a kind of error for it.
            full = isinstance(error, torch.OutOfMemoryError) or "out of memory" in str(error)
            if size == 1 or not full:
                raise
            size = (size + 1) // 2

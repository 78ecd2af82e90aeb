"""Choose the device and the precision by what this machine has."""

import os
from typing import Any

import torch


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

"""Open a model folder."""

import hashlib
import json
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load

from glyphfill.contract.errors import InputError
from glyphfill_daemon.models.hardware import place
from glyphfill_daemon.models.hfh import FORMAT


def load_model(folder: Path, device: torch.device, *kinds: Any) -> tuple[Any, str]:
    """The model, and the start of its weights' hash. A kind is a class, or its dotted name."""
    known = {getattr(kind, "__name__", kind).rpartition(".")[2]: kind for kind in kinds}
    try:
        config = json.loads((folder / "config.json").read_bytes())
        weights = (folder / "diffusion_pytorch_model.safetensors").read_bytes()
        if config["format_version"] != FORMAT:
            raise ValueError("it is from a later glyphfill")
        if not (kind := known.get(config["_class_name"])):
            raise ValueError("it is another kind of model")
        model = (resolve_name(kind) if isinstance(kind, str) else kind).from_config(config)
        model.load_state_dict(load(weights))
    except (OSError, ValueError, TypeError, KeyError, RuntimeError, SafetensorError) as error:
        raise InputError(
            f"Cannot load the model in {folder}: {error}. "
            "Point GLYPHFILL_MODEL at the `model` folder of a training run, or unset it."
        ) from error
    return place(model, device).eval(), hashlib.sha256(weights).hexdigest()[:10]

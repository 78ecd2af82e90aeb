"""Train a model on episodes. A killed run resumes from its last checkpoint."""

import json
import logging
import time
from abc import ABC, abstractmethod
from copy import deepcopy
from dataclasses import asdict
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor

from glyphfill.contract.errors import InputError
from glyphfill.contract.renaming import rename
from glyphfill_daemon.models.hardware import place
from glyphfill_daemon.models.hfh import FORMAT
from glyphfill_daemon.training.presets import Preset
from glyphfill_daemon.training.trainers.muon import Muon
from glyphfill_daemon.training.trainers.processes import ProcessGroup

_WARM_UP = 0.015
_COOL_DOWN = 0.6  # the rate falls to nothing over this share, which does the work of averaging

log = logging.getLogger(__name__)


E = TypeVar("E")  # the examples


class Trainer(ABC, Generic[E]):
    """The loop that all models share. A subclass builds a model, and gives its loss."""

    LOSSES: tuple[str, ...]
    STAGE = ""  # its subfolder of the model

    def __init__(self, preset: Preset, run: Path | None) -> None:
        """With no run folder, only `learn` may be called."""
        self.preset, self.run, self.step = preset, run or Path(), 0
        self.checkpointed = run is not None
        self.processes = ProcessGroup(launched=self.checkpointed)
        self.device = self.processes.device
        if preset.batch % self.processes.size:
            raise InputError(
                f"A batch of {preset.batch} cannot be shared by {self.processes.size} processes. "
                "Launch a number that divides it."
            )
        torch.manual_seed(0)
        self.model = place(self._build(), self.device)
        weights = [each for each in self.model.parameters() if each.requires_grad]
        hidden = {w for w in weights if w.ndim > 1 and min(w.shape[:2]) > 12}
        self.optimisers = (
            Muon([w for w in weights if w in hidden], preset.rate, 0.05),
            torch.optim.AdamW([w for w in weights if w not in hidden], betas=(0.9, 0.98)),
        )
        self.checkpoint = self.run / f"{self._checkpoint_name()}.safetensors"
        if run and self.checkpoint.exists():
            self._resume()

    def _checkpoint_name(self) -> str:
        return self.STAGE or "checkpoint"

    @abstractmethod
    def _build(self) -> Any: ...

    @abstractmethod
    def _losses(self, examples: E) -> tuple[Tensor, Tensor]:
        """This step's loss, and the figures that `LOSSES` names."""

    def train(self, examples: E, every_s: float, deadline: float) -> Path:
        """Train to the preset's last step, or to the deadline, and write the model."""
        saved, losses = time.monotonic(), []
        while self.step < self.preset.steps and not self.processes.any(time.monotonic() > deadline):
            losses.append(self.learn(examples))
            if (elapsed := time.monotonic() - saved) > every_s and not self.processes.rank:
                means = zip(self.LOSSES, torch.stack(losses).nanmean(0).tolist(), strict=True)
                log.info(
                    "Step %d of %d: %s, %.1f steps a second",
                    self.step,
                    self.preset.steps,
                    ", ".join(f"{name} loss {mean:.4f}" for name, mean in means),
                    len(losses) / elapsed,
                )
                self._save()
                saved, losses = time.monotonic(), []
        if not self.processes.rank:
            self._save()
            self._export(self.run / "model" / self.STAGE)
        return self.run / "model"

    def _exported(self) -> Any:
        return self.model

    def _export(self, folder: Path) -> None:
        export = deepcopy(self._exported()).to("cpu", memory_format=torch.contiguous_format)
        export.half().save_pretrained(folder)

    def learn(self, examples: E) -> Tensor:
        progress = self.step / self.preset.steps
        loss, figures = self._losses(examples)
        self.model.zero_grad()
        loss.backward()
        self.processes.pool_gradients(self.model)
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1)
        self.step += 1
        share = min(self.step / self.preset.steps / _WARM_UP, 1, (1 - progress) / _COOL_DOWN)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = self.preset.rate * share
            optimiser.step()
        return figures.detach()

    def _save(self) -> None:
        tensors = {f"model/{name}": value for name, value in self.model.state_dict().items()}
        for number, optimiser in enumerate(self.optimisers):
            for index, state in optimiser.state_dict()["state"].items():
                tensors |= {f"{number}/{index}/{name}": value for name, value in state.items()}
        about = {"format": FORMAT, "step": self.step, "preset": asdict(self.preset)}
        staged = self.checkpoint.with_suffix(".part")
        tensors = {name: value.contiguous() for name, value in tensors.items()}
        save_file(tensors, staged, {"about": json.dumps(about)})
        rename(staged, self.checkpoint)

    def _resume(self) -> None:
        with safe_open(self.checkpoint, "pt") as file:
            about = json.loads(file.metadata()["about"])
            tensors = {tuple(name.split("/")): file.get_tensor(name) for name in file.offset_keys()}
        if about["format"] != FORMAT or tuple(about["preset"]["widths"]) != self.preset.widths:
            raise InputError(
                f"{self.run} holds a run of another preset or of a later glyphfill. "
                "Pass the same --preset, or another --output."
            )
        self.model.load_state_dict({k[1]: value for k, value in tensors.items() if k[0] == "model"})
        for number, optimiser in enumerate(self.optimisers):
            saved = optimiser.state_dict()
            for key, value in tensors.items():
                if key[0] == str(number):
                    saved["state"].setdefault(int(key[1]), {})[key[2]] = value
            optimiser.load_state_dict(saved)
        self.step = about["step"]
        log.info("Resuming at step %d", self.step)

"""Fit the critic's network, and the weights of its signs, to graded glyphs."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad, smooth_l1_loss, softplus

from glyphfill_daemon.check.signs import KINDS, MADE, NAMES
from glyphfill_daemon.models.edge_critic import EdgeCritic
from glyphfill_daemon.models.hardware import CPU, precision
from glyphfill_daemon.training.trainers.muon import Muon

_RATE, _DECAY, _ROUNDS = 0.015, 0.4, 12
_BATCH, _WIDTH = 24, 32
_NEAR_PX = 12  # how well a reviewer says where a fault is
_PLACE = 1.0  # what that counts for, beside the grade
_REDRAWN = 0.5  # and the same for the step from `touch` to `redraw`
_STATED = 1.0  # and for the doubt that a reviewer states, which says more than a grade
_SIZES = 2048  # spots are padded to a multiple of this, as each new size is slow to set up
_UNKNOWN = 0.15  # how often the network is not told how a glyph was made
# Before any grade, a sign is taken to add this much risk to the mean glyph that has it.
_USUAL_RISK, _DOUBT = 0.004, 1.2  # and the log of its weight is known to within this
# Reviewers often overlook these, but a designer must be told of them.
_LEAST = {"misread": 0.15, "borrowed": 0.5, "lopsided": 0.15}
_IN_DRAWING = torch.tensor([name not in MADE for name in NAMES])


class Opinion(NamedTuple):
    """What one reviewer said of a glyph."""

    review: int
    failures: int  # 0 to keep, 1 to touch and 2 to redraw
    kind: int  # of KINDS
    at: tuple[float, float] | None  # its weakest spot
    doubt: float | None  # the chance, as they see it, that another would not keep it


@dataclass(frozen=True)
class Example:
    """A glyph as the critic saw it, and what reviewers said."""

    signs: Tensor  # the total of each
    points: Tensor  # these four are its `Closeup`'s
    seen: Tensor
    made: Tensor
    neighbours: Tensor
    opinions: list[Opinion]


class Fitted(nn.Module):
    """The network, and all else that is learned with it."""

    def __init__(self, examples: Sequence[Example]) -> None:
        super().__init__()
        amounts = torch.stack([each.signs for each in examples])
        typical = amounts.sum(0) / (amounts > 0.02).sum(0).clip(1) + 0.05
        self.prior = torch.log(_USUAL_RISK / torch.sqrt(typical * (amounts.mean(0) + 0.02)))
        self.least = torch.tensor([_LEAST.get(name, 0) for name in NAMES])
        self.log_weights = nn.Parameter(self.prior.clone())
        reviews = max(said.review for each in examples for said in each.opinions) + 1
        self.strictness = nn.Parameter(torch.zeros(reviews))
        self.stating = nn.Parameter(torch.tensor([1.0, 0]))  # from true log odds to stated ones
        self.to_redraw = nn.Parameter(torch.tensor(2.0))  # in log odds
        inputs = examples[0].seen.shape[1] + examples[0].made.shape[1]
        self.network = EdgeCritic(inputs, _WIDTH, len(KINDS))

    @property
    def weights(self) -> Tensor:
        return self.least + self.log_weights.exp()

    def risks(self, batch: Sequence[Example], known: Sequence[bool]) -> tuple[list[Tensor], Tensor]:
        """For each glyph: the risk of each kind at each spot, and that from its signs."""
        pairs, counts = list(zip(batch, known, strict=True)), [len(each.seen) for each in batch]
        spots = torch.cat([torch.cat([each.seen, each.made * told], 1) for each, told in pairs])
        firsts = np.cumsum([0, *counts[:-1]])
        neighbours = torch.cat([e.neighbours.int() + n for e, n in zip(batch, firsts, strict=True)])
        spare = -len(spots) % _SIZES
        with precision(CPU):
            risks = self.network(
                pad(spots, (0, 0, 0, spare)).float(), pad(neighbours, (0, 0, 0, spare)).long()
            )
        signs = torch.stack([each.signs * (told | _IN_DRAWING) for each, told in pairs])
        return risks[: len(spots)].split(counts), signs @ self.weights

    def loss(self, batch: Sequence[Example], known: Sequence[bool]) -> Tensor:
        losses = [
            sum(self._loss(each.points, spots, of_signs, said) for said in each.opinions)
            / len(each.opinions)
            for each, spots, of_signs in zip(batch, *self.risks(batch, known), strict=True)
        ]
        return torch.stack(losses).mean()

    def _loss(self, points: Tensor, spots: Tensor, of_signs: Tensor, said: Opinion) -> Tensor:
        on_edge = spots.sum()
        failed = (on_edge + of_signs).log() + self.strictness[said.review]
        redrawn, sure_of_place = failed - self.to_redraw, float(said.failures > 0)
        loss = softplus(-failed if said.failures else failed)
        loss += _REDRAWN * softplus(-redrawn if said.failures == 2 else redrawn)
        if said.doubt is not None:
            stated = torch.tensor(said.doubt).logit(0.02)
            loss += _STATED * smooth_l1_loss(self.stating[0] * failed + self.stating[1], stated)
            sure_of_place = min(max(sure_of_place, 1.5 * said.doubt), 1)
        if said.at is not None:
            squares = (points - torch.tensor(said.at)).square() @ torch.ones(2)
            near = (squares / (-2 * _NEAR_PX**2)).clamp(min=-20).exp()
            named = 0.3 + 0.7 * (torch.arange(len(KINDS)) == said.kind)
            loss -= _PLACE * sure_of_place * torch.log((near + 0.003) @ spots @ named / on_edge)
        return loss

    @torch.no_grad()
    def confidences(self, examples: Sequence[Example], known: bool = True) -> list[float]:
        found = (self.risks([each], [known]) for each in examples)
        return [float(1 / (1 + spots.sum() + signs)) for (spots,), signs in found]


def fitted(examples: Sequence[Example]) -> Fitted:
    torch.manual_seed(0)
    model, chance, steps = Fitted(examples), Random(0), _ROUNDS * len(examples) // _BATCH
    hidden = [each.weight for each in (*model.network.layers, model.network.enter)]
    others = [each for each in model.parameters() if not any(each is one for one in hidden)]
    optimisers = Muon(hidden, 0.01, _DECAY), torch.optim.Adam(others, 0.01)
    for step in range(steps):
        batch = chance.sample(examples, _BATCH)
        unlikely = ((model.log_weights - model.prior) / _DOUBT).square().sum()
        unlikely += (model.strictness / 0.25).square().sum()
        loss = model.loss(batch, [chance.random() > _UNKNOWN for _ in batch])
        (loss + unlikely / (2 * len(examples))).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 2)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = _RATE * min(step / 30, 1 - step / steps)
            optimiser.step()
        model.zero_grad()
    return model

"""Teach a small network which of the critic's findings are one designer's habits.

A kind of spot that is as common in the designer's glyphs as in our drafts is no fault of ours.
"""

from collections.abc import Sequence
from random import Random

import numpy as np
import torch

from glyphfill_daemon.check.along_edge import joined, risks_along
from glyphfill_daemon.check.closeup import Closeup
from glyphfill_daemon.models.edge_critic import EdgeCritic

STEPS, _BATCH, _RATE, _WIDTH = 150, 6, 6e-3, 16
_OWN = 3.0  # how much more the designer's spots count: a habit keeps a quarter of its risk
_MOST_RISK = 0.02  # of one spot, so that a few bad glyphs do not decide


def pardons_for(own: Sequence[Closeup], drafts: Sequence[Closeup]) -> EdgeCritic:
    """It gives the odds that a spot is not the designer's."""
    closeups, chance = [*own, *drafts], Random(0)
    risks = [each.sum(1).clip(None, _MOST_RISK) for each in risks_along(closeups)]
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        network = EdgeCritic(own[0].seen.shape[1], _WIDTH, 1).at_even_odds()
    optimiser = torch.optim.Adam(network.parameters(), _RATE)
    for step in range(STEPS):
        theirs = chance.choices(range(len(own)), k=_BATCH)
        batch = theirs + chance.choices(range(len(own), len(closeups)), k=_BATCH)
        some, weights = [closeups[n] for n in batch], np.concatenate([risks[n] for n in batch])
        odds = network(*joined([each.seen for each in some], some))[:, 0]
        is_own = torch.arange(len(odds)) < sum(len(risks[n]) for n in theirs)
        losses = torch.where(is_own, _OWN * odds.log1p(), odds.reciprocal().log1p())
        (losses @ torch.from_numpy(weights / weights.sum())).backward()
        optimiser.param_groups[0]["lr"] = _RATE * (1 - step / STEPS)
        optimiser.step()
        optimiser.zero_grad()
    return network.eval().half().float()  # as it will be stored

"""Fit an effect to coloured references, and paint other shapes with it."""

from collections.abc import Sequence

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from glyphfill_daemon.colour.planes import depth, planes, shadow_of
from glyphfill_daemon.geometry.arrays import ColourImage, Image
from glyphfill_daemon.geometry.raster import CANVAS_PX
from glyphfill_daemon.models.painter import Painter, sample, solve

_SPOTS = 160_000  # that the map is solved on


def spots(images: int, count: int, seed: int) -> Tensor:
    """Centres of random pixels."""
    pixels = torch.randint(
        CANVAS_PX, (images, count, 2), generator=torch.Generator().manual_seed(seed)
    )
    return (2 * pixels + 1) / CANVAS_PX - 1


class Effect:
    """A map from the painter's features to colour, and a texture on top of it."""

    @torch.inference_mode()
    def __init__(
        self, model: Painter, inks: Sequence[Image], colours: Sequence[ColourImage]
    ) -> None:
        """Each colour image has its channels first, from 0 to 1."""
        self.model, self.shadow_px = model, shadow_of(inks, colours)
        true, places = torch.tensor(np.array(colours)), spots(len(inks), _SPOTS // len(inks), 0)
        described = [
            model(self._planes(ink), at[None]) for ink, at in zip(inks, places, strict=True)
        ]
        self.map = solve(torch.cat(described), sample(true, places))

        # Beyond where any reference has colour, a faint error would show as haze.
        corner = np.median([each[:, 0, 0] for each in colours], 0)
        self.ground = torch.from_numpy(corner)[:, None, None]
        marked = ((true - self.ground).abs().amax(1) > 0.02).numpy()
        self.reach_px = max(
            -depth(ink)[some].min(initial=0) for ink, some in zip(inks, marked, strict=True)
        )

        # What is left, and is the same at one place in every glyph, is a texture.
        left = true - torch.stack([self._plain(ink) for ink in inks])
        ink = torch.tensor(np.array(inks))[:, None]
        self.textures = [_texture(left, side) for side in (ink, 1 - ink)]

    @torch.inference_mode()
    def paint(self, ink: Image) -> ColourImage:
        inside, outside = (
            F.interpolate(each[None], len(ink), mode="bilinear")[0] for each in self.textures
        )
        return (self._plain(ink) + outside.lerp(inside, torch.tensor(ink))).clamp(0, 1).numpy()

    def _planes(self, ink: Image) -> Tensor:
        return torch.from_numpy(planes(ink, self.shadow_px))[None]

    def _plain(self, ink: Image) -> Tensor:
        """Painted by the map alone, with no texture."""
        given, steps = self._planes(ink), (2 * torch.arange(len(ink)) + 1) / len(ink) - 1
        places = torch.cartesian_prod(steps, steps).flip(1).split(CANVAS_PX**2)
        found = torch.cat([self.model(given, some[None])[0] @ self.map for some in places])
        return found.T.reshape(-1, *ink.shape).where(given[:, 1] > -self.reach_px - 1, self.ground)


def _texture(left: Tensor, side: Tensor) -> Tensor:
    """The mean, trusted as far as each glyph's remainder follows from the others'."""
    total, count = (left * side).sum(0), side.sum(0) + 0.3
    others = (total - left * side) / (count - side)
    trust = (others * left * side).sum() / (others.square() * side).sum().clamp(min=1e-6)
    return trust.clamp(0, 1) * total / count

"""HFH-Font's super-resolution denoiser (section 3.3). One network serves both stages, by tiles.

The low-resolution image, enlarged, takes the content glyph's place: it is an input channel, and
it asks the cross-attention's questions.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphfill_daemon.models.hfh import FORMAT, HFHFont

TILE_PX = 64
NOISES = (0.0, 0.02, 0.05, 0.15)  # the levels s of noise on the low-resolution image


def job(stage: int, level: int) -> int:
    """Stage 0 ends at 256 px, and stage 1 at 1024."""
    return stage * len(NOISES) + level


class Enlarger(HFHFont):
    """The base network, with a gate that passes the low-resolution image through."""

    JOBS = 2 * len(NOISES)

    def __init__(
        self, *, widths: tuple[int, ...], depth: int, token_width: int, format_version: int = FORMAT
    ) -> None:
        super().__init__(
            widths=widths, depth=depth, token_width=token_width, format_version=format_version
        )
        self.of_low = nn.Conv2d(widths[0], 4, 3, padding=1)

    @classmethod
    def starting_from(cls, base: HFHFont) -> "Enlarger":
        """At first it does in every job what the base model does to finish a glyph."""
        model = cls(**{name: base.config[name] for name in ("widths", "depth", "token_width")})
        weights = base.state_dict()
        weights["settled.weight"] = weights["settled.weight"][1].repeat(cls.JOBS, 1)
        gate = {f"of_low.{k}": torch.zeros_like(v) for k, v in model.of_low.state_dict().items()}
        model.load_state_dict(weights | gate)
        return model

    def _output(self, features: Tensor, noisy: Tensor, images: Tensor) -> Tensor:
        of_low = F.pixel_shuffle(self.of_low(features), 2) * (8 * images[:, :1] - 4)
        return super()._output(features, noisy, images) + of_low

"""HFH-Font in the space of an autoencoder, as the paper has it (section 3.1.1)."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from glyphfill_daemon.models.hfh import FORMAT, Condition, HFHFont

_CHANNELS = 4  # for every 4 by 4 pixels
_JITTER = 0.1  # in training, so that the decoder forgives a denoiser's errors


class Autoencoder(nn.Module):
    """Latents are kept from -1 to 1 by tanh, and so need no KL term or scale."""

    def __init__(self, width: int) -> None:
        super().__init__()

        def middle() -> list[nn.Module]:
            return [nn.SiLU(), nn.Conv2d(width, width, 3, padding=1), nn.SiLU()]

        self.encode = nn.Sequential(
            nn.Conv2d(1, width, 6, 4, 1), *middle(), nn.Conv2d(width, _CHANNELS, 1), nn.Tanh()
        )
        self.decode = nn.Sequential(
            nn.Conv2d(_CHANNELS, width, 3, padding=1),
            *middle(),
            nn.Conv2d(width, 16, 3, padding=1),
            nn.PixelShuffle(4),
        )

    def error(self, ink: Tensor, noise: Tensor) -> Tensor:
        latent = self.encode(2 * ink - 1)
        logits = self.decode(latent + _JITTER * like(noise, latent))
        return F.binary_cross_entropy_with_logits(4 * logits.float(), ink)


def like(noise: Tensor, sample: Tensor) -> Tensor:
    """As much of an image's noise as a sample needs."""
    return noise.flatten(1)[:, : sample[0].numel()].reshape(sample.shape)


class LatentHFHFont(HFHFont):
    """The base network, with latents in place of its finest level."""

    def __init__(
        self, *, widths: tuple[int, ...], depth: int, token_width: int, format_version: int = FORMAT
    ) -> None:
        super().__init__(
            widths=widths, depth=depth, token_width=token_width, format_version=format_version
        )
        self.autoencoder = Autoencoder(widths[0] * 3 // 4)
        self.enter = nn.Conv2d(3 * _CHANNELS + 1, widths[0], 3, padding=1)
        self.leave = nn.Conv2d(widths[0], 3 * _CHANNELS, 3, padding=1)

    @torch.no_grad()
    def to_sample(self, ink: Tensor) -> Tensor:
        return self.autoencoder.encode(2 * ink - 1).float()

    def to_ink(self, sample: Tensor) -> Tensor:
        return (4 * self.autoencoder.decode(sample)).sigmoid()

    def clean(self, output: Tensor) -> Tensor:
        return output

    def errors(self, output: Tensor, sample: Tensor) -> Tensor:
        return (output - sample).square().mean((1, 2, 3))

    def condition(self, images: Tensor, style: Tensor) -> Condition:
        content, draft, doubt = images.split(1, 1)
        small = [self.to_sample(content), self.to_sample(draft), F.avg_pool2d(doubt, 4)]
        return super().condition(images, style)._replace(images=torch.cat(small, 1))

    def _output(self, features: Tensor, noisy: Tensor, images: Tensor) -> Tensor:
        own, of_sample, of_draft = self.leave(features).chunk(3, 1)
        return own + of_sample * noisy + of_draft * images[:, _CHANNELS : 2 * _CHANNELS]

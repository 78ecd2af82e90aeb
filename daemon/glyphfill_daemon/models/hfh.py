"""HFH-Font's conditional denoiser (Li and Lian 2024, section 3.1), in pixel space, with a draft.

Images hold ink from 0 to 1, so the null condition is an empty image. Samples run from -1 to 1.
"""

from itertools import pairwise
from typing import NamedTuple

import torch
import torch.nn.functional as F
from diffusers.configuration_utils import ConfigMixin, register_to_config
from diffusers.models.attention_processor import Attention
from diffusers.models.embeddings import TimestepEmbedding, Timesteps
from diffusers.models.modeling_utils import ModelMixin
from diffusers.models.resnet import ResnetBlock2D
from torch import Tensor, nn

FORMAT = 1
_GROUPS = 8
_HEAD = 32


class Condition(NamedTuple):
    """All that stays the same from one denoising step to the next."""

    images: Tensor  # content glyph, draft, and the draft's doubt
    local: Tensor  # y of equation 5
    overall: Tensor  # the references' mean feature: weight and contrast matter everywhere


class Encoder(nn.Sequential):
    """An image to one token for every 8 by 8 pixels."""

    def __init__(self, width: int) -> None:
        super().__init__(
            nn.Conv2d(1, width // 2, 4, 4),
            nn.SiLU(),
            nn.Conv2d(width // 2, width, 4, 2, 1),
            nn.SiLU(),
            nn.Conv2d(width, width, 3, padding=1),
        )

    def tokens(self, images: Tensor) -> Tensor:
        features = self(images)
        tokens = features.flatten(2).transpose(1, 2)
        place = _places(*features.shape[1:]).to(tokens)
        return F.layer_norm(tokens, tokens.shape[-1:]) + place


def _places(width: int, rows: int, columns: int) -> Tensor:
    """Fixed waves over the canvas, so that any image size works."""
    waves = torch.linspace(0.5, 4, width // 4) * torch.pi
    y, x = ((torch.arange(n)[:, None] + 0.5) / n * waves for n in (rows, columns))
    phase = torch.cat([y[:, None].expand(-1, columns, -1), x.expand(rows, -1, -1)], -1)
    return torch.cat([phase.sin(), phase.cos()], -1).flatten(0, 1)


class HFHFont(ModelMixin, ConfigMixin):
    """Predicts the clean image, as logits of ink."""

    JOBS = 2

    @register_to_config
    def __init__(
        self, *, widths: tuple[int, ...], depth: int, token_width: int, format_version: int = FORMAT
    ) -> None:
        super().__init__()
        fine, coarse, embedding = widths[0], widths[-1], 2 * token_width

        def blocks(width: int, count: int = depth) -> nn.ModuleList:
            return nn.ModuleList(
                ResnetBlock2D(
                    in_channels=width,
                    temb_channels=embedding,
                    groups=_GROUPS,
                    time_embedding_norm="scale_shift",
                )
                for _ in range(count)
            )

        self.content_encoder, self.style_encoder = Encoder(token_width), Encoder(token_width)
        self.cross_attention = Attention(token_width, heads=token_width // _HEAD, dim_head=_HEAD)
        self.local = nn.Conv2d(token_width, coarse, 1)
        self.overall = nn.Linear(token_width, embedding)
        self.time = nn.Sequential(
            Timesteps(token_width, True, 0), TimestepEmbedding(token_width, embedding)
        )
        self.settled = nn.Embedding(self.JOBS, embedding)

        self.enter = nn.Conv2d(4, fine, 4, 2, 1)
        self.down_blocks = nn.ModuleList(map(blocks, widths[:-1]))
        self.downs = nn.ModuleList(nn.Conv2d(a, b, 2, 2) for a, b in pairwise(widths))
        self.mid_blocks = blocks(coarse, 2 * depth)
        self.attention = Attention(
            coarse,
            heads=coarse // _HEAD,
            dim_head=_HEAD,
            norm_num_groups=_GROUPS,
            residual_connection=True,
        )
        self.ups = nn.ModuleList(nn.Conv2d(a, 4 * b, 1) for a, b in pairwise(widths[::-1]))
        self.up_blocks = nn.ModuleList(map(blocks, widths[-2::-1]))
        self.norm = nn.GroupNorm(_GROUPS, fine)
        self.leave = nn.Conv2d(fine, 4 * 3, 3, padding=1)

    def encode_style(self, references: Tensor) -> Tensor:
        """Tokens of each reference. They depend on nothing else, so they can be kept."""
        return self.style_encoder.tokens(references[:, None])

    def condition(self, images: Tensor, style: Tensor) -> Condition:
        """Equation 5: each place in the content glyph gathers from all the references' tokens."""
        style = style.flatten(1, 2)
        content = self.content_encoder.tokens(images[:, :1])
        local = content + self.cross_attention(content, style)
        local = local.transpose(1, 2).unflatten(2, (images.shape[2] // 8, -1))
        return Condition(images, self.local(local), self.overall(style.mean(1)))

    def to_sample(self, ink: Tensor) -> Tensor:
        return 2 * ink - 1

    def to_ink(self, sample: Tensor) -> Tensor:
        return (sample + 1) / 2

    def clean(self, output: Tensor) -> Tensor:
        """The sample that an output stands for."""
        return 2 * output.sigmoid() - 1

    def errors(self, output: Tensor, sample: Tensor) -> Tensor:
        """Like the paper's squared error this is least at the mean, and logits do not stall it."""
        errors = F.binary_cross_entropy_with_logits(output, self.to_ink(sample), reduction="none")
        return errors.mean((1, 2, 3))

    def forward(self, noisy: Tensor, time: Tensor, job: Tensor, given: Condition) -> Tensor:
        """Job 0 is to lay out. In job 1 the draft already lies where the glyph is wanted."""
        embedding = self.time(time) + self.settled(job) + given.overall
        x = torch.cat([noisy, 2 * given.images], 1).contiguous(memory_format=torch.channels_last)
        x, skips = self.enter(x), []
        for blocks, down in zip(self.down_blocks, self.downs, strict=True):
            skips.append(_through(blocks, x, embedding))
            x = down(skips[-1])
        half = len(self.mid_blocks) // 2
        x = _through(self.mid_blocks[:half], x + given.local, embedding)
        x = self.attention(x).contiguous(memory_format=torch.channels_last)
        x = _through(self.mid_blocks[half:], x, embedding)
        for up, blocks in zip(self.ups, self.up_blocks, strict=True):
            x = _through(blocks, F.pixel_shuffle(up(x), 2) + skips.pop(), embedding)
        return self._output(F.silu(self.norm(x)), noisy, given.images)

    def _output(self, features: Tensor, noisy: Tensor, images: Tensor) -> Tensor:
        own, of_sample, of_draft = F.pixel_shuffle(self.leave(features), 2).split(1, 1)
        # Gates let a small network pass fine detail straight through from the sample or the draft.
        return 2 * own + of_sample * noisy + of_draft * (4 * images[:, 1:2] - 2)


def _through(blocks: nn.Module, x: Tensor, embedding: Tensor) -> Tensor:
    for block in blocks.children():
        x = block(x, embedding)
    return x

"""The U-Net that a DDPM denoises with."""

import math
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from flamesmith.nets.unet_params import UnetParams

TIME_WIDTH = 64


class ResBlock(nn.Module):
    """Two convolutions, with the time step scaling and shifting what passes between them."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.norm = nn.GroupNorm(4, width)
        self.first = nn.Conv2d(width, width, 3, padding=1, bias=False)
        self.time = nn.Linear(TIME_WIDTH, 2 * width)
        self.dropout = nn.Dropout(dropout)
        self.second = nn.Conv2d(width, width, 3, padding=1, bias=False)
        nn.init.zeros_(self.second.weight)

    def forward(self, x: Tensor, time: Tensor) -> Tensor:
        scale, shift = self.time(time)[..., None, None].chunk(2, 1)
        hidden = torch.addcmul(shift, self.first(F.silu(self.norm(x))), 1 + scale)
        return x + self.second(self.dropout(F.silu(hidden)))


class SelfAttention(nn.Module):
    """Residual attention over the whole of the coarsest grid."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.qkv = nn.Linear(width, 3 * width)
        self.out = nn.Linear(width, width)
        nn.init.zeros_(self.out.weight)

    def forward(self, x: Tensor) -> Tensor:
        tokens = x.flatten(2).mT
        heads = self.qkv(self.norm(tokens)).unflatten(2, (3, 2, -1)).permute(2, 0, 3, 1, 4)
        mixed = F.scaled_dot_product_attention(*heads).transpose(1, 2).flatten(2)
        return x + self.out(mixed).mT.reshape(x.shape)


class Unet(nn.Module):
    """Images (N, channels, size, size) and times (N,) in 0 to 1, to images of the same shape."""

    def __init__(self, params: UnetParams, size: int, channels: int) -> None:
        super().__init__()
        self.noise_shape = (channels, size, size)
        self.patch = patch = params.patch
        widths = params.widths

        def blocks() -> nn.ModuleList:
            return nn.ModuleList(
                ResBlock(width, params.dropout) for width in widths for _ in range(params.blocks)
            )

        self.per_level = params.blocks
        self.time = nn.Sequential(
            nn.Linear(TIME_WIDTH, TIME_WIDTH),
            nn.SiLU(),
            nn.Linear(TIME_WIDTH, TIME_WIDTH),
            nn.SiLU(),
        )
        self.enter = nn.Conv2d(channels * patch**2, widths[0], 3, padding=1)
        self.position = nn.Parameter(torch.zeros(1, widths[0], size // patch, size // patch))
        self.encoder, self.decoder = blocks(), blocks()
        self.down = nn.ModuleList(nn.Conv2d(a, b, 2, stride=2) for a, b in pairwise(widths))
        self.up = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in pairwise(widths))
        self.attention = SelfAttention(widths[-1])
        self.leave = nn.Conv2d(widths[0], channels * patch**2, 3, padding=1)
        self.bypass = nn.Linear(TIME_WIDTH, channels)
        for layer in (self.leave, self.bypass):
            nn.init.zeros_(layer.weight)

    def forward(self, images: Tensor, times: Tensor) -> Tensor:
        rates = torch.logspace(0, math.log10(300), TIME_WIDTH // 2, device=images.device)
        angles = times[:, None].sqrt() * rates.sqrt() * math.pi
        time = self.time(torch.cat([angles.sin(), angles.cos()], 1))
        x = F.pixel_unshuffle(images, self.patch).contiguous(memory_format=torch.channels_last)
        x = self.enter(x)
        x = x + self.position.to(x.dtype)
        skips = []
        for number, block in enumerate(self.encoder):
            level, place = divmod(number, self.per_level)
            x = block(self.down[level - 1](x) if level and not place else x, time)
            skips.append(x)
        x = self.attention(x)
        for number in reversed(range(len(self.decoder))):
            level, place = divmod(number, self.per_level)
            x = self.decoder[number](x + skips.pop(), time)
            if level and not place:
                x = F.interpolate(self.up[level - 1](x), scale_factor=2)
        # White noise passes straight to the output, which spares the narrow layers carrying it.
        passed = images * self.bypass(time)[..., None, None].float()
        return F.pixel_shuffle(self.leave(x), self.patch).float() + passed

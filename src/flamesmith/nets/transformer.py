"""TCSNGAN's generator: Transformer encoders on three grids, joined by PixelShuffle."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from flamesmith.nets.tcsngan_params import GeneratorParams


def _silent_linear(inputs: int, outputs: int) -> nn.Linear:
    """The end of a residual branch, which starts at zero so that the block starts as identity."""
    layer = nn.Linear(inputs, outputs)
    for tensor in layer.parameters():
        nn.init.zeros_(tensor)
    return layer


class WindowAttention(nn.Module):
    """Multi-head self-attention inside square windows, with a relative position bias."""

    offsets: Tensor

    def __init__(self, channels: int, heads: int, window: int) -> None:
        super().__init__()
        self.heads, self.window = heads, window
        self.qkv = nn.Linear(channels, 3 * channels)
        self.out = _silent_linear(channels, channels)
        span = torch.arange(1 - window, window)
        distance = torch.cartesian_prod(span, span).float().norm(dim=1)
        # Heads start out local, each with its own reach, so that short runs learn smooth images.
        self.bias = nn.Parameter(-distance * 2 / 2 ** torch.arange(heads)[:, None].float())
        cells = torch.cartesian_prod(torch.arange(window), torch.arange(window))
        apart = cells[:, None] - cells[None] + window - 1
        self.register_buffer("offsets", apart[..., 0] * len(span) + apart[..., 1], persistent=False)

    def forward(self, grid: Tensor) -> Tensor:
        """(N, S, S, C) to the same."""
        count, side, _, channels = grid.shape
        window, across = self.window, side // self.window
        qkv = self.qkv(grid).view(count, across, window, across, window, 3, self.heads, -1)
        query, key, value = qkv.permute(5, 0, 1, 3, 6, 2, 4, 7).flatten(5, 6).flatten(1, 3)
        bias = self.bias[:, self.offsets].to(query.dtype)[None]
        if grid.is_cpu:  # with a bias to learn, PyTorch's own falls back to float32 on a CPU
            mixed = (query * query.shape[-1] ** -0.5 @ key.mT + bias).softmax(-1) @ value
        else:
            mixed = F.scaled_dot_product_attention(query, key, value, bias.contiguous())
        mixed = mixed.reshape(count, across, across, self.heads, window, window, -1)
        return self.out(mixed.permute(0, 1, 4, 2, 5, 3, 6).reshape(count, side, side, channels))


class EncoderBlock(nn.Module):
    """LayerNorm, attention, LayerNorm, MLP, with dropout and residuals."""

    def __init__(self, params: GeneratorParams, channels: int, heads: int, window: int) -> None:
        super().__init__()
        hidden = channels * params.mlp_ratio
        self.attend = nn.Sequential(
            nn.LayerNorm(channels),
            WindowAttention(channels, heads, window),
            nn.Dropout(params.dropout),
        )
        self.mlp = nn.Sequential(
            nn.LayerNorm(channels),
            nn.Linear(channels, hidden),
            nn.GELU(),
            _silent_linear(hidden, channels),
            nn.Dropout(params.dropout),
        )

    def forward(self, grid: Tensor) -> Tensor:
        grid = grid + self.attend(grid)
        return grid + self.mlp(grid)


class TransformerGenerator(nn.Module):
    """z (N, latent) to images (N, channels, size, size), through grids of size/4, size/2, size."""

    def __init__(self, params: GeneratorParams, size: int, channels: int) -> None:
        super().__init__()
        self.noise_shape = (params.latent,)
        self.first_side = size // 4
        self.project = nn.Linear(params.latent, params.width * self.first_side**2, bias=False)
        # Channels that become one pixel's neighbours start alike, which avoids a checkerboard.
        coarse = torch.randn(len(self.project.weight) // 16, params.latent)
        self.project.weight.data = coarse.repeat_interleave(16, 0) * 0.1 * params.latent**-0.5
        self.positions = nn.ParameterList()
        self.encoders = nn.ModuleList()
        for level, (depth, heads) in enumerate(zip(params.depths, params.heads, strict=True)):
            side, width = self.first_side * 2**level, params.width // 4**level
            window = max(n for n in range(1, params.window + 1) if side % n == 0)
            self.positions.append(nn.Parameter(torch.zeros(side, side, width)))
            blocks = (EncoderBlock(params, width, heads, window) for _ in range(depth))
            self.encoders.append(nn.Sequential(*blocks))
        self.to_image = nn.Linear(params.width // 16, channels)  # a 1×1 convolution

    def forward(self, z: Tensor) -> Tensor:
        grid = self.project(z).view(len(z), self.first_side, self.first_side, -1)
        for level, (position, encoder) in enumerate(
            zip(self.positions, self.encoders, strict=True)
        ):
            if level:  # TransCir
                grid = F.pixel_shuffle(grid.permute(0, 3, 1, 2), 2).permute(0, 2, 3, 1)
            grid = encoder(grid + position.to(grid.dtype))
        return self.to_image(grid).float().tanh().permute(0, 3, 1, 2)

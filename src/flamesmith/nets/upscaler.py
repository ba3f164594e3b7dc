"""The PixelShuffle network that enlarges a flame and invents its detail from noise."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from flamesmith.nets.upscaler_params import UpscalerNetParams

COARSE_NOISES, FINE_NOISES = 8, 4
NOISE_CHANNELS = COARSE_NOISES + FINE_NOISES * 3**2


def bicubic(images: Tensor, factor: int) -> Tensor:
    """The plain enlargement, to which the network adds detail."""
    return F.interpolate(images.contiguous(), scale_factor=factor, mode="bicubic")


class Residual(nn.Sequential):
    """Two convolutions added to their input."""

    def __init__(self, width: int) -> None:
        convolutions = [nn.Conv2d(width, width, 3, padding=1) for _ in range(2)]
        super().__init__(convolutions[0], nn.LeakyReLU(0.2, inplace=True), convolutions[1])

    def forward(self, input: Tensor) -> Tensor:
        return input + super().forward(input)


class Upscaler(nn.Module):
    """Flames (N, 4, h, w) and noise (N, NOISE_CHANNELS, h, w) to flames `factor` times the size."""

    def __init__(self, params: UpscalerNetParams) -> None:
        super().__init__()
        self.factor = params.factor
        last = 2 if params.factor % 2 == 0 else 1
        self.first = first = params.factor // last
        self.enter = nn.Conv2d(4 + COARSE_NOISES, params.width, 3, padding=1)
        self.coarse = nn.Sequential(*(Residual(params.width) for _ in range(params.blocks)))
        self.spread = nn.Conv2d(params.width, params.fine_width * first**2, 1)
        self.fine = Residual(params.fine_width)
        leave = nn.Conv2d(params.fine_width, 4 * last**2, 3, padding=1, bias=False)
        nn.init.zeros_(leave.weight)
        self.leave = nn.Sequential(leave, nn.PixelShuffle(last))

    def forward(self, images: Tensor, noise: Tensor) -> Tensor:
        # Zero is transparent here, as the padding is; noise acts only where there is flame.
        noise = noise * ((images[:, 3:] + 1) / 2).clamp(0, 1).sqrt()
        inputs = torch.cat([images + 1, noise[:, :COARSE_NOISES] / 2], 1)
        x = self.enter(inputs.contiguous(memory_format=torch.channels_last))
        x = self.spread(self.coarse(x))
        grains = FINE_NOISES * self.first**2
        x[:, :grains] += noise[:, -grains:].to(x.dtype)
        # A box blur as wide as the shuffle cancels the stripes that it would print on smooth fire.
        x = F.avg_pool2d(F.pixel_shuffle(x, self.first), self.first, 1, self.first // 2)
        height, width = (self.first * side for side in images.shape[2:])
        x = self.fine(F.leaky_relu(x[..., :height, :width] * 2, 0.2))
        return bicubic(images, self.factor) + self.leave(x).float()

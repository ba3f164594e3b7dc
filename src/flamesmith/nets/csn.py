"""TCSNGAN's discriminator: convolutions under spectral normalisation (CSN)."""

from itertools import pairwise

from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.parametrizations import spectral_norm

from flamesmith.nets.tcsngan_params import DiscriminatorParams


class ResCsn(nn.Module):
    """A residual block that halves the image. Its shortcut is pooling and a 1×1 convolution."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(inputs, outputs, 3, padding=1)
        self.second = nn.Conv2d(outputs, outputs, 3, stride=2, padding=1)
        self.shortcut = nn.Conv2d(inputs, outputs, 1)

    def forward(self, x: Tensor) -> Tensor:
        return self.second(self.first(x).relu_()) + self.shortcut(F.avg_pool2d(x, 2))


class CsnDiscriminator(nn.Module):
    """Res_CSN blocks, K CSN modules, average pooling and one linear layer."""

    def __init__(self, params: DiscriminatorParams, channels: int) -> None:
        super().__init__()
        width = params.widths[-1]
        layers: list[nn.Module] = [ResCsn(*pair) for pair in pairwise([channels, *params.widths])]
        for number in range(params.modules):
            layers += [nn.ReLU()] * (number % 2 == 0) + [nn.Conv2d(width, width, 3, padding=1)]
        self.body = nn.Sequential(*layers, nn.ReLU())
        self.score = nn.Linear(width, 1)
        for layer in list(self.modules()):
            if isinstance(layer, nn.Conv2d | nn.Linear):
                nn.init.orthogonal_(layer.weight)
                nn.init.zeros_(layer.get_parameter("bias"))
                if params.spectral_norm:
                    spectral_norm(layer)

    def score_map(self, images: Tensor) -> Tensor:
        """(N, C, H, W) to a score for each cell of the last grid, (N, h, w)."""
        return self.score(self.body(images).permute(0, 2, 3, 1))[..., 0].float()

    def forward(self, images: Tensor) -> Tensor:
        """One score an image. Pooling after the linear layer is the same as pooling before it."""
        return self.score_map(images).mean((1, 2))


def hinge_loss(real_scores: Tensor, made_scores: Tensor) -> Tensor:
    """A discriminator's loss: zero once real images score over 1 and generated ones under −1."""
    return F.relu(1 - real_scores).mean() + F.relu(1 + made_scores).mean()

"""Balanced batches of square training flames."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from flamesmith.core.flames import Flame
from flamesmith.training.balance import balanced_weights


class Draws:
    """Square flames of one size, drawn with PyTorch's global generator."""

    def __init__(self, flames: Sequence[Flame], max_share: float) -> None:
        self.pixels = torch.from_numpy(np.stack([flame.pixels for flame in flames]))
        self.aspects = np.array([flame.aspect for flame in flames])
        self.weights = torch.from_numpy(balanced_weights([f.origin for f in flames], max_share))
        self.size = self.pixels.shape[1]

    def numbers(self, count: int) -> Tensor:
        """Which flames to use next."""
        return torch.multinomial(self.weights, count, replacement=True)

    def images(self, numbers: Tensor, device: torch.device) -> Tensor:
        """Those flames, as the networks see them."""
        return self.pixels[numbers].to(device).permute(0, 3, 1, 2) / 127.5 - 1

"""Randomness that gives each generated flame the same bytes on any worker."""

import numpy as np
import torch
from torch import Tensor

BATCH = 32


def batches(count: int) -> list[range]:
    """Flame numbers in fixed batches, so that rounding does not depend on who draws them."""
    return [range(start, min(start + BATCH, count)) for start in range(0, count, BATCH)]


class Noise:
    """Gaussian noise with one generator for each flame. `stream` tells the networks apart."""

    def __init__(self, seed: int, stream: int, numbers: range, device: torch.device) -> None:
        self.rngs = [np.random.default_rng([seed, stream, number]) for number in numbers]
        self.device = device

    def draw(self, shape: tuple[int, ...]) -> Tensor:
        """The next (flames, *shape) values."""
        values = np.stack([rng.standard_normal(shape, np.float32) for rng in self.rngs])
        return torch.from_numpy(values).to(self.device)

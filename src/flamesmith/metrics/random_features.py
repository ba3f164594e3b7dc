"""Image features that need no download: pooled responses of fixed random convolutions."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from flamesmith.core.arrays import Floats

WIDTHS = (32, 48, 64)


def random_features(images: Tensor) -> Floats:
    """(N, C, H, W) in −1 to 1, to (N, D): texture at three scales, and the coarse layout."""
    rng = np.random.default_rng(0)
    kernels = []
    for inputs, outputs in pairwise((images.shape[1], *WIDTHS)):
        kernel = rng.normal(0, (9 * inputs / 2) ** -0.5, (outputs, inputs, 3, 3))
        kernel[::2] = 2 * (kernel[::2] - kernel[::2].mean((2, 3), keepdims=True))  # edges only
        kernels.append(torch.from_numpy(kernel).float())
    rows = []
    for batch in images.detach().float().cpu().split(64):
        x = batch.contiguous(memory_format=torch.channels_last)
        pooled = [F.adaptive_avg_pool2d(x, 3).flatten(1) / 2]
        for level, weight in enumerate(kernels):
            x = F.conv2d(x, weight, stride=2 if level else 1, padding=1).relu_()
            pooled.append((x.mean((2, 3)) + 1e-3).sqrt() * 4)
        rows.append(torch.cat(pooled, 1))
    return torch.cat(rows).numpy()
